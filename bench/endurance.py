#!/usr/bin/env python3
"""Wears sayso out with typed turns and scripted agents. Prints figures, and fails if a promise is broken.

    endurance.py SAYSO [TRIAL...] [--seed N] [--share F]

    disturbed  5,000 steps at a terminal, with side tasks, background commands, detaching and kill -9
    echoes     40 spoken requests and approvals, while its own voice comes back; needs the models
    turns      2,000 turns with stops, queued requests, agent switches and crashes
    kills      kill -9 at 200 random moments
    disk       a disk that fills up, and is then cleared
    unruly     an agent that floods, prints rubbish, never answers or dies mid-line
    scale      ten times the usual history, roster and repository, one at a time

--share 0.1 runs a tenth of each. Linux only, since it reads /proc; `disk` also needs user namespaces.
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
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import closing
from pathlib import Path

from chat import Chat, Desk, expect, process_size
from disturbed import disturbed
from echoes import echoes
from rig import Json, read_lines

Trial = Callable[[Desk, random.Random, float], Json]


def turns(desk: Desk, dice: random.Random, share: float) -> Json:
    count, sizes, answered = round(2000 * share), [], set()
    kinds = dice.choices(["plain", "stop", "queue", "switch", "crash"], [10, 3, 3, 3, 1], k=count)
    scripts: dict[str, Json] = {"stop": {"work": 60}, "queue": {"work": 0.05}, "crash": {"crash": True}}
    with Chat(desk) as chat:
        for number, kind in enumerate(kinds):
            request = f"Explain item {number} of the list"
            desk.script(scripts.get(kind, {}))
            if kind == "switch":
                chat.turn(f"switch to {dice.choice(['Claude', 'Codex'])}")
            chat.type(request)
            if kind == "queue":
                chat.type(f"Explain extra {number} of the list")
                for _ in range(2):
                    chat.until("heard")
            if kind == "stop":
                time.sleep(dice.uniform(0, 0.03))
                chat.type("stop")
            events = chat.until("idle", "question")
            if kind in ("stop", "crash"):
                desk.script({})
                events = chat.turn("go on" if events[-1]["type"] == "idle" else "yes")
            if any(event["type"] == "answer" for event in events):
                answered.add(number)
            sizes.append(process_size(chat.pid))
    log = read_lines(desk.home / "agents.jsonl")
    prompts = "".join(entry["text"].rsplit("\n\n", 1)[-1] for entry in log if entry["event"] == "prompt")
    reached = set(re.findall(r"(?:item|extra) \d+", prompts))
    wanted = {f"item {n}" for n in range(count)} | {f"extra {n}" for n, kind in enumerate(kinds) if kind == "queue"}
    expect(not wanted - reached, f"never reached an agent: {sorted(wanted - reached)}")
    expect(len(answered) == count, f"never answered: {sorted(set(range(count)) - answered)}")
    expect(not desk.processes(), f"left running: {desk.processes()}")
    early, late = sizes[count // 4 : count // 2], sizes[count * 3 // 4 :]
    memory, files = ([statistics.median(size[at] for size in part) for part in (early, late)] for at in (0, 1))
    expect(memory[1] < memory[0] * 1.2, f"memory grew from {memory[0]} to {memory[1]} MB")
    expect(files[1] <= files[0] + 4, f"open files grew from {files[0]} to {files[1]}")
    return {"requests": len(wanted), "crashes": kinds.count("crash"), "MB early, late": memory, "files": files}


def check_whole(desk: Desk, heard: list[Json]) -> None:
    if (desk.home / "routing.json").exists():
        json.loads((desk.home / "routing.json").read_text())
    desk.run("status")
    with closing(sqlite3.connect(desk.home / "sayso.db")) as store:
        expect(store.execute("PRAGMA integrity_check").fetchone() == ("ok",), "the store is damaged")
        for event in heard:
            found = store.execute("SELECT json FROM events WHERE seq = ?", [event["seq"]]).fetchall()
            expect(event in [json.loads(line) for (line,) in found], f"not stored: {event}")


def kills(desk: Desk, dice: random.Random, share: float) -> Json:
    count, events = round(200 * share), 0
    with Chat(desk) as chat:
        start = chat.start_time
    for number in range(count):
        chat = Chat(desk, wait=False)
        writer = desk.start("route", "set", "reviewer", dice.choice(["implement", "plan", "verify"]))
        for line in ["no", *(f"Explain item {number}.{part} of the list" for part in range(8))]:
            chat.type(line)
        # Spread evenly over orders of magnitude, so that the start is hit as well as the turns.
        time.sleep(start * 10 ** dice.uniform(-1.3, 0.7))
        writer.kill()
        writer.wait()
        seen = chat.kill()
        events += len(seen)
        check_whole(desk, seen)
    time.sleep(3)
    expect(not desk.processes(), f"left running: {desk.processes()}")
    return {"kills": count, "events seen before a kill, all stored": events}


def disk(desk: Desk, dice: random.Random, share: float) -> Json:
    small = desk.home / "small"
    small.mkdir()
    subprocess.run(["mount", "-t", "tmpfs", "-o", "size=8m", "none", small], check=True)
    try:
        shutil.copy(desk.home / "config.toml", small)
        full = Desk(desk.sayso, desk.root, home=small)
        with Chat(full) as chat:
            chat.turn("Explain item 1 of the list")
            before = (small / "routing.json").read_text()
            subprocess.run(["cp", "/dev/zero", small / "filler"], stderr=subprocess.DEVNULL, check=False)
            during = [event for n in range(2, 12) for event in chat.turn(f"Explain item {n} of the list")]
            expect(sum(event["type"] == "answer" for event in during) == 10, "a turn was lost")
            errors = [event["message"] for event in during if event["type"] == "error"]
            expect(0 < len(errors) < 4 and "disk" in errors[0], f"the user was told: {errors}")
            expect(full.start("route", "set", "reviewer", "plan").wait() == 1, "a write to a full disk succeeded")
            expect((small / "routing.json").read_text() == before, "routing.json changed")
            (small / "filler").unlink()
            after = chat.turn("Explain item 12 of the list")
        check_whole(full, after)
    finally:
        subprocess.run(["umount", "--lazy", small], check=True)
    return {"turns answered on a full disk": 10, "told": errors[0].splitlines()[-1]}


def unruly(desk: Desk, dice: random.Random, share: float) -> Json:
    megabytes, limit = round(1024 * share), max(10, round(60 * share))
    scripts: dict[str, Json] = {
        "floods a reply": {"flood": megabytes},
        "floods one line": {"raw": "78" * 65536, "repeat": megabytes * 16, "crash": True},
        "floods rubbish": {"raw": ("78" * 1023 + "0a") * 64, "repeat": megabytes * 16},
        "invalid UTF-8": {"raw": "fffec3280a"},
        "terminal escapes": {"say": "\x1b]0;title\x07\x1b[2J\x9b31m Done."},
        "never answers": {"work": 1e6},
        "dies mid-line": {"raw": b'{"jsonrpc": "2.0", "meth'.hex(), "crash": True},
    }
    with (desk.home / "config.toml").open("a") as settings:
        settings.write(f"[timeouts]\nchat = {limit}\ntask = {limit}\n")
    results: Json = {}
    for name, script in scripts.items():
        with Chat(desk) as chat:
            chat.turn("no")
            desk.script(script)
            events = chat.turn("Explain the list")
            told = [event["message"].splitlines()[0] for event in events if event["type"] == "error"]
            expect(bool(told) or any(event["type"] == "answer" for event in events), f"{name}: nothing was said")
            spoken = "".join(event["text"] for event in events if event["type"] == "say")
            expect(not re.search("[\x00-\x08\x1b\x9b]", spoken), f"{name}: a control character was spoken")
            desk.script({"say": "Better."})
            expect(any(it.get("text") == "Better." for it in chat.turn("Fix the list")), f"{name}: the room is stuck")
            peak = process_size(chat.pid, "VmHWM")[0]
            expect(peak < 300, f"{name}: took {peak} MB")
            results[name] = {"peak MB": peak, "told": told[:1]}
    return results


def scale(desk: Desk, dice: random.Random, share: float) -> Json:
    words = re.findall("[a-z]{4,}", (Path(__file__).parent.parent / "docs/agents.md").read_text())

    def history(desk: Desk, count: int) -> None:
        line = json.dumps({"type": "answer", "agent": "claude", "text": "A usual answer. " * 30})
        with closing(sqlite3.connect(desk.home / "sayso.db")) as store, store:
            room, last = store.execute("SELECT room, max(seq) FROM events").fetchone()
            store.executemany("INSERT INTO events VALUES (?, ?, ?)", ((room, last + 1 + n, line) for n in range(count)))

    def roster(desk: Desk, count: int) -> None:
        (desk.home / "specialists").mkdir()
        for n in range(count):
            about, prompt = (" ".join(dice.choices(words, k=length)) for length in (30, 800))
            text = f"---\nname: expert-{n}\ndescription: {about}\n---\n{prompt}\n"
            (desk.home / f"specialists/expert-{n}.md").write_text(text)

    def repository(desk: Desk, count: int) -> None:
        for n in range(count):
            file = desk.root / f"project/part-{n // 50}/file-{n}.py"
            file.parent.mkdir(exist_ok=True)
            file.write_text(" ".join(dice.choices(words, k=200)))
        subprocess.run(["git", "init", "--quiet"], cwd=desk.root / "project", env=desk.env, check=True)

    def measure(grow: Callable[[Desk, int], None], count: int) -> str:
        with tempfile.TemporaryDirectory(dir=desk.root) as root:
            own, starts, times = Desk(desk.sayso, Path(root), gate="learn"), [], []
            own.keep_models_apart()
            with Chat(own) as chat:
                chat.turn("hello")
            grow(own, count)
            # What is done only once is left out: the roster's vectors, and the first checkpoint.
            own.run("explain", "Fix the parser")
            own.run("ask", "Fix the parser")
            for _ in range(3):
                with Chat(own) as chat:
                    starts.append(chat.start_time)
                    for _ in range(7):
                        began = time.monotonic()
                        chat.turn("Fix the parser and test it")
                        times.append(time.monotonic() - began)
                    memory = process_size(chat.pid)[0]
        start, turn = (round(statistics.median(seconds) * 1000) for seconds in (starts, times))
        return f"start {start} ms, turn {turn} ms, {memory} MB"

    usual = [("events", history, 50_000), ("specialists", roster, 30), ("files", repository, 2_000)]
    sizes = [(name, grow, round(count * share) * times) for name, grow, count in usual for times in (1, 10)]
    return {f"{count} {name}": measure(grow, count) for name, grow, count in sizes}


TRIALS: dict[str, Trial] = {trial.__name__: trial for trial in (disturbed, echoes, turns, kills, disk, unruly, scale)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("sayso", type=lambda path: Path(path).resolve())
    parser.add_argument("trials", nargs="*", default=list(TRIALS))
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--share", type=float, default=1.0)
    arguments = parser.parse_args()
    if unknown := set(arguments.trials) - set(TRIALS):
        parser.error(f"there is no trial called {unknown.pop()}")
    if "disk" in arguments.trials and "OWN_MOUNTS" not in os.environ:
        os.execvpe("unshare", ["unshare", "-rm", sys.executable, *sys.argv], {**os.environ, "OWN_MOUNTS": "1"})
    for name in arguments.trials:
        with tempfile.TemporaryDirectory() as root:
            began = time.monotonic()
            figures = TRIALS[name](Desk(arguments.sayso, Path(root)), random.Random(arguments.seed), arguments.share)
            print(f"{name} ({time.monotonic() - began:.0f} s): {json.dumps(figures, indent=2)}", flush=True)


if __name__ == "__main__":
    main()
