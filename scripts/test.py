#!/usr/bin/env python3
"""Runs the test binaries that `cargo test` builds, beside one another, and names what failed or was skipped.

A test that needs something optional says so: #[ignore = "needs ntfy"]. It is run if NEEDS finds that here.
"""

import argparse
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
CARGO_TEST = ["cargo", "test", "--workspace", "--locked"]
# Its tests spend most of their time waiting for speech.
PROGRAM = "sayso/it"
FETCHES_MODELS = "sound::a_voice_says_a_thing_the_same_way_every_time"
REAL_AGENTS = ("needs the real CLI", "needs the real CLIs")
LOOPBACK_ONLY = ["unshare", "-rn", "sh", "-c", 'ip link set lo up && exec "$@"', "sh"]


def is_named_by(variable: str) -> Callable[[], bool]:
    return lambda: os.path.exists(os.environ.get(variable, ""))


def has_extended_attributes() -> bool:
    if sys.platform == "linux":
        with tempfile.NamedTemporaryFile() as file:
            try:
                os.setxattr(file.name, "user.tag", b"red")
            except OSError:
                return False
    return True


def succeeds(command: list[str]) -> bool:
    return bool(shutil.which(command[0])) and subprocess.run(command, capture_output=True, check=False).returncode == 0


NEEDS: dict[str, Callable[[], bool]] = {
    "PulseAudio": lambda: sys.platform == "linux" and succeeds(["pulseaudio", "--version"]),
    "systemd-analyze": lambda: succeeds(["systemd-analyze", "--version"]),
    "extended attributes": has_extended_attributes,
    "two cores": lambda: (os.cpu_count() or 1) >= 2,
    "ntfy": is_named_by("SAYSO_TEST_NTFY"),
    "Smart Turn": is_named_by("SAYSO_TEST_SMART_TURN"),
    "a Kokoro speaker": is_named_by("SAYSO_TEST_KOKORO"),
    "recordings of people": is_named_by("SAYSO_TEST_PEOPLE"),
    "a collection of specialists": is_named_by("SAYSO_TEST_ROSTER"),
}


@dataclass
class Binary:
    name: str
    path: str
    crate: Path

    def ask(self, *arguments: str) -> str:
        return subprocess.run([self.path, *arguments], capture_output=True, text=True, check=True).stdout

    def listed(self, *arguments: str) -> list[str]:
        return re.findall(r"^(\S+): test$", self.ask("--list", *arguments), re.MULTILINE)

    def ignored(self) -> dict[str, str]:
        """Each with its reason, which only a run that passes it over shows."""
        names = self.listed("--ignored")
        shown = self.ask("--exact", *names) if names else ""
        reasons = dict(re.findall(r"^test (\S+) \.\.\. ignored, (.*)$", shown, re.MULTILINE))
        return {name: reasons.get(name, "ignored") for name in names}


@dataclass
class Job:
    label: str
    command: list[str]
    folder: Path = ROOT

    def run(self) -> list[str]:
        """Returns what failed."""
        began, failed = time.monotonic(), []
        with subprocess.Popen(
            self.command,
            cwd=self.folder,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            errors="replace",
        ) as process:
            for line in process.stdout or []:
                if line.strip():
                    print(f"[{self.label}] {line}", end="", flush=True)
                failed += re.findall(r"^test (\S+) \.\.\. FAILED", line)
        print(f"[{self.label}] took {time.monotonic() - began:.0f} s\n", end="", flush=True)
        if process.returncode == 0:
            return []
        return [f"{self.label} {name}" for name in failed or [f"ended with status {process.returncode}"]]


@dataclass
class Plan:
    """Three lanes run at once, and the jobs of each in turn."""

    program: list[Job] = field(default_factory=list)
    real_agents: list[Job] = field(default_factory=list)
    others: list[Job] = field(default_factory=list)
    skipped: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))


