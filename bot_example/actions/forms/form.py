"""What all the forms share: interruptions, corrections and the confirmation."""

import re
from abc import ABC, abstractmethod
from copy import deepcopy
from dataclasses import asdict
from datetime import datetime
from itertools import takewhile
from typing import Any, ClassVar

from rasa_sdk import Action, Tracker
from rasa_sdk.events import SlotSet
from rasa_sdk.executor import CollectingDispatcher

from .. import wording
from ..bookings import Calendar, ClashError
from ..message import Message
from .draft import Draft, GiveUpError, Question, Turn
from .people import left_out

Events = list[dict[str, Any]]

TASKS = ("schedule_meeting", "book_talk", "move_meeting", "cancel_meeting", "order_catering")
ASIDES = ("list_meetings", "export_calendar", "ask_directory", "ask_help", "goodbye", "stop")
CHAT = ("share_good_news", "share_bad_news", "thank", "greet")
# A title or a name can resemble any request, so it takes more to interrupt when one was asked for.
FREE_TEXT = ("title", "people", "cuisine")
SURE, VERY_SURE = 0.6, 0.85
UNCHANGED = "All right, I haven't changed anything."
# These leave a form whatever the classifier says, so that none of them becomes a title.
_STOP = re.compile(r"\W*(?:cancel|stop|quit|never ?mind|forget it)(?: it| that| this)?(?: please)?\W*", re.I)
_DETAILS = {
    "day|date|when": ("day", "clock"),
    "time": ("clock",),
    "topic|title|subject": ("title",),
    "people|attendees?|guests?|speakers?|who": ("people",),
    "room|place|where": ("place",),
    "food|cuisine": ("cuisine",),
    "number|headcount|how many": ("headcount",),
    "(?:wrong|other|different) (?:one|meeting|talk)": ("booking", "options"),
}


class InterruptionError(Exception):
    """The message isn't for the form."""


