#!/usr/bin/env python3
"""Time how the page opens and scrolls with a long room and a long diff, against short ones.

    page_size.py [--rounds 5] [--browser chromium] SAYSO

The page runs in headless Chromium at 390 by 844 pixels. Opening runs from the navigation, or
from the tap on Review, to the first frame that shows the content. Scrolling is 120 frames of
200 pixels each, which is a hard flick. The diff is a real turn's; the events are put in the store.
"""

from __future__ import annotations

import argparse
import itertools
import json
import math
import re
import sqlite3
import statistics
import subprocess
import tempfile
from contextlib import closing
from pathlib import Path

from chat import Chat, Desk, expect
from chromium import Tab
from rig import Json, wait_for

SCRIPT = Path(__file__).with_suffix(".js")
ANSWER = "The **retry** in `pay.rs` now backs off.\n\n- It waits 2 s.\n- It tries five times.\n\n```rust\n{}```"
TOOL = {"type": "tool", "agent": "claude", "summary": "cargo test --package billing"}
TURN: list[Json] = [
    {"type": "heard", "text": "Fix the retry in the payment client."},
    *({**TOOL, "id": str(use), "status": status} for use in range(3) for status in ("started", "done")),
    {"type": "answer", "agent": "claude", "text": ANSWER.format("let wait = delay(2); // seconds\n" * 5)},
    {"type": "usage", "agent": "claude", "model": "sonnet", "input_tokens": 900, "output_tokens": 90, "cost_usd": 0.01},
    {"type": "idle"},
]


def fill(desk: Desk, events: int, lines: int) -> None:
    """A room of that many events, which ends with a diff of that many lines in ten files."""
    with Chat(desk) as chat:
        chat.turn("hello")
    with closing(sqlite3.connect(desk.home / "sayso.db")) as store, store:
        room, last = store.execute("SELECT room, max(seq) FROM events").fetchone()
        numbered = zip(range(last + 1, events + 1), itertools.cycle(TURN))
        rows = ((room, seq, json.dumps({**it, "seq": seq, "time": 0}, separators=(",", ":"))) for seq, it in numbered)
        store.executemany("INSERT INTO events VALUES (?, ?, ?)", rows)
    code = "".join(f'    let total_{at} = add(total, price("item {at}"), 2); // cents\n' for at in range(lines // 10))
    subprocess.run(["git", "init", "--quiet"], cwd=desk.root / "project", env=desk.env, check=True)
    desk.script({"edit": {f"part_{file}.rs": code for file in range(10)}})
    with Chat(desk) as chat:
        chat.turn("rework the totals")
        patch = next(event["patch"] for event in chat.turn("what changed?") if event["type"] == "diff")
    expect(patch.count("\n+ ") == lines, "the diff is not whole")


def measure(sayso: Path, browser: str, events: int, lines: int, rounds: int) -> dict[str, list[float]]:
    times: dict[str, list[float]] = {"room opens": [], "room's frames": [], "diff opens": [], "diff's frames": []}
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as root:
        desk = Desk(sayso, Path(root))
        fill(desk, events, lines)
        # Or the speech models would load meanwhile.
        settings, no_models = desk.home / "config.toml", "[speech]\nmodel = 'absent.bin'\nvoices.en = 'espeak-ng'"
        settings.write_text(settings.read_text().replace("[speech]", no_models))
        # It says that it cannot speak, which is as intended, so what it prints is shown only if it gives no link.
        printed = desk.root / "printed.txt"
        with open(printed, "wb") as output:
            command = [str(sayso), "serve", "--listen", "0"]
            server = subprocess.Popen(command, cwd=desk.root / "project", env=desk.env, stdout=output, stderr=output)
        tab = Tab(browser, desk.root, SCRIPT.read_text())
        try:
            link = wait_for(lambda: re.search(r"http\S+#token=\w+", printed.read_text()), 60)
            assert link, printed.read_text()
            tab.call("Emulation.setDeviceMetricsOverride", width=390, height=844, deviceScaleFactor=1, mobile=True)
            # The first round starts the room and the browser, and is left out.
            for is_counted in [False] + [True] * rounds:
                tab.call("Page.navigate", url="about:blank")
                tab.call("Page.navigate", url=link[0])
                opened = wait_for(lambda: tab.evaluate("sessionStorage.clear(), location.host && window.opening"), 60)
                found = [
                    [opened or math.nan],
                    tab.evaluate("timeScrolling('#scroller', -200, 120)"),
                    [tab.evaluate("timeReview()")],
                    tab.evaluate("timeScrolling('#diff', 200, 120)"),
                ]
                tab.evaluate("document.querySelector('#latest').onclick()")
                for kept, more in zip(times.values(), found, strict=True):
                    kept += more if is_counted else []
        finally:
            tab.close()
            server.terminate()
            server.wait(30)
    return times


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("sayso", type=lambda path: Path(path).resolve())
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--browser", default="chromium")
    options = parser.parse_args()
    for events, lines in (100, 100), (50_000, 5_000):
        print(f"{events} events and a diff of {lines} lines, in ms:")
        for name, times in measure(options.sayso, options.browser, events, lines, options.rounds).items():
            high = sorted(times)[len(times) * 95 // 100]
            print(f"  {name}: median {statistics.median(times):.0f}, 95th percentile {high:.0f}")


if __name__ == "__main__":
    main()
