#!/usr/bin/env python3
"""Time a long answer in each voice: its first sound, and the longest silence within it.

    speaking.py [--rounds 3] target/release/sayso VOICE... [--busy 0 4]

Each voice answers on an idle machine, and again while so many processes spin from five seconds into the answer, as a
build does. Times run from the agent's prompt, which it answers at once. Each answer has a new sayso.
"""

import argparse
import contextlib
import json
import subprocess
import sys
import tempfile
import time
from itertools import pairwise
from pathlib import Path

from chat import process_size
from latency import REQUESTS
from rig import Rig, load_clip, read_table, wait_for, write_home

ANSWER = """I found the fault. The parser dropped the last field when a line ended without a newline. I changed the loop
in the reader, and added two tests for it. All 48 tests pass. The release build failed on Windows because the lock file
names a version that was removed last week. Shall I update it?"""
BUILD_BEGINS = 5


def answer(sayso: Path, voice: str, spinners: int) -> str:
    with tempfile.TemporaryDirectory() as folder, contextlib.ExitStack() as stack:
        home = Path(folder)
        environment = write_home(home, extra=f"[speech.voices]\nen = {json.dumps(voice)}\n")
        environment["SAYSO_LOG"] = "info"
        command = [str(sayso.resolve()), "talk", "--pipe", "--events", "{events}"]
        rig = stack.enter_context(contextlib.closing(Rig(command, home, environment)))
        rig.script(say=ANSWER.replace("\n", " "))
        rig.speak(load_clip(REQUESTS / read_table(REQUESTS / "transcripts.tsv")[0]["file"]))
        if not wait_for(lambda: rig.received("prompt") and rig.audible, 30):
            raise RuntimeError("no answer: " + (home / "stderr.log").read_text()[-300:])
        time.sleep(BUILD_BEGINS)
        for _ in range(spinners):
            stack.callback(stack.enter_context(subprocess.Popen([sys.executable, "-c", "while True: pass"])).kill)
        wait_for(lambda: rig.events("idle"), 60)
        rig.wait_quiet(3)
        first, longest = rig.audible[0], max(after - before for before, after in pairwise(rig.audible))
        gave_way = any("fell behind" in log.read_text() for log in home.rglob("sayso.log"))
        size = process_size(rig.process.pid)[0]
        return (
            f"first sound after {first - rig.received('prompt')[-1]['t']:.2f} s, longest silence {longest:.2f} s, "
            f"{rig.audible[-1] - first:.1f} s in all, {size:.0f} MiB{', gave way' * gave_way}"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("sayso", type=Path)
    parser.add_argument("voices", nargs="+")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--busy", type=int, nargs="+", default=[0, 4], help="spinning processes; 0 is the idle machine")
    options = parser.parse_args()
    for _ in range(options.rounds):
        for voice in options.voices:
            for spinners in options.busy:
                print(f"{Path(voice).name}, {spinners} busy: {answer(options.sayso, voice, spinners)}", flush=True)


if __name__ == "__main__":
    main()
