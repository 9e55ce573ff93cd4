"""The form that changes a booking: its time, length, people, room or title."""

import re
from contextlib import suppress
from copy import deepcopy
from dataclasses import replace
from datetime import datetime, timedelta

from .. import wording
from ..bookings import Booking, Calendar
from ..finding import reference
from ..message import Message
from ..subjects import named
from ..times.phrase import TimeError
from ..times.reading import mentions_time, read_time
from .choosing import ask_choice, chosen, read_choice, read_other_choice
from .draft import Draft, Question, Turn
from .form import Form, forget_named_detail
from .people import ask_mistyped, read_people
from .rooms import ASK_ROOM, read_place
from .submit import Submit
from .timing import ask_when, read_when
from .titles import read_title

_TO = re.compile(
    r"(?<!quarter)(?<!want)(?<!need)(?<!like)(?<!have) (?:to|until|till|for|by|back|forward) "
    r"(?!\w+ (?:it|my)\b)",
    re.I,
)
_DIRECTION = re.compile(r"\b(?:forward|earlier|postpone|delay|extend|shorten)\b", re.I)
_RENAME = re.compile(r"\b(?:rename|retitle|title|topic|subject)\b.*? to ([^_]+)$", re.I)
_SHIFTS_INSTEAD = re.compile(r"\b(?:earlier|later|back|forward)\b.*\binstead\b", re.I)
_QUESTIONS = {"people": "Who should be there?", "title": "What should it be about?", "place": ASK_ROOM.text}


class MoveForm(Form):
    form, intent = "move_form", "move_meeting"

    def read(self, turn: Turn) -> None:
        draft = turn.draft
        if draft.booking and named(turn.message.text):  # The new title may be like another booking's.
            self._read_change(turn)
            return
        which, change = _split(turn.message, turn.now, choosing=turn.asked == "booking")
        if not draft.booking:
            read_choice(turn, which)
        elif turn.memory.offered or not read_other_choice(replace(turn, message=which)):
            self._read_change(replace(turn, message=change if reference(which) else turn.message))
            return
        if change.entities or mentions_time(change.text, turn.now) or not draft.change:
            draft.change = change.as_json()
        if draft.booking:
            _start_from(draft, chosen(draft, turn.calendar))
            change = Message.from_json(draft.change)
            before = deepcopy(draft)
            self._read_change(replace(turn, message=change, asked=None))
            if draft == before:  # as in "change the room"
                forget_named_detail(replace(turn, message=change))

    def _read_change(self, turn: Turn) -> None:
        """What the user leaves unsaid stays as it was: "to 4" keeps the day, and "to Monday" the time."""
        draft, message = turn.draft, turn.message
        if turn.asked == "title" or message.values("topic") or named(message.text):
            turn = replace(turn, message=read_title(turn, talk=False))
        elif renamed := _RENAME.search(message.text):
            draft.title = renamed[1].strip(" .?!")
            return
        if turn.asked == "place" or message.values("place"):
            read_place(turn, any_place=True)
        # In "Ben can't make it, move it to 4", Ben still comes.
        if turn.asked or not message.means("move_meeting") or re.search(r"\b(?:add|invite)\b", message.text):
            read_people(turn, suggest=chosen(draft, turn.calendar).kind == "meeting")
        if _SHIFTS_INSTEAD.search(message.text):  # It counts from the booking, not from what was proposed.
            draft.start_at(chosen(draft, turn.calendar).start)
        if turn.asked != "place":
            read_when(turn)

    def ask(self, turn: Turn) -> Question:
        editing = (turn.draft.change or {}).get("intent") != "move_meeting"
        if question := ask_choice(turn, "change" if editing else "move") or ask_mistyped(turn):
            return question
        draft, old = turn.draft, chosen(turn.draft, turn.calendar)
        for slot, text in _QUESTIONS.items():
            if getattr(draft, slot) is None:
                return Question(slot, text)
        if draft.day and draft.clock and _changed(old, draft) == old:
            lead = f"The {wording.name(old)} is on {wording.when(old)}."
            if editing:
                return Question("correction", f"{lead} What should I change?")
            return Question("day", f"{lead} When should it be?")
        kept = (
            draft.day and draft.clock and (draft.start, draft.start + draft.duration) == (old.start, old.end)
        )
        if not kept and (question := ask_when(turn)):
            return question
        new = _changed(old, draft)
        if new.start == old.start or replace(new, start=old.start, end=old.end) != old:
            summary = wording.a(wording.in_full(new))
            return Question("confirmed", f"That makes it {summary}. Shall I change it?")
        change = f"from {wording.when(old)} to {wording.when(new)}"
        if new.start.date() == old.start.date():
            change = f"on {wording.day(old.start.date())} from {wording.hours(old)} to {wording.hours(new)}"
        return Question("confirmed", f"Shall I move the {wording.name(old)} {change}?")

    def submit(self, draft: Draft, calendar: Calendar) -> tuple[str, str]:
        booking = _changed(chosen(draft, calendar), draft)
        calendar.save(booking)
        return f"Done. It's now {wording.a(wording.in_full(booking))}.", booking.uid


class MoveBooking(Submit):
    form = MoveForm()


def _start_from(draft: Draft, booking: Booking) -> None:
    draft.start_at(booking.start)
    draft.minutes = (booking.end - booking.start) // timedelta(minutes=1)
    draft.people, draft.title, draft.place = list(booking.people), booking.title, booking.place or ""


def _changed(booking: Booking, draft: Draft) -> Booking:
    booking = replace(booking, people=tuple(draft.people or ()), title=draft.title or "")
    return replace(booking, start=draft.start, end=draft.start + draft.duration, place=draft.place or None)


def _split(message: Message, now: datetime, *, choosing: bool) -> tuple[Message, Message]:
    """Cut "move Friday's meeting to 4" into the part that says which, and the part that says what changes."""
    text, subject = message.without("topic", "place"), named(message.text)
    span = reference(message.apart_from(*subject) if subject else message)
    if span and subject and span[0] < subject[0] < span[1]:
        span = span[0], subject[0]
    cuts = [match.start() for match in _TO.finditer(text) if mentions_time(text[match.start() :], now)]
    if cuts and message.means("move_meeting") and (not span or span[0] < cuts[-1]):
        # In "from 3 to 4" and "for Friday to Monday", the new time follows "to".
        cuts = [cut for cut in cuts if not span or cut > span[0]]
        cut = next((cut for cut in cuts if text[cut:].lower().startswith(" to ")), cuts[0])
        change = message.only(cut, len(text))
        lead = " ".join(_DIRECTION.findall(text[:cut]))
        return message.only(0, cut), replace(change, text=lead + change.text[len(lead) :])
    if span:
        return message.only(*span), message.apart_from(*span)
    with suppress(TimeError):
        if read_time(text, now).shift:  # "an hour later"
            return message.only(0, 0), message
    if choosing or (message.means("move_meeting") and not re.search(r"\b(?:it|that|instead)\b", text, re.I)):
        return message, message.only(0, 0)
    return message.only(0, 0), message
