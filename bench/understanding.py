#!/usr/bin/env python3
"""Time what understanding adds to a turn, against a build that knew only set phrases.

    understanding.py [--rounds 3] EARLIER target/release/sayso

Each request of crates/core/tests/own_words.tsv is typed into both builds. These
sound like commands, so they go through every reader before they reach the agent.
A request's time runs from Enter until the agent has it, and is the least of its
rounds. The figures are of the differences.
"""

import argparse
import statistics
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path

from chat import Chat, Desk
from rig import read_lines

UTTERANCES = Path(__file__).resolve().parents[1] / "crates/core/tests/own_words.tsv"


def time_to_agent(desk: Desk, chat: Chat, request: str) -> float | None:
    """In milliseconds. None if this build took it for a command."""
    log = desk.root / "agents.jsonl"
    log.write_text("")
    began = time.monotonic()
    chat.type(request)
    while chat.until("idle", "question")[-1]["type"] == "question":
        chat.type("stop")
    return next(((entry["t"] - began) * 1000 for entry in read_lines(log) if entry["event"] == "prompt"), None)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("earlier", type=Path)
    parser.add_argument("sayso", type=Path)
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()
    rows = [line.split("\t") for line in UTTERANCES.read_text(encoding="utf-8").splitlines()]
    requests = [row[2] for row in rows if row[1:2] == ["None"]]
    with ExitStack() as stack:
        builds = [options.earlier, options.sayso]
        desks = [Desk(sayso.resolve(), Path(stack.enter_context(tempfile.TemporaryDirectory()))) for sayso in builds]
        rooms = [(desk, stack.enter_context(Chat(desk))) for desk in desks]
        for desk in desks:
            desk.script({"say": "Done."})
        added = []
        for request in requests:
            rounds = [[time_to_agent(*room, request) for room in rooms] for _ in range(options.rounds)]
            both = [(earlier, now) for earlier, now in rounds if earlier and now]
            if both:
                added.append(min(now for _, now in both) - min(earlier for earlier, _ in both))
    added.sort()
    print(f"{len(added)} requests: median {statistics.median(added):+.1f} ms, ", end="")
    print(f"95th percentile {added[len(added) * 95 // 100]:+.1f} ms, most {added[-1]:+.1f} ms")


if __name__ == "__main__":
    main()
