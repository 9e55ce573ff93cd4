"""Reading lengths of time: how long something lasts, how soon it is, and how far it moves."""

import re
from datetime import timedelta

from .phrase import Phrase

_MINUTES = {
    "m": 1,
    "h": 60,
    "min": 1,
    "hou": 60,
    "hr": 60,
    "day": 24 * 60,
    "wee": 7 * 24 * 60,
    "for": 14 * 24 * 60,
}
_WORDS = {
    "a": 1,
    "an": 1,
    "a couple of": 2,
    "half an": 0.5,
    "half a": 0.5,
    "half": 0.5,
    "quarter of an": 0.25,
}
_COUNT = r"(?P<count>\d{1,3}(?:\.\d+)?|half an?|half|a couple of|quarter of an|an?)(?P<and> and a half)?"
_FULL = "(?:(?:full|whole|good|solid|more|extra) )?"
_TAIL = r"s?(?P<half> and a half)?(?: (?:and )?(?P<minutes>\d\d?) ?min(?:ute)?s?)?"
_SHORT = rf"{_COUNT}[ -]?{_FULL}(?P<unit>min(?:ute)?|hour|hr|(?<=\d)[hm])(?!s? (?:past|to \d)){_TAIL}"
_ANY = rf"{_COUNT}[ -]?{_FULL}(?P<unit>min(?:ute)?|hour|hr|day|week|fortnight){_TAIL}"


def read_wait(phrase: Phrase) -> timedelta | None:
    """As in "in half an hour"."""
    match = phrase.take(rf"in {_SHORT}") or phrase.take(rf"{_SHORT} from now")
    return _length(match) if match else None


def read_duration(phrase: Phrase) -> timedelta | None:
    phrase.rest = re.sub(r"\bthe (?:full|whole) hour", "an hour", phrase.rest)
    match = phrase.take(_SHORT)
    return _length(match) if match else None


def read_shift(phrase: Phrase) -> timedelta | None:
    """As in "an hour later". To put a meeting back is to delay it, and to bring it forward is the reverse."""
    earlier = re.search(r"\b(?:earlier|sooner|forward)\b", phrase.rest)
    match = phrase.take(rf"(?:by|back|forward) {_ANY}") or phrase.take(
        rf"{_ANY} (?:later|earlier|sooner|back)"
    )
    if not match and re.search(r"\b(?:postpone|delay)\b", phrase.rest):
        match = phrase.take(rf"(?:for|it) {_ANY}")
    return _length(match) * (-1 if earlier else 1) if match else None


def read_stretch(phrase: Phrase) -> timedelta | None:
    """As in "half an hour longer" or "shorten it by 15 minutes"."""
    shorter = re.search(r"\bshorte[nr]\b", phrase.rest)
    phrase.rest = re.sub(r"\b(another|extra) hour", r"\1 1 hour", phrase.rest)
    match = phrase.take(rf"{_SHORT} (?:longer|shorter|more)")
    if not match and not re.search(r"\b(?:with|back|later|book|push)\b", phrase.rest):
        match = phrase.take(rf"(?:another |extra |(?=\d+ more)){_SHORT}")
    if not match and re.search(r"\b(?:extend|lengthen|shorten)\b", phrase.rest):
        match = phrase.take(rf"by {_SHORT}")
    return _length(match) * (-1 if shorter else 1) if match else None


def _length(match: re.Match[str]) -> timedelta:
    count = (_WORDS.get(match["count"]) or float(match["count"])) + 0.5 * bool(match["and"] or match["half"])
    return timedelta(minutes=round(count * _MINUTES[match["unit"][:3]]) + int(match["minutes"] or 0))
