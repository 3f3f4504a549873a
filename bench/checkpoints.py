#!/usr/bin/env python3
"""Time how long a prompt waits for its checkpoint.

    checkpoints.py [--files 100000] [--rounds 9] target/release/sayso

Types requests into `sayso chat`, and times each from Enter until the scripted
agent has it. Each row is a median, in the same tree:

    no git      before the tree is a repository, so with no checkpoint
    first       the very first checkpoint, which reads every file (one round)
    unchanged   nothing has changed since the last turn
    edited      the user saved one file and made another, just before Enter
    git status  that command, for comparison
"""

import argparse
import os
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
    parser.add_argument("--files", type=int, default=100_000)
    parser.add_argument("--rounds", type=int, default=9)
    arguments = parser.parse_args()

    def report(name: str, measure: Callable[[], float], rounds: int = arguments.rounds) -> None:
        print(f"{name:12}{statistics.median(measure() for _ in range(rounds)) * 1000:8.0f} ms", flush=True)

    with tempfile.TemporaryDirectory() as scratch:
        home, project = Path(scratch) / "home", Path(scratch) / "project"
        home.mkdir()
        write_home(home, gate="off")
        make_tree(project, arguments.files)
        chat = Chat(arguments.sayso.resolve(), home, project)

        def edited() -> float:
            (project / "package0/module0/file0.rs").write_text(f"// {time.time()}\n")
            (project / f"new{time.time_ns()}.rs").write_text("// new\n")
            return chat.wait_of_prompt()

        try:
            chat.wait_of_prompt()
            report("no git", chat.wait_of_prompt)
            timed(["git", "init", "-q"], project)
            timed(["sh", "-c", COMMIT], project)
            time.sleep(SETTLE_SECONDS)
            report("first", chat.wait_of_prompt, 1)
            time.sleep(SETTLE_SECONDS)
            report("unchanged", chat.wait_of_prompt)
            report("edited", edited)
            report("git status", lambda: timed(["git", "status", "--porcelain"], project))
        finally:
            chat.process.terminate()
            chat.process.wait()


if __name__ == "__main__":
    main()
