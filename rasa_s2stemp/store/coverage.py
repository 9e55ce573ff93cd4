"""How much of what a style might say its table covers."""

from collections.abc import Iterable, Sequence

from rasa_s2stemp.models.moves import Origin, Wording, builtin_moves
from rasa_s2stemp.store.table import OWN, Sentence

_NAMED = 8


def coverage(
    sentences: Sequence[Sentence], wordings: Sequence[Wording], check: str, language: str
) -> list[str]:
    """A few lines for an author. The moves that suit most messages are named first."""
    moves = [move.name for move in builtin_moves(language).values() if check in (move.style, "none")]
    covered, written = (
        {w.move for w in wordings if w.origin is by} for by in (Origin.CORPUS, Origin.GENERATOR)
    )
    lacking = [name for name in moves if name not in covered | written]
    own = sum((each.move or "").startswith(OWN) for each in sentences)
    lines = [
        f"The corpus covers {len(covered)} of {len(moves)} built-in moves{_some(m for m in moves if m in covered)}"
    ]
    if written:
        lines.append(f"The generator wrote wordings for {len(written - covered)} more.")
    lines.append(f"Moves with no wording: {len(lacking)}{_some(lacking)}")
    lines.append(f"Sentences that are moves of its own, and are said only after a message near them: {own}.")
    return lines


def _some(names: Iterable[str]) -> str:
    listed = list(names)
    return f" ({', '.join(listed[:_NAMED])}{', ...' * (len(listed) > _NAMED)})." if listed else "."
