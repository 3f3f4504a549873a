#!/usr/bin/env python3
"""Time each feature as a user calls it, on a small input and on a large one.

    features.py SAYSO [PART...] [--times F]

    tree      checkpoints, what changed, undo, review, a team and a side task, in a repository with a large change
    tasks     a room full of side tasks, in a small repository
    history   the commands, MCP tools and terminal of a room with a long history
    roster    explain, route and a request, with many specialists
    words     a long request, reply and plan, a handoff and an import

Each row is the time from a command's start, or from Enter, until its result. A row that can be repeated is the median
of three. The agent is scripted and answers at once, and the time to start it is part of the rows that need a new one.
--times scales the large input, up to sayso's limits: `tree --times 5` has 100,000 files. It is all made in TMPDIR.

latency.py times speech, page.py and page_size.py the page, and hook.py the plugin. The terminal needs espeak-ng and
the speech models, and `roster` the matcher's model, in SAYSO_MODELS or the usual place.
"""

from __future__ import annotations

import argparse
import json
import os
import random
import re
import shutil
import sqlite3
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable
from contextlib import closing
from functools import partial
from pathlib import Path

from chat import Chat, Desk, expect
from leaving import Terminal
from rig import Json

ROUNDS = 3
# Past the time in which sayso reads a new file again.
SETTLE_SECONDS = 3.2
# 2,000 events a day.
SECONDS_APART = 43.2
WORDS = re.findall("[a-z]{4,}", (Path(__file__).parent.parent / "docs/agents.md").read_text())
TASKS = """parser router schema logger client cache banner invoice widget tunnel pricing sitemap journal keyboard
backup metrics""".split()


