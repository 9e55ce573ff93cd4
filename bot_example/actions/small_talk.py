"""Telling an answer to the bot's follow-up question from a new request.

"When is your seminar?" may get "we moved it to Friday", which looks like a request to the classifier.
The rules in data/rules.yml read the `answering` slot, so an answer gets neither a form nor a second question.
"""

import re
from typing import Any

from rasa_sdk import Action, Tracker
from rasa_sdk.events import SlotSet
from rasa_sdk.executor import CollectingDispatcher

from .forms.interrupting import QUESTIONS, TASKS, VERY_SURE
from .message import Message

FOLLOW_UPS = {"utter_follow_up", "utter_sympathy"}
_VERB = (
    "book|schedule|reschedule|arrange|organi[sz]e|set up|add|put|move|push|postpone|bring|change|cancel|"
    "delete|remove|call off|order|get|list|show|export|download|save|reserve|make|create|find|invite|plan"
)
_REQUEST = re.compile(
    rf"(?:^|[,.;!] |\b(?:please|anyway|actually|now|ok|okay|yes|no|so|just|also|let'?s) )(?:{_VERB})\b"
    rf"|\b(?:i|we)(?: need| want| would like|'d like) (?:to (?:{_VERB}|eat|meet|see)\b|an? |some )"
    r"|(?:^|[,.;!] |\b(?:anyway|so) )"
    r"(?:(?:can|could|would|will) (?:you|we|i)|what|when|which|am i|do i|have i)\b"
    r"|\bplease\b|\?$",
    re.I,
)


def is_answer(message: Message, last_action: str | None) -> bool:
    if last_action not in FOLLOW_UPS:
        return False
    if message.means(*TASKS, *QUESTIONS):
        if message.confidence >= VERY_SURE:
            return False
        return bool(message.text) and not _REQUEST.search(message.text.strip().replace("’", "'"))
    return True


class SpotAnswer(Action):
    def name(self) -> str:
        return "action_spot_answer"

    def run(
        self, dispatcher: CollectingDispatcher, tracker: Tracker, domain: dict[str, Any]
    ) -> list[dict[str, Any]]:
        last_action = action = None
        for event in tracker.events:
            if event["event"] == "user":
                last_action = action
            elif event["event"] == "action" and event["name"] != "action_listen":
                action = event["name"]
        answering = is_answer(Message.latest(tracker), last_action) or None
        return [SlotSet("answering", answering)] if answering != tracker.get_slot("answering") else []
