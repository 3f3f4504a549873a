"""The trial of `endurance.py` in which a user at a terminal runs several tasks, and everything goes wrong.

Each request carries a ticket, by which `ledger.py` follows it. Every 100 steps all work is brought to its end and
checked. Nothing is killed in the first half, in which memory and open files must stay flat.
"""

from __future__ import annotations

import fcntl
import json
import os
import random
import select
import shutil
import signal
import statistics
import struct
import subprocess
import sys
import termios
import time
from collections.abc import Callable
from contextlib import suppress

from chat import PATIENCE, Desk, expect, process_size
from ledger import Ledger, work_of
from rig import AGENT, Json, wait_for

STEPS, STEPS_BETWEEN_CALMS, MOST_TASKS = 5000, 100, 4
TOPICS = ["docs", "parser", "login", "invoice", "sidebar", "exporter"]
LEFT_RUNNING = ["sleep 0.3 &", "sleep 9000 &", '(trap "" TERM; sleep 9000) &']


class Terminal:
    """`sayso` in a pseudo-terminal."""

    def __init__(self, desk: Desk, flags: list[str]) -> None:
        command = [str(desk.sayso), "talk", "--events", str(desk.root / "events.jsonl"), *flags]
        self.screen, its_end = os.openpty()
        fcntl.ioctl(its_end, termios.TIOCSWINSZ, struct.pack("4H", 40, 120, 0, 0))
        self.process = subprocess.Popen(
            [str(shutil.which("setsid")), "--ctty", *command],
            cwd=desk.root / "project",
            env=desk.env,
            stdin=its_end,
            stdout=its_end,
            stderr=its_end,
        )
        os.close(its_end)
        self.shown = b""

    def look(self, seconds: float) -> None:
        if select.select([self.screen], [], [], seconds)[0]:
            try:
                more = os.read(self.screen, 1 << 16)
            except OSError:
                raise SystemExit(f"FAILED: the terminal has ended: {self.shown[-600:]!r}") from None
            if b"\x1b[c" in more:  # a terminal says what it is when it is asked
                self.keys("\x1b[?6c")
            self.shown = self.shown[-(1 << 16) :] + more

    def keys(self, keys: str) -> None:
        os.write(self.screen, keys.encode())

    def close(self) -> None:
        os.close(self.screen)
        self.process.wait(PATIENCE)


