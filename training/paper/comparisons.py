"""Blind comparison of two replies, as in the paper's Table 3: a sheet goes out, and verdicts come back."""

import csv
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path
from random import Random
from typing import NamedTuple

from rasa_s2stemp.corpus.files import read_columns
from rasa_s2stemp.errors import DataError
from rasa_s2stemp.evaluation.ratings import item_id
from rasa_s2stemp.evaluation.scoring import Answers

ASPECTS = ("fluency", "relevance", "richness")
OUTCOMES = ("win", "lose", "tie")


class Duel(NamedTuple):
    message: str
    ours: str
    theirs: str

    @property
    def shown(self) -> list[str]:
        """The replies as a and b, in an order that depends only on their hashes."""
        return sorted((self.ours, self.theirs), key=lambda reply: item_id(self.message, reply))

    @property
    def id(self) -> str:
        return item_id(self.message, "\n".join(self.shown))


def duels(messages: Sequence[str], ours: Answers, theirs: Answers) -> list[Duel]:
    """For the messages that both answered."""
    return [Duel(message, a, b) for message, a, b in zip(messages, ours, theirs, strict=False) if a and b]


class Verdicts:
    """A CSV file with an id, and a, b or tie under each aspect."""

    def __init__(self, path: Path) -> None:
        self._verdicts: dict[str, list[str]] = {}
        for line, (item, *cells) in read_columns(path, ("id", *ASPECTS)) if path.exists() else ():
            if not set(cells) <= {"a", "b", "tie"}:
                raise DataError(f"{path}, line {line}: write a, b or tie under each aspect.")
            self._verdicts[item] = cells

    def outcomes(self, duel: Duel) -> list[str] | None:
        """Ours, on each aspect. Equal replies tie with no verdict."""
        if duel.ours == duel.theirs:
            return ["tie"] * len(ASPECTS)
        if duel.id not in self._verdicts:
            return None
        own = "ab"[duel.shown.index(duel.ours)]
        return [
            "tie" if cell == "tie" else "win" if cell == own else "lose" for cell in self._verdicts[duel.id]
        ]

    def tally(self, fought: Iterable[Duel]) -> dict[str, Counter[str]]:
        judged = [outcomes for outcomes in map(self.outcomes, fought) if outcomes]
        return {aspect: Counter(each[place] for each in judged) for place, aspect in enumerate(ASPECTS)}


def write_duels(path: Path, fought: Iterable[Duel]) -> None:
    """Each distinct one, shuffled, with nothing that names a system."""
    rows = sorted({(duel.id, duel.message, *duel.shown, "", "", "") for duel in fought})
    with path.open("x", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(
            [("id", "message", "a", "b", *ASPECTS), *Random(0).sample(rows, len(rows))]
        )
