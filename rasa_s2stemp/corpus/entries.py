"""What a corpus or pairs file holds, whatever its format, and the names that its columns go by."""

import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from rasa_s2stemp.errors import DataError

# A column's names in groups. A later group counts only in a file that has no name of an earlier one.
Column = Sequence[Sequence[str]]

_AROUND_A_NAME = " \t\ufeff\u200b:*\"'“”"
_RESPONSE_NAMES = ("response", "responses", "reply", "replies", "回复")
PAIRS: list[Column] = [
    (("message", "messages", "消息"), ("user", "input")),
    (_RESPONSE_NAMES, ("bot", "output")),
]
SENTENCES: list[Column] = [
    (("sentence", "sentences", "句子"), ("text", "question", "questions", *_RESPONSE_NAMES)),
]


class Entry(NamedTuple):
    """One sentence, or a message and its response."""

    file: Path
    line: int
    cells: tuple[str, ...]

    @property
    def place(self) -> str:
        return f"{self.file}, line {self.line}" if self.line else str(self.file)


LeftOut = defaultdict[str, list[Entry]]  # by what they are, such as "lines above the header"


def find_columns(headers: Sequence[str], columns: Sequence[Column], where: str) -> list[int] | None:
    """The position of each column among a table's headers or a record's keys, if all are there."""
    names = [unicodedata.normalize("NFKC", header).casefold().strip(_AROUND_A_NAME) for header in headers]
    found = []
    for column in columns:
        matches = ([index for index, name in enumerate(names) if name in group] for group in column)
        found.append(next(filter(None, matches), []))
    if not all(found):
        return None
    for first, *others in found:
        if others:
            raise DataError(
                f"{where}: {headers[first]!r} and {headers[others[0]]!r} are headers that mean the same. "
                "Rename the one that shouldn't be read."
            )
    return [indices[0] for indices in found]


def names_of(columns: Sequence[Column]) -> str:
    return " and ".join(repr(column[0][0]) for column in columns)
