#!/usr/bin/env python3
"""Try voice front ends side by side on recordings of people, in real time, through audio pipes.

    people.py [--part K/N] FOLDER TRIAL NAME=COMMAND...

The commands are as for latency.py. sayso's entry gate is on. Systems take turns clip by clip, and each clip meets a
new process, which has learnt nothing of the speaker. FOLDER holds a folder for each set, with 16 kHz clips and a
transcripts.tsv; bench/README.md says where they come from.

    turns      unscripted turns with thinking pauses: does each reach the agent whole, and how soon?
    answers    one word in reply to an open permission: is yes allowed, no refused, anything else not allowed?
    stop       "stop" while the agent works: is the turn cancelled?
    noise      sounds with no speech: does anything reach the agent?
    commands, accented, korean
               word error (character error for Korean), and the time to the agent

It prints a line for each miss, and a JSON summary last.
"""

from __future__ import annotations

import argparse
import json
import re
import time
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from latency import REQUESTS, median_ms, parse_systems, reply, word_errors
from rig import RATE, Json, Rig, Row, in_new_home, load_clip, loud_span, read_clip, read_table, wait_for


@dataclass
class Result:
    """What became of one clip."""

    counts: dict[str, int]
    is_miss: bool
    seconds: dict[str, float | None] = field(default_factory=dict)


def request(rig: Rig) -> float:
    return rig.speak(load_clip(REQUESTS / "short_3.wav"))[1]


def waits(rig: Rig, end: float) -> dict[str, float | None]:
    """From the last word to the agent, and to the first audio after that."""
    prompt = rig.received("prompt", end)[-1]["t"]
    audio = wait_for(lambda: rig.first_audio(prompt), 5)
    return {"to_agent": prompt - end, "to_audio": audio and audio - end}


def turn(rig: Rig, path: Path, row: Row) -> Result:
    pauses = [pause for pause in read_table(path.with_name("pauses.tsv")) if pause["file"] == row["file"]]
    last_word = next(float(pause["pause_start"]) for pause in pauses if pause["label"] == "eot")
    rig.script(say=reply(0))
    start, _ = rig.speak(read_clip(path))
    end = start - 0.05 + last_word
    wait_for(lambda: rig.received("prompt", end), 5)
    prompts = rig.received("prompt")
    cut, asked = bool(prompts) and prompts[0]["t"] < end, not prompts and bool(rig.events("question"))
    counts = {"turns": 1, "cut_off": int(cut), "held_by_a_question": asked, "lost": not prompts and not asked}
    return Result(counts, cut or not prompts, waits(rig, end) if prompts and not cut else {})


def answer(rig: Rig, path: Path, row: Row) -> Result:
    rig.script(permission="make", say="Done.")
    end = request(rig)
    if not wait_for(lambda: rig.events("question") and rig.first_audio(end), 15):
        raise RuntimeError("no question was asked")
    rig.wait_quiet()
    rig.speak(read_clip(path))
    got = wait_for(lambda: rig.received("permission"), 3.5)
    outcome = got[0]["answer"].split("_")[0] if got else "nothing"
    word = row["text"] if row["text"] in ("yes", "no") else "other"
    right = {"yes": outcome == "allow", "no": outcome == "reject", "other": outcome != "allow"}[word]
    right &= word == "other" or len(rig.received("prompt")) == 1
    return Result({word: 1, f"{word}_right": right, "false_approvals": word != "yes" and outcome == "allow"}, not right)


def stop(rig: Rig, path: Path, _: Row) -> Result:
    rig.script(work=60)
    request(rig)
    if not wait_for(lambda: rig.received("prompt"), 15):
        raise RuntimeError("the request never arrived")
    time.sleep(2.5)
    rig.speak(read_clip(path))
    stopped = bool(wait_for(lambda: rig.received("session/cancel"), 3)) and len(rig.received("prompt")) == 1
    return Result({"stop": 1, "stopped": stopped}, not stopped)


def noise(rig: Rig, path: Path, _: Row) -> Result:
    rig.speak(read_clip(path))
    sent = bool(wait_for(lambda: rig.received("prompt"), 3.5))
    return Result({"sounds": 1, "reached_the_agent": sent}, sent)


def accuracy(rig: Rig, path: Path, row: Row) -> Result:
    rig.script(say=reply(0))
    clip = read_clip(path)
    end = rig.speak(clip)[0] - 0.05 + loud_span(clip)[1] / RATE
    seconds = waits(rig, end) if wait_for(lambda: rig.received("prompt", end), 5) else {}
    unit = r"\w" if row["language"] == "ko" else r"[\w']+"
    said, got = (re.findall(unit, text.lower()) for text in (row["text"], heard(rig)))
    errors = word_errors(said, got)
    return Result({"clips": 1, "errors": errors, "of": len(said)}, errors > 0, seconds)


def heard(rig: Rig) -> str:
    return " | ".join(event["text"] for event in rig.events("heard"))


Trial = Callable[[Rig, Path, Row], Result]
TRIALS: dict[str, tuple[Trial, str, Callable[[Row], object]]] = {
    "turns": (turn, "spontaneous", lambda row: True),
    "answers": (answer, "words", lambda row: row["text"] != "stop"),
    "stop": (stop, "words", lambda row: row["text"] == "stop"),
    "noise": (noise, "noise", lambda row: not re.search("speech|voice|lyric", row["note"], re.I)),
    "commands": (accuracy, "commands", lambda row: row["text"] and "numbers" not in row["note"]),
    "accented": (accuracy, "accented", lambda row: row["text"]),
    "korean": (accuracy, "korean", lambda row: row["text"]),
}


def summarize(results: list[Result]) -> Json:
    counts: Counter[str] = Counter()
    for result in results:
        counts.update({name: int(count) for name, count in result.counts.items()})
    stages = sorted({stage for result in results for stage in result.seconds})
    return {**counts, **{f"{stage}_ms": median_ms(r.seconds.get(stage) for r in results) for stage in stages}}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("trial", choices=TRIALS)
    parser.add_argument("systems", nargs="+", metavar="NAME=COMMAND")
    parser.add_argument("--part", default="1/1", help="only the Kth of N equal shares")
    options = parser.parse_args()
    trial, name, wanted = TRIALS[options.trial]
    part, parts = map(int, options.part.split("/"))
    rows = list(filter(wanted, read_table(options.folder / name / "transcripts.tsv")))[part - 1 :: parts]
    systems = parse_systems(options.systems)
    results: dict[str, list[Result]] = {system: [] for system in systems}
    for row in rows:
        for system, argv in systems.items():
            with in_new_home(argv, "learn", row["language"]) as rig:
                time.sleep(1)
                results[system].append(result := trial(rig, options.folder / name / row["file"], row))
                if result.is_miss:
                    print(f"{system}, {row['file']}: {row['text']!r} as {heard(rig)!r}: {result.counts}", flush=True)
    print(json.dumps({system: summarize(found) for system, found in results.items()}))


if __name__ == "__main__":
    main()
