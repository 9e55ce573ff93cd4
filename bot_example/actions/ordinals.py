"""Choosing from a list by position: "the second one", "number 2", "the last"."""

import re
from collections.abc import Sequence
from typing import TypeVar

from .times.phrase import with_digits

Item = TypeVar("Item")

_WORD = r"first|second|third|fourth|fifth|sixth|seventh|eighth|ninth|tenth|\d\d?(?:st|nd|rd|th)"
_ENDS = {"last": -1, "final": -1, "later": -1, "latter": -1, "earlier": 0, "earliest": 0, "next": 0, "top": 0}
_PLACE = rf"{_WORD}|{'|'.join(_ENDS)}"
ORDINAL = re.compile(
    rf"(?<!\ba )\b(?:{_PLACE}) (?:one|meeting|talk|seminar|booking|appointment|slot|option|item|room)\b"
    rf"|(?:(?<=cancel the )|(?<=move the )|(?<=delete the ))(?:{_PLACE})(?= to\b| and\b|\W*$)"
    r"|(?<!room )(?:\bnumber |\boption |\bno\. ?|#)(?:\d\d?|one|two|three|four|five)\b",
    re.I,
)
_ALONE = re.compile(
    rf"\W*(?:(?!at |on )\w+,? ){{0,2}}?(?:the )?({_PLACE}|\d\d?|one|two|three|four|five)(?:,? please)?\W*",
    re.I,
)


def position(text: str, *, bare: bool = False) -> int | None:
    """The index that the text names. With ``bare``, it answers "which one?", so "2" is enough."""
    if match := ORDINAL.search(text):
        words = match[0]
    elif bare and (match := _ALONE.fullmatch(text)) and not re.search(r"(?:other|that|this) one", text, re.I):
        words = match[1]
    else:
        return None
    if (end := _ENDS.get(words.lower().split()[0])) is not None:
        return end
    number = re.search(r"\d+", with_digits(words))
    return int(number[0]) - 1 if number and int(number[0]) else None


def picked(options: Sequence[Item], text: str, *, bare: bool = False) -> Item | None:
    index = position(text, bare=bare)
    return options[index] if options and index is not None and index < len(options) else None
