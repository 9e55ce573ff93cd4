"""What all the forms share: interruptions, corrections and the confirmation."""

import re
from abc import ABC, abstractmethod
from copy import deepcopy
from dataclasses import asdict, replace
from datetime import datetime
from itertools import takewhile
from typing import Any, ClassVar

from rasa_sdk import Action, Tracker
from rasa_sdk.events import SlotSet
from rasa_sdk.executor import CollectingDispatcher

from ..bookings import Calendar
from ..memory import Events, Memory
from ..message import Message
from .clauses import asks_for_change, drop_unserved, park_request_after_yes, park_second_request
from .draft import Draft, GiveUpError, Question, Turn
from .interrupting import ASIDES, CHAT, SURE, TASKS, as_answer, interrupts, shrugs, stops
from .redirecting import MISREAD, redirect
from .timing import take_asked_time

BOOKING_FORMS = ("meeting_form", "talk_form")
UNCHANGED = "All right, I've dropped that. Your calendar is unchanged."
MOST_STALLS = 3
_DETAILS = {
    "day|date": ("day", "clock"),
    "time|later|earlier|too (?:late|early)": ("clock",),
    "topic|title|subject|rename": ("title",),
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
            Draft.from_slots(deepcopy(tracker.slots)),
            Calendar(),
            datetime.now(),
            Memory.of(tracker),
        )
        if not (starting or resuming) and _follows_refusal(tracker) and shrugs(turn.message):
            resuming = True
        if starting:
            handed_over = any(e["event"] == "action" and e["name"][len("action_") :] in TASKS for e in since)
            resuming = self._open(turn, tracker, handed_over=handed_over)
        if resuming and (self.form in BOOKING_FORMS or turn.draft.day):
            take_asked_time(turn)
        if resuming and turn.message.means("share_bad_news"):
            turn.remarks.append('This can wait. Answer when you are ready, or say "stop".')
        try:
            question = self.ask(turn) if resuming else self._advance(turn)
        except InterruptionError:
            return []  # With no slot set, Rasa lets a rule answer, and then comes back to the form.
        except GiveUpError as reason:
            question, turn.draft = None, Draft(confirmed=False)
            turn.remarks.append(str(reason))
        if text := " ".join(filter(None, [*turn.remarks, question.text if question else ""])):
            dispatcher.utter_message(text=text)
        turn.memory.last_booking = turn.draft.booking or turn.memory.last_booking
        turn.memory.last_done = None
        turn.memory.offered = turn.memory.offered if resuming else None
        if turn.draft.days and not resuming:
            turn.memory.speak_of(*turn.draft.days)
        slots = (
            asdict(turn.memory) | asdict(turn.draft) | {"requested_slot": question.slot if question else None}
        )
        # These two are set even when unchanged, to tell Rasa that the form took the message.
        always = ("confirmed", "requested_slot")
        return [SlotSet(k, v) for k, v in slots.items() if v != tracker.get_slot(k) or k in always]

    def _open(self, turn: Turn, tracker: Tracker, *, handed_over: bool) -> bool:
        """Give the turn the draft to start from. Returns whether that is one that was parked."""
        memory, left = turn.memory, turn.draft
        turn.draft = Draft()
        if handed_over and memory.parked:
            parked, memory.parked = memory.parked, memory.parked.get("then")
            turn.remarks.append(parked.get("lead", ""))
            turn.draft = Draft.from_slots(parked.get("draft", {}))
            if "message" in parked:
                turn.message = Message.from_json(parked["message"])
                second = "lead" in parked and self.form in BOOKING_FORMS
                if second and memory.last_days and turn.message.values("time"):
                    memory.offered = memory.last_days[:1]  # "and another at 11" is on the same day.
            return "message" not in parked
        loops = [None, *(event["name"] for event in tracker.events if event["event"] == "active_loop")]
        if loops[-2] in BOOKING_FORMS and self.form in BOOKING_FORMS:  # "actually, it's a talk"
            turn.draft = left
        elif loops[-2] in BOOKING_FORMS:
            memory.parked = {"form": loops[-2], "draft": asdict(left), "lead": "Back to the new booking."}
        elif loops[-2] is None or self.form in BOOKING_FORMS:
            memory.parked = None
        return False

    def _advance(self, turn: Turn) -> Question | None:
        """Take a step, and give up on a form that keeps asking the same thing."""
        before = replace(deepcopy(turn.draft), change=None)
        question = self.step(turn)
        stalled = question and question.slot == turn.asked and replace(turn.draft, change=None) == before
        waits = turn.message.means("resume")
        turn.memory.stalls = (turn.memory.stalls or 0) + 1 if stalled and not waits else None
        if turn.memory.stalls == MOST_STALLS:
            turn.remarks.clear()
            raise GiveUpError(MISREAD)
        return question

    def step(self, turn: Turn) -> Question | None:
        """Take a message. Returns the next question, or None once the user has agreed."""
        if turn.asked == "confirmed":
            park_request_after_yes(turn)
        if not self.agrees(turn):
            redirect(turn, self.intent)
        turn.message = as_answer(turn, self.intent)
        message, before = turn.message, deepcopy(turn.draft)
        if turn.asked and not self.agrees(turn):
            if stops(turn, self.intent):
                raise GiveUpError(UNCHANGED)
            if interrupts(turn, self.intent):
                raise InterruptionError
        if not turn.asked:
            park_second_request(turn)
        unserved = drop_unserved(turn)
        self.read(turn)
        understood = turn.draft != before or bool(turn.remarks)
        if unserved:
            turn.remarks.append("I can't send messages, links or reminders.")
        if understood or not turn.asked or message.means("resume"):
            return self.ask(turn)
        if self.agrees(turn) and asks_for_change(turn.message) and not unserved:
            if forget_named_detail(turn):
                return self.ask(turn)
            return Question("correction", "Sorry, I didn't catch the change. What should be different?")
        if self.agrees(turn):
            question = self.ask(turn)  # The time may have passed or been taken meanwhile.
            turn.draft.confirmed = (turn.draft == before and question.slot == "confirmed") or None
            return None if turn.draft.confirmed else question
        if message.means(*ASIDES, *CHAT):
            raise InterruptionError
        if forget_named_detail(turn):
            return self.ask(turn)
        if turn.asked in ("confirmed", "correction"):
            return self.doubt(turn)
        if not message.entities:  # Otherwise it repeats what the draft has.
            turn.remarks.append('Sorry, I didn\'t catch that. You can say "stop" to leave it.')
        return self.ask(turn)

    def agrees(self, turn: Turn) -> bool:
        """Repeating the request, as in "cancel it", is a yes. "Cancel" alone may mean either, so it isn't."""
        message = turn.message
        repeats = message.means(self.intent) and not message.negates and len(message.text.split()) > 1
        repeats = (
            repeats and not message.entities and bool(re.search(r"\bit\W*(?:please\W*)?$", message.text))
        )
        asks = message.means("list_meetings", "check_availability", confidence=SURE)
        return turn.asked == "confirmed" and (message.is_yes or repeats) and not asks

    def doubt(self, turn: Turn) -> Question:
        """The user neither agreed to the summary nor corrected it."""
        if not turn.message.is_no:
            if turn.asked == "confirmed" and not turn.message.entities:
                turn.remarks.append("Sorry, I need a yes or a no.")
            return self.ask(turn)
        if turn.asked == "correction":
            raise GiveUpError(UNCHANGED)
        return Question("correction", 'What should I change? Or say "stop" to leave it.')


def _follows_refusal(tracker: Tracker) -> bool:
    said = [event["parse_data"] for event in tracker.events if event["event"] == "user"][-2:-1]
    return any((parsed.get("intent") or {}).get("name") == "out_of_scope" for parsed in said)


def forget_named_detail(turn: Turn) -> bool:
    """After "the time is wrong", the form asks for it again."""
    if turn.asked not in ("confirmed", "correction") and not re.search(
        r"\b(?:change|wrong|rename|different)\b", turn.message.text
    ):
        return False
    before = deepcopy(turn.draft)
    for words, slots in _DETAILS.items():
        if re.search(rf"\b(?:{words})\b", turn.message.text, re.I):
            for slot in slots:
                setattr(turn.draft, slot, None)
    return turn.draft != before
