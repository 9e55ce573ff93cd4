"""Wording: which wordings a style has, and which of a move's goes first."""

import zlib
from collections.abc import Collection, Sequence

from rasa_s2stemp.models.moves import Origin, Slot, Wording, builtin_moves
from rasa_s2stemp.reply.reasons import Source


def builtin_wordings(check: str, language: str) -> list[Wording]:
    moves = (move for move in builtin_moves(language).values() if move.style == check)
    return [Wording(move.name, text, Origin.BUILTIN) for move in moves for text in move.wordings]


def allowed(wordings: Sequence[Wording], sources: Collection[str]) -> list[Wording]:
    """Only a whole sentence of the author's counts as of the corpus."""

    def source(wording: Wording) -> Source:
        whole = wording.origin is Origin.CORPUS and Slot.of(wording.text) is Slot.NONE
        return Source.CORPUS if whole else Source.GENERATED

    return [wording for wording in wordings if source(wording) in sources]


def in_turn(wordings: Sequence[Wording], message: str, kind: str) -> list[Wording]:
    """Those that suit its kind, if any do. The first varies from message to message, but not between runs."""
    wordings = [each for each in wordings if each.suits(kind)] or wordings
    seed = " ".join([wordings[0].move, *message.split()]).encode(errors="replace")
    start = zlib.crc32(seed) % len(wordings)
    return [*wordings[start:], *wordings[:start]]
