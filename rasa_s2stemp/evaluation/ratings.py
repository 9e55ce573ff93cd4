"""Blind rating: a shuffled sheet goes out, and raters' copies of it come back."""

import csv
import hashlib
from collections.abc import Iterable, Sequence
from pathlib import Path
from random import Random

from rasa_s2stemp.corpus.files import read_columns
from rasa_s2stemp.errors import DataError

QUESTIONS = ("sensible", "specific")
_VERDICTS = dict.fromkeys(("1", "1.0", "y", "yes", "true", "是"), True) | dict.fromkeys(
    ("0", "0.0", "n", "no", "false", "否"), False
)
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def item_id(message: str, reply: str) -> str:
    """From the texts alone, so it hides the system. The letter keeps spreadsheets from seeing a number."""
    return "r" + hashlib.sha256(f"{message}\n{reply}".encode()).hexdigest()[:10]


def write_sheet(path: Path, items: Iterable[tuple[str, str]]) -> int:
    """Write each distinct (message, reply) once, a message's replies together. Returns how many."""
    by_message: dict[str, list[str]] = {}
    for message, reply in dict.fromkeys(items):
        by_message.setdefault(message, []).append(reply)
    random = Random(0)
    rows = [
        [item_id(message, reply), _as_text(message), _as_text(reply), "", ""]
        for message in random.sample(list(by_message), len(by_message))
        for reply in random.sample(by_message[message], len(by_message[message]))
    ]
    try:
        with path.open("x", encoding="utf-8-sig", newline="") as file:
            csv.writer(file).writerows([["id", "message", "reply", *QUESTIONS], *rows])
    except OSError as error:
        raise DataError(f"Can't write the sheet {path}: {error.strerror}.") from None
    return len(rows)


def _as_text(cell: str) -> str:
    return "'" + cell if cell.lstrip(" ").startswith(_FORMULA_STARTS) else cell


class Ratings:
    """The verdicts of one or more raters, a file each. A blank cell is no verdict."""

    def __init__(self, paths: Sequence[Path]) -> None:
        self._votes: dict[str, dict[str, list[bool]]] = {question: {} for question in QUESTIONS}
        self._raters = len(paths)
        for path in paths:
            for (question, item), verdict in _read_sheet(path).items():
                self._votes[question].setdefault(item, []).append(verdict)

    def verdict(self, question: str, message: str, reply: str) -> float | None:
        """The share of its raters who said yes."""
        votes = self._votes[question].get(item_id(message, reply))
        return sum(votes) / len(votes) if votes else None

    def kappa(self, question: str) -> float | None:
        """Fleiss' kappa over the items that every rater rated."""
        yes = [sum(votes) for votes in self._votes[question].values() if len(votes) == self._raters]
        return fleiss_kappa(yes, self._raters)


def fleiss_kappa(yes: Sequence[int], raters: int) -> float | None:
    """From each item's number of yes votes. None where it is undefined."""
    if raters < 2 or sum(yes) in (0, raters * len(yes)):
        return None
    agreeing = sum(n * (n - 1) + (raters - n) * (raters - n - 1) for n in yes)
    observed, share = agreeing / (len(yes) * raters * (raters - 1)), sum(yes) / (len(yes) * raters)
    chance = share**2 + (1 - share) ** 2
    return (observed - chance) / (1 - chance)


def _read_sheet(path: Path) -> dict[tuple[str, str], bool]:
    verdicts: dict[tuple[str, str], bool] = {}
    for line, (item, *cells) in read_columns(path, ("id", *QUESTIONS)):
        for question, cell in zip(QUESTIONS, cells, strict=True):
            if not cell:
                continue
            if (verdict := _VERDICTS.get(cell.casefold())) is None:
                raise DataError(
                    f"{path}, line {line}: {question} is {cell[:40]!r}. Write yes or no, or 1 or 0."
                )
            if verdicts.setdefault((question, item.lower()), verdict) != verdict:
                raise DataError(f"{path}, line {line}: this row was rated differently further up.")
    if not verdicts:
        raise DataError(f"{path} has no rating in its 'sensible' or 'specific' column.")
    return verdicts
