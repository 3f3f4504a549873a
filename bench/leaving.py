#!/usr/bin/env python3
"""Time attaching to a room in the background, and measure what it costs while nobody is there.

    leaving.py SAYSO [--rounds N] [--seconds S]

A scripted agent asks a question, and its terminal is closed. Attaching is timed from the start of
`sayso` in a new pseudo-terminal until that question is on screen, beside `sayso --version` as the
cost of starting the program at all. The processor time of the background process is then read
from /proc, so this needs Linux. It uses whatever audio devices the machine has.

Fails if the median attach takes 200 ms or more, or if waiting costs 0.5% of a core or more.
"""

from __future__ import annotations

import argparse
import fcntl
import json
import os
import pty
import select
import statistics
import struct
import subprocess
import sys
import tempfile
import termios
import time
from contextlib import suppress
from pathlib import Path

from rig import write_home

ATTACH_LIMIT_MS, IDLE_LIMIT_PERCENT = 200, 0.5
PATIENCE = 300


class Terminal:
    """`sayso` in a pseudo-terminal."""

    def __init__(self, sayso: str, project: Path, env: dict[str, str]) -> None:
        self.shown = b""
        self.pid, self.screen = pty.fork()
        if not self.pid:
            fcntl.ioctl(0, termios.TIOCSWINSZ, struct.pack("4H", 40, 120, 0, 0))
            os.chdir(project)
            os.execve(sayso, [sayso], env)

    def expect(self, words: bytes) -> None:
        while words not in self.shown:
            more = b""
            with suppress(OSError):  # sayso has ended
                if select.select([self.screen], [], [], PATIENCE)[0]:
                    more = os.read(self.screen, 1 << 16)
            if not more:
                raise RuntimeError(f"never showed {words!r}: {self.shown[-300:]!r}")
            if b"\x1b[c" in more:  # a terminal says what it is when it is asked
                os.write(self.screen, b"\x1b[?6c")
            self.shown += more

    def close(self) -> None:
        os.close(self.screen)
        os.waitpid(self.pid, 0)


def processor_seconds(pid: int) -> float:
    fields = Path(f"/proc/{pid}/stat").read_text().rsplit(")", 1)[1].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def measure(sayso: str, home: Path, env: dict[str, str], rounds: int, seconds: float) -> bool:
    terminal = Terminal(sayso, home / "project", env)
    terminal.expect(b"ctrl-d quit")
    (home / "script.json").write_text(json.dumps({"permission": "./deploy.sh"}))
    os.write(terminal.screen, b"ship it\r")
    terminal.expect(b"tab choose")
    terminal.close()

    attaches, starts = [], []
    for _ in range(rounds):
        time.sleep(0.5)
        began = time.monotonic()
        subprocess.run([sayso, "--version"], env=env, stdout=subprocess.DEVNULL, check=True)
        starts.append((time.monotonic() - began) * 1000)
        began = time.monotonic()
        terminal = Terminal(sayso, home / "project", env)
        terminal.expect(b"tab choose")
        attaches.append((time.monotonic() - began) * 1000)
        time.sleep(0.5)
        terminal.close()

    pid = json.loads(subprocess.check_output([sayso, "status", "--json"], env=env))["rooms"][0]["running"]["pid"]
    time.sleep(2)
    before = processor_seconds(pid)
    time.sleep(seconds)
    idle = (processor_seconds(pid) - before) / seconds * 100

    attach = statistics.median(attaches)
    print(f"attaching: median {attach:.0f} ms, slowest {max(attaches):.0f} ms of {rounds}")
    print(f"starting the program alone: median {statistics.median(starts):.0f} ms")
    print(f"detached with a question waiting: {idle:.2f}% of a core over {seconds:.0f} s")
    return attach < ATTACH_LIMIT_MS and idle < IDLE_LIMIT_PERCENT


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("sayso", type=Path)
    parser.add_argument("--rounds", type=int, default=20)
    parser.add_argument("--seconds", type=float, default=60)
    options = parser.parse_args()
    sayso = str(options.sayso.resolve())
    with tempfile.TemporaryDirectory() as folder:
        home = Path(folder)
        env = write_home(home, extra='[web]\nlisten = "127.0.0.1:0"\n')
        (home / "parakeet-offered").touch()
        try:
            return 0 if measure(sayso, home, env, options.rounds, options.seconds) else 1
        finally:
            subprocess.run([sayso, "quit", "--all"], env=env, stdout=subprocess.DEVNULL, check=False)


if __name__ == "__main__":
    sys.exit(main())