def build() -> list[Binary]:
    command = [*CARGO_TEST, "--no-run", "--message-format=json-render-diagnostics"]
    built = subprocess.run(command, cwd=ROOT, stdout=subprocess.PIPE, text=True, check=False)
    if built.returncode != 0:
        sys.exit("sayso: the tests do not compile, so none was run")
    binaries = []
    for message in map(json.loads, built.stdout.splitlines()):
        if message.get("executable") and message["profile"]["test"]:
            crate, target = Path(message["manifest_path"]).parent, message["target"]
            part = target["name"] if target["kind"] == ["test"] else target["kind"][0]
            binaries.append(Binary(f"{crate.name}/{part}", message["executable"], crate))
    return sorted(binaries, key=lambda binary: binary.name)


def why_not_real(name: str, options: argparse.Namespace) -> str | None:
    if not options.agents:
        return "needs the real agent CLIs: ./check --agents"
    if "openclaw" in name and not options.openclaw:
        return "needs OpenClaw: ./check --openclaw"
    if options.ci and re.match(r"contract::real_(opencode|hermes|aider)", name):
        return "a slow contract suite: ./check --agents"
    return None


def plan(binaries: list[Binary], options: argparse.Namespace) -> Plan:
    present = {need for need, is_here in NEEDS.items() if is_here()}
    offline = LOOPBACK_ONLY if options.agents and succeeds([*LOOPBACK_ONLY, "true"]) else []
    if options.agents and not offline:
        print("sayso: no network namespace can be had, so the agents are aimed at the mock but not cut off")
    planned = Plan()
    for binary in binaries:
        ignored, usual, real = binary.ignored(), [], []
        for name in binary.listed(*options.filters):
            reason = ignored.get(name)
            if reason in REAL_AGENTS:
                reason = why_not_real(name, options)
                real += [] if reason else [name]
            elif reason is None or set(reason.removeprefix("needs ").split(" and ")) <= present:
                reason = None
                usual.append(name)
            if reason:
                planned.skipped[reason].append(f"{binary.name} {name}")

        run = [binary.path, "--include-ignored", "--exact"]
        if usual and binary.name == PROGRAM:
            planned.program.append(Job(binary.name, [*run, "--test-threads=4", *usual], binary.crate))
        elif usual:
            # Below the tests that keep time with speech.
            planned.others.append(Job(binary.name, ["nice", "-n", "5", *run, *usual], binary.crate))
        if real:
            planned.real_agents.append(Job(f"{binary.name} real", [*offline, *run, *real], binary.crate))
        if real and binary.name == PROGRAM:
            planned.real_agents.insert(0, Job("models", [*run, FETCHES_MODELS], binary.crate))
            if not binary.listed("--exact", FETCHES_MODELS):
                sys.exit(f"sayso: there is no test {FETCHES_MODELS}, so the real agents' tests would have no models")
    if not options.filters:
        planned.others.append(Job("doc", [*CARGO_TEST, "--doc", "--no-fail-fast"]))
        if options.agents and not planned.real_agents:
            sys.exit(f'sayso: no test is ignored with "{REAL_AGENTS[0]}", so no agent would be tested')
    return planned


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--agents", action="store_true", help="also test the agent CLIs in SAYSO_TEST_AGENTS")
    parser.add_argument("--openclaw", action="store_true", help="OpenClaw is among them")
    parser.add_argument("--ci", action="store_true", help="leave out their slow contract suites")
    parser.add_argument("filters", nargs="*", help="run only the tests whose names hold one of these")
    options = parser.parse_args()

    planned = plan(build(), options)
    lanes = [planned.program, planned.real_agents, planned.others]
    if not any(lanes) and not planned.skipped:
        sys.exit("sayso: no test has such a name")
    with ThreadPoolExecutor(len(lanes)) as pool:
        try:
            outcomes = list(pool.map(lambda lane: [name for job in lane for name in job.run()], lanes))
        except KeyboardInterrupt:
            # The running jobs were interrupted too. No other may start.
            for lane in lanes:
                lane.clear()
            sys.exit(130)

    for reason, names in planned.skipped.items():
        print(f"skipped {len(names)}: {reason}")
        if "./check" not in reason:
            print("".join(f"    {name}\n" for name in names), end="")
    failed = [name for outcome in outcomes for name in outcome]
    print("".join(f"FAILED {name}\n" for name in failed), end="")
    sys.exit(1 if failed else 0)


if __name__ == "__main__":
    main()
