#!/usr/bin/env python3
"""Count sayso's questions, and time its own talk, during one bug fix by voice.

    bug_fix.py [--agents claude codex] [-v] target/release/sayso INSTALLED

INSTALLED is a folder that scripts/install-agents.sh has filled. The real CLI
talks to mock_model.py, which has it run the tests three times and make two
edits. sayso has a fresh home and default settings, less its cue tones and the
offer to download a recogniser. The user says "yes" to every question.

    first day   the fresh home
    next day    the same home, in a new process
    kept        once more, after "always work like that here"

sayso's own talk is all that it says but the agent's answer, from the first
audible sample of each line to the last. It fails if a day is over its budget.
"""

import argparse
import array
import json
import os
import subprocess
import sys
import tempfile
import time
import wave
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from rig import FRAME, RATE, Json, Rig, load_clip, wait_for

REQUEST = "The total is wrong when there is a discount, so please fix that bug."
YES, KEEP = "Yes.", "Always work like that here."
ANSWER = "The discount was added instead of taken off, and the total was not rounded. The tests pass now."
# The most questions, and the most seconds.
BUDGETS = {"first day": (3, 12.0), "next day": (2, 7.0), "kept": (0, 7.0)}
FILES = {
    "cart.py": "from money import rounded\n\n\ndef total(price, discount):\n    return rounded(price + discount)\n",
    "money.py": "def rounded(amount):\n    return amount\n",
    "test_cart.py": "import unittest\n\nfrom cart import total\n\n\nclass Cart(unittest.TestCase):\n"
    "    def test_discount(self):\n        self.assertEqual(total(10.001, 2), 8)\n",
    ".gitignore": "__pycache__\n",
}
EDITS = [
    ("cart.py", "    return rounded(price + discount)", "    return rounded(price - discount)"),
    ("money.py", "    return amount", "    return round(amount, 2)"),
]
TESTS = "python3 -m unittest -v"
CODEX_SETTINGS = """model_provider = 'mock'
[model_providers.mock]
name = 'mock'
base_url = '{url}/v1'
wire_api = 'responses'
env_key = 'OPENAI_API_KEY'
[features]
plugins = false
[analytics]
enabled = false
"""


@contextmanager
def mock_model(project: Path) -> Iterator[str]:
    steps: list[Json] = [{"shell": TESTS}]
    for name, old, new in EDITS:
        steps += [{"read": str(project / name)}, {"replace": [str(project / name), old, new]}, {"shell": TESTS}]
    script = json.dumps({"steps": steps, "say": ANSWER})
    program = Path(__file__).with_name("mock_model.py")
    command = [sys.executable, str(program), "--port", "0", "--log", os.devnull, "--script", script]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as mock:
        assert mock.stdout
        try:
            yield f"http://127.0.0.1:{mock.stdout.readline().split()[1]}"
        finally:
            mock.terminate()


def environment(root: Path, installed: Path, agent: str, url: str) -> dict[str, str]:
    """All that sayso and the agent get: a throwaway home, a dummy key, and a PATH with this agent alone."""
    for folder in ("bin", "user/.codex", "sayso"):
        (root / folder).mkdir(parents=True)
    (root / "bin" / agent).symlink_to(installed / "npm/node_modules/.bin" / agent)
    (root / "user/.codex/config.toml").write_text(CODEX_SETTINGS.format(url=url))
    (root / "sayso/config.toml").write_text("[speech]\ncues = false\n")
    (root / "sayso/parakeet-offered").touch()
    return {
        "PATH": f"{root / 'bin'}:{installed / 'node/bin'}:/usr/bin:/bin",
        "HOME": str(root / "user"),
        "LANG": "C.UTF-8",
        "SAYSO_HOME": str(root / "sayso"),
        "SAYSO_MODELS": os.environ.get("SAYSO_MODELS", str(Path.home() / ".cache/sayso/models")),
        "ANTHROPIC_BASE_URL": url,
        "ANTHROPIC_API_KEY": "dummy",
        "OPENAI_API_KEY": "dummy",
        "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
    }


def users_voice(sayso: str, env: dict[str, str], text: str) -> "array.array[int]":
    """A voice varies from one rendering to the next, so this is one whose words can be made out."""
    path = Path(env["HOME"], "said.wav")

    def letters(words: str) -> str:
        return "".join(filter(str.isalpha, words.lower()))

    for _ in range(20):
        subprocess.run([sayso, "say", text, "--voice", "en_US-john-medium", "-o", path], env=env, check=True)
        with wave.open(str(path)) as file:
            step, samples = file.getframerate() / RATE, array.array("h", file.readframes(file.getnframes()))
        with wave.open(str(path), "wb") as out:
            out.setparams((1, 2, RATE, 0, "NONE", ""))
            out.writeframes(array.array("h", (samples[int(at * step)] for at in range(int(len(samples) / step)))))
        heard = subprocess.run([sayso, "transcribe", path], env=env, capture_output=True, text=True, check=True)
        if letters(heard.stdout) == letters(text):
            return load_clip(path)
    raise SystemExit(f"the voice cannot say {text!r} clearly")


