"""The action that says when the user is free."""

import re
from collections.abc import Iterator
from datetime import date, datetime, time, timedelta
from typing import Any

from rasa_sdk import Action, Tracker
from rasa_sdk.executor import CollectingDispatcher

from . import directory, wording
from .bookings import Calendar
from .forms.draft import Draft
from .memory import Events, Memory
from .message import Message
from .times.clocks import WORKING_DAY, Window
from .times.days import SATURDAY
from .times.phrase import TimeError
from .times.reading import When, read_time
from .times.recogniser import Days

Gap = tuple[datetime, datetime]

MOST_GAPS = 6
SHORTEST_GAP = timedelta(minutes=30)


def gaps(calendar: Calendar, days: Days, window: Window, length: timedelta, now: datetime) -> Iterator[Gap]:
    """The free stretches of at least that length. Weekends count only if there is no other day."""
    soonest = now + (datetime.min - now) % SHORTEST_GAP
    dates = [days[0] + timedelta(days=count) for count in range((days[1] - days[0]).days + 1)]
    for day in [day for day in dates if day.weekday() < SATURDAY] or dates:
        start, end = max(datetime.combine(day, window[0]), soonest), datetime.combine(day, window[1])
        for busy_from, busy_to in [*((b.start, b.end) for b in calendar.between(start, end)), (end, end)]:
            if busy_from - start >= length:
                yield start, busy_from
            start = max(start, busy_to)


class CheckAvailability(Action):
    def name(self) -> str:
        return "action_check_availability"

    def run(self, dispatcher: CollectingDispatcher, tracker: Tracker, domain: dict[str, Any]) -> Events:
        message, memory, now = Message.latest(tracker), Memory.of(tracker), datetime.now()
        draft = Draft.from_slots(tracker.slots if tracker.active_loop_name else {})
        known = draft.days or memory.days_for(message.text)
        try:
            when = read_time(message.without("topic", "place"), now, known)
        except TimeError as error:
            dispatcher.utter_message(text=str(error))
            return []
        days = when.days or known or (now.date(), now.date() + timedelta(days=7))
        clock = when.clock
        if not when and draft.clock and re.search(r"\b(?:then|that time)\b", message.text, re.I):
            clock = time.fromisoformat(draft.clock)
        if clock and not (when.days or known):
            days = (now.date() + timedelta(days=clock <= now.time()),) * 2
        answer, memory.offered = _answer(When(days, clock, when.part, when.duration), draft, now)
        dispatcher.utter_message(text=_limits(message) + answer)
        memory.last_done = "offered"
        memory.speak_of(*days)
        return memory.changes(tracker)


def _answer(when: When, draft: Draft, now: datetime) -> tuple[str, list[str]]:
    assert when.days
    calendar, (first, last), busy = Calendar(), when.days, ""
    if when.clock and first == last and (start := datetime.combine(first, when.clock)) >= now:
        end = start + (when.duration or draft.duration)
        if not (other := calendar.clash(start, end, draft.booking)):
            return f"You're free on {wording.span(start, end)}.", [start.isoformat()]
        busy = f"You have the {wording.in_full(other)}. "
    length = SHORTEST_GAP if when.clock else when.duration or SHORTEST_GAP
    free = list(gaps(calendar, when.days, when.part or WORKING_DAY, length, now))[:MOST_GAPS]
    if not free:
        return f"{busy}You have no free time left{wording.period(when.days)}.", []
    if len(free) == 1:
        day: date = free[0][0].date()
        return f"{busy}You're free on {wording.span(*free[0])}.", [day.isoformat()]
    lines = "\n".join(f"{number}. {wording.span(*gap)}" for number, gap in enumerate(free, 1))
    return f"{busy}You're free at these times:\n{lines}", [start.isoformat() for start, _ in free]


def _limits(message: Message) -> str:
    if message.values("place") or re.search(r"room", message.text, re.I):
        room = directory.find_room(message.value("place") or "") or wording.listed(directory.ROOMS, "or")
        return f"I only see your own bookings. Whenever you're free, I can put you in {room}. "
    if message.values("person") or directory.people_in(message.text):
        return "I can't see other people's calendars, only yours. "
    return ""
