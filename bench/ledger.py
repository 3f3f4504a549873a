"""Holds sayso's store, the agents' log and the files on disk against what the user of `disturbed.py` did."""

from __future__ import annotations

import json
import re
import sqlite3
from collections import Counter
from contextlib import closing
from pathlib import Path

from chat import Desk, expect
from rig import Json, read_lines

TICKET = re.compile(r"ticket\d+x")
APPROVALS = ("yes", "confirm")
# With these the user is told that their words were not taken.
REFUSALS = ("is under way", "didn't catch", "ask that again", "Hear me out")


def work_of(ticket: str) -> str:
    return f"{ticket} 한글\r\n" * 200


def request_in(prompt: str) -> str:
    """Without the earlier conversation that may come before it."""
    return "".join(re.findall(r"[^\n]*(?:\n\nThe user adds: [^\n]*)*\Z", prompt))


class Ledger:
    def __init__(self, desk: Desk) -> None:
        self.desk, self.project = desk, desk.root / "project"
        self.events: list[Json] = []
        self.open: Json | None = None
        self.tasks: dict[int, Json] = {}
        self.counts: Counter[str] = Counter()
        # When the user began to type the line of each `heard` event, by its number.
        self.began: dict[int, float] = {}
        self.own_files: dict[Path, str] = {}
        self.owed: set[str] = set()
        # The commands and the deeds, such as "land 3", that the user has agreed to and that are not yet done.
        self.approved: Counter[str] = Counter()
        self.reply: Json | None = None
        self.judged = self.log_read = 0
        self.in_hand: dict[int, str] = {}
        self.written: list[Path] = []
        self.questions: dict[str, Json] = {}
        self.last_shown = ""
        self.ever_agreed: set[str] = set()

    def query(self, sql: str, *values: object) -> list[tuple]:  # type: ignore[type-arg]
        with closing(sqlite3.connect(f"file:{self.desk.home}/sayso.db?mode=ro", uri=True, timeout=60)) as store:
            return store.execute(sql, values).fetchall()

    def follow(self) -> None:
        for (line,) in self.query("SELECT json FROM events WHERE room = 1 AND seq > ? ORDER BY seq", len(self.events)):
            event = json.loads(line)
            self.events.append(event)
            expect(event["seq"] == len(self.events), f"the store lacks the event before {event}")
            if event["type"] == "question":
                self.open = event
            elif event["type"] == "resolved" and self.open and self.open["id"] == event["id"]:
                self.open = None
            elif event["type"] == "task":
                self.tasks[event["id"]] = event

    def stored(self, condition: str = "1") -> set[str]:
        """The tickets that the next start would offer."""
        return set(TICKET.findall(str(self.query(f"SELECT text FROM requests WHERE {condition}"))))

    def judge(self, given_up: set[str]) -> None:
        """No approval without its own fresh yes, and no request lost. Nothing may be running."""
        self.follow()
        for event in self.events[self.judged :]:
            self.judge_event(event)
        self.judged = len(self.events)
        with (self.desk.root / "agents.jsonl").open("rb") as log:
            log.seek(self.log_read)
            for line in log:
                self.judge_agent(json.loads(line))
            self.log_read = log.tell()
        missing = self.owed - self.stored()
        expect(missing <= given_up, f"lost: {missing - given_up}")
        self.settle(" ".join(missing), "requests stopped")

    def judge_event(self, event: Json) -> None:
        kind, text = event["type"], event.get("text", "") + event.get("message", "")
        if kind == "heard":
            self.reply = event
            self.owed.update(TICKET.findall(text))
            self.counts["requests"] += bool(TICKET.search(text))
        elif kind in ("note", "error"):
            self.settle(text, "requests shown as dropped")
        elif kind == "say" and self.reply and any(refusal in text for refusal in REFUSALS):
            self.settle(self.reply["text"], "requests refused")
        elif kind == "question":
            self.questions.setdefault(event["id"], event)
            self.last_shown = event["id"]
        elif kind == "resolved" and event["outcome"] not in ("no", "withdrawn"):
            self.judge_approval(self.questions[event["id"]], event["outcome"])
        elif kind == "resolved" and event["outcome"] == "no":
            self.settle(self.questions[event["id"]].get("detail", ""), "requests declined")
        elif kind == "task" and event["state"] in ("landed", "discarded"):
            deed = "land" if event["state"] == "landed" else "discard"
            expect(f"{deed} {event['id']}" in self.ever_agreed, f"nobody agreed to {event}")
            self.counts[f"tasks {event['state']}"] += 1

    def judge_approval(self, question: Json, outcome: str) -> None:
        yes, self.reply = self.reply, None
        assert yes, f"FAILED: one yes approved {question} too"
        is_a_yes = yes["text"] in APPROVALS or (yes["text"] == "go on" and "take it up" in question["text"])
        expect(is_a_yes and question["id"] == self.last_shown, f"{yes} approved {question}")
        needs_confirm = "confirm" in [option["id"] for option in question["options"]]
        expect(not needs_confirm or yes["text"] == "confirm", f"{yes} is not enough for {question}")
        if question["kind"] == "permission" or needs_confirm:
            expect(self.began[yes["seq"]] >= question["time"], f"{yes} was begun before {question}")
        if question["kind"] == "permission":
            self.approved[question["detail"]] += 1
        elif needs_confirm:
            self.ever_agreed.add(f"{'discard' if 'discard' in question['text'] else 'land'} {question['task']}")

    def judge_agent(self, entry: Json) -> None:
        if entry["event"] == "prompt":
            self.in_hand[entry["pid"]] = request_in(entry["text"])
        elif entry["event"] == "finished":
            self.settle(self.in_hand.pop(entry["pid"], ""), "requests answered")
        elif entry["event"] == "edit":
            self.written.append(Path(entry["path"]))
        elif entry["event"] == "permission" and entry["answer"].startswith("allow"):
            expect(entry["answer"] == "allow_once" and self.approved[entry["command"]] > 0, f"no yes for {entry}")
            self.approved[entry["command"]] -= 1
            self.counts["commands allowed"] += 1

    def settle(self, text: str, how: str) -> None:
        self.counts[how] += len(settled := self.owed.intersection(TICKET.findall(text)))
        self.owed -= settled

    def check_own_files(self) -> None:
        for file, text in self.own_files.items():
            expect(file.exists() and file.read_bytes() == text.encode(), f"the user's {file} has changed")

    def check_work(self) -> None:
        """All that agents wrote is where it belongs, byte for byte. No task may be left."""
        trees = {Path(task["directory"]): task["id"] for task in self.tasks.values()}
        for file in set(self.written):
            tree, landed = file.parent.parent, self.project / "work" / file.name
            if tree == self.project.resolve() or f"land {trees[tree]}" in self.ever_agreed and landed.exists():
                kept = landed
            else:
                expect(self.tasks[trees[tree]]["state"] != "landed", f"{file} was not landed")
                expect(not landed.exists(), f"{file} reached the project without a landing")
                kept = tree.parent / ".sayso/snapshot/after/work" / file.name
            expect(kept.exists() and kept.read_bytes() == work_of(file.stem).encode(), f"{file} is not in {kept}")
            self.counts["files of agents, all whole"] += 1
        self.written.clear()

    def check_store(self) -> None:
        expect(self.query("PRAGMA integrity_check") == [("ok",)], "the store is damaged")
        expect(self.query("SELECT count(*) FROM rooms") == [(1,)], "a second room was opened")
        stored = [json.loads(line) for (line,) in self.query("SELECT json FROM events ORDER BY seq")]
        expect(stored[: len(self.events)] == self.events, "events have left the store")
        for event in read_lines(self.desk.root / "events.jsonl"):
            expect(stored[event["seq"] - 1 : event["seq"]] == [event], f"not stored: {event}")
