"""The labelled messages, the ratings and the bots' texts, as examples to train on."""

import csv
import logging
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from rasa_s2stemp.models.moves import Slot, builtin_moves
from rasa_s2stemp.models.reading import DETERMINERS, KINDS, WIDEST_FILLER
from rasa_s2stemp.text.pieces import words_of
from rasa_s2stemp.text.pronouns import turn

logger = logging.getLogger(__name__)

FOLDER = Path(__file__).parent
NOT_LABELLED = "# not labelled for:"


@dataclass(frozen=True)
class Place:
    """Where a filler stands in its message. For a move with no slot, the default."""

    first: int = 0
    width: int = 1
    determiner: int = 0


@dataclass
class Example:
    words: list[str]
    kind: int | None = None
    fits: dict[str, Place] | None = None  # every move that suits, if they were labelled
    unknown: frozenset[str] = frozenset()  # moves of which ``fits`` says nothing
    ratings: list[tuple[str, Place, int]] = field(default_factory=list)
    covered: list[str] | None = None  # of a bot's text, the moves that it makes needless


def read_table(path: Path) -> list[dict[str, str]]:
    lines = [line for line in path.read_text(encoding="utf-8").splitlines() if not line.startswith("# ")]
    return list(csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE, restval=""))


def load_examples(language: str, folder: Path = FOLDER) -> list[Example]:
    """One for each distinct text. A message's ratings join its labels."""
    examples: dict[str, Example] = {}
    for path in sorted((folder / "labelled" / language).glob("*.tsv")):
        top = path.read_text(encoding="utf-8").partition("\n")[0]
        unknown = frozenset(top.removeprefix(NOT_LABELLED).split() if top.startswith(NOT_LABELLED) else ())
        for row in read_table(path):
            example = _labelled(row, unknown, language)
            if example.fits is not None or row["message"] not in examples:
                examples[row["message"]] = example
    for path in sorted((folder / "rated" / language).glob("*.tsv")):
        for row in read_table(path):
            example = examples[row["message"]]
            for entry, place in _entries(row["ratings"], example.words, language):
                move, _, rating = entry.partition("=")
                if place:
                    example.ratings.append((move, place, int(rating)))
    for path in (folder / "authored").glob(f"{language}.tsv"):
        for row in read_table(path):
            examples[row["text"]] = Example(words_of(row["text"]), covered=row["moves"].strip("-").split())
    return list(examples.values())


def locate(filler: str, words: Sequence[str], slot: Slot) -> Place | None:
    """None if the message doesn't have the filler's words in a row."""
    wanted, have = ([word.lower() for word in turn(text)] for text in (words_of(filler), words))
    determined = slot is Slot.NOUN and len(wanted) > 1 and wanted[0] in DETERMINERS
    determiner = DETERMINERS.index(wanted.pop(0)) if determined else 0
    if 0 < len(wanted) <= WIDEST_FILLER:
        for first in range(len(have)):
            if have[first : first + len(wanted)] == wanted:
                return Place(first, len(wanted), determiner)
    return None


def _labelled(row: dict[str, str], unknown: frozenset[str], language: str) -> Example:
    words, kind = words_of(row["message"]), KINDS.index(row["kind"])
    if not row["moves"].strip():
        return Example(words, kind)
    entries = dict(_entries(row["moves"].strip("- "), words, language))
    # A move whose filler can't be found may well fit, so it counts neither way.
    lost = {move for move, place in entries.items() if place is None}
    fits = {move: place for move, place in entries.items() if place}
    return Example(words, kind, fits, (unknown | lost) if entries else frozenset())


def _entries(text: str, words: Sequence[str], language: str) -> Iterator[tuple[str, Place | None]]:
    """The entries of ``a b | filler: c d``, each a move's name and perhaps ``=rating``."""
    for group in text.split("|"):
        filler, _, entries = group.rpartition(":")
        for entry in entries.split():
            slot = builtin_moves(language)[entry.partition("=")[0]].slot
            yield entry, Place() if slot is Slot.NONE else locate(filler, words, slot)
