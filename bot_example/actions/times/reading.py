"""All that a message says about time."""

import re
from dataclasses import dataclass, replace
from datetime import datetime, time, timedelta

from .clocks import Window, read_clock, read_end, read_part_of_day
from .days import read_days
from .lengths import read_duration, read_shift, read_stretch, read_wait
from .phrase import Phrase, TimeError
from .recogniser import Days

_RULED_OUT = (
    r"(?<!why )(?:not|instead of|rather than|can't (?:do|make)|busy on) (?!sure).+?"
    r"(?=[,;.!] | - | but | so | make it | (?:how|what) about |$)"
    r"|[^,;]+ (?:is no good|is out|is bad|doesn't work|won't work)"
    r"|(?:is|'s|am|'m|are|'re|\w+'[sm]) (?:off|away|busy|on leave) (?:on )?\w+day"
)
_AFTERTHOUGHT = re.compile(
    r"(?<=[^\W\d]{4})\. |[?!] |,? (?:so|actually|I meant?|no wait),? "
    r"|, (?=make it|let['’]?s|try|(?:how|what) about|(?:can|could) we)",
    re.I,
)


@dataclass(frozen=True)
class When:
    """The parts that weren't said are None."""

    days: Days | None = None
    clock: time | None = None
    part: Window | None = None
    duration: timedelta | None = None
    shift: timedelta | None = None
    stretch: timedelta | None = None  # a change in the duration
    end: time | None = None  # said apart from the start

    def __bool__(self) -> bool:
        return any(value is not None for value in vars(self).values())


def read_time(text: str, now: datetime, known: Days | None = None, *, bare: bool = False) -> When:
    """Raises TimeError for a date or time that doesn't exist. One in the past is returned.

    With ``bare``, the text answers "what time?", so a number on its own is an hour.
    """
    when = When()
    for clause in _AFTERTHOUGHT.split(text):  # What comes later overrides.
        said = vars(_read_clause(clause, now, known, bare=bare))
        when = replace(when, **{name: value for name, value in said.items() if value is not None})
    return when


def _read_clause(text: str, now: datetime, known: Days | None, *, bare: bool) -> When:
    phrase = Phrase(text)
    phrase.take(_RULED_OUT)
    stretch, shift, wait = read_stretch(phrase), read_shift(phrase), read_wait(phrase)
    duration = read_duration(phrase)
    if wait is not None:
        start = (now + wait).replace(second=0, microsecond=0)
        return When((start.date(), start.date()), start.time(), duration=duration)
    finish, days = read_end(phrase), read_days(phrase, now.date(), known)
    part = read_part_of_day(phrase)
    clock, end = read_clock(phrase, part, bare=bare)
    if clock and end and not duration:  # In "half an hour between 2 and 4", the span is no length.
        duration = datetime.combine(now, end) - datetime.combine(now, clock)
    return When(days, clock, part, duration, shift, stretch, finish)


def mentions_time(text: str, now: datetime) -> bool:
    try:
        return bool(read_time(text, now))
    except TimeError:
        return True
