"""The gate: whether a style is ready to ship, by its reviewed cases and its author's limits."""

from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from rasa_s2stemp.corpus.files import read_columns
from rasa_s2stemp.errors import DataError
from rasa_s2stemp.evaluation.ratings import Ratings
from rasa_s2stemp.reply.overrides import PINNED, key_of
from rasa_s2stemp.reply.result import Reply

Cases = dict[str, dict[str, bool]]  # by message and by the ``key_of`` a reply, whether that is good
Shares = Mapping[str, float]
FEWEST_JUDGED, SENSIBLE = 20, 0.9
_HEADERS = ("style", "message", "reply", "verdict")


class Criterion(NamedTuple):
    met: bool | None  # None where the evidence is lacking
    text: str
    binding: bool = True  # whether the command fails unless it is met


def read_cases(path: Path) -> dict[str, Cases]:
    """By the style's name in lower case. A reply that has both verdicts is bad."""
    cases: dict[str, Cases] = {}
    for line, (style, message, reply, verdict) in read_columns(path, _HEADERS):
        if not (style and message and reply and verdict.lower() in ("good", "bad")):
            raise DataError(f"{path}, line {line}: a case has a style, message and reply, and good or bad.")
        marks = cases.setdefault(style.lower(), {}).setdefault(message, {})
        marks[key_of(reply)] = marks.get(key_of(reply), True) and verdict.lower() == "good"
    if not cases:
        raise DataError(f"{path} has no case.")
    return cases


def judge(
    replies: Mapping[str, Reply], cases: Cases, ratings: Ratings, shares: Shares, limits: Shares
) -> list[Criterion]:
    """The worst criterion comes first, and is the verdict. ``limits`` go by such names as "min-answered"."""
    found, votes, unread = [], [], 0
    for message, reply in replies.items():
        if reply.text is None:
            continue
        if (mark := cases.get(message, {}).get(key_of(reply.text))) is False:
            found.append(Criterion(False, f"A bad reply is sent again: {reply.text!r} to {message!r}."))
        vote = ratings.verdict("sensible", message, reply.text) if mark is None else mark
        if reply.move != PINNED:  # that is the author's, and says nothing of the style
            votes += [] if vote is None else [vote]
            unread += vote is None and message in cases
    met, text = _sensible(sum(votes), len(votes), unread, limits.get("min-sensible", SENSIBLE))
    found.append(Criterion(met, text, binding="min-sensible" in limits))
    for name, limit in limits.items():
        bound, measure = name.split("-")
        if (share := shares.get(measure)) is not None:
            met = share >= limit if bound == "min" else share <= limit
            found.append(Criterion(met, f"{measure.title()}: {share:.1%} of messages (--{name} {limit:g})."))
    return sorted(found, key=lambda criterion: (False, None, True).index(criterion.met))


def _sensible(good: float, judged: int, unread: int, least: float) -> tuple[bool | None, str]:
    if judged < FEWEST_JUDGED:
        return None, f"{judged} of its replies are judged in --cases or --ratings. It takes {FEWEST_JUDGED}."
    text = f"Sensible: {good / judged:.1%} of {judged} judged replies (--min-sensible {least:g})."
    if good / (judged + unread) < least <= good / judged:
        return None, f"{text} But {unread} cases get a new reply, which may be bad. Review them."
    return good / judged >= least, text
