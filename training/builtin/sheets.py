"""Blind rating by RUBRIC.md, in sheets that a model reads and answers quickly.

A sheet ``7.txt`` has numbered messages, each with its lettered replies in a random order. A rater
answers in ``7.RATER``, with a line such as ``12 a2 b0 c1`` for each message.
"""

import json
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from random import Random
from string import ascii_lowercase

_REPLIES_A_SHEET = 1000


def write_sheets(folder: Path, replies: Mapping[str, Sequence[str]]) -> None:
    """``replies`` is by message."""
    folder.mkdir(parents=True)
    random = Random(0)
    distinct, most = {message: sorted(set(each)) for message, each in replies.items()}, len(ascii_lowercase)
    rows = [
        (message, each[at : at + most])
        for message, each in distinct.items()
        for at in range(0, len(each), most)
    ]
    random.shuffle(rows)
    sheets: dict[int, list[str]] = {}
    count = 0
    for number, (message, each) in enumerate(rows):
        random.shuffle(each)
        lettered = (f" {letter}) {reply}" for letter, reply in zip(ascii_lowercase, each, strict=False))
        sheets.setdefault(count // _REPLIES_A_SHEET, []).extend([f"{number}. {message}", *lettered])
        count += len(each)
    for sheet, lines in sheets.items():
        (folder / f"{sheet}.txt").write_text("\n".join(lines) + "\n", encoding="utf-8")
    (folder / "rows.json").write_text(json.dumps(rows), encoding="utf-8")
    print(f"Wrote {count} replies to {len(rows)} messages, in {len(sheets)} sheets, to {folder}.")


def read_sheets(folder: Path, rater: str) -> dict[tuple[str, str], int]:
    """By message and reply. A line that doesn't rate just its message's replies is passed over."""
    rows = json.loads((folder / "rows.json").read_bytes())
    ratings: dict[tuple[str, str], int] = {}
    for answers in folder.glob(f"*.{rater}"):
        for number, rest in re.findall(r"^(\d+)\.? (.+)$", answers.read_text(encoding="utf-8"), re.MULTILINE):
            message, replies = rows[int(number)]
            given = dict(re.findall(r"([a-z])([012])", rest))
            if "".join(given) == ascii_lowercase[: len(replies)]:
                ratings |= {
                    (message, reply): int(r) for reply, r in zip(replies, given.values(), strict=True)
                }
    return ratings
