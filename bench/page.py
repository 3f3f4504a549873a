#!/usr/bin/env python3
"""Time the page against `talk --pipe` in one run, from the last word spoken to the first word heard.

    page.py [--rounds 2] [--turns 12] [--browser chromium] SAYSO

The page runs in headless Chromium with a WAV file as its microphone. Its time runs from the
last loud sample that the page is given to the first that it plays, so like the pipe's it leaves
out the sound devices' own buffers. Each turn is paired with the pipe's of the same request and
reply. The stages are those of `sayso latency`, and "carrying" is the rest: the way of the sound
to sayso and back. Exits with 1 if the page is over 60 ms slower, or its sound takes over
48 kbit/s either way.
"""

from __future__ import annotations

import argparse
import itertools
import json
import os
import random
import re
import sqlite3
import statistics
import subprocess
import sys
import tempfile
import time
import wave
from array import array
from contextlib import closing
from pathlib import Path

from chromium import Tab
from latency import REQUESTS, reply, time_turn
from rig import AUDIBLE, RATE, Rig, load_clip, read_lines, wait_for, write_home

HERE = Path(__file__).resolve().parent
ALLOWED_MS = 60
ALLOWED_KBITS = 48
STAGES = ["end of turn", "dispatch", "agent", "voice", "carrying", "first audio"]

# Milliseconds for each of STAGES.
Turn = list[float]


class Page(Tab):
    """The page, holding the room's audio."""

    def __init__(self, browser: str, home: Path, link: str) -> None:
        self.wav = home / "microphone.wav"
        self.record(array("h", [0]))
        tap = (HERE / "page_tap.js").read_text()
        super().__init__(browser, home, tap, f"--use-file-for-fake-audio-capture={self.wav}%noloop")
        self.call("Page.navigate", url=link)
        wait_for(lambda: self.evaluate("!!document.querySelector('#route')?.textContent"), 60)
        self.evaluate("document.querySelector('#start').click()")
        if not wait_for(lambda: self.evaluate("!!document.querySelector('[data-phase=held]')"), 300):
            raise RuntimeError("the page never got the audio")

    def record(self, samples: array[int]) -> None:
        with wave.open(str(self.wav), "wb") as file:
            file.setparams((1, 2, RATE, 0, "NONE", ""))
            # Chromium repeats a file's last block for ever, and its gain control turns that up into a loud hum.
            file.writeframes(bytes(RATE) + samples.tobytes() + bytes(RATE))

    def speak(self, samples: array[int]) -> None:
        """The page opens its microphone afresh when devices change, and Chromium then plays the file."""
        self.record(samples)
        self.evaluate("tapped.length = 0; replug()")

    def seconds_to_audio(self) -> float | None:
        blocks: list[list[float]] = self.evaluate("tapped")
        floor = max(microphone for _, microphone, _ in blocks) / 20
        spoken = [index for index, (_, microphone, _) in enumerate(blocks) if microphone > floor]
        if not spoken:
            return None
        # On average the last word ends, and the first begins, in the middle of its block.
        heard = (at for at, _, loudspeaker in blocks[spoken[-1] :] if loudspeaker > AUDIBLE / 32768)
        return next((at - blocks[spoken[-1]][0] for at in heard), None)

    def check_rates(self) -> None:
        up, down = self.evaluate("[kbits('up'), kbits('down')]")
        print(f"page, kbit/s with the WebSocket's headers: {up} up and {down} down, of {ALLOWED_KBITS} allowed")
        if max(up, down) > ALLOWED_KBITS:
            sys.exit("the sound is not compressed")


def in_stages(home: Path, seconds: float | None, device_ms: int = 0) -> Turn:
    """The turn that has just ended. sayso counts the loudspeaker's own delay, `device_ms`, as part of the voice."""
    if seconds is None:
        story = [(event["type"], event.get("text")) for event in read_lines(home / "events.jsonl")[-8:]]
        sys.exit(f"no audio was timed after: {story}")
    with closing(sqlite3.connect(home / "sayso.db")) as store:
        latest = "SELECT end_of_turn_ms, dispatch_ms, agent_ms, voice_ms FROM timings ORDER BY id DESC"
        stages = list(store.execute(latest).fetchone())
    stages[-1] -= device_ms
    return [*stages, 1000 * seconds - sum(stages), 1000 * seconds]


