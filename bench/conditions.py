#!/usr/bin/env python3
"""Measure sayso under the conditions that latency.py does not cover. Linux only.

    conditions.py [--rounds 1] /abs/target/release/sayso [CONDITION...]

    rest   start-up, then processor time and memory while listening to a quiet room
    pulse  rest and idle through a private PulseAudio server. Needs pulseaudio
    idle   latency.py's turns, with sayso's own account of the stages
    busy   the same with one core kept busy
    gate   the same with the default entry gate
    large  the same in a repository of 100,000 files, the first turn while it is still being indexed
    echo   false prompts while its own voice comes back at a quarter of the level

Read the figures as ratios to `idle` in the same run.
"""

import argparse
import array
import contextlib
import os
import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from latency import LONG, REQUESTS, median_ms, time_turn
from rig import RATE, Rig, in_new_home, load_clip, read_table, wait_for

THROUGH_PULSE = Path(__file__).resolve().with_name("through_pulse.sh")
REST_SECONDS = 15
WORDS = (
    "account batch buffer build cache client column config cursor decode entry event field filter frame handle header "
    "index layout load login merge message module order packet parse queue record render reply request route schema "
    "server session socket stream table timer token update upload user window worker"
).split()


def running(
    sayso: str, gate: str = "off", echo: float = 0.0, project: Path | None = None, pulse: bool = False
) -> contextlib.AbstractContextManager[Rig]:
    command = [str(THROUGH_PULSE), sayso] if pulse else [sayso, "talk", "--pipe", "--events"]
    return in_new_home([*command, "{events}"], gate, echo=echo, project=project)


@contextlib.contextmanager
def one_core_busy() -> Iterator[None]:
    spinner = subprocess.Popen([sys.executable, "-c", "while True: pass"])
    try:
        yield
    finally:
        spinner.kill()
        spinner.wait()


def processor_seconds(pid: int) -> float:
    fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def resident_mb(pid: int) -> int:
    return int(Path(f"/proc/{pid}/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE") // 10**6


def rest(sayso: str, pulse: bool = False) -> str:
    launched = time.monotonic()
    with running(sayso, pulse=pulse) as rig:
        ready = time.monotonic() - launched
        rig.speak(load_clip(REQUESTS / "long_1.wav"))
        wait_for(lambda: rig.events("idle"), 30)
        hiss = array.array("h", (round(random.gauss(0, 30)) for _ in range(REST_SECONDS * RATE)))
        before = processor_seconds(rig.process.pid)
        rig.speak(hiss)
        share = (processor_seconds(rig.process.pid) - before) / REST_SECONDS
        return f"ready after {ready:.2f} s; after one turn, {share:.1%} of a core and {resident_mb(rig.process.pid)} MB"


def turns(sayso: str, rounds: int, gate: str = "off", project: Path | None = None, pulse: bool = False) -> str:
    clips = [(load_clip(REQUESTS / row["file"]), row["text"]) for row in read_table(REQUESTS / "transcripts.tsv")]
    launched = time.monotonic()
    with running(sayso, gate, project=project, pulse=pulse) as rig:
        ready = time.monotonic() - launched
        time.sleep(1)
        rig.wait_quiet()
        timed = [time_turn(rig, clip, text, serial) for serial, (clip, text) in enumerate(clips * rounds)]
        environment = {"SAYSO_HOME": str(rig.home)}
        stages = subprocess.run([sayso, "latency"], env=environment, capture_output=True, text=True, check=True).stdout
    short = median_ms(turn["to_audio"] for turn in timed if turn["seconds"] < 6)
    long = median_ms(turn["to_audio"] for turn in timed if turn["seconds"] >= 6)
    agent = median_ms(turn["to_agent"] for turn in timed)
    broken = sum(turn["prompts"] != 1 for turn in timed)
    first = median_ms([timed[0]["to_agent"]])
    return (
        f"ready after {ready:.2f} s; to agent {agent} ms, the first time {first} ms; "
        f"to audio {short} ms short, {long} ms long; {broken} split or lost\n{stages}"
    )


def busy(sayso: str, rounds: int) -> str:
    with one_core_busy():
        return turns(sayso, rounds)


def fill_repository(root: Path) -> None:
    """A thousand folders of a hundred source files, all committed."""
    chance = random.Random(0)

    def name() -> str:
        return "_".join(chance.sample(WORDS, 3))

    sources = ["".join(f"fn {name()}() {{}}\n" for _ in range(20)) for _ in range(2000)]
    for number in range(1000):
        folder = root / WORDS[number % len(WORDS)] / f"{name()}_{number}"
        folder.mkdir(parents=True)
        for index in range(100):
            (folder / f"{name()}_{index}.rs").write_text(chance.choice(sources))
    git = ["git", "-c", "user.name=bench", "-c", "user.email=bench@localhost", "-c", "gc.auto=0"]
    for arguments in (["init", "-q"], ["add", "."], ["commit", "-qm", "Add the sources"]):
        subprocess.run([*git, *arguments], cwd=root, check=True)


def large(sayso: str, rounds: int) -> str:
    with tempfile.TemporaryDirectory() as project:
        fill_repository(Path(project))
        return turns(sayso, rounds, project=Path(project))


def echo(sayso: str) -> str:
    with running(sayso, echo=0.25) as rig:
        rig.script(say=LONG)
        rig.speak(load_clip(REQUESTS / "short_1.wav"))
        wait_for(lambda: rig.events("idle"), 60)
        return f"{len(rig.received('prompt')) - 1} false prompts in {len(rig.events('say'))} spoken sentences"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("sayso")
    parser.add_argument("conditions", nargs="*", metavar="CONDITION")
    parser.add_argument("--rounds", type=int, default=1)
    options = parser.parse_args()
    conditions = {
        "rest": lambda: rest(options.sayso),
        "pulse": lambda: f"{rest(options.sayso, pulse=True)}; {turns(options.sayso, options.rounds, pulse=True)}",
        "idle": lambda: turns(options.sayso, options.rounds),
        "busy": lambda: busy(options.sayso, options.rounds),
        "gate": lambda: turns(options.sayso, options.rounds, gate="learn"),
        "large": lambda: large(options.sayso, options.rounds),
        "echo": lambda: echo(options.sayso),
    }
    if unknown := set(options.conditions) - set(conditions):
        parser.error(f"no such condition: {', '.join(sorted(unknown))}")
    for name in options.conditions or conditions:
        print(f"{name}: {conditions[name]()}", flush=True)


if __name__ == "__main__":
    main()
