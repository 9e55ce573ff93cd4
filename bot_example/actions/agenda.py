"""Actions that only read: the agenda, the .ics export and the directory."""

import re
from datetime import datetime, time
from typing import Any

from rasa_sdk import Action, Tracker
from rasa_sdk.executor import CollectingDispatcher

from . import directory, wording
from .bookings import Booking, Calendar
from .finding import matching
from .ics import as_ics
from .memory import Events, Memory
from .message import Message
from .ordinals import picked
from .times.phrase import TimeError
from .times.reading import read_time

_IT = re.compile(r"\b(?:it|that(?! day| week| I)|who['’]?s (?:coming|going|invited))\b", re.I)


class ListMeetings(Action):
    def name(self) -> str:
        return "action_list_meetings"

    def run(self, dispatcher: CollectingDispatcher, tracker: Tracker, domain: dict[str, Any]) -> Events:
        message, memory, now = Message.latest(tracker), Memory.of(tracker), datetime.now()
        if booking := _meant(message, memory):
            dispatcher.utter_message(text=f"That is:\n{wording.agenda([booking])}")
            memory.last_booking = booking.uid
            return memory.changes(tracker)
        known = memory.days_for(message.text)
        try:
            when = read_time(message.without("topic", "place"), now, known)
        except TimeError as error:
            dispatcher.utter_message(text=str(error))
            return []
        start, end, period = now, datetime.max, ""
        if when.days:
            start, end = datetime.combine(when.days[0], time.min), datetime.combine(when.days[1], time.max)
            period = wording.period(when.days)
            memory.speak_of(*when.days)
        bookings = Calendar().between(start, end)
        found = matching(bookings, message, when)
        shown = bookings if found is None else found
        shown = [choice] if (choice := picked(shown, message.text)) else shown
        dated = not when.days or when.days[0] != when.days[1]
        if shown:
            dispatcher.utter_message(text=f"In your calendar{period}:\n{wording.agenda(shown, dated=dated)}")
        elif bookings:
            agenda = wording.agenda(bookings, dated=dated)
            dispatcher.utter_message(text=f"I can't see that{period}. You have:\n{agenda}")
        else:
            dispatcher.utter_message(text=f"You have nothing booked{period}.")
        memory.last_done, memory.offered = "listed", None
        memory.last_booking = shown[0].uid if len(shown) == 1 else None
        memory.shown = [booking.uid for booking in shown or bookings] or memory.shown
        return memory.changes(tracker)


def _meant(message: Message, memory: Memory) -> Booking | None:
    """The booking in "when is it?" or "tell me about the second one"."""
    if any(entity.kind != "ordinal" for entity in message.entities) or "next" in message.text.lower():
        return None
    if uid := picked(memory.shown or (), message.text, bare=True):
        return Calendar().get(uid)
    whole = re.search(r"\b(?:calendar|schedule|meetings|diary|agenda|everything)\b", message.text, re.I)
    return Calendar().get(memory.last_booking) if _IT.search(message.text) and not whole else None


class ExportCalendar(Action):
    def name(self) -> str:
        return "action_export_calendar"

    def run(self, dispatcher: CollectingDispatcher, tracker: Tracker, domain: dict[str, Any]) -> Events:
        calendar = Calendar()
        bookings, path = calendar.between(), calendar.path.with_suffix(".ics")
        if not bookings:
            dispatcher.utter_message(text="Your calendar is empty, so there is nothing to export.")
            return []
        try:
            path.write_bytes(as_ics(bookings))
        except OSError as error:
            dispatcher.utter_message(text=f"I couldn't write {path}: {error.strerror}.")
        else:
            count = f"{len(bookings)} booking{'s' * (len(bookings) > 1)}"
            dispatcher.utter_message(text=f"I've exported {count} to {path}")
        return []


class ShowDirectory(Action):
    def name(self) -> str:
        return "action_show_directory"

    def run(self, dispatcher: CollectingDispatcher, tracker: Tracker, domain: dict[str, Any]) -> Events:
        if re.search(r"room|where|venue|theatre", Message.latest(tracker).text, re.I):
            dispatcher.utter_message(text=f"The rooms are {wording.listed(directory.ROOMS)}.")
        else:
            dispatcher.utter_message(
                text=f"I know {wording.listed(directory.PEOPLE)}. You can invite others too."
            )
        return []
