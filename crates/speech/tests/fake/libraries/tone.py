"""Half a second of one tone. The modules beside this one make it behind the signatures of the real libraries."""

import array
import math
import wave


class Tensor:
    def __init__(self, loudness=0.3):
        self.samples = [loudness * math.sin(math.tau * 440 * index / 24_000) for index in range(12_000)]

    def reshape(self, _shape):
        return self

    def tolist(self):
        return self.samples


def write_tone(path, loudness=0.3):
    with wave.open(path, "wb") as file:
        file.setparams((1, 2, 24_000, 0, "NONE", ""))
        file.writeframes(array.array("h", (round(32767 * it) for it in Tensor(loudness).samples)).tobytes())
