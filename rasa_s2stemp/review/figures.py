"""What marks say of a threshold, and what conversations say of an A/B test. Intervals are 95%."""

import math
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from rasa_s2stemp.corpus.events import EXTERNAL
from rasa_s2stemp.reply.overrides import PINNED
from rasa_s2stemp.reply.reasons import Reason
from rasa_s2stemp.review.exchanges import Exchange
from rasa_s2stemp.review.marks import Key, Mark

_Z = 1.96
_STEP = 5  # hundredths
_BEFORE_THE_DRAW = (Reason.NO_TEXT, Reason.PLACEHOLDER)


def share(count: int, total: int) -> dict[str, float] | None:
    """With Wilson's interval."""
    if not total:
        return None
    middle, spread = count + _Z**2 / 2, _Z * math.sqrt(count * (total - count) / total + _Z**2 / 4)
    low, high = ((middle + sign * spread) / (total + _Z**2) for sign in (-1, 1))
    return {"count": count, "total": total, "share": count / total, "low": max(low, 0), "high": min(high, 1)}


def thresholds(exchanges: Iterable[Exchange], marks: Mapping[Key, Mark]) -> list[dict[str, Any]]:
    """Of one style, pins aside. Marks say nothing of a threshold that lets lower scores through."""
    asked = [each for each in exchanges if each.reason != Reason.RATE and each.move != PINNED]
    scores = sorted(each.score for each in asked if each.score is not None)
    marked = {each.key: each.score for each in asked if each.score is not None and each.key in marks}
    covered, rows = round(min(marked.values(), default=2) * 100, 6) // _STEP * _STEP / 100, []
    for threshold in (hundredths / 100 for hundredths in range(0, 100, _STEP)):
        if (below := bisect_left(scores, threshold)) < len(scores) and scores[0] < threshold + _STEP / 100:
            good = [marks[key].verdict == "good" for key, score in marked.items() if score >= threshold]
            sensible = share(sum(good), len(good)) if scores[below] >= covered else None
            answered = share(len(scores) - below, len(asked))
            rows.append({"threshold": threshold, "answered": answered, "sensible": sensible})
    return rows


def ab_tests(recorded: Iterable[Exchange]) -> list[dict[str, Any]]:
    """For each response with a rate. A conversation counts once, in the arm that it first met."""
    by_response = defaultdict(list)
    for exchange in recorded:
        if exchange.reason not in _BEFORE_THE_DRAW:
            by_response[exchange.response].append(exchange)
    tests = []
    for response, exchanges in sorted(by_response.items()):
        arms: dict[bool, list[bool]] = {False: [], True: []}
        for exchange in {id(each.conversation): each for each in reversed(_during_test(exchanges))}.values():
            arms[exchange.reason != Reason.RATE].append(_went_on(exchange))
        authored, styled = (share(sum(arm), len(arm)) for arm in arms.values())
        if authored and styled:  # Newcombe's interval for the difference
            gain = styled["share"] - authored["share"]
            low = gain - math.hypot(styled["share"] - styled["low"], authored["high"] - authored["share"])
            high = gain + math.hypot(styled["high"] - styled["share"], authored["share"] - authored["low"])
            gained = {"share": gain, "low": low, "high": high}
            tests.append({"response": response, "authored": authored, "styled": styled, "gain": gained})
    return tests


def _during_test(exchanges: Sequence[Exchange]) -> list[Exchange]:
    """From the first reply outside the share to the last, and after any time in shadow."""
    timed = [(each.conversation.events[each.position].time, each) for each in exchanges]
    end = max((time for time, each in timed if each.reason == Reason.RATE), default=-math.inf)
    shadow = max((time for time, each in timed if each.reason == Reason.SHADOW and time <= end), default=-1)
    start = min(
        (time for time, each in timed if each.reason == Reason.RATE and time > shadow), default=math.inf
    )
    return [each for time, each in timed if start <= time <= end]


def _went_on(exchange: Exchange) -> bool:
    for event in exchange.conversation.events[exchange.position :]:
        if event.kind == "session_started" or (event.kind == "user" and not event.text.startswith(EXTERNAL)):
            return event.kind == "user"
    return False
