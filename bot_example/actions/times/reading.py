"""All that a message says about time."""

from dataclasses import dataclass
from datetime import datetime, time, timedelta

from .clocks import Window, read_clock, read_part_of_day
from .days import Days, read_days
from .lengths import read_duration, read_shift, read_wait
from .phrase import Phrase

_RULED_OUT = (
    r"(?<!why )(?:not|instead of|rather than|can't (?:do|make)) (?!sure).+?"
    r"(?=[,;] | but | make it | (?:how|what) about |$)"
)


@dataclass(frozen=True)
class When:
    """The parts that weren't said are None."""

    days: Days | None = None
    clock: time | None = None
    part: Window | None = None
    duration: timedelta | None = None
    shift: timedelta | None = None

    def __bool__(self) -> bool:
        return any(value is not None for value in vars(self).values())


def read_time(text: str, now: datetime, known: Days | None = None, *, bare: bool = False) -> When:
    """Raises TimeError for a date or time that doesn't exist. One in the past is returned.

    With ``bare``, the text answers "what time?", so a number on its own is an hour.
    """
    phrase = Phrase(text)
    phrase.take(_RULED_OUT)
    shift, wait = read_shift(phrase), read_wait(phrase)
    duration = read_duration(phrase)
    if wait is not None:
        start = (now + wait).replace(second=0, microsecond=0)
        return When((start.date(), start.date()), start.time(), duration=duration)
    days = read_days(phrase, now.date(), known)
    part = read_part_of_day(phrase)
    clock, end = read_clock(phrase, part, bare=bare)
    if clock and end:
        duration = datetime.combine(now, end) - datetime.combine(now, clock)
    return When(days, clock, part, duration, shift)
