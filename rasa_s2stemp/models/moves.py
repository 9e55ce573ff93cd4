"""The built-in moves: things to say, each with its wordings."""

import csv
import re
from dataclasses import dataclass
from enum import Enum
from functools import cache

from rasa_s2stemp.models.base_model import SHIPPED

SLOT = re.compile(r"___|\[CLAUSE\]|\[VERB\]")


class Slot(Enum):
    NONE = ""
    NOUN = "___"
    CLAUSE = "[CLAUSE]"
    VERB = "[VERB]"

    @classmethod
    def of(cls, wording: str) -> "Slot":
        return cls(found[0]) if (found := SLOT.search(wording)) else cls.NONE


@dataclass(frozen=True)
class Wording:
    """One way to make a move. ``text`` may have a slot."""

    move: str
    text: str
    origin: str  # "builtin", "corpus" (a sentence, or one with its slot cut out) or "generator"
    mood: str = "any"  # or else it jars unless the news is "good", or "bad"


@dataclass(frozen=True)
class Move:
    """Its wordings mean the same and take the same fillers. The first is the one that labels refer to."""

    name: str
    style: str
    slot: Slot
    wordings: tuple[str, ...]


@cache
def builtin_moves(language: str) -> dict[str, Move]:
    lines = (SHIPPED / language / "moves.tsv").read_text(encoding="utf-8").splitlines()
    moves: dict[str, Move] = {}
    for row in csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE):
        name, wording = row["move"], row["wording"]
        earlier = moves[name].wordings if name in moves else ()
        moves[name] = Move(name, row["style"], Slot.of(wording), (*earlier, wording))
    return moves
