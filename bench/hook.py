#!/usr/bin/env python3
"""Times the Claude Code plugin's hooks, as Claude Code runs them: a shell, then a new sayso for each event.

    hook.py SAYSO [--roster DIR] [--rounds 30]

Prints the median and the 95th percentile of each event in milliseconds, its median CPU time, and the ratio of its
median to that of `sayso --version`. `--roster` is a folder of specialists' files to use as the user's own.
Everything happens in a throwaway home.
"""

from __future__ import annotations

import argparse
import json
import resource
import shlex
import shutil
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

TASK = "The checkout page times out under load, so find out why and add an index if it needs one"
SPAWN = {"tool_name": "Agent", "tool_input": {"subagent_type": "Explore", "prompt": "look"}}
WRITE = {"tool_name": "Write", "tool_input": {"file_path": "a.txt"}}
SHELL = {"tool_name": "Bash", "tool_input": {"command": "cargo test 2>&1 | tail"}}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("sayso", type=Path)
    parser.add_argument("--roster", type=Path)
    parser.add_argument("--rounds", type=int, default=30)
    args = parser.parse_args()
    sayso = shlex.quote(str(args.sayso.resolve()))
    with tempfile.TemporaryDirectory() as folder:
        home = Path(folder)
        (home / "project/.git").mkdir(parents=True)
        if args.roster:
            shutil.copytree(args.roster, home / ".claude/agents", copy_function=shutil.copyfile)
        cases: dict[str, tuple[str, dict[str, object]]] = {
            "start alone": ("--version", {}),
            "prompt": ("hook run", {"hook_event_name": "UserPromptSubmit", "prompt": TASK}),
            "follow-up": ("hook run", {"hook_event_name": "UserPromptSubmit", "prompt": "and the other file too"}),
            "spawn": ("hook run", {"hook_event_name": "PreToolUse", **SPAWN}),
            "write": ("hook run", {"hook_event_name": "PostToolUse", **WRITE}),
            # In a session with no task yet, where the net reads every command.
            "shell": ("hook run", {"hook_event_name": "PostToolUse", "session_id": "new", **SHELL}),
            "prompt, no cache": ("hook run", {"hook_event_name": "UserPromptSubmit", "prompt": TASK}),
        }
        times: dict[str, list[tuple[float, float]]] = {name: [] for name in cases}
        for _ in range(args.rounds + 1):
            for name, (arguments, event) in cases.items():
                if "no cache" in name:
                    shutil.rmtree(home / "sayso/plugin")
                times[name].append(timed(f"{sayso} {arguments}", event, home))
    report({name: samples[1:] for name, samples in times.items()})


def timed(command: str, event: dict[str, object], home: Path) -> tuple[float, float]:
    """Wall and CPU time, in milliseconds."""
    text = json.dumps({"session_id": "bench", "cwd": str(home / "project"), **event})
    environment = {"HOME": str(home), "SAYSO_HOME": str(home / "sayso"), "PATH": str(home)}
    wall, cpu = time.perf_counter(), cpu_of_children()
    subprocess.run(["/bin/sh", "-c", command], input=text.encode(), env=environment, check=True, stdout=subprocess.PIPE)
    return (time.perf_counter() - wall) * 1000, (cpu_of_children() - cpu) * 1000


def cpu_of_children() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def report(times: dict[str, list[tuple[float, float]]]) -> None:
    floor = statistics.median(wall for wall, _ in times["start alone"])
    print(f"{'':18}{'median':>8}{'p95':>8}{'cpu':>8}{'ratio':>8}")
    for name, samples in times.items():
        walls = sorted(wall for wall, _ in samples)
        median, cpu = statistics.median(walls), statistics.median(cpu for _, cpu in samples)
        print(f"{name:18}{median:8.1f}{walls[int(len(walls) * 0.95)]:8.1f}{cpu:8.1f}{median / floor:8.1f}")


if __name__ == "__main__":
    main()