def time_page(sayso: str, browser: str, home: Path, clips: list[array[int]], first: int) -> list[Turn]:
    events, printed = home / "events.jsonl", home / "printed.txt"
    command = [sayso, "serve", "--listen", "0", "--events", str(events)]
    environment = write_home(home)
    environment.pop("JOURNAL_STREAM", None)
    with open(printed, "wb") as output:
        server = subprocess.Popen(command, cwd=home / "project", env=environment, stdout=output)

    def idles() -> int:
        return sum(event["type"] == "idle" for event in read_lines(events))

    def time_clip(page: Page, clip: array[int], serial: int) -> Turn:
        (home / "script.json").write_text(json.dumps({"say": reply(serial)}))
        before = idles()
        page.speak(clip)
        time.sleep(len(clip) / RATE + 0.5)
        wait_for(lambda: idles() > before, 30)
        time.sleep(0.8)
        return in_stages(home, page.seconds_to_audio(), page.evaluate("deviceMs"))

    try:
        link = wait_for(lambda: re.search(r"http\S+#token=\w+", printed.read_text()), 60)
        assert link, "sayso printed no link"
        page = Page(browser, home, link[0])
        try:
            time.sleep(2)
            times = [time_clip(page, clip, serial) for serial, clip in enumerate(clips, first)]
            page.check_rates()
            return times
        finally:
            page.close()
    finally:
        server.terminate()
        server.wait(30)


def time_pipe(sayso: str, home: Path, clips: list[array[int]], first: int) -> list[Turn]:
    rig = Rig([sayso, "talk", "--pipe", "--events", "{events}"], home, write_home(home))
    try:
        time.sleep(2)
        turns = (time_turn(rig, clip, "", serial) for serial, clip in enumerate(clips, first))
        return [in_stages(home, turn["to_audio"]) for turn in turns]
    finally:
        rig.close()


def interval(values: list[float]) -> str:
    """Where the median lies nine times in ten, by resampling."""
    chance = random.Random(0)
    medians = sorted(statistics.median(chance.choices(values, k=len(values))) for _ in range(1000))
    return f"{medians[50]:.0f} to {medians[949]:.0f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("sayso", type=os.path.abspath)
    parser.add_argument("--rounds", type=int, default=2)
    parser.add_argument("--turns", type=int, default=12, help="how many short requests to speak in a round")
    parser.add_argument("--browser", default="chromium")
    options = parser.parse_args()
    short = [load_clip(path) for path in sorted(REQUESTS.glob("short_*.wav"))]
    clips = list(itertools.islice(itertools.cycle(short), options.turns))
    times: dict[str, list[Turn]] = {"pipe": [], "page": []}
    for first in range(0, options.rounds * len(clips), len(clips)):
        with tempfile.TemporaryDirectory() as home:
            times["pipe"] += time_pipe(options.sayso, Path(home), clips, first)
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as home:
            times["page"] += time_page(options.sayso, options.browser, Path(home), clips, first)
    for name, turns in times.items():
        print(f"{name}, ms to first audio:", *(round(turn[-1]) for turn in turns))
    print(f"{'median ms':12}{'pipe':>6}{'page':>6}{'extra':>7}  its 90% interval")
    for at, stage in enumerate(STAGES):
        pipe, page = ([turn[at] for turn in turns] for turns in times.values())
        extras = [slower - faster for faster, slower in zip(pipe, page, strict=True)]
        extra = statistics.median(extras)
        medians = f"{statistics.median(pipe):6.0f}{statistics.median(page):6.0f}{extra:7.0f}"
        print(f"{stage:12}{medians}  {interval(extras)}")
    print(f"the page's median extra over {len(extras)} turns: {extra:.0f} ms, of {ALLOWED_MS} allowed")
    sys.exit(extra > ALLOWED_MS)


if __name__ == "__main__":
    main()
