"""A conversation's meetings live in its ``meetings`` slot, in the user's own words."""

from typing import Any

from rasa_sdk import Action, Tracker
from rasa_sdk.events import SlotSet
from rasa_sdk.executor import CollectingDispatcher

Events = list[dict[str, Any]]


def _cleared_form() -> Events:
    return [SlotSet("topic", None), SlotSet("time", None)]


class NoteMeeting(Action):
    def name(self) -> str:
        return "action_note_meeting"

    def run(self, dispatcher: CollectingDispatcher, tracker: Tracker, domain: dict[str, Any]) -> Events:
        meeting = "，".join(tracker.get_slot(slot).strip(" 。！") for slot in ("topic", "time"))
        dispatcher.utter_message(text=f"记下了：{meeting}。")
        return [SlotSet("meetings", [*(tracker.get_slot("meetings") or []), meeting]), *_cleared_form()]


class DropMeeting(Action):
    def name(self) -> str:
        return "action_drop_meeting"

    def run(self, dispatcher: CollectingDispatcher, tracker: Tracker, domain: dict[str, Any]) -> Events:
        dispatcher.utter_message(text="好的，那就先不安排了。")
        return _cleared_form()


class ListMeetings(Action):
    def name(self) -> str:
        return "action_list_meetings"

    def run(self, dispatcher: CollectingDispatcher, tracker: Tracker, domain: dict[str, Any]) -> Events:
        listing = "\n".join(f"- {meeting}" for meeting in tracker.get_slot("meetings") or [])
        dispatcher.utter_message(text=f"你的会议：\n{listing}" if listing else "你还没有会议。")
        return []


# Actions, because `rasa data validate` takes a form's utter_ask_* responses for unused ones.
class AskTopic(Action):
    def name(self) -> str:
        return "action_ask_topic"

    def run(self, dispatcher: CollectingDispatcher, tracker: Tracker, domain: dict[str, Any]) -> Events:
        dispatcher.utter_message(text="会议的主题是什么？")
        return []


class AskTime(Action):
    def name(self) -> str:
        return "action_ask_time"

    def run(self, dispatcher: CollectingDispatcher, tracker: Tracker, domain: dict[str, Any]) -> Events:
        dispatcher.utter_message(text="安排在什么时间？")
        return []
