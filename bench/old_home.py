#!/usr/bin/env python3
"""Uses a released sayso, and saves the home that it leaves as text, for the upgrade tests.

    old_home.py SAYSO crates/sayso/tests/homes/NAME

The folder gets `store.sql`, the settings, and `projects.json` with each project's files and
checkpoints. Where the machine or the day would show, there is a placeholder: @ROOT@, @AGENT@ for
the start of the scripted agent's command, and @NOW@.
"""

import hashlib
import json
import re
import shutil
import sqlite3
import subprocess
import sys
import tempfile
from pathlib import Path

from rig import Json, agent_command, read_lines, wait_for, write_home

PLAN = """PLAN_BEGIN
1. Read the outline
2. Translate the preface
3. Write the index
PLAN_END
DECISIONS_BEGIN
format | Which format? | HTML | PDF
DECISIONS_END"""
CHECK = 'test "$(sh deploy.sh)" = hello'
SETTINGS = ["config.toml", "credentials.toml", "routing.json"]


class Desk:
    def __init__(self, sayso: Path, root: Path) -> None:
        self.sayso, self.root, self.home = sayso, root, root / "home"
        for folder in (self.home, root / "bin", root / "projects"):
            folder.mkdir()
        # sayso looks for agents on PATH, so it gets one that holds none.
        for program in ("git", "sh", "ps"):
            (root / "bin" / program).symlink_to(shutil.which(program) or sys.exit(f"{program} is not on PATH"))
        self.env = {"PATH": str(root / "bin"), "HOME": str(root), "SAYSO_HOME": str(self.home)}
        write_home(self.home, ("claude", "codex"))
        (self.home / "credentials.toml").touch(0o600)
        (self.home / "credentials.toml").write_text('OPENAI_API_KEY = "dummy7Qx4Lz9Tk2w"\n')

    def project(self, name: str, files: dict[str, str]) -> Path:
        folder = self.root / "projects" / name
        folder.mkdir()
        subprocess.run(["git", "init", "-q", "--template=", "-b", "main"], cwd=folder, env=self.env, check=True)
        for file, text in files.items():
            (folder / file).write_text(text)
        return folder

    def run(self, folder: Path, *arguments: str) -> None:
        subprocess.run([self.sayso, *arguments], cwd=folder, env=self.env, stdin=subprocess.DEVNULL, check=True)

    def script(self, **todo: object) -> None:
        (self.home / "script.json").write_text(json.dumps(todo))


class Chat:
    def __init__(self, desk: Desk, folder: Path) -> None:
        self.events, self.seen = Path(tempfile.mkdtemp(dir=desk.root)) / "events", 0
        command = [str(desk.sayso), "chat", "--events", str(self.events)]
        self.process = subprocess.Popen(command, cwd=folder, env=desk.env, stdin=subprocess.PIPE, bufsize=0)
        self.expect("ready")

    def expect(self, kind: str) -> Json:
        def coming() -> list[tuple[int, Json]]:
            return [it for it in enumerate(read_lines(self.events)) if it[0] >= self.seen and it[1]["type"] == kind]

        index, event = (wait_for(coming, 30) or sys.exit(f"no {kind} event came"))[0]
        self.seen = index + 1
        return event

    def say(self, line: str, until: str = "idle") -> Json:
        assert self.process.stdin
        self.process.stdin.write(f"{line}\n".encode())
        return self.expect(until)

    def finish(self) -> None:
        self.process.communicate()

    def kill(self) -> None:
        self.process.kill()
        self.process.wait()


def leave_queues(desk: Desk) -> None:
    folder = desk.project("shop", {"main.rs": "one\n", "old.rs": "old\n"})
    desk.run(folder, "project", "add", "shop", ".", "--context", "Amounts are in cents.")
    desk.run(folder, "route", "set", "writer", "mechanical")
    chat = Chat(desk, folder)
    desk.script(permission="cargo test", say="All 12 tests pass.")
    chat.say("run the tests", "question")
    chat.say("always")
    desk.script(edit={"main.rs": "two\n", "new.rs": "new\n", "old.rs": None}, say="I replaced the parser.")
    chat.say("switch to Codex and replace the parser")
    desk.script()
    chat.say("it's spelled Z O R B L E")

    second = Chat(desk, folder)
    desk.script(commands=["ls"], work=600)
    second.say("count the orders", "tool")
    second.say("sort the invoices", "say")
    second.say("stop")
    second.finish()

    chat.say("fix the build", "tool")
    chat.say("update the readme", "say")
    chat.say("bump the version", "say")
    chat.kill()


