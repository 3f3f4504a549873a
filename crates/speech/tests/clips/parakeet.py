"""Writes parakeet.json: what transformers makes of some of our clips, in full precision.

pip install torch transformers librosa
python crates/speech/tests/clips/parakeet.py [FOLDER WITH THE CHECKPOINT]
"""

import json
import sys
from pathlib import Path

import librosa
import torch
from transformers import AutoProcessor, ParakeetForTDT

HERE = Path(__file__).resolve().parent
CLIPS = ["bench/requests/short_1.wav", "bench/requests/long_1.wav", "crates/speech/tests/clips/yes.wav"]
# Of the encoder's output, one value in so many is kept. A prime, so that each frame gives other channels.
STRIDE = 211
# sayso hands out the frames only of an utterance that has at most so many.
MOST_FRAMES = 64


def main():
    name = sys.argv[1] if len(sys.argv) > 1 else "nvidia/parakeet-tdt-0.6b-v3"
    processor, model = AutoProcessor.from_pretrained(name), ParakeetForTDT.from_pretrained(name).eval()
    lines = [json.dumps(expected(processor, model, clip), separators=(",", ":")) for clip in CLIPS]
    (HERE / "parakeet.json").write_text("[\n" + ",\n".join(lines) + "\n]\n")


@torch.no_grad()
def expected(processor, model, clip):
    samples, rate = librosa.load(HERE.parents[3] / clip, sr=None)
    inputs = processor(samples, sampling_rate=rate, return_tensors="pt")
    encoded = model.encoder(**inputs)
    frames = model.encoder_projector(encoded.last_hidden_state)[0, : int(encoded.attention_mask.sum())]
    text = processor.batch_decode(model.generate(**inputs, max_new_tokens=400).sequences, skip_special_tokens=True)[0]
    values = [round(value, 2) for value in frames.flatten()[::STRIDE].tolist() if len(frames) <= MOST_FRAMES]
    return {"clip": clip, "text": text, "frames": len(frames), "stride": STRIDE, "values": values}


if __name__ == "__main__":
    main()