class User:
    def __init__(self, desk: Desk, dice: random.Random) -> None:
        self.desk, self.dice, self.ledger = desk, dice, Ledger(desk)
        self.steps, self.may_kill = 0, False
        self.cases: list[Json] = []
        self.gates: list[str] = []
        # What a stop or a discard may have dropped, unless it is taken up again.
        self.given_up: set[str] = set()
        self.attach()

    def attach(self) -> None:
        # With the page, a room that has nothing to do stays open, and so shows its growth.
        self.terminal = Terminal(self.desk, [] if self.may_kill else ["--web"])
        deadline = time.monotonic() + PATIENCE
        while b"ctrl-" not in self.terminal.shown and b"tab choose" not in self.terminal.shown:
            expect(time.monotonic() < deadline, f"the terminal shows {self.terminal.shown[-600:]!r}")
            self.terminal.look(0.1)
        self.host: int = self.status()["pid"]

    def status(self) -> Json:
        status = json.loads(subprocess.check_output([self.desk.sayso, "status", "--json"], env=self.desk.env))
        running: Json = status["rooms"][0]["running"]
        return running

    def until(self, what: str, holds: Callable[[], object]) -> None:
        expect(self.comes_true(holds, PATIENCE), f"no {what} came after {self.ledger.events[-8:]}")

    def comes_true(self, holds: Callable[[], object], seconds: float) -> bool:
        deadline = time.monotonic() + seconds
        self.ledger.follow()
        while not holds():
            if time.monotonic() > deadline:
                return False
            self.terminal.look(0.02)
            self.ledger.follow()
        return True

    def linger(self, seconds: float) -> None:
        end = time.monotonic() + seconds
        while (left := end - time.monotonic()) > 0:
            self.terminal.look(left)
        self.ledger.follow()

    def type(self, line: str, before_enter: Callable[[], None] = lambda: None) -> None:
        """Returns once sayso has the line, or has been killed at some moment of dealing with it."""
        self.ledger.follow()
        seen, began = len(self.ledger.events), time.time()
        self.terminal.keys(line)
        before_enter()
        self.terminal.keys("\r")

        def heard() -> list[Json]:
            return [event for event in self.ledger.events[seen:] if event["type"] == "heard"]

        is_killed = self.may_kill and self.dice.random() < (0.15 if line == "confirm" else 0.02)
        if is_killed:
            self.linger(10 ** self.dice.uniform(-3, -0.3))
            self.end_host()
        else:
            self.until(f"`heard` for {line!r}", heard)
        for event in heard():
            expect(event["text"] == line, f"typed {line!r}, and it heard {event}")
            self.ledger.began[event["seq"]] = began
        if is_killed:
            self.come_back()

    def ticket(self, **script: object) -> str:
        ticket = f"ticket{self.steps}x"
        self.cases.append({"if": [], "ends": ticket, "say": f"Finished {self.steps}.", **script})
        self.desk.script({"cases": self.cases})
        return ticket

    def work(self, must_ask: bool = False) -> str:
        """A ticket, for which the agent does some of all that it can."""
        ticket, chance = f"ticket{self.steps}x", self.dice.random
        script: Json = {"edit": {f"work/{ticket}.txt": work_of(ticket)}} if chance() < 0.7 else {}
        if must_ask or chance() < 0.35:
            self.gates.append(str(self.desk.root / f"gates/{ticket}"))
            script["until"] = self.gates[-1]
        if must_ask or chance() < 0.4:
            script["permission"] = self.dice.choice(["./tool.sh", "./tool.sh", "rm -rf"]) + f" part{self.steps}"
        if chance() < 0.12:
            script["run"] = self.dice.choice(LEFT_RUNNING)
        return self.ticket(**script, crash=not must_ask and chance() < 0.06)

    def tasks(self) -> list[tuple[int, str]]:
        return self.ledger.query("SELECT task, name FROM side_tasks ORDER BY task")

    def give_up(self, task: int) -> None:
        """The next in the queue may be in hand by the time that the words arrive."""
        first = f"SELECT min(position) FROM requests WHERE task = {task} AND is_queued"
        self.given_up |= self.ledger.stored(f"task = {task} AND (position = 0 OR position = ({first}))")

    def request(self) -> None:
        self.type(self.dice.choice(["fix the bug in ", "write a test for ", "ask Codex to mend "]) + self.work())

    def start_task(self) -> None:
        if len(self.tasks()) >= MOST_TASKS:
            return self.direct_task()
        opening = self.dice.choice(["/task", "meanwhile, have Codex"])
        self.type(f"{opening} update the {self.dice.choice(TOPICS)} for {self.work()}")

    def direct_task(self) -> None:
        if not (tasks := self.tasks()):
            return self.start_task()
        task, name = self.dice.choice(tasks)
        line = self.dice.choice(
            ["tell", "tell", "/land #", "/land #", "/discard #", "stop the # task", "resume the # task"]
        )
        if line.startswith("stop"):
            self.give_up(task)
        self.type(f"tell the {name} task to tidy up {self.work()}" if line == "tell" else line.replace("#", name))

    def side_question(self) -> None:
        # It is not stored, so it is waited for, and nothing is killed meanwhile.
        may_kill, self.may_kill, seen = self.may_kill, False, len(self.ledger.events)
        self.type(f"/btw what is in {self.ticket()}")
        answer = f"Finished {self.steps}."
        self.until("side answer", lambda: any(event.get("text") == answer for event in self.ledger.events[seen:]))
        self.may_kill = may_kill

    def interrupt(self) -> None:
        self.give_up(0)
        self.type(self.dice.choice(["stop", "stop", "go on"]))

    def answer(self, agrees: bool | None = None) -> None:
        # The question is on record a moment before it is on screen.
        self.linger(0.02)
        question = self.ledger.open or {"options": [], "text": ""}
        yes = "confirm" if any(option["id"] == "confirm" for option in question["options"]) else "yes"
        if "discard" in question["text"]:
            self.give_up(question["task"])
        self.type(yes if agrees else self.dice.choice([yes, yes, yes, "yes", "no" if question["text"] else "yes"]))

    def answer_too_soon(self) -> None:
        """Begins a yes, lets the agent ask, and only then sends it."""
        if self.ledger.open or self.ledger.stored("task = 0"):
            return self.release()
        self.type(f"fix the bug in {self.work(must_ask=True)}")

        def let_it_ask() -> None:
            self.terminal.shown = b""
            self.until("typing", lambda: b"yes" in self.terminal.shown or self.ledger.open)
            self.release(len(self.gates) - 1)
            self.ledger.counts["early yeses"] += self.comes_true(lambda: self.ledger.open, 10)

        if not self.ledger.open:
            self.type("yes", let_it_ask)

    def release(self, index: int | None = None) -> None:
        if self.gates:
            open(self.gates.pop(self.dice.randrange(len(self.gates)) if index is None else index), "w").close()
        self.linger(0.03)

    def save_file(self) -> None:
        file = self.ledger.project / f"notes{self.dice.randrange(8)}.txt"
        self.ledger.own_files[file] = self.ledger.own_files.get(file, "")[-5000:] + f"Written at step {self.steps}.\n"
        file.write_text(self.ledger.own_files[file])

    def agents(self) -> list[int]:
        """Without their supervisors, whose command lines hold theirs."""
        return [pid for pid, line in self.desk.processes().items() if line.startswith(f"{sys.executable} {AGENT}")]

    def kill_agent(self) -> None:
        if agents := self.agents():
            with suppress(ProcessLookupError):
                os.kill(self.dice.choice(agents), signal.SIGKILL)
            self.ledger.counts["agents killed"] += 1

    def detach(self) -> None:
        host = self.host
        if self.dice.random() < 0.3:
            self.terminal.process.kill()
        self.terminal.close()
        for gate in self.gates[:1]:
            open(gate, "w").close()
        time.sleep(self.dice.uniform(0, 0.2))
        self.attach()
        expect(self.host == host or self.may_kill, "the background process did not outlive its terminal")
        self.ledger.counts["detachments"] += 1

    def end_host(self) -> None:
        os.kill(self.host, signal.SIGKILL)
        self.terminal.close()
        expect(bool(wait_for(lambda: not self.desk.processes(), 60)), f"left running: {self.desk.processes()}")
        self.ledger.follow()
        self.ledger.open = None
        self.ledger.counts["kills"] += 1

    def come_back(self) -> None:
        self.judge()
        self.attach()

    def kill(self) -> None:
        self.end_host()
        self.come_back()

    def judge(self) -> None:
        self.ledger.judge(self.given_up)
        self.ledger.check_own_files()

    def step(self) -> None:
        self.steps += 1
        self.ledger.follow()
        weights: dict[Callable[[], None], float] = {
            self.request: 8,
            self.start_task: 5,
            self.direct_task: 14,
            self.side_question: 1,
            self.interrupt: 4,
            self.answer: 45 if self.ledger.open else 1,
            self.answer_too_soon: 2,
            self.release: 16,
            self.save_file: 4,
            self.kill_agent: 1,
            self.detach: 2,
            self.kill: 0.5 if self.may_kill else 0,
        }
        self.dice.choices(list(weights), list(weights.values()))[0]()

    def is_at_work(self) -> bool:
        running = self.status()
        states = [running.get("main_state"), *(task["state"] for task in running.get("tasks", []))]
        return bool(running["request"]) or any(state in ("starting", "working", "landing") for state in states)

    def calm_down(self) -> None:
        """Lets all work end, lands or discards every task, and checks what is left."""
        may_kill, self.may_kill, tried = self.may_kill, False, set()
        self.desk.script({"cases": [{**case, "crash": False, "until": "/"} for case in self.cases]})
        while self.gates:
            self.release()
        deadline = time.monotonic() + PATIENCE
        while True:
            expect(time.monotonic() < deadline, f"the work does not end: {self.ledger.events[-12:]}")
            self.linger(0.15)
            if self.ledger.open:
                self.answer(agrees=True)
            elif self.is_at_work():
                self.linger(0.2)
            elif waiting := self.ledger.query("SELECT task FROM requests"):
                name = dict(self.tasks()).get(waiting[0][0])
                self.type(f"resume the {name} task" if name else "go on")
            elif tasks := self.tasks():
                self.type(f"/{'discard' if tasks[0] in tried else 'land'} {tasks[0][1]}")
                tried.add(tasks[0])
                self.linger(0.3)
            else:
                break
        # The first ends what the last request left running, the second names the rest, and the third ends that.
        for _ in range(3):
            self.type("stop")

        def strays() -> list[str]:
            commands = [line for line in self.desk.processes().values() if line.startswith(("sleep", "sh"))]
            # The main task keeps its two agents.
            return commands + [f"agent {pid}" for pid in self.agents()[2:]]

        expect(self.comes_true(lambda: not strays(), 60), f"left running: {strays()}")
        self.judge()
        expect(not self.ledger.owed, f"never answered: {self.ledger.owed}")
        self.ledger.check_work()
        shutil.rmtree(self.ledger.project / "work", ignore_errors=True)
        self.cases, self.given_up, self.may_kill = [], set(), may_kill


