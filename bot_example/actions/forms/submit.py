"""The action that follows a form."""

from abc import ABC, abstractmethod
from dataclasses import asdict
from typing import Any

from rasa_sdk import Action, Tracker
from rasa_sdk.events import FollowupAction, SlotSet
from rasa_sdk.executor import CollectingDispatcher

from .. import wording
from ..agenda import ExportCalendar, ListMeetings, ShowDirectory
from ..availability import CheckAvailability
from ..bookings import Calendar, ClashError
from ..memory import Events, Memory
from ..undo import difference
from .draft import Draft, GiveUpError
from .form import Form

_ANSWERS: dict[str, Action] = {
    "list_meetings": ListMeetings(),
    "check_availability": CheckAvailability(),
    "export_calendar": ExportCalendar(),
    "ask_directory": ShowDirectory(),
}


class Submit(Action, ABC):
    """Changes the calendar unless the form gave up, and then goes on with any form that was waiting."""

    @property
    @abstractmethod
    def form(self) -> Form: ...

    def name(self) -> str:
        return f"action_{self.form.intent}"

    def run(self, dispatcher: CollectingDispatcher, tracker: Tracker, domain: dict[str, Any]) -> Events:
        draft, memory = Draft.from_slots(tracker.slots), Memory.of(tracker)
        events = [SlotSet(slot, None) for slot, value in asdict(draft).items() if value is not None]
        memory.last_done = None
        if draft.confirmed:
            dispatcher.utter_message(text=self._submit(draft, memory))
        if memory.parked and (asked := memory.parked.get("answer")):  # the question that ended the form
            memory.parked = memory.parked["then"]
            if asked in _ANSWERS:
                events += _ANSWERS[asked].run(dispatcher, tracker, domain)
            else:
                dispatcher.utter_message(response="utter_default")
        if memory.parked:
            events.append(FollowupAction(memory.parked["form"]))
        return [*memory.changes(tracker), *events]

    def _submit(self, draft: Draft, memory: Memory) -> str:
        calendar = Calendar()
        before = calendar.between()
        try:
            text, memory.last_booking = self.form.submit(draft, calendar)
        except ClashError as clash:
            return f"Sorry, that time has just gone to the {wording.name(clash.other)}."
        except GiveUpError as reason:
            return str(reason)
        memory.last_change = difference(before, calendar.between())
        memory.last_done = "booked" if memory.last_change["new"] else "changed"
        if draft.days:
            memory.speak_of(*draft.days)
        if memory.last_done == "booked" and draft.cuisine is not None:
            order = Draft(booking=memory.last_booking, cuisine=draft.cuisine, headcount=draft.headcount)
            memory.parked = {"form": "catering_form", "draft": asdict(order), "lead": "Now the food."}
        return text
