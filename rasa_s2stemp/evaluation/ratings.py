"""Blind rating: a shuffled sheet goes out, and raters' copies of it come back."""

import csv
import hashlib
from collections.abc import Iterable, Sequence
from pathlib import Path

from rasa_s2stemp.corpus.files import read_columns
from rasa_s2stemp.corpus.tables import shielded
from rasa_s2stemp.errors import DataError

QUESTIONS = ("sensible", "specific")
_YES, _NO = ("1", "1.0", "y", "yes", "true", "是"), ("0", "0.0", "n", "no", "false", "否")


def item_id(message: str, reply: str) -> str:
    """From the texts alone, so it hides the system. The letter keeps spreadsheets from seeing a number."""
    return "r" + hashlib.sha256(f"{message}\n{reply}".encode()).hexdigest()[:10]


def write_sheet(path: Path, items: Iterable[tuple[str, str]]) -> int:
    """Write each distinct (message, reply) once, a message's replies together. Returns how many."""
    shuffled = sorted(set(items), key=lambda item: (item_id(item[0], ""), item_id(*item)))
    rows = [[item_id(*item), *map(shielded, item), "", ""] for item in shuffled]
    try:
        with path.open("x", encoding="utf-8-sig", newline="") as file:
            csv.writer(file).writerows([["id", "message", "reply", *QUESTIONS], *rows])
    except OSError as error:
        raise DataError(f"Can't write the sheet {path}: {error.strerror}.") from None
    return len(rows)


class Ratings:
    """The verdicts of one or more raters, a file each. A blank cell is no verdict."""

    def __init__(self, paths: Sequence[Path]) -> None:
        self.sheets = list(map(_read_sheet, paths))

    def verdict(self, question: str, message: str, reply: str) -> float | None:
        """The share of its raters who said yes."""
        key = question, item_id(message, reply)
        votes = [sheet[key] for sheet in self.sheets if key in sheet]
        return sum(votes) / len(votes) if votes else None

    def kappa(self, question: str) -> float | None:
        """Fleiss' kappa over the items that every rater rated."""
        shared = {key for one in self.sheets for key in one if key[0] == question}.intersection(*self.sheets)
        return fleiss_kappa([sum(sheet[key] for sheet in self.sheets) for key in shared], len(self.sheets))


def fleiss_kappa(yes: Sequence[int], raters: int) -> float | None:
    """From each item's number of yes votes. None where it is undefined."""
    if raters < 2 or sum(yes) in (0, raters * len(yes)):
        return None
    share = sum(yes) / (len(yes) * raters)
    disagreement = sum(n * (raters - n) for n in yes) / (len(yes) * raters * (raters - 1))
    return 1 - disagreement / (share * (1 - share))


def _read_sheet(path: Path) -> dict[tuple[str, str], bool]:
    verdicts: dict[tuple[str, str], bool] = {}
    for line, (item, *cells) in read_columns(path, ("id", *QUESTIONS)):
        for question, cell in zip(QUESTIONS, map(str.casefold, cells), strict=True):
            if cell not in ("", *_YES, *_NO):
                raise DataError(f"{path}, line {line}: {question} is {cell[:40]!r}. Write yes or no.")
            if cell and verdicts.setdefault((question, item.lower()), cell in _YES) != (cell in _YES):
                raise DataError(f"{path}, line {line}: this row was rated differently further up.")
    if not verdicts:
        raise DataError(f"{path} has no rating in its 'sensible' or 'specific' column.")
    return verdicts
