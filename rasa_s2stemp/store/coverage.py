"""Telling an author which moves a corpus covers, and which of its sentences will seldom be said."""

from collections.abc import Sequence

from rasa_s2stemp.models.moves import Origin, Wording, builtin_moves
from rasa_s2stemp.store.table import OWN, Sentence

SELDOM_SAID = "Sentences with no built-in move and no pair, and so seldom said (`s2stemp check` lists them)"
_NAMED = 8


def coverage(wordings: Sequence[Wording], check: str, language: str) -> list[str]:
    moves = {move.name: move for move in builtin_moves(language).values() if check in (move.style, "none")}
    covered, written = (
        {w.move for w in wordings if w.origin is by} for by in (Origin.CORPUS, Origin.GENERATOR)
    )
    groups = {
        f"Of the {len(moves)} built-in moves, the corpus covers": [name for name in moves if name in covered],
        "The generator added": [name for name in moves if name in written - covered],
        "There is no wording for": [name for name in moves if name not in covered | written],
    }
    return [
        f"{title} {len(names)}: {', '.join(names[:_NAMED])}{', ...' if names[_NAMED:] else '.'}"
        for title, names in groups.items()
        if names
    ]


def seldom_said(sentences: Sequence[Sentence], replies: Sequence[int]) -> list[int]:
    """Their indices. ``replies`` has those of the pairs' replies."""
    return sorted({n for n, each in enumerate(sentences) if (each.move or "").startswith(OWN)} - set(replies))
