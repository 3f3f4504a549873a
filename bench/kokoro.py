#!/usr/bin/env python3
"""Time Kokoro as sayso runs it against onnxruntime, on the same phrases, and compare their sound.

    cargo build --release -p sayso-kokoro --example kokoro_time
    kokoro.py [--threads 2] [--rounds 3] target/release/examples/kokoro_time REPOSITORY SPEAKER

REPOSITORY is onnx-community/Kokoro-82M-v1.0-ONNX in the models folder, and SPEAKER a file of its voices/. It needs
the packages onnxruntime and numpy. The two take turns, and each phrase's time is the least of its rounds.
"""

import argparse
import json
import subprocess
import tempfile
import time
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime

RATE = 24_000
PHRASES = [
    "dˈʌn.",
    "ˈɔl ðə tˈɛsts pˈæs.",
    "I fˈɪkst ðə pˈɑɹsəɹ ænd ˈædᵻd tˈu tˈɛsts fɔɹ ɪt.",
    "ðə bˈɪld fˈAld bɪkˈʌz ðə lˈɑk fˈIl nˈAmz ɐ vˈɜɹʒən ðæt wʌz ɹᵻmˈuvd lˈæst wˈik.",
]


def levels(sound: Any) -> Any:
    """Decibels in 32 bands, over time. The phase of near silence is down to rounding, so samples cannot be compared."""
    frames = np.lib.stride_tricks.sliding_window_view(sound, 1024)[::256] * np.hanning(1024)
    power = np.abs(np.fft.rfft(frames))[:, :512] ** 2
    return 10 * np.log10(power.reshape(-1, 32, 16).sum(axis=2) + 1e-3)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    for name in ("kokoro_time", "repository", "speaker"):
        parser.add_argument(name, type=Path)
    parser.add_argument("--threads", type=int, default=2)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--steps", action="store_true", help="print where the time goes")
    options = parser.parse_args()
    model = options.repository / "onnx/model.onnx"
    known = json.loads((options.repository / "tokenizer.json").read_text(encoding="utf-8"))["model"]["vocab"]
    styles = np.fromfile(options.speaker, np.float32).reshape(-1, 1, 256)
    settings = onnxruntime.SessionOptions()
    settings.intra_op_num_threads = options.threads
    # Its idle threads would otherwise take the cores from the other side.
    settings.add_session_config_entry("session.force_spinning_stop", "1")
    session = onnxruntime.InferenceSession(model, settings)

    with tempfile.TemporaryDirectory() as folder:
        command = [options.kokoro_time, model, options.speaker, str(options.threads), folder]
        with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as ours:
            assert ours.stdin and ours.stdout
            print(f"guessed without the model: {float(ours.stdout.readline()):.2f} s for a second of speech")
            print("speech    sayso  onnxruntime  ratio  longest step  difference")
            for phrase in PHRASES:
                ids = [known[phoneme] for phoneme in phrase]
                inputs = {"input_ids": [[0, *ids, 0]], "style": styles[len(ids)], "speed": np.ones(1, np.float32)}
                our_steps, their_times = [], []
                for _ in range(options.rounds):
                    print(*ids, file=ours.stdin, flush=True)
                    our_steps.append(json.loads(ours.stdout.readline()))
                    began = time.monotonic()
                    [[theirs]] = session.run(None, inputs)
                    their_times.append(time.monotonic() - began)
                steps, their_time = min(our_steps, key=max), min(their_times)
                spans = np.diff([0, *steps])
                difference = np.abs(levels(np.fromfile(Path(folder) / "sound", np.float32)) - levels(theirs)).mean()
                print(f"{len(theirs) / RATE:4.1f} s  {steps[-1]:5.2f} s  {their_time:9.2f} s  ", end="")
                print(f"{steps[-1] / their_time:5.2f}  {max(spans):10.2f} s  {difference:7.2f} dB")
                if options.steps:
                    print("  share of each step:", *(f"{span / steps[-1]:.3f}" for span in spans))


if __name__ == "__main__":
    main()
