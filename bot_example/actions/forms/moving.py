"""The form that moves a booking."""

import re
from contextlib import suppress
from dataclasses import replace
from datetime import datetime, timedelta

from .. import wording
from ..bookings import Booking, Calendar
from ..message import Message
from ..times.phrase import TimeError
from ..times.reading import read_time
from .choosing import ask_choice, chosen, read_choice, read_other_choice
from .draft import Draft, Question, Turn
from .form import Form, Submit
from .timing import ask_when, read_when

_TO = re.compile(
    r"(?<!quarter)(?<!want)(?<!need)(?<!like)(?<!have) (?:to|until|till|for|by|back|forward) ", re.I
)


class MoveForm(Form):
    form, intent = "move_form", "move_meeting"

    def read(self, turn: Turn) -> None:
        draft = turn.draft
        which, destination = _split(turn.message, turn.now, choosing=turn.asked == "booking")
        if not draft.booking:
            read_choice(turn, which)
        elif read_other_choice(replace(turn, message=which)):
            draft.day = draft.clock = draft.period = draft.minutes = None
        else:
            words = turn.message.without("topic", "place")
            self._read_destination(turn, destination if destination and "move" in words.lower() else words)
            return
        draft.destination = destination or draft.destination
        if draft.booking and draft.destination:
            self._read_destination(turn, draft.destination)

    def _read_destination(self, turn: Turn, text: str) -> None:
        """What the user leaves unsaid stays as it was: "to 4" keeps the day, and "to Monday" the time."""
        draft, booking = turn.draft, chosen(turn.draft, turn.calendar)
        untouched = not (draft.day or draft.clock or draft.period)
        if untouched:
            draft.start_at(booking.start)
            draft.minutes = draft.minutes or (booking.end - booking.start) // timedelta(minutes=1)
        before = replace(draft)
        read_when(turn, text)
        if untouched and draft == before:
            draft.day = draft.clock = draft.minutes = None

    def ask(self, turn: Turn) -> Question:
        if question := ask_choice(turn, "move"):
            return question
        draft, booking = turn.draft, chosen(turn.draft, turn.calendar)
        if not (draft.day or draft.clock or draft.period):
            return Question(
                "day", f"The {wording.name(booking)} is on {wording.when(booking)}. When should it be?"
            )
        if question := ask_when(turn):
            return question
        change = f"from {wording.when(booking)} to {wording.when(_moved(booking, draft))}"
        return Question("confirmed", f"Shall I move the {wording.name(booking)} {change}?")

    def submit(self, draft: Draft, calendar: Calendar) -> tuple[str, str]:
        booking = _moved(chosen(draft, calendar), draft)
        calendar.save(booking)
        return f"Moved to {wording.when(booking)}.", booking.uid


class MoveBooking(Submit):
    form = MoveForm()


def _moved(booking: Booking, draft: Draft) -> Booking:
    return replace(booking, start=draft.start, end=draft.start + draft.duration)


def _split(message: Message, now: datetime, *, choosing: bool) -> tuple[Message, str | None]:
    """Cut "move Friday's meeting to 4" into the part that says which, and the words for the new time."""
    text = message.without("topic", "place")

    def is_time(words: str) -> bool:
        with suppress(TimeError):
            return bool(read_time(words, now))
        return True

    cuts = [match.start() for match in _TO.finditer(text) if is_time(text[match.start() :])]
    if cuts:
        # In "from 3 to 4" and "for Friday to Monday", the new time follows "to".
        cut = next((cut for cut in cuts if text[cut:].lower().startswith(" to ")), cuts[0])
        entities = tuple(entity for entity in message.entities if entity.end <= cut)
        lead = " ".join(re.findall(r"\b(?:forward|earlier|postpone|delay)\b", text[:cut], re.I))
        return replace(message, text=message.text[:cut], entities=entities), lead + text[cut:]
    with suppress(TimeError):
        if read_time(text, now).shift:  # "an hour later"
            return message, re.sub(r"^.*\b(?:meeting|talk|it)\b", "", text) or text
    if not choosing and re.search(r"\binstead\b|\bmake it\b", text, re.I):
        return Message(""), text
    return message, None
