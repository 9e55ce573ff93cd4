"""What a Responder returns."""

from collections.abc import Iterable
from dataclasses import asdict, dataclass, field
from typing import Any

from rasa_s2stemp.models.moves import Segment
from rasa_s2stemp.reply.reasons import Guard, Reason, Source


@dataclass(frozen=True)
class Candidate:
    """A sentence that was considered. ``dropped`` names the guard that refused it, if one did."""

    text: str
    source: Source
    score: float | None
    segments: tuple[Segment, ...]
    dropped: Guard | None = None
    move: str | None = None
    filler: str | None = None
    wording: str | None = None  # the text with its slot, if it has one, unfilled


@dataclass(frozen=True)
class Reply:
    """The best sentence for a message or, with ``text`` None, the ``reason`` for declining.

    ``score`` runs from 0 to 1. ``candidates`` lists the best first and the dropped last. ``kind`` is the
    screen's word for the message.
    """

    text: str | None
    source: Source
    score: float | None = None
    segments: tuple[Segment, ...] = ()
    reason: Reason | None = None
    candidates: tuple[Candidate, ...] = field(default=(), repr=False)
    kind: str | None = None
    move: str | None = None
    filler: str | None = None
    wording: str | None = None  # the text with its slot, if it has one, unfilled


def declined(reason: Reason) -> Reply:
    return Reply(None, Source.AUTHORED, reason=reason)


def ranked(candidates: Iterable[Candidate]) -> tuple[Candidate, ...]:
    return tuple(sorted(candidates, key=lambda each: (bool(each.dropped), -(each.score or 0))))


def best_of(candidates: Iterable[Candidate], threshold: float) -> Reply:
    """The best that no guard dropped, if it reaches the threshold."""
    best = next((each for each in ranked(candidates) if not each.dropped), None)
    if best is None:
        return declined(Reason.NO_CANDIDATE)
    if (best.score or 0) < threshold:
        return Reply(None, Source.AUTHORED, best.score, reason=Reason.LOW_SCORE)
    return Reply(**{name: value for name, value in vars(best).items() if name != "dropped"})


def as_json(reply: Reply) -> dict[str, Any]:
    """The reply as ``s2stemp generate --json`` prints it, and as ``suggest`` puts it on a message."""
    return {
        "text": reply.text,
        "source": str(reply.source),
        "score": reply.score,
        "segments": [asdict(segment) for segment in reply.segments],
        "reason": reply.reason and str(reply.reason),
        "kind": reply.kind,
        "move": reply.move,
        "filler": reply.filler,
    }
