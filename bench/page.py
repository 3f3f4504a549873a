#!/usr/bin/env python3
"""Time the page against `talk --pipe` in one run, from the last word spoken to the first word heard.

    page.py [--rounds 2] [--clips 4] [--browser chromium] SAYSO

The page runs in headless Chromium with a WAV file as its microphone. Its time runs from the
last loud sample that the page is given to the first that it plays, so like the pipe's it leaves
out the sound devices' own buffers. Exits with 1 if the page is over 60 ms slower, or its
sound takes over 48 kbit/s either way.
"""

from __future__ import annotations

import argparse
import json
import os
import re
import statistics
import subprocess
import sys
import tempfile
import time
import wave
from array import array
from pathlib import Path

from chromium import Tab
from latency import REQUESTS, reply, time_turn
from rig import AUDIBLE, RATE, Rig, load_clip, read_lines, read_table, wait_for, write_home

HERE = Path(__file__).resolve().parent
ALLOWED_MS = 60
ALLOWED_KBITS = 48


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
        """There are 50 frames a second. The WebSocket's header is 6 bytes on the way up, and 2 on the way down."""
        up, down = self.evaluate("[sounds.up + 6, sounds.down + 2].map((bytes) => bytes * 8 * 50 / 1000)")
        print(f"page, kbit/s: {up} up and {down} down, of {ALLOWED_KBITS} allowed")
        if max(up, down) > ALLOWED_KBITS:
            sys.exit("the sound is not compressed")


def time_page(sayso: str, browser: str, home: Path, clips: list[array[int]], first: int) -> list[float | None]:
    events, printed = home / "events.jsonl", home / "printed.txt"
    command = [sayso, "serve", "--listen", "0", "--events", str(events)]
    environment = write_home(home)
    environment.pop("JOURNAL_STREAM", None)
    with open(printed, "wb") as output:
        server = subprocess.Popen(command, cwd=home / "project", env=environment, stdout=output)

    def idles() -> int:
        return sum(event["type"] == "idle" for event in read_lines(events))

    def time_clip(page: Page, clip: array[int], serial: int) -> float | None:
        (home / "script.json").write_text(json.dumps({"say": reply(serial)}))
        before = idles()
        page.speak(clip)
        time.sleep(len(clip) / RATE + 0.5)
        wait_for(lambda: idles() > before, 30)
        time.sleep(0.8)
        seconds = page.seconds_to_audio()
        if seconds is None:
            story = [(event["type"], event.get("text")) for event in read_lines(events)[-8:]]
            print(f"no audio was timed after: {story}", file=sys.stderr)
        return seconds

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


def time_pipe(sayso: str, home: Path, clips: list[array[int]], first: int) -> list[float | None]:
    rig = Rig([sayso, "talk", "--pipe", "--events", "{events}"], home, write_home(home))
    try:
        time.sleep(2)
        return [time_turn(rig, clip, "", serial)["to_audio"] for serial, clip in enumerate(clips, first)]
    finally:
        rig.close()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("sayso", type=os.path.abspath)
    parser.add_argument("--rounds", type=int, default=2)
    parser.add_argument("--clips", type=int, default=4, help="how many of the requests to speak in a round")
    parser.add_argument("--browser", default="chromium")
    options = parser.parse_args()
    clips = [load_clip(REQUESTS / row["file"]) for row in read_table(REQUESTS / "transcripts.tsv")[: options.clips]]
    times: dict[str, list[float | None]] = {"pipe": [], "page": []}
    for first in range(0, options.rounds * len(clips), len(clips)):
        with tempfile.TemporaryDirectory() as home:
            times["pipe"] += time_pipe(options.sayso, Path(home), clips, first)
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as home:
            times["page"] += time_page(options.sayso, options.browser, Path(home), clips, first)
    for name, turns in times.items():
        print(f"{name}, ms to first audio:", *(round(1000 * turn) if turn else "lost" for turn in turns))
    pairs = [(pipe, page) for pipe, page in zip(times["pipe"], times["page"], strict=True) if pipe and page]
    if len(pairs) < len(times["pipe"]):
        sys.exit("a turn was lost")
    extra = round(1000 * statistics.median(page - pipe for pipe, page in pairs))
    print(f"the page's median extra on the same request: {extra} ms, of {ALLOWED_MS} allowed")
    sys.exit(extra > ALLOWED_MS)


if __name__ == "__main__":
    main()
