"""The steps that settle a draft's day and time."""

import re
from dataclasses import replace
from datetime import date, datetime, time, timedelta

from .. import wording
from ..availability import gaps
from ..ordinals import picked
from ..times.clocks import WORKING_DAY, Window
from ..times.phrase import TimeError
from ..times.reading import When, mentions_time, read_time
from .draft import Draft, Question, Turn
from .repeating import SAME_TIME

SHORTEST, LONGEST = timedelta(minutes=5), timedelta(hours=12)
_HOUR = re.compile(r"\W*(?:(?:no|yes|ok|actually|maybe)\W+)*\d\d?(?: please| instead| then)?\W*", re.I)
_WHOLE = re.compile(r"\b(?:block|keep|mark|whole|all|off|out of)\b", re.I)  # "block out Friday morning"
_ONWARDS = re.compile(r"\b(?:onwards?|rest of the (?:day|afternoon))\b", re.I)
_REPEATING = re.compile(r"\b(?:every|each|weekly|daily|monthly|recurring)\b", re.I)


def read_when(turn: Turn) -> None:
    """Add to the draft what the message says about time."""
    answers, message = turn.asked in ("day", "clock"), turn.message
    if offer := picked(
        turn.memory.offered or (),
        message.text,
        bare=turn.asked != "clock" and len(turn.memory.offered or ()) > 1,
    ):
        _take(turn.draft, offer)
        return
    text = message.without("place") if answers else message.without("place", "topic", "headcount")
    known = (
        turn.draft.days or turn.memory.days_for(text) or (turn.memory.days if turn.memory.offered else None)
    )
    try:
        when = read_time(text, turn.now, known, bare=answers or bool(_HOUR.fullmatch(text)))
        _follow_offer(turn, when)
        _apply(turn, _resolved(when, turn.draft, text))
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
            turn.remarks.append(f"That clashes with the {wording.name(other)} at {wording.hours(other)}.")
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


def take_asked_time(turn: Turn) -> None:
    """Asked in a form, "am I free at 9?" proposes 9 if the user is, and "what's on Friday?" offers Friday."""
    offered = turn.memory.offered or []
    if turn.message.means("check_availability") and len(offered) == 1 and "T" in offered[0]:
        _take(turn.draft, offered[0])
    looked = turn.message.means("list_meetings") and mentions_time(turn.message.text, turn.now)
    if looked and not turn.draft.day and (days := turn.memory.days) and days[0] == days[1]:
        turn.memory.offered = [days[0].isoformat()]


def _take(draft: Draft, offer: str) -> None:
    draft.day, _, clock = offer.partition("T")
    draft.clock, draft.period = clock[:5] or draft.clock, None


def _follow_offer(turn: Turn, when: When) -> None:
    """After "you're free on Friday", "at 10 then" and "book it" mean Friday."""
    offered = turn.memory.offered or []
    if when.days or len({offer[:10] for offer in offered}) != 1:
        return
    if when.clock or when.part or turn.asked in (None, "day", "clock"):
        _take(turn.draft, offered[0] if len(offered) == 1 else offered[0][:10])


def _apply(turn: Turn, when: When) -> None:
    draft, now = turn.draft, turn.now
    duration = draft.duration + when.stretch if when.stretch else when.duration
    if duration is not None:
        if SHORTEST <= duration <= LONGEST:
            draft.minutes = duration // timedelta(minutes=1)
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
    if when.part == WORKING_DAY and not when.clock:
        days = draft.days or (now.date(), now.date() + timedelta(weeks=4))
        if gap := next(gaps(turn.calendar, days, WORKING_DAY, draft.duration, now), None):
            draft.start_at(gap[0])
    elif when.part and not when.clock:
        _fit_in(turn, when.part)
    if when.shift and draft.day and draft.clock:
        draft.start_at(draft.start + when.shift)


def _resolved(when: When, draft: Draft, text: str) -> When:
    """Settle the parts that depend on the draft."""
    whole = _WHOLE.search(text) and not (draft.people or when.clock or when.duration)
    if whole and when.part and when.part != WORKING_DAY:
        when = replace(when, clock=when.part[0], duration=_between(*when.part))
    if when.clock and not draft.people and _WHOLE.search(text) and _ONWARDS.search(text):
        when = replace(when, end=WORKING_DAY[1])
    if draft.day and when.days and (when.days[1] - when.days[0]).days == 6 and SAME_TIME.search(text):
        old = date.fromisoformat(draft.day)  # "Same time next week" keeps the weekday too.
        new = when.days[0] + timedelta(days=(old - when.days[0]).days % 7)
        when = replace(when, days=(new + timedelta(weeks=new == old),) * 2)
    if when.shift and when.shift % timedelta(days=1):
        stated = when.clock is not None and f"{when.clock:%H:%M}" != draft.clock
    else:
        stated = when.days is not None and when.days != draft.days
    if stated:  # "15 minutes earlier, at 1:45" says the same thing twice.
        when = replace(when, shift=None)
    if when.duration and when.clock:
        when = replace(when, stretch=None)
    start = when.clock or (time.fromisoformat(draft.clock) if draft.clock else None)
    if when.end and start:
        when = replace(when, duration=_between(start, when.end), stretch=None)
    return when


def _between(start: time, end: time) -> timedelta:
    return datetime.combine(date.min, end) - datetime.combine(date.min, start)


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
