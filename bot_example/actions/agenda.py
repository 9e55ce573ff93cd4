"""Actions that only read: the agenda, the .ics export and the directory."""

import re
from datetime import datetime, time
from typing import Any

from rasa_sdk import Action, Tracker
from rasa_sdk.events import SlotSet
from rasa_sdk.executor import CollectingDispatcher

from . import directory, wording
from .bookings import Calendar
from .finding import matching
from .ics import as_ics
from .message import Message
from .times.phrase import TimeError
from .times.reading import read_time

Events = list[dict[str, Any]]


class ListMeetings(Action):
    def name(self) -> str:
        return "action_list_meetings"

    def run(self, dispatcher: CollectingDispatcher, tracker: Tracker, domain: dict[str, Any]) -> Events:
        message, now = Message.latest(tracker), datetime.now()
        try:
            when = read_time(message.without("topic", "place"), now)
        except TimeError as error:
            dispatcher.utter_message(text=str(error))
            return []
        start, end, period = now, datetime.max, ""
        if when.days:
            start, end = datetime.combine(when.days[0], time.min), datetime.combine(when.days[1], time.max)
            first, last = map(wording.day, when.days)
            period = f" on {first}" if first == last else f" from {first} to {last}"
        bookings = Calendar().between(start, end)
        found = matching(bookings, message, when)
        shown = bookings if found is None else found
        if shown:
            dispatcher.utter_message(text=f"In your calendar{period}:\n{wording.agenda(shown)}")
        elif bookings:
            dispatcher.utter_message(text=f"I can't see that{period}. You have:\n{wording.agenda(bookings)}")
        else:
            dispatcher.utter_message(text=f"You have nothing booked{period}.")
        return [SlotSet("last_booking", shown[0].uid if len(shown) == 1 else None)]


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
