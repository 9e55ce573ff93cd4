"""The built-in moves: things to say, apart from their wording."""

import csv
import re
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum
from functools import cache

from rasa_s2stemp.models.base_model import SHIPPED

SLOT = re.compile(r"___|\[CLAUSE\]|\[VERB\]")
BLANK = "___"  # any slot, as the networks see it


class Slot(Enum):
    NONE = ""
    NOUN = "___"
    CLAUSE = "[CLAUSE]"
    VERB = "[VERB]"

    @classmethod
    def of(cls, wording: str) -> "Slot":
        return cls(found[0]) if (found := SLOT.search(wording)) else cls.NONE


class Mood(str, Enum):
    """The kind of message that a sentence's tone suits."""

    ANY = "any"
    GOOD = "good"
    BAD = "bad"
    __str__ = str.__str__


class Origin(str, Enum):
    BUILTIN = "builtin"
    CORPUS = "corpus"  # a sentence of the author's, whole or with its slot cut out
    GENERATOR = "generator"
    __str__ = str.__str__


@dataclass(frozen=True)
class Segment:
    """A stretch of a sentence, and the template state that it belongs to."""

    text: str
    state: int


@dataclass(frozen=True)
class Wording:
    """One way to make a move. ``text`` may have a slot."""

    move: str
    text: str
    origin: Origin
    mood: Mood = Mood.ANY
    segments: tuple[Segment, ...] = ()

    def suits(self, kind: str) -> bool:
        return self.mood in (Mood.ANY, kind)


@dataclass(frozen=True)
class Move:
    """Its wordings mean the same and take the same fillers. The first is the one that labels refer to."""

    name: str
    style: str
    slot: Slot
    wordings: tuple[str, ...]
    embedded: tuple[str, ...]  # those that have such a form, as they would follow "May I ask"


def blanked(tokens: Sequence[str], slot: slice) -> tuple[str, ...]:
    return (*tokens[: slot.start], BLANK + "'s" * tokens[slot.stop - 1].endswith("'s"), *tokens[slot.stop :])


@cache
def builtin_moves(language: str) -> dict[str, Move]:
    lines = (SHIPPED / language / "moves.tsv").read_text(encoding="utf-8").splitlines()
    rows: dict[str, list[dict[str, str]]] = {}
    for row in csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE):
        rows.setdefault(row["move"], []).append(row)
    return {name: _move(name, each) for name, each in rows.items()}


def _move(name: str, rows: list[dict[str, str]]) -> Move:
    wordings, embedded = (
        tuple(filter(None, (row.get(key) for row in rows))) for key in ("wording", "embedded")
    )
    return Move(name, rows[0]["style"], Slot.of(wordings[0]), wordings, embedded)
