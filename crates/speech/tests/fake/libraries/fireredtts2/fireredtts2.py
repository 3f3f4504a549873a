from tone import Tensor


class FireRedTTS2:
    sample_rate = 16_000

    def __init__(self, pretrained_dir, gen_type, device):
        assert (gen_type, device) == ("monologue", "cpu")

    def generate_monologue(self, text, prompt_wav=None, prompt_text=None):
        assert prompt_wav.endswith("/sample.wav") and prompt_text == "My own words."
        return Tensor()
