#!/usr/bin/env python3
"""Speak English sentences, recognise them back, and count the numbers and comparisons that survive.

    said_back.py [--every 1] [--voice NAME] [--model parakeet] target/release/sayso [EARLIER_BINARY]

The sentences are those of crates/core/tests/aloud.tsv, and what must survive is taken from their labels. The first
binary recognises for all. What was lost is printed, since some of it is the recogniser's doing.
"""

import argparse
import os
import re
import subprocess
import tempfile
from pathlib import Path

SENTENCES = Path(__file__).resolve().parents[1] / "crates/core/tests/aloud.tsv"
SMALL = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen
seventeen eighteen nineteen"""
TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
VALUES = {word: value for value, word in enumerate(SMALL.split())}
VALUES |= {word: 10 * value for value, word in enumerate(TENS.split(), 2)}
VALUES |= {"oh": 0, "first": 1, "third": 3, "fifth": 5, "thirtieth": 30}
SCALES = {"hundred": 100, "thousand": 1000, "million": 1_000_000}
# What a label says, and how a transcript may have it.
RELATIONS = {
    "at least": "at least|>=|≥",
    "at most": "at most|<=|≤",
    "below|less than": "below|less than|<",
    "above|greater than": "above|greater than|>",
    "is not": "is not|isn't",
    "equals": "equal|=",
    "minus": r"minus|negative|(?<!\w)-\d",
    "power of": r"power|\^",
    "squared": r"squared|\^2|²",
    "cubed": r"cubed|\^3|³",
}


def numbers(text: str) -> list[str]:
    """Each number in the text as digits, whether it is written in words or in figures."""
    found: list[str] = []
    last = 0  # The place that the last word filled. The same number goes on only with something smaller.
    for word in re.findall(r"[a-z]+|\d+(?:,\d{3})*|[.,]", text.lower().replace("hundred and", "hundred")):
        if word in SCALES and last:
            value, scale = int(found[-1]), SCALES[word]
            counted = value % scale or value
            found[-1], last = str(value - counted + counted * scale), scale
        elif word in VALUES:
            value = VALUES[word]
            if 0 < value < last:
                found[-1] = str(int(found[-1]) + value)
            else:
                found.append(str(value))
            last = 10 if value >= 20 else 1
        elif word[0].isdigit():
            found.append(word.replace(",", ""))
            last = 1
        else:
            last = 0
    return found


def lost(label: str, heard: str) -> tuple[list[bool], list[bool]]:
    """For each number and each relation of the label, whether it is missing. "3.13" holds both 3 and 13."""
    digits, at, places = "".join(numbers(heard)), 0, []
    owners = [index for index, number in enumerate(numbers(heard)) for _ in number]
    for number in numbers(label):
        place = digits.find(number, at)
        places.append(range(0) if place < 0 else range(place, at := place + len(number)))
    # 15 is not in 150: a number that was heard with a digit to spare is another number.
    others = {owner for place, owner in enumerate(owners) if not any(place in found for found in places)}
    missing = [not found or any(owners[place] in others for place in found) for found in places]
    relations: list[bool] = []
    for said, ways in RELATIONS.items():
        wanted, there = len(re.findall(said, label.lower())), len(re.findall(ways, heard.lower()))
        relations += [index >= there for index in range(wanted)]
    return missing, relations


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("sayso", type=Path, nargs="+")
    parser.add_argument("--every", type=int, default=1, help="take only each so-manyth sentence")
    parser.add_argument("--voice")
    parser.add_argument("--model", default="parakeet")
    options = parser.parse_args()
    rows = [line.split("\t") for line in SENTENCES.read_text(encoding="utf-8").splitlines() if line[0] != "#"]
    english = [(written, re.sub(r"\{([^|}]*)[^}]*\}", r"\1", label)) for _, written, label in rows if label.isascii()]
    english = [(written, label) for written, label in english if any(lost(label, ""))][:: options.every]
    voice = ["--voice", options.voice] if options.voice else []
    for sayso in options.sayso:
        with tempfile.TemporaryDirectory() as folder:
            environment = {**os.environ, "SAYSO_HOME": folder}
            Path(folder, "config.toml").write_text(f'language = "en"\n[speech]\nmodel = "{options.model}"\n')
            files = [Path(folder, f"{index}.wav") for index in range(len(english))]
            for file, (written, _) in zip(files, english, strict=True):
                subprocess.run([sayso, "say", *voice, "-o", file, "--", written], env=environment, check=True)
            transcribe = [options.sayso[0], "transcribe", *files]
            transcripts = subprocess.check_output(transcribe, env=environment, text=True).splitlines()
        figures: list[bool] = []
        relations: list[bool] = []
        for (written, label), heard in zip(english, transcripts, strict=True):
            its_figures, its_relations = lost(label, heard)
            figures, relations = figures + its_figures, relations + its_relations
            if any(its_figures + its_relations):
                print(f"  {written}\n    heard as: {heard}")
        print(f"{sayso}: in {len(english)} sentences, {figures.count(False)} of {len(figures)} numbers and ", end="")
        print(f"{relations.count(False)} of {len(relations)} comparisons, signs and powers survive")


if __name__ == "__main__":
    main()
