"""Taking back the last change to the calendar."""

from collections.abc import Sequence
from dataclasses import asdict, replace
from datetime import datetime
from typing import Any

from rasa_sdk import Action, Tracker
from rasa_sdk.executor import CollectingDispatcher

from . import wording
from .bookings import Booking, Calendar
from .memory import Events, Memory


def difference(before: Sequence[Booking], after: Sequence[Booking]) -> dict[str, Any]:
    """As JSON: the bookings to put back, and the uids of those that are new."""
    old = [
        asdict(booking) | {"start": booking.start.isoformat(), "end": booking.end.isoformat()}
        for booking in before
        if booking not in after
    ]
    return {"old": old, "new": list({booking.uid for booking in after} - {booking.uid for booking in before})}


def just_cancelled(memory: Memory, calendar: Calendar) -> Booking | None:
    """The booking that the last change removed, if it removed just one."""
    old = (memory.last_change or {}).get("old", [])
    return _booking(old[0]) if len(old) == 1 and not calendar.get(old[0]["uid"]) else None


class Undo(Action):
    def name(self) -> str:
        return "action_undo"

    def run(self, dispatcher: CollectingDispatcher, tracker: Tracker, domain: dict[str, Any]) -> Events:
        memory, calendar = Memory.of(tracker), Calendar()
        if not memory.last_change:
            dispatcher.utter_message(text="There is no change to undo.")
            return []
        old = [_booking(row) for row in memory.last_change["old"]]
        if other := next(filter(None, (calendar.clash(b.start, b.end, b.uid) for b in old)), None):
            dispatcher.utter_message(text=f"I can't undo that: the {wording.name(other)} has that time now.")
            return []
        before, said = calendar.between(), ["Undone."]
        for new in filter(None, map(calendar.get, memory.last_change["new"])):
            calendar.remove(new.uid)
            said.append(f"I've removed the {wording.name(new)}.")
        for booking in old:
            calendar.save(replace(booking, revision=(calendar.get(booking.uid) or booking).revision))
            said.append(f"You have the {wording.in_full(booking)}, as before.")
        dispatcher.utter_message(text=" ".join(said))
        memory.last_change, memory.last_done = difference(before, calendar.between()), "changed"
        memory.last_booking = old[0].uid if len(old) == 1 else None
        return memory.changes(tracker)


def _booking(row: dict[str, Any]) -> Booking:
    start, end = (datetime.fromisoformat(row[column]) for column in ("start", "end"))
    return replace(Booking(**row), start=start, end=end, people=tuple(row["people"]))