def leave_plan(desk: Desk) -> None:
    chat = Chat(desk, desk.project("book", {"outline.md": "Preface\n"}))
    desk.script(say=PLAN)
    chat.say("/plan publish the book", "question")
    chat.say("PDF", "question")
    chat.say("skip step two", "question")
    chat.finish()


def leave_team(desk: Desk, name: str, is_killed: bool) -> Path:
    """Cuts a run short in its second round."""
    folder = desk.project(name, {"deploy.sh": "echo nothing\n"})
    desk.run(folder, "project", "check", CHECK)
    desk.script(
        cases=[
            {"if": ["You are the verifier"], "say": "It prints goodbye.\n\nVERDICT: FAIL"},
            {"if": ["You are the architect"], "say": "It must print hello."},
            {"if": ["VERDICT: FAIL"], "commands": ["ls"], "work": 600},
            {"if": [], "write": {"deploy.sh": "echo goodbye\n"}},
        ]
    )
    chat = Chat(desk, folder)
    chat.say("/team make the deploy script print hello", "tool")
    if is_killed:
        chat.kill()
    else:
        chat.say("stop")
        chat.finish()
    return folder


def dump_store(path: Path) -> str:
    store = sqlite3.connect(path)
    (version,) = store.execute("PRAGMA user_version").fetchone()
    return "\n".join([*store.iterdump(), f"PRAGMA user_version = {version};\n"])


def dump_project(folder: Path, home: Path) -> Json:
    """A tree among its checkpoints' objects is written as `git mktree` reads it."""
    checkpoints = home / "checkpoints" / hashlib.sha256(bytes(folder)).hexdigest()[:24]

    def git(*arguments: str) -> str:
        return subprocess.check_output(["git", "--git-dir", checkpoints, *arguments], text=True)

    def texts(top: Path) -> dict[str, str]:
        files = (file.relative_to(top) for file in sorted(top.rglob("*")) if file.is_file())
        kept = (file for file in files if file.parts[0] not in (".git", "objects") and file.suffix != ".flock")
        # Checkpoints are pruned after a week.
        return {str(file): re.sub(r'"time":\d+', '"time":@NOW@', (top / file).read_text()) for file in kept}

    listed = (line.split() for line in git("cat-file", "--batch-all-objects", "--batch-check").splitlines())
    objects = [{kind: git("cat-file", "-p", name)} for name, kind, _ in listed]
    return {"files": texts(folder), "checkpoint_files": texts(checkpoints), "checkpoint_objects": objects}


def save(desk: Desk, out: Path) -> None:
    projects = {folder.name: dump_project(folder, desk.home) for folder in sorted((desk.root / "projects").iterdir())}
    texts = {name: (desk.home / name).read_text() for name in SETTINGS}
    texts |= {"store.sql": dump_store(desk.home / "sayso.db"), "projects.json": json.dumps(projects, indent=1) + "\n"}
    agent = json.dumps(agent_command("", desk.home)[:2])[1:-1]
    out.mkdir(parents=True)
    for name, text in texts.items():
        (out / name).write_text(text.replace(agent, "@AGENT@").replace(str(desk.root), "@ROOT@"))


def main() -> None:
    if len(sys.argv) != 3 or Path(sys.argv[2]).exists():
        sys.exit("usage: old_home.py SAYSO NEW_FOLDER")
    with tempfile.TemporaryDirectory() as root:
        desk = Desk(Path(sys.argv[1]).resolve(), Path(root).resolve())
        leave_queues(desk)
        leave_plan(desk)
        leave_team(desk, "stopped", is_killed=False)
        leave_team(desk, "killed", is_killed=True)
        # The newest run is deleted, so the highest number in use is not the last that was given out.
        deleted = leave_team(desk, "deleted", is_killed=False)
        desk.run(deleted, "history", "delete", "--yes")
        shutil.rmtree(deleted)
        save(desk, Path(sys.argv[2]))


if __name__ == "__main__":
    main()
