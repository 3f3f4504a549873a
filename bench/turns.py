#!/usr/bin/env python3
"""Time typed turns in two builds, and compare their memory.

    turns.py [--rounds 200] EARLIER target/release/sayso

Each build has a home and a small repository of its own, and they take turns. The
agent answers at once, so a row is the median time from Enter to `idle`:

    short       an answer of one sentence
    long        an answer of 300 sentences
    permission  a question, answered at once
"""

import argparse
import statistics
import subprocess
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path

from chat import Chat, Desk, process_size
from rig import Json

SCRIPTS: dict[str, Json] = {
    "short": {"say": "Fixed."},
    "long": {"say": " ".join(f"Module {number} now passes all of its tests." for number in range(300))},
    "permission": {"permission": "cargo build", "say": "Built."},
}


def timed_turn(chat: Chat) -> float:
    began = time.monotonic()
    chat.type("fix the build")
    while chat.until("idle", "question")[-1]["type"] == "question":
        chat.type("yes")
    return (time.monotonic() - began) * 1000


def report(name: str, unit: str, earlier: float, now: float) -> None:
    print(f"{name:12}{earlier:8.1f} {unit}{now:8.1f} {unit}{now / earlier:8.2f}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("earlier", type=Path)
    parser.add_argument("sayso", type=Path)
    parser.add_argument("--rounds", type=int, default=200)
    arguments = parser.parse_args()
    with ExitStack() as stack:
        builds = [arguments.earlier, arguments.sayso]
        desks = [Desk(sayso.resolve(), Path(stack.enter_context(tempfile.TemporaryDirectory()))) for sayso in builds]
        for desk in desks:
            subprocess.run(["git", "init", "-q"], cwd=desk.root / "project", check=True)
        chats = [stack.enter_context(Chat(desk)) for desk in desks]
        print(f"{'':12}{'earlier':>11}{'this':>11}{'ratio':>8}")
        for name, script in SCRIPTS.items():
            times: dict[Chat, list[float]] = {chat: [] for chat in chats}
            for desk in desks:
                desk.script(script)
            for number in range(arguments.rounds):
                for chat in chats[:: 1 if number % 2 else -1]:
                    times[chat].append(timed_turn(chat))
            report(name, "ms", *(statistics.median(times[chat]) for chat in chats))
        report("memory", "MB", *(process_size(chat.pid)[0] for chat in chats))


if __name__ == "__main__":
    main()
