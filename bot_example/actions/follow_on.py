"""The action for a fragment outside a form, such as "actually, make it 4", "and Friday?" or "cancel that".

What it means depends on what the bot did last.
"""

import re
from datetime import datetime
from typing import Any

from rasa_sdk import Action, Tracker
from rasa_sdk.events import FollowupAction
from rasa_sdk.executor import CollectingDispatcher

from .agenda import ListMeetings
from .availability import CheckAvailability
from .bookings import Calendar
from .finding import reference
from .forms.repeating import wants_copy
from .memory import Events, Memory
from .message import Message
from .ordinals import position
from .subjects import named
from .times.reading import mentions_time
from .undo import Undo, just_cancelled

_TAKES_BACK = re.compile(
    r"\b(?:cancel|delete|rid of|scrap|scratch|drop|changed my mind|don['’]?t (?:book|need))\b", re.I
)
_CALLED_OFF = re.compile(
    r"(?:n['’]?t|\bnot|\bno longer) (?:be )?(?:happen\w*|go(?:ing)? ahead|needed)\b|\bcalled off\b", re.I
)
_ASKS_AGAIN = re.compile(r"\W*(?:ok\W+)?(?:and|or|what about|how about)\b", re.I)
_AMENDS = re.compile(r"\b(?:actually|add|invite|too|as well|instead|not|sorry|meant|it|that)\b", re.I)
_READERS = {"listed": ListMeetings(), "offered": CheckAvailability()}


def next_step(message: Message, memory: Memory, now: datetime) -> Action | str:
    """An action to run, the name of a form, or what to say."""
    done, timed = memory.last_done, mentions_time(message.without("topic", "place", "headcount"), now)
    if message.means("stop") and not timed:
        if _TAKES_BACK.search(message.text) and done == "changed":
            return Undo()
        return (
            "cancel_form"
            if _TAKES_BACK.search(message.text) and memory.last_booking
            else "All right, let's leave it."
        )
    if message.means("resume"):
        return "Nothing is waiting on you. I'm here when you need me."
    if _CALLED_OFF.search(message.text) and (reference(message) or memory.last_booking):
        return "cancel_form"
    rebooks = timed and done == "changed" and just_cancelled(memory, Calendar())
    if rebooks or (wants_copy(message) and memory.last_booking):
        return "meeting_form"
    picks = position(message.text, bare=True) is not None
    if done in _READERS and timed and _ASKS_AGAIN.match(message.text):
        return _READERS[done]
    if (
        done == "offered"
        and memory.offered
        and (timed or picks or message.is_yes or message.values("person"))
    ):
        return "meeting_form"
    if done == "listed" and (picks or reference(message) or (timed and not memory.last_booking)):
        return _READERS[done]
    if (
        timed
        and (message.values("person") or "block" in message.text.lower())
        and not _AMENDS.search(message.text)
    ):
        return "meeting_form"
    if memory.last_booking and (message.values("cuisine") or message.values("headcount")):
        return "catering_form"
    details = named(message.text) or any(map(message.values, ("person", "place", "topic")))
    if memory.last_booking and (timed or details):
        return "move_form"
    if message.is_yes or message.is_no:
        return "All right."
    return "meeting_form" if timed and message.values("person") else "I see."


class FollowOn(Action):
    def name(self) -> str:
        return "action_follow_on"

    def run(self, dispatcher: CollectingDispatcher, tracker: Tracker, domain: dict[str, Any]) -> Events:
        step = next_step(Message.latest(tracker), Memory.of(tracker), datetime.now())
        if not isinstance(step, str):
            return step.run(dispatcher, tracker, domain)
        if step.endswith("_form"):
            return [FollowupAction(step)]
        dispatcher.utter_message(text=step)
        return []
