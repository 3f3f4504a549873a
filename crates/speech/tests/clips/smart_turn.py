"""Prints what Pipecat's own Smart Turn makes of the clips in tests/it/intonation.rs. Needs pipecat-ai."""

import wave
from pathlib import Path

import numpy as np
from pipecat.audio.turn.smart_turn.local_smart_turn_v3 import LocalSmartTurnAnalyzerV3

REQUESTS = Path(__file__).resolve().parents[4] / "bench/requests"

analyzer = LocalSmartTurnAnalyzerV3()
analyzer.set_sample_rate(16000)
for name, milliseconds in [("short_1", 9000), ("long_1", 4000), ("long_1", 9000), ("long_2", 15000)]:
    with wave.open(str(REQUESTS / f"{name}.wav")) as file:
        samples = np.frombuffer(file.readframes(milliseconds * 16), "h") / np.float32(32768)
    print(name, milliseconds, round(analyzer._predict_endpoint(samples)["probability"], 3))
