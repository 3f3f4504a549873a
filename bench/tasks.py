#!/usr/bin/env python3
"""Time the last word to the first audio while 8 side tasks stream, against the same while one does.

    tasks.py [--rounds 3] [--words 50] /abs/target/release/sayso

The side tasks are started by voice, in a small repository. Each then writes WORDS words a second and reports a tool
every second, without end, while the main task answers spoken requests at once. The two conditions take turns, round by
round. It exits with 1 if the ratio of their medians is over 1.15, or if a request was lost.
"""

from __future__ import annotations

import argparse
import json
import subprocess
import sys
import tempfile
import wave
from array import array
from functools import partial
from pathlib import Path

from latency import REQUESTS, median_ms, time_turn
from rig import RATE, Json, Rig, in_new_home, load_clip, read_table, samples_of, wait_for, write_home

LIMIT, MANY = 1.15, 8
START = "Start another agent on the documentation."
OF_SIDE_TASK = "worktree of your own"


def make_repository(folder: Path) -> Path:
    project = folder / "project"
    project.mkdir()
    for number in range(200):
        (project / f"module{number}.py").write_text(f"VALUE = {number}\n")
    identity = ["-c", "user.name=Bench", "-c", "user.email=bench@example.com"]
    for arguments in (["init", "-q"], ["add", "."], [*identity, "commit", "-qm", "Begin"]):
        subprocess.run(["git", *arguments], cwd=project, check=True)
    return project


def spoken(program: str, text: str, folder: Path) -> array[int]:
    path, home = folder / "start.wav", folder / "home"
    home.mkdir()
    subprocess.run([program, "say", text, "--output", str(path)], check=True, env=write_home(home))
    with wave.open(str(path)) as file:
        rate, samples = file.getframerate(), samples_of(file.readframes(file.getnframes()))
    # The nearest sample will do for a request that is not timed.
    return array("h", (samples[index * rate // RATE] for index in range(len(samples) * RATE // rate)))


def start_tasks(rig: Rig, clip: array[int], count: int, words: int) -> None:
    def started() -> int:
        return len({event["id"] for event in rig.events("task")})

    def streaming() -> int:
        return len({prompt["pid"] for prompt in rig.received("prompt") if OF_SIDE_TASK in prompt["text"]})

    # A start that is misheard goes to the main task, which must stay free.
    rig.script(cases=[{"if": [OF_SIDE_TASK], "stream": words}])
    for _ in range(count * 3):
        if (before := started()) == count:
            break
        _, end = rig.speak(clip)
        wait_for(lambda: started() > before and streaming() == started(), 15)  # noqa: B023
        # Words that came before the reply would be the second half of this request.
        wait_for(partial(rig.first_audio, end), 15)
        rig.wait_quiet(2)
    if streaming() != count:
        sys.exit(f"{streaming()} of {count} tasks started. Heard: {[event['text'] for event in rig.events('heard')]}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("program")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--words", type=int, default=50)
    options = parser.parse_args()
    rows = [row for row in read_table(REQUESTS / "transcripts.tsv") if row.get("language", "en") == "en"]
    clips = [(load_clip(REQUESTS / row["file"]), row["text"]) for row in rows]
    argv = [options.program, "talk", "--pipe", "--events", "{events}"]
    turns: dict[int, list[Json]] = {1: [], MANY: []}
    for round_number in range(options.rounds):
        for count, timed in turns.items():
            with tempfile.TemporaryDirectory() as name:
                folder = Path(name)
                with in_new_home(argv, "off", project=make_repository(folder)) as rig:
                    start_tasks(rig, spoken(options.program, START, folder), count, options.words)
                    for serial, (clip, text) in enumerate(clips, round_number * len(clips)):
                        timed.append(time_turn(rig, clip, text, serial))
                    if ended := [event for event in rig.events("task") if event["state"] != "working"]:
                        sys.exit(f"a task stopped streaming: {ended}\n{rig.events('error')}")
    one, many = (median_ms(turn["to_audio"] for turn in turns[count]) for count in (1, MANY))
    lost = sum(not turn["to_audio"] and not turn["early"] for timed in turns.values() for turn in timed)
    ratio = round(many / one, 3) if one and many else None
    print(json.dumps({"one_ms": one, "eight_ms": many, "ratio": ratio, "turns": len(turns[1]), "lost": lost}))
    sys.exit(0 if ratio and ratio <= LIMIT and not lost else 1)


if __name__ == "__main__":
    main()