class Trial:
    """One part at one size, in a home of its own."""

    def __init__(self, desk: Desk) -> None:
        self.desk, self.project, self.dice = desk, desk.root / "project", random.Random(1)
        self.seconds: dict[str, float] = {}

    def time(self, name: str, work: Callable[[], object], rounds: int = 1) -> None:
        times = []
        for _ in range(rounds):
            began = time.monotonic()
            work()
            times.append(time.monotonic() - began)
        self.seconds[name] = statistics.median(times)

    def output(self, *arguments: str) -> str:
        command = [str(self.desk.sayso), *arguments]
        ran = subprocess.run(command, cwd=self.project, env=self.desk.env, input="", capture_output=True, text=True)
        # A scratch home has no audio devices, which doctor counts as a failure.
        expect(ran.returncode == 0 or (arguments[0] == "doctor" and bool(ran.stdout)), f"{arguments}: {ran.stderr}")
        return ran.stdout

    def command(self, line: str, *rest: str, rounds: int = ROUNDS) -> None:
        self.time(f"sayso {line}", lambda: self.output(*line.split(), *rest), rounds)

    def typed(self, chat: Chat, line: str, gives: str, name: str = "", rounds: int = 1) -> None:
        """Until the room is idle, or asks. An event of the type `gives` must have come."""

        def work() -> None:
            chat.type(line)
            events = chat.until("heard") + chat.until("question" if gives == "question" else "idle", "error")
            kinds = [event["type"] for event in events]
            expect(gives in kinds and "error" not in kinds, f"{line[:60]} gave {str(events[-4:])[:1000]}")

        self.time(name or line, work, rounds)

    def confirmed(self, chat: Chat, line: str, state: str) -> None:
        self.typed(chat, line, "question", f"{line.split()[0]}: the question")
        self.time(f"{line.split()[0]}: confirmed", lambda: expect(state in states(chat.turn("confirm")), line))

    def prose(self, words: int) -> str:
        sentences = (" ".join(self.dice.choices(WORDS, k=10)).capitalize() + "." for _ in range(words // 10))
        return " ".join(sentences)

    def repository(self, files: int) -> list[str]:
        """Most of its files are a few kilobytes, and a few are a hundred."""
        lines = [f"    {a} = {b}({c}, {len(a)})\n" for a, b, c in zip(WORDS, WORDS[1:], WORDS[2:], strict=False)]
        paths = [f"package{number // 500}/module{number // 12}/file{number}.py" for number in range(files)]
        for path in map(self.project.joinpath, paths):
            path.parent.mkdir(parents=True, exist_ok=True)
            length = min(3000, round(self.dice.lognormvariate(4, 1)))
            path.write_text(f"def {path.stem}():\n" + "".join(self.dice.choices(lines, k=length)))
        (self.project / ".gitignore").write_text("".join(f"*.{word}\n" for word in WORDS[:100]) + ".env\n")
        (self.project / ".env").write_text("KEY=1\n")
        # One pack, as after a clone, is much quicker to make than loose objects.
        settings = ["user.name=Bench", "user.email=bench@example.com", "gc.auto=0", "core.bigFileThreshold=1"]
        git = ["git", *(word for setting in settings for word in ("-c", setting))]
        for arguments in (["init", "-q"], ["add", "."], ["commit", "-qm", "Begin"]):
            environment = {**self.desk.env, "MALLOC_TRIM_THRESHOLD_": "8388608"}
            subprocess.run([*git, *arguments], cwd=self.project, env=environment, check=True)
        return paths

    def edits(self, paths: list[str]) -> dict[str, str]:
        """To a twentieth of the files, and a fifth as many new ones."""
        chosen = self.dice.sample(paths, len(paths) // 20)
        edits = {path: (self.project / path).read_text() + f"    # {self.prose(10)}\n" * 5 for path in chosen}
        return edits | {f"{path}.new": self.prose(100) for path in chosen[::5]}


def states(events: list[Json]) -> list[str]:
    return [event["state"] for event in events if event["type"] == "task"]


def tree(trial: Trial, files: int) -> None:
    desk, paths = trial.desk, trial.repository(files)
    time.sleep(SETTLE_SECONDS)
    began = time.monotonic()
    with Chat(desk) as chat:
        chat.type("Explain the build")
        chat.until("answer")
        trial.seconds["start, to the first answer"] = time.monotonic() - began
        chat.until("idle")
        trial.typed(chat, "Explain the tests", "answer", "a turn that changes nothing", ROUNDS)
        for size, edit in [("one file", {paths[0]: "changed\n"}), ("5% of the files", trial.edits(paths))]:
            desk.script({"edit": edit})
            trial.typed(chat, "Fix the build", "answer", f"a turn that changes {size}")
            trial.typed(chat, "/diff", "diff", f"  /diff of {size}", ROUNDS)
            for line in ("/undo", "/redo"):
                trial.typed(chat, line, "question", f"  {line} of {size}: the question")
                trial.typed(chat, "yes", "resolved", f"  {line} of {size}: yes")
        for line in ("/diff today", "/diff branch", "read me the diff"):
            trial.typed(chat, line, "diff")
        trial.typed(chat, "next", "say", rounds=ROUNDS)
        chat.turn("done reviewing")

        desk.script({})
        trial.typed(chat, "/btw what does the parser do?", "answer", "/btw", ROUNDS)
        desk.script({"edit": {paths[1]: "changed\n"}})
        trial.typed(chat, "/task rework the parser", "answer", "/task, to its end")
        trial.command("tasks")
        trial.typed(chat, "/review parser", "diff", "/review")
        chat.turn("done reviewing")
        chat.turn("back to the main task")
        (trial.project / paths[2]).write_text("changed meanwhile\n")
        trial.confirmed(chat, "/land parser", "landed")
        desk.script({"edit": trial.edits(paths)})
        chat.turn("/task rework the router")
        trial.confirmed(chat, "/discard router", "discarded")
        began = time.monotonic()
    trial.seconds["the end of chat"] = time.monotonic() - began
    trial.command("tasks --forget", "router", rounds=1)
    desk.script({"say": "VERDICT: PASS"})
    trial.command("ask", "Explain the build")
    trial.command("ask --team", "Explain the build", rounds=1)
    trial.command("board")
    trial.command("history delete --yes", rounds=1)


def tasks(trial: Trial, count: int) -> None:
    trial.repository(200)
    names = TASKS[:count]
    trial.desk.script({"cases": [{"if": [f"the {name}"], "edit": {name: "new\n"}} for name in names]})
    with Chat(trial.desk) as chat:
        for name in names:
            trial.typed(chat, f"/task rework the {name}", "answer", "/task, the last")
        trial.typed(chat, "/tasks", "say", rounds=ROUNDS)
        trial.typed(chat, "Explain it all", "answer", "a turn of the main task", ROUNDS)
        trial.command("tasks")
        trial.command("status")
    began = time.monotonic()
    with Chat(trial.desk) as chat:
        chat.turn("/tasks")
        trial.seconds["start, to /tasks"] = time.monotonic() - began
        trial.confirmed(chat, f"/land {names[0]}", "landed")
        trial.confirmed(chat, f"/discard {names[1]}", "discarded")


def history(trial: Trial, events: int) -> None:
    desk = trial.desk
    trial.repository(200)
    with Chat(desk) as chat:
        turn = chat.turn("Explain the build")
    usual = [{**event, "text": trial.prose(60)} if "text" in event else event for event in turn]

    def past(number: int) -> str:
        return json.dumps({**usual[number % len(usual)], "time": turn[0]["time"] - (events - number) * SECONDS_APART})

    with closing(sqlite3.connect(desk.home / "sayso.db")) as store, store:
        room, last = store.execute("SELECT room, max(seq) FROM events").fetchone()
        rows = ((room, last + 1 + number, past(number)) for number in range(events))
        store.executemany("INSERT INTO events VALUES (?, ?, ?)", rows)

    with Chat(desk) as chat:
        trial.seconds["start of chat"] = chat.start_time
        trial.typed(chat, "Explain the tests", "answer", "a turn", ROUNDS)
        for line in ("/status", "/cost", "what did I miss?", "repeat that", "/new"):
            trial.typed(chat, line, "say", rounds=ROUNDS)
        for line in ("status", "ctl stop", "latency", "tasks", "project list", "voices"):
            trial.command(line)
        trial.command("doctor", rounds=1)
        mcp(trial)
    attach(trial)
    trial.command("history delete --yes", rounds=1)


def mcp(trial: Trial) -> None:
    with trial.desk.start("mcp", pipe=subprocess.PIPE) as server:

        def call(method: str, **params: object) -> None:
            assert server.stdin and server.stdout
            server.stdin.write(json.dumps({"jsonrpc": "2.0", "id": 1, "method": method, "params": params}).encode())
            server.stdin.write(b"\n")
            server.stdin.flush()
            reply = json.loads(server.stdout.readline())
            expect("result" in reply and not reply["result"].get("isError"), f"{params}: {reply}")

        client = {"name": "bench", "version": "1"}
        trial.time(
            "MCP: start", partial(call, "initialize", protocolVersion="2025-06-18", capabilities={}, clientInfo=client)
        )
        tools: dict[str, Json] = {
            "status": {},
            "say": {"text": "The build is green."},
            "queue": {"action": "show"},
            "voice": {"change": "normal_speed"},
            "route": {"phase": "verify"},
            "what_changed": {},
        }
        for name, arguments in tools.items():
            trial.time(f"MCP: {name}", partial(call, "tools/call", name=name, arguments=arguments))


def attach(trial: Trial) -> None:
    with (trial.desk.home / "config.toml").open("a") as settings:
        settings.write('[web]\nlisten = "127.0.0.1:0"\n')
    (trial.desk.home / "parakeet-offered").touch()
    (trial.desk.root / "bin/espeak-ng").symlink_to(shutil.which("espeak-ng") or "not installed")
    trial.desk.script({"permission": "./deploy.sh"})

    def show(words: bytes) -> Terminal:
        terminal = Terminal(str(trial.desk.sayso), trial.project, {**trial.desk.env, "TERM": "xterm"})
        terminal.expect(words)
        return terminal

    try:
        began = time.monotonic()
        terminal = show(b"ctrl-d quit")
        trial.seconds["terminal: a new room"] = time.monotonic() - began
        os.write(terminal.screen, b"ship it\r")
        terminal.expect(b"tab choose")
        terminal.close()
        began = time.monotonic()
        terminal = show(b"tab choose")
        trial.seconds["terminal: attaching"] = time.monotonic() - began
        terminal.close()
    finally:
        trial.command("quit --all", rounds=1)


def roster(trial: Trial, count: int) -> None:
    desk = trial.desk
    settings = desk.home / "config.toml"
    settings.write_text(settings.read_text().replace('gate = "off"', 'gate = "learn"'))
    (desk.home / "specialists").mkdir()
    for number in range(count):
        text = f"---\nname: expert-{number}\ndescription: {trial.prose(30)}\n---\n{trial.prose(800)}\n"
        (desk.home / f"specialists/expert-{number}.md").write_text(text)

    def explain() -> None:
        reasons = trial.output("explain", "Fix the parser")
        expect("by words alone" not in reasons, reasons)

    trial.time("sayso explain, the first", explain)
    trial.command("explain", "Fix the parser")
    for line in ("route show", "route pending", "route check", "route set expert-1 verify"):
        trial.command(line)
    with Chat(desk) as chat:
        trial.seconds["start of chat"] = chat.start_time
        trial.typed(chat, "Fix the parser and test it", "answer", "a turn", ROUNDS)
        trial.typed(chat, "@expert-1 check the diff", "answer", "a turn for a specialist", ROUNDS)
        trial.typed(chat, "which specialist for a flaky test?", "say", rounds=ROUNDS)
        trial.typed(chat, "/route show", "say", rounds=ROUNDS)


def words(trial: Trial, count: int) -> None:
    desk = trial.desk
    with Chat(desk) as chat:
        chat.turn("Explain the build")
        trial.typed(chat, f"Explain this. {trial.prose(count)}"[:99_000], "answer", "a request", ROUNDS)
        desk.script({"say": trial.prose(count)})
        trial.typed(chat, "Explain the tests", "answer", "a reply", ROUNDS)
        desk.script({})
        trial.typed(chat, "/ask codex review it", "answer", "a handoff")
        steps = "".join(f"{step + 1}. {trial.prose(10)}\n" for step in range(min(count // 20, 1000)))
        desk.script({"say": f"PLAN_BEGIN\n{steps}PLAN_END"})
        trial.typed(chat, "/plan add caching", "question", "/plan, a step for each 20 words")
        trial.typed(chat, "skip step two", "question")
        desk.script({})
        trial.typed(chat, "approve", "answer")
    old = desk.root / "old"
    (old / "config").mkdir(parents=True)
    (old / ".env").write_text("AGENT_BACKEND=claude\nVOICE_LANGUAGE=en\n")
    sessions = {}
    for number in range(count // 50):
        (old / f"project{number}").mkdir()
        sessions[f"project{number}"] = {"workdir": str(old / f"project{number}"), "mcpContext": trial.prose(50)}
    (old / "config/project-sessions.json").write_text(json.dumps({"sessions": sessions}))
    trial.time("sayso import, a project for each 50", lambda: trial.output("import", str(old / ".env")))
    expect(trial.output("project", "list").count(str(old)) == len(sessions), "projects were not imported")


# Each with its unit, its two sizes, and the most that sayso takes.
PARTS: dict[str, tuple[Callable[[Trial, int], None], str, int, int, int]] = {
    "tree": (tree, "files", 200, 20_000, 900_000),
    "tasks": (tasks, "tasks", 2, 16, len(TASKS)),
    "history": (history, "events", 200, 200_000, 10**9),
    "roster": (roster, "specialists", 10, 300, 1000),
    "words": (words, "words", 100, 10_000, 200_000),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("sayso", type=lambda path: Path(path).resolve())
    parser.add_argument("parts", nargs="*", default=list(PARTS))
    parser.add_argument("--times", type=float, default=1)
    options = parser.parse_args()
    if unknown := set(options.parts) - set(PARTS):
        parser.error(f"there is no part called {unknown.pop()}")
    for part, unit, small, large, most in map(PARTS.__getitem__, options.parts):
        sizes = [small, max(small, min(round(large * options.times), most))]
        with tempfile.TemporaryDirectory() as root:
            few, many = (Trial(Desk(options.sayso, Path(tempfile.mkdtemp(dir=root)))) for _ in sizes)
            for trial, size in zip((few, many), sizes, strict=True):
                trial.desk.keep_models_apart()
                part(trial, size)
            print(f"\n{unit.upper():44}{sizes[0]:>11,}{sizes[1]:>11,}{'ratio':>8}")
            for name, less in few.seconds.items():
                more = many.seconds[name]
                print(f"{name:44}{less * 1000:8.0f} ms{more * 1000:8.0f} ms{more / less:8.1f}", flush=True)


if __name__ == "__main__":
    main()
