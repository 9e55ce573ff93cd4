"""What a Responder returns."""

from dataclasses import asdict, dataclass, field
from typing import Any


@dataclass(frozen=True)
class Segment:
    """A stretch of a reply, and the template state that it belongs to."""

    text: str
    state: int


@dataclass(frozen=True)
class Candidate:
    """A sentence that was considered. ``dropped`` names the guard that refused it, if one did."""

    text: str
    source: str
    score: float | None
    segments: tuple[Segment, ...]
    dropped: str | None = None


@dataclass(frozen=True)
class Reply:
    """The best sentence for a message or, with ``text`` None, the ``reason`` for declining.

    ``source`` is "generated", "corpus" (a training sentence, case and punctuation aside) or, on
    declining, "authored". ``score`` runs from 0 to 1. ``candidates`` lists the best first and the
    dropped last.
    """

    text: str | None
    source: str
    score: float | None = None
    segments: tuple[Segment, ...] = ()
    reason: str | None = None
    candidates: tuple[Candidate, ...] = field(default=(), repr=False)


def as_json(reply: Reply) -> dict[str, Any]:
    """The reply as ``s2stemp generate --json`` prints it, and as ``suggest`` puts it on a message."""
    return {
        "text": reply.text,
        "source": reply.source,
        "score": reply.score,
        "segments": [asdict(segment) for segment in reply.segments],
        "reason": reply.reason,
    }
