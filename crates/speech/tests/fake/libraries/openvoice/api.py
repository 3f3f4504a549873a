from tone import write_tone


class ToneColorConverter:
    def __init__(self, config_path, device="cuda:0"):
        assert config_path.endswith("/converter/config.json")

    def load_ckpt(self, ckpt_path):
        assert ckpt_path.endswith("/converter/checkpoint.pth")

    def extract_se(self, ref_wav_list, se_save_path=None):
        return ref_wav_list

    def convert(self, audio_src_path, src_se, tgt_se, output_path=None, tau=0.3, message="default"):
        assert src_se.endswith("/base_speakers/ses/en-us.pth") and tgt_se.endswith("/sample.wav")
        write_tone(output_path)