class Form(Action, ABC):
    """A form's validation action. It fills the slots from each message, and asks the next question."""

    form: ClassVar[str]
    intent: ClassVar[str]

    @abstractmethod
    def read(self, turn: Turn) -> None:
        """Put what the message says in the draft."""

    @abstractmethod
    def ask(self, turn: Turn) -> Question:
        """Ask for what is missing or won't do, or else for `confirmed`."""

    @abstractmethod
    def submit(self, draft: Draft, calendar: Calendar) -> tuple[str, str | None]:
        """Change the calendar. Returns what to say, and the uid of the booking if it still exists."""

    def name(self) -> str:
        return f"validate_{self.form}"

    def run(self, dispatcher: CollectingDispatcher, tracker: Tracker, domain: dict[str, Any]) -> Events:
        since = list(takewhile(lambda event: event["event"] != "user", reversed(tracker.events)))
        starting = any(event["event"] == "active_loop" and event["name"] == self.form for event in since)
        resuming = not starting and any(e["event"] == "action" and e["name"] != self.form for e in since)
        turn = Turn(
            Message.latest(tracker),
            None if starting else tracker.get_slot("requested_slot"),
            Draft() if starting else Draft.from_slots(deepcopy(tracker.slots)),
            Calendar(),
            datetime.now(),
            tracker.get_slot("last_booking"),
        )
        try:
            question = self.ask(turn) if resuming else self.step(turn)
        except InterruptionError:
            return []  # With no slot set, Rasa lets a rule answer, and then comes back to the form.
        except GiveUpError as reason:
            question, turn.draft = None, Draft(confirmed=False)
            turn.remarks.append(str(reason))
        if text := " ".join([*turn.remarks, question.text] if question else turn.remarks):
            dispatcher.utter_message(text=text)
        slots = asdict(turn.draft) | {"requested_slot": question.slot if question else None}
        # These two are set even when unchanged, to tell Rasa that the form took the message.
        always = ("confirmed", "requested_slot")
        return [SlotSet(k, v) for k, v in slots.items() if v != tracker.get_slot(k) or k in always]

    def step(self, turn: Turn) -> Question | None:
        """Take a message. Returns the next question, or None once the user has agreed."""
        message, before = turn.message, deepcopy(turn.draft)
        if turn.asked and _STOP.fullmatch(message.text) and not self.agrees(turn):
            raise GiveUpError(UNCHANGED)
        if turn.asked and self.interrupts(turn):
            raise InterruptionError
        self.read(turn)
        understood = turn.draft != before or bool(turn.remarks)
        if turn.asked and not understood and message.means(*ASIDES, *CHAT):
            raise InterruptionError
        if turn.asked in ("confirmed", "correction") and not understood:
            if self.agrees(turn):
                question = self.ask(turn)  # The time may have passed or been taken meanwhile.
                turn.draft.confirmed = (turn.draft == before and question.slot == "confirmed") or None
                return None if turn.draft.confirmed else question
            if not _forget_named_detail(turn):
                return self.doubt(turn)
        elif turn.asked and not understood:
            turn.remarks.append('Sorry, I didn\'t catch that. You can say "stop" to leave it.')
        return self.ask(turn)

    def interrupts(self, turn: Turn) -> bool:
        message = turn.message
        confidence = VERY_SURE if turn.asked in FREE_TEXT else SURE
        if left_out(turn) and not re.search(r"\b(?:meeting|talk)\b", message.text, re.I):  # "remove Ben"
            return False
        if message.means("cancel_meeting", confidence=confidence) and self.intent != "cancel_meeting":
            if not message.entities:  # "cancel it" means the draft
                raise GiveUpError(UNCHANGED)
            return True
        if message.means("move_meeting") and turn.asked not in FREE_TEXT:  # "move it to 4" is a correction
            return self.intent == "cancel_meeting" and message.confidence >= confidence
        if message.means(*TASKS, confidence=VERY_SURE):
            return message.intent != self.intent
        return message.means(*ASIDES, confidence=confidence) or message.means(*CHAT, confidence=VERY_SURE)

    def agrees(self, turn: Turn) -> bool:
        return turn.asked == "confirmed" and turn.message.is_yes

    def doubt(self, turn: Turn) -> Question:
        """The user neither agreed to the summary nor corrected it."""
        if not turn.message.is_no:
            if turn.asked == "confirmed":
                turn.remarks.append("Sorry, I need a yes or a no.")
            return self.ask(turn)
        if turn.asked == "correction":
            raise GiveUpError(UNCHANGED)
        return Question("correction", 'What should I change? Or say "stop" to leave it.')


def _forget_named_detail(turn: Turn) -> bool:
    """After "the time is wrong", the form asks for it again."""
    before = deepcopy(turn.draft)
    for words, slots in _DETAILS.items():
        if re.search(rf"\b(?:{words})\b", turn.message.text, re.I):
            for slot in slots:
                setattr(turn.draft, slot, None)
    return turn.draft != before


class Submit(Action, ABC):
    """The action that follows a form. It does nothing if the form gave up."""

    @property
    @abstractmethod
    def form(self) -> Form: ...

    def name(self) -> str:
        return f"action_{self.form.intent}"

    def run(self, dispatcher: CollectingDispatcher, tracker: Tracker, domain: dict[str, Any]) -> Events:
        draft = Draft.from_slots(tracker.slots)
        events = [SlotSet(slot, None) for slot, value in asdict(draft).items() if value is not None]
        if not draft.confirmed:
            return events
        try:
            text, uid = self.form.submit(draft, Calendar())
        except ClashError as clash:
            text, uid = f"Sorry, that time has just gone to the {wording.name(clash.other)}.", None
        except GiveUpError as reason:
            text, uid = str(reason), None
        dispatcher.utter_message(text=text)
        return [*events, SlotSet("last_booking", uid)]