def disturbed(desk: Desk, dice: random.Random, share: float) -> Json:
    project, steps, sizes = desk.root / "project", round(STEPS * share), []
    (desk.root / "gates").mkdir()
    (desk.root / "agents.jsonl").touch()
    # No microphone or speaker is found, so no model is loaded.
    desk.env |= {"ALSA_CONFIG_PATH": os.devnull, "PULSE_SERVER": f"unix:{desk.root}/none"}
    with (desk.home / "config.toml").open("a") as settings:
        settings.write('[web]\nlisten = "127.0.0.1:0"\n')
    (project / "README.md").write_text("A shop.\n")
    identity = ["-c", "user.name=Bench", "-c", "user.email=bench@example.com"]
    for arguments in (["init", "-q"], ["add", "."], [*identity, "commit", "-qm", "Begin"]):
        subprocess.run(["git", *arguments], cwd=project, env=desk.env, check=True)
    try:
        user = User(desk, dice)
        user.ledger.own_files[project / "README.md"] = "A shop.\n"
        while user.steps < steps:
            user.may_kill = user.steps >= steps / 2
            for _ in range(STEPS_BETWEEN_CALMS):
                user.step()
            user.calm_down()
            sizes += [] if user.may_kill else [process_size(user.host)]
        user.terminal.close()
    finally:
        desk.run("quit", "--all")
    expect(bool(wait_for(lambda: not desk.processes(), 60)), f"left running: {desk.processes()}")
    user.ledger.check_store()
    early, late = sizes[len(sizes) // 4 :][: len(sizes) // 4 + 1], sizes[len(sizes) * 3 // 4 :]
    memory, files = ([statistics.median(size[at] for size in part) for part in (early, late)] for at in (0, 1))
    expect(memory[1] < memory[0] * 1.2, f"memory grew from {memory[0]} to {memory[1]} MB")
    expect(files[1] <= files[0] + 4, f"open files grew from {files[0]} to {files[1]}")
    counts = dict(sorted(user.ledger.counts.items()))
    return {"steps": user.steps, "events": len(user.ledger.events), **counts, "MB early, late": memory, "files": files}
