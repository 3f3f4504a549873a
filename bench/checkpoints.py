#!/usr/bin/env python3
"""Time how long a prompt waits for its checkpoint.

    checkpoints.py [--files 100000] [--rounds 9] [--against EARLIER] target/release/sayso

Types requests into `sayso chat`, and times each from Enter until the scripted
agent has it. Each row is a median, in the same tree:

    no git      before the tree is a repository, so with no checkpoint
    first       the very first checkpoint, which reads every file
    unchanged   nothing has changed since the last turn
    edited      the user saved one file and made another, just before Enter
    git status  that command, for comparison

With --against, two binaries take turns in that tree, each with a home of its
own. The growth in the last row, where both run the same git, shows the noise.
"""

import argparse
import os
import shutil
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from rig import read_lines, wait_for, write_home

FILES_PER_FOLDER = 20
FOLDERS_PER_PACKAGE = 50
# Past the time in which sayso reads a changed file again, and past its chores.
SETTLE_SECONDS = 3.5
# So that neither binary is timed while the other does its chores.
CHORES_SECONDS = 1.5
FIRST_ROUNDS = 3
# A commit without its blobs is enough for `git status`, and much quicker to make.
COMMIT = """git ls-files -oz | git update-index --add --info-only -z --stdin &&
git update-ref HEAD $(git -c user.name=a -c user.email=a@example.com commit-tree -m a $(git write-tree --missing-ok))"""


def make_tree(project: Path, files: int) -> None:
    for number in range(files):
        folder = number // FILES_PER_FOLDER
        path = project / f"package{folder // FOLDERS_PER_PACKAGE}" / f"module{folder}" / f"file{number}.rs"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(f"pub fn function_{number}() {{}}\n" * 20)


class Chat:
    def __init__(self, sayso: Path, home: Path, project: Path) -> None:
        self.home, self.events = home, home / "events.jsonl"
        command = [str(sayso), "chat", "--events", str(self.events)]
        environment = {"PATH": os.environ["PATH"], "HOME": str(home), "SAYSO_HOME": str(home)}
        self.process = subprocess.Popen(
            command, cwd=project, env=environment, stdin=subprocess.PIPE, stdout=subprocess.DEVNULL, bufsize=0
        )

    def turns_ended(self) -> int:
        return sum(event["type"] == "idle" for event in read_lines(self.events))

    def wait_of_prompt(self) -> float:
        assert self.process.stdin
        ended, typed = self.turns_ended(), time.monotonic()
        self.process.stdin.write(b"fix the build\n")
        if not wait_for(lambda: self.turns_ended() > ended, 170):
            raise SystemExit("the turn did not end")
        prompts = [entry for entry in read_lines(self.home / "agents.jsonl") if entry["event"] == "prompt"]
        return float(prompts[-1]["t"]) - typed


def timed(command: list[str], project: Path) -> float:
    started = time.monotonic()
    subprocess.run(command, cwd=project, check=True, stdout=subprocess.DEVNULL)
    return time.monotonic() - started


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("sayso", type=Path)
    parser.add_argument("--against", type=Path, help="an earlier sayso, to time by turns with this one")
    parser.add_argument("--files", type=int, default=100_000)
    parser.add_argument("--rounds", type=int, default=9)
    arguments = parser.parse_args()
    chats: list[Chat] = []

    def report(name: str, measure: Callable[[Chat], float], rounds: int = arguments.rounds) -> None:
        times: dict[Chat, list[float]] = {chat: [] for chat in chats}
        for number in range(rounds):
            for chat in chats[:: 1 if number % 2 else -1]:
                times[chat].append(measure(chat))
                time.sleep(CHORES_SECONDS if arguments.against else 0)
        medians = [statistics.median(times[chat]) for chat in chats]
        growth = f"{medians[0] / medians[1] - 1:+9.1%}" if arguments.against else ""
        print(f"{name:12}" + "".join(f"{median * 1000:8.0f} ms" for median in medians) + growth, flush=True)

    with tempfile.TemporaryDirectory() as scratch:
        project = Path(scratch) / "project"
        make_tree(project, arguments.files)

        def first(chat: Chat) -> float:
            shutil.rmtree(chat.home / "checkpoints", ignore_errors=True)
            time.sleep(SETTLE_SECONDS)
            return chat.wait_of_prompt()

        def edited(chat: Chat) -> float:
            (project / "package0/module0/file0.rs").write_text(f"// {time.time()}\n")
            (project / f"new{time.time_ns()}.rs").write_text("// new\n")
            return chat.wait_of_prompt()

        try:
            for sayso in filter(None, [arguments.sayso, arguments.against]):
                home = Path(scratch) / f"home{len(chats)}"
                home.mkdir()
                write_home(home, gate="off")
                chats.append(Chat(sayso.resolve(), home, project))
                chats[-1].wait_of_prompt()
            if arguments.against:
                print(f"{'':12}{'this':>11}{'against':>11}{'growth':>9}")
            report("no git", Chat.wait_of_prompt)
            timed(["git", "init", "-q"], project)
            timed(["sh", "-c", COMMIT], project)
            report("first", first, FIRST_ROUNDS if arguments.against else 1)
            time.sleep(SETTLE_SECONDS)
            report("unchanged", Chat.wait_of_prompt)
            report("edited", edited)
            report("git status", lambda _: timed(["git", "status", "--porcelain"], project))
        finally:
            for chat in chats:
                chat.process.terminate()
                chat.process.wait()


if __name__ == "__main__":
    main()
