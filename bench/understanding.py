#!/usr/bin/env python3
"""Time typed requests from Enter until the agent has them, which bounds what understanding adds to a turn.

    understanding.py [--rounds 3] target/release/sayso

The requests are those of crates/core/tests/own_words_unseen.tsv. Half of them sound like commands, so they go through
every reader. Each one's time is the least of its rounds.
"""

import argparse
import statistics
import tempfile
import time
from pathlib import Path

from chat import Chat, Desk
from rig import read_lines

UTTERANCES = Path(__file__).resolve().parents[1] / "crates/core/tests/own_words_unseen.tsv"


def time_to_agent(desk: Desk, chat: Chat, request: str) -> float | None:
    """In milliseconds. None if it was taken for a command."""
    log = desk.root / "agents.jsonl"
    log.write_text("")
    began = time.monotonic()
    chat.type(request)
    while chat.until("idle", "question")[-1]["type"] == "question":
        chat.type("stop")
    return next(((entry["t"] - began) * 1000 for entry in read_lines(log) if entry["event"] == "prompt"), None)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("sayso", type=Path)
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()
    rows = [line.split("\t") for line in UTTERANCES.read_text(encoding="utf-8").splitlines()]
    requests = [row[2] for row in rows if row[1:2] == ["None"]]
    with tempfile.TemporaryDirectory() as folder:
        desk = Desk(options.sayso.resolve(), Path(folder))
        desk.script({"say": "Done."})
        with Chat(desk) as chat:
            rounds = [[time_to_agent(desk, chat, request) for _ in range(options.rounds)] for request in requests]
    times = sorted(min(filter(None, each)) for each in rounds if any(each))
    print(f"{len(times)} of {len(requests)} reached the agent: median {statistics.median(times):.1f} ms, ", end="")
    print(f"95th percentile {times[len(times) * 95 // 100]:.1f} ms, most {times[-1]:.1f} ms")


if __name__ == "__main__":
    main()
