"""Putting a move into words."""

import re
import zlib
from collections.abc import Iterator, Sequence
from functools import cache

from rasa_s2stemp.models.moves import SLOT, Move


def wordings(move: Move, filler: str | None, message: str) -> Iterator[tuple[str, str]]:
    """All of the move's, starting with one that varies from message to message, but not from run to run."""
    start = zlib.crc32(f"{move.name} {message}".encode(errors="replace")) % len(move.wordings)
    for wording in (*move.wordings[start:], *move.wordings[:start]):
        yield wording, worded(wording, filler)


def worded(wording: str, filler: str | None) -> str:
    text = SLOT.sub(lambda _: filler or "", wording)
    return text[0].upper() + text[1:]


def was_made(move: Move, recent: Sequence[str]) -> bool:
    return any(map(_pattern(move).search, recent))


@cache
def _pattern(move: Move) -> re.Pattern[str]:
    shapes = ("[^.!?。！？]{1,120}".join(map(re.escape, SLOT.split(wording))) for wording in move.wordings)
    return re.compile(rf"(?:^|(?<=[\s。！？]))(?:{'|'.join(shapes)})", re.IGNORECASE)
