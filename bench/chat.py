"""Drives `sayso chat --json` in a scratch home whose agents are scripted."""

from __future__ import annotations

import json
import os
import queue
import re
import shutil
import subprocess
import threading
import time
from contextlib import suppress
from pathlib import Path

from rig import Json, write_home

PATIENCE = 600


def expect(holds: bool, otherwise: str) -> None:
    if not holds:
        raise SystemExit(f"FAILED: {otherwise}")


def process_size(pid: int, field: str = "VmRSS") -> tuple[float, int]:
    """Megabytes, and open files."""
    kilobytes = re.findall(rf"{field}:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())[0]
    return round(int(kilobytes) / 1024, 1), len(os.listdir(f"/proc/{pid}/fd"))


class Desk:
    """`home` is sayso's own, if that is to lie apart from the agents' script and log."""

    def __init__(self, sayso: Path, root: Path, home: Path | None = None, gate: str = "off") -> None:
        self.sayso, self.root, self.home = sayso, root, home or root
        if home is None:
            write_home(root, ["claude", "codex"], gate=gate)
            # sayso looks for agents on PATH, so it gets one that holds none.
            (root / "bin").mkdir()
            for program in filter(None, map(shutil.which, ["git", "sh", "sleep"])):
                (root / "bin" / Path(program).name).symlink_to(program)
        models = os.environ.get("SAYSO_MODELS", Path.home() / ".cache/sayso/models")
        folders = {"PATH": root / "bin", "HOME": root, "SAYSO_HOME": self.home, "SAYSO_MODELS": models}
        self.env = {name: str(folder) for name, folder in folders.items()}

    def keep_models_apart(self) -> None:
        """Links to the models, so that made-up specialists leave no vectors in the user's cache."""
        models, links = Path(self.env["SAYSO_MODELS"]), self.root / "models"
        if models.exists():
            ignore = shutil.ignore_patterns("*.vectors")
            shutil.copytree(models.resolve(), links, copy_function=os.symlink, ignore=ignore)
        self.env["SAYSO_MODELS"] = str(links)

    def script(self, script: Json) -> None:
        (self.root / "script.new").write_text(json.dumps(script))
        (self.root / "script.new").replace(self.root / "script.json")

    def start(self, *arguments: str, pipe: int = subprocess.DEVNULL) -> subprocess.Popen[bytes]:
        command = [str(self.sayso), *arguments]
        return subprocess.Popen(command, cwd=self.root / "project", env=self.env, stdin=pipe, stdout=pipe)

    def run(self, *arguments: str) -> None:
        expect(self.start(*arguments).wait() == 0, f"sayso {' '.join(arguments)} failed")

    def processes(self) -> dict[int, str]:
        """Whatever still runs in the project or a task's tree, or has this desk's home."""
        found = {}
        for process in Path("/proc").glob("[0-9]*"):
            with suppress(OSError):
                has_home = f"HOME={self.root}".encode() in (process / "environ").read_bytes().split(b"\0")
                if has_home or (process / "cwd").readlink().is_relative_to(self.root.resolve()):
                    found[int(process.name)] = (process / "cmdline").read_text().replace("\0", " ")
        return found


class Chat:
    def __init__(self, desk: Desk, wait: bool = True) -> None:
        began = time.monotonic()
        self.process = desk.start("chat", "--json", pipe=subprocess.PIPE)
        self.pid = self.process.pid
        self.events: queue.Queue[Json | None] = queue.Queue()
        threading.Thread(target=self.read, daemon=True).start()
        if wait:
            self.until("ready")
        self.start_time = time.monotonic() - began

    def __enter__(self) -> Chat:
        return self

    def __exit__(self, failure: object, *_: object) -> None:
        assert self.process.stdin
        if failure:
            self.process.kill()
        self.process.stdin.close()
        expect(self.process.wait(PATIENCE) == 0 or bool(failure), f"sayso exited with {self.process.returncode}")

    def read(self) -> None:
        assert self.process.stdout
        with self.process.stdout as lines:
            for line in lines:
                if line.endswith(b"\n"):
                    self.events.put(json.loads(line))
        self.events.put(None)

    def type(self, line: str) -> None:
        assert self.process.stdin
        self.process.stdin.write(f"{line}\n".encode())
        self.process.stdin.flush()

    def until(self, *kinds: str) -> list[Json]:
        """The events up to the next one of these types."""
        seen: list[Json] = []
        while not seen or seen[-1]["type"] not in kinds:
            event = None
            with suppress(queue.Empty):
                event = self.events.get(timeout=PATIENCE)
            if event is None:
                raise SystemExit(f"FAILED: no {' or '.join(kinds)} came after {seen[-5:]}")
            seen.append(event)
        return seen

    def turn(self, line: str) -> list[Json]:
        self.type(line)
        return self.until("heard") + self.until("idle")

    def kill(self) -> list[Json]:
        """The events that it had printed."""
        assert self.process.stdin
        self.process.kill()
        self.process.wait()
        self.process.stdin.close()
        return list(iter(self.events.get, None))
