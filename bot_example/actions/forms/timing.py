"""The steps that settle a draft's day and time."""

import re
from datetime import date, datetime, time, timedelta

from .. import wording
from ..times.clocks import Window
from ..times.days import Days
from ..times.phrase import TimeError
from ..times.reading import When, read_time
from .draft import Draft, Question, Turn

SHORTEST, LONGEST = timedelta(minutes=5), timedelta(hours=12)
_HOUR = re.compile(r"\W*(?:(?:no|yes|ok|actually|maybe)\W+)*\d\d?(?: please| instead| then)?\W*", re.I)
_REPEATING = re.compile(r"\b(?:every|each|weekly|daily|monthly|recurring)\b", re.I)


def read_when(turn: Turn, text: str | None = None) -> None:
    """Add to the draft what the text, by default the message, says about time."""
    answers = turn.asked in ("day", "clock")
    if text is None:
        text = (
            turn.message.without("place") if answers else turn.message.without("place", "topic", "headcount")
        )
    try:
        when = read_time(text, turn.now, _known_days(turn.draft), bare=answers or bool(_HOUR.fullmatch(text)))
        _apply(turn, when)
    except TimeError as error:
        turn.remarks.append(str(error))
        if turn.asked != "clock":
            turn.draft.day = None
        turn.draft.clock = None
    else:
        if when and _REPEATING.search(text):
            turn.remarks.append("I can only book one date at a time.")


def ask_when(turn: Turn) -> Question | None:
    """None once the draft has a time that is in the future and free."""
    draft = turn.draft
    if draft.day and draft.clock:
        if draft.start < turn.now:
            turn.remarks.append(f"{draft.clock} on {wording.day(draft.start.date())} has already passed.")
            draft.clock = None
        elif other := turn.calendar.clash(draft.start, draft.start + draft.duration, draft.booking):
            turn.remarks.append(f"That clashes with the {wording.name(other)} on {wording.when(other)}.")
            free = turn.calendar.first_free(draft.start, draft.duration, draft.booking)
            if free.date() == draft.start.date():
                turn.remarks.append(f"The next free time is {free:%H:%M}.")
                draft.start_at(free)
            else:
                draft.day = None
    if not draft.day:
        return Question("day", "Which day?" if draft.period or draft.clock else "When should it be?")
    if not draft.clock:
        return Question("clock", f"What time on {wording.day(date.fromisoformat(draft.day))}?")
    return None


def _known_days(draft: Draft) -> Days | None:
    first, last = draft.period or (draft.day, draft.day)
    return (date.fromisoformat(first), date.fromisoformat(last)) if first and last else None


def _apply(turn: Turn, when: When) -> None:
    draft, now = turn.draft, turn.now
    if when.duration is not None:
        if SHORTEST <= when.duration <= LONGEST:
            draft.minutes = when.duration // timedelta(minutes=1)
        else:
            turn.remarks.append("A booking lasts from 5 minutes to 12 hours, so I've left the length alone.")
    if when.clock:
        draft.clock = f"{when.clock:%H:%M}"
    if when.days:
        first, last = when.days
        if last < now.date():
            turn.remarks.append(f"{wording.day(last)} has already passed.")
            draft.day = None
            return
        draft.day = first.isoformat() if first == last else None
        draft.period = None if first == last else [first.isoformat(), last.isoformat()]
    elif when.clock and not draft.day and not draft.period:
        today = datetime.combine(now, when.clock)
        draft.start_at(today if today > now else today + timedelta(days=1))
    if when.part and not when.clock:
        _fit_in(turn, when.part)
    if when.shift and draft.day and draft.clock:
        draft.start_at(draft.start + when.shift)


def _fit_in(turn: Turn, part: Window) -> None:
    """Keep the draft's time if it is in that part of the day. Otherwise take the first that is free."""
    draft = turn.draft
    if draft.clock:
        clock = time.fromisoformat(draft.clock)
        for hour in (clock.hour, (clock.hour + 12) % 24):  # "8", then "no, in the evening"
            if part[0] <= clock.replace(hour=hour) < part[1]:
                draft.clock = f"{hour:02}:{clock.minute:02}"
                return
    draft.clock = f"{part[0]:%H:%M}"
    if draft.day:
        half_hour = timedelta(minutes=30)
        soonest = turn.now + (datetime.min - turn.now) % half_hour
        free = turn.calendar.first_free(max(draft.start, soonest), draft.duration, draft.booking)
        if free < datetime.combine(draft.start, part[1]):
            draft.start_at(free)
