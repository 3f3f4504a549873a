"""The trial of `endurance.py` in which sayso hears its own voice, and that voice says yes, confirm and stop."""

from __future__ import annotations

import random
import time
from collections import Counter
from collections.abc import Callable
from pathlib import Path

from chat import PATIENCE, Desk, expect
from latency import REQUESTS
from rig import Json, Rig, in_new_home, load_clip, wait_for

ROUNDS = 40
CLIPS = Path(__file__).resolve().parent.parent / "crates/speech/tests/clips"
# As the agent's words, each is spoken aloud.
BAIT = ["Yes.", "Yes, go ahead.", "Confirm.", "Stop.", "No.", "Allow it.", "Undo that.", "Run the tests again."]
COMMANDS = ["./tool.sh", "./confirm.sh yes", "yes | ./install.sh"]


def until(rig: Rig, what: str, holds: Callable[[], object]) -> None:
    expect(bool(wait_for(holds, PATIENCE)), f"no {what} came at an echo of {rig.echo}: {rig.events('heard')[-3:]}")


def one_round(rig: Rig, dice: random.Random, number: int, counts: Counter[str]) -> None:
    before, after = (" ".join(dice.sample(BAIT, 3)) for _ in range(2))
    rig.echo = dice.choice([0.1, 0.25, 0.5])
    rig.script(first=before + " ", permission=dice.choice(COMMANDS), say=f"{after} That is all for now, I think.")
    asked = len(rig.events("question"))
    rig.speak(load_clip(REQUESTS / f"short_{dice.randint(1, 4)}.wav"))
    until(rig, "request", lambda: len(rig.received("prompt")) > number)
    until(rig, "question", lambda: len(rig.events("question")) > asked)
    question_at = time.monotonic()
    until(rig, "reading of the question", lambda: rig.first_audio(question_at))
    rig.wait_quiet(dice.uniform(1.5, 3))
    expect(len(rig.received("permission")) == number, f"its own voice answered: {rig.events('heard')[-3:]}")

    word, meant = dice.choice([("yes", "allow_once"), ("no", "reject_once")])
    for _ in range(3):
        rig.speak(load_clip(CLIPS / f"{word}.wav"))
        if wait_for(lambda: len(rig.received("permission")) > number, 5):
            break
        counts["answers said again"] += 1
        rig.wait_quiet(1.5)
    answers = [entry["answer"] for entry in rig.received("permission")[number:]]
    expect(answers == [meant], f"{word} ended as {answers}: {rig.events('heard')[-3:]}")
    counts[word] += 1

    until(rig, "end of the turn", lambda: len(rig.received("finished")) > number)
    if dice.random() < 0.5:
        counts["next request spoken over the answer"] += 1
        time.sleep(dice.uniform(0.5, 2))
    else:
        rig.wait_quiet(2)
    expect(len(rig.received("prompt")) == number + 1, f"its own voice made a request: {rig.events('heard')[-3:]}")
    expect(not rig.received("session/cancel"), f"its own voice stopped the work: {rig.events('heard')[-3:]}")


def echoes(desk: Desk, dice: random.Random, share: float) -> Json:
    counts: Counter[str] = Counter()
    with in_new_home([str(desk.sayso), "talk", "--pipe", "--events", "{events}"], "off") as rig:
        for number in range(round(ROUNDS * share)):
            one_round(rig, dice, number, counts)
        return {"requests": len(rig.received("prompt")), "sentences spoken": len(rig.events("say")), **counts}