def own_talk(rig: Rig, lines: list[Json]) -> list[tuple[float, str]]:
    """How long each line that was not the agent's could be heard."""
    clock = time.time() - time.monotonic()
    starts = [line["time"] - clock - 2 * FRAME / RATE for line in lines]
    timed = []
    for line, start, end in zip(lines, starts, [*starts[1:], time.monotonic()], strict=True):
        heard = [at for at in rig.audible if start <= at < end]
        if line["source"] != "answer":
            timed.append((heard[-1] - heard[0] + FRAME / RATE if heard else 0.0, line["text"]))
    return timed


def agree_to_everything(rig: Rig, yes: "array.array[int]") -> None:
    deadline = time.monotonic() + 300
    while not (rig.events("answer") and rig.events("idle")):
        if time.monotonic() > deadline or rig.events("error"):
            raise SystemExit(f"the work did not end: {(rig.home / 'events.jsonl').read_text()}")
        asked = [question["seq"] for question in rig.events("question")]
        is_open = len(asked) > len(rig.events("resolved"))
        if is_open and any(line["seq"] > asked[-1] for line in rig.events("say")):
            time.sleep(0.5)
            rig.wait_quiet()
            heard = len(rig.events("heard"))
            rig.speak(yes)
            wait_for(lambda: len(rig.events("heard")) > heard, 10)  # noqa: B023
        time.sleep(0.1)


def days(sayso: str, installed: Path, agent: str, root: Path) -> Iterator[tuple[str, int, list[tuple[float, str]]]]:
    project = root / "project"
    project.mkdir()
    with mock_model(project) as url:
        env = environment(root, installed, agent, url)
        request, yes, keep = (users_voice(sayso, env, text) for text in (REQUEST, YES, KEEP))
        for name, content in FILES.items():
            (project / name).write_text(content)
        git = ["git", "-c", "user.name=bench", "-c", "user.email=bench@localhost"]
        for arguments in (["init", "-q"], ["add", "."], ["commit", "-qm", "Add the cart"]):
            subprocess.run([*git, *arguments], cwd=project, env=env, check=True)
        for day in BUDGETS:
            subprocess.run([*git, "checkout", "-q", "."], cwd=project, env=env, check=True)
            (root / "events.jsonl").unlink(missing_ok=True)
            rig = Rig([sayso, "talk", "--pipe", "--agent", agent, "--events", "{events}"], root, env)
            try:
                time.sleep(3)
                rig.wait_quiet()
                greetings = len(rig.events("say"))
                rig.speak(request)
                agree_to_everything(rig, yes)
                end = rig.events("idle")[-1]["seq"]
                talk = own_talk(rig, [line for line in rig.events("say")[greetings:] if line["seq"] < end])
                if subprocess.run(TESTS.split(), cwd=project, env=env, capture_output=True).returncode:
                    raise SystemExit(f"{agent}, {day}: the bug is still there")
                yield day, sum(question["seq"] < end for question in rig.events("question")), talk
                if day == "next day":
                    time.sleep(1)
                    rig.wait_quiet()
                    rig.speak(keep)
                    wait_for(lambda: "From now on" in rig.events("say")[-1]["text"], 20)  # noqa: B023
            finally:
                rig.close()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("sayso", type=Path)
    parser.add_argument("installed", type=Path)
    parser.add_argument("--agents", nargs="+", choices=["claude", "codex"], default=["claude", "codex"])
    parser.add_argument("-v", "--verbose", action="store_true", help="list each line, with its length")
    options = parser.parse_args()
    is_over = False
    for agent in options.agents:
        with tempfile.TemporaryDirectory() as root:
            sayso, installed = str(options.sayso.resolve()), options.installed.resolve()
            for day, questions, talk in days(sayso, installed, agent, Path(root).resolve()):
                seconds, (most_questions, most_seconds) = sum(length for length, _ in talk), BUDGETS[day]
                is_over |= questions > most_questions or seconds > most_seconds
                print(f"{agent:8}{day:11}{questions} questions{seconds:6.1f} s of sayso's own talk", flush=True)
                for length, text in talk if options.verbose else []:
                    print(f"{length:12.1f} s  {text}")
    sys.exit("over budget" if is_over else 0)


if __name__ == "__main__":
    main()
