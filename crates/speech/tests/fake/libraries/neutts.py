from tone import Tensor


class NeuTTS:
    sample_rate = 24_000

    def __init__(self, backbone_repo, backbone_device, codec_repo, codec_device, language=None):
        print("Loading backbone from:", backbone_repo)

    def encode_reference(self, ref_audio_path):
        return ("codes", ref_audio_path)

    def infer(self, text, ref_codes, ref_text):
        assert ref_codes[0] == "codes" and ref_text == "My own words."
        return Tensor()
