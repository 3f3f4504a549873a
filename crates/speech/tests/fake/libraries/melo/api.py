from types import SimpleNamespace

from tone import write_tone


class TTS:
    def __init__(self, language, device="auto"):
        self.hps = SimpleNamespace(data=SimpleNamespace(spk2id={"EN": {"EN-US": 0}, "KR": {"KR": 0}}[language]))

    def tts_to_file(self, text, speaker_id, output_path=None, *, speed=1.0, quiet=False):
        write_tone(output_path, loudness=0)
