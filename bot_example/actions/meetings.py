"""The meetings bot's actions. A conversation's meetings live in its ``meetings`` slot."""

from typing import Any

from rasa_sdk import Action, Tracker
from rasa_sdk.events import SlotSet
from rasa_sdk.executor import CollectingDispatcher

Events = list[dict[str, Any]]


def _cleared_form() -> Events:
    return [SlotSet("topic", None), SlotSet("time", None)]


class BookMeeting(Action):
    def name(self) -> str:
        return "action_book_meeting"

    def run(self, dispatcher: CollectingDispatcher, tracker: Tracker, domain: dict[str, Any]) -> Events:
        meeting = {slot: tracker.get_slot(slot).strip(" .") for slot in ("topic", "time")}
        dispatcher.utter_message(response="utter_booked", **meeting)
        return [SlotSet("meetings", [*(tracker.get_slot("meetings") or []), meeting]), *_cleared_form()]


class DropBooking(Action):
    def name(self) -> str:
        return "action_drop_booking"

    def run(self, dispatcher: CollectingDispatcher, tracker: Tracker, domain: dict[str, Any]) -> Events:
        dispatcher.utter_message(response="utter_dropped")
        return _cleared_form()


class ListMeetings(Action):
    def name(self) -> str:
        return "action_list_meetings"

    def run(self, dispatcher: CollectingDispatcher, tracker: Tracker, domain: dict[str, Any]) -> Events:
        if meetings := tracker.get_slot("meetings"):
            listing = "\n".join(f"- {meeting['topic']}, {meeting['time']}" for meeting in meetings)
            dispatcher.utter_message(response="utter_meetings", listing=listing)
        else:
            dispatcher.utter_message(response="utter_no_meetings")
        return []
