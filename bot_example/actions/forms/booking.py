"""The forms that book a meeting or a talk."""

import re
from abc import abstractmethod
from copy import deepcopy
from dataclasses import replace
from datetime import date

from .. import wording
from ..bookings import Booking, Calendar
from .catering import read_order
from .choosing import take_neighbour
from .draft import Draft, Question, Turn
from .form import Form
from .interrupting import SURE
from .people import ask_mistyped, is_alone, read_people, topics_as_people
from .repeating import borrow
from .rooms import ASK_ROOM, read_place
from .submit import Submit
from .timing import ask_when, read_when
from .titles import read_title

_ORDER = re.compile(r"\b(?:order|cater\w*|food)\b", re.I)


class BookingForm(Form):
    kind: str

    @abstractmethod
    def ask_details(self, turn: Turn) -> Question | None: ...

    def read(self, turn: Turn) -> None:
        message, before = turn.message, deepcopy(turn.draft)
        orders = message.values("cuisine") and (message.values("headcount") or _ORDER.search(message.text))
        if orders or message.means("order_catering", confidence=SURE):
            read_order(turn, message.values("cuisine"), message.value("headcount") or "")
            turn.draft.cuisine = turn.draft.cuisine or ""
            turn.remarks.append("I'll come to the food once it's booked.")
            if message.means("order_catering"):
                return
        borrow(turn)
        neighbour = take_neighbour(turn)
        if turn.asked in (None, "people"):
            turn.message = topics_as_people(turn.message, asked=bool(turn.asked))
        if self.kind == "meeting" and turn.draft.people is None and is_alone(turn):
            turn.draft.people = []
        rest = replace(turn, message=read_title(turn, talk=self.kind == "talk"))
        read_place(rest, any_place=self.kind == "meeting")
        if (
            turn.asked != "place" or not turn.draft.place or len(message.text.split()) > 3
        ):  # Gauss is no guest
            read_people(rest, suggest=self.kind == "meeting")
        if turn.asked != "place" or message.values("time"):
            read_when(rest)
        if neighbour:
            booking, after = neighbour
            turn.draft.start_at(booking.end if after else booking.start - turn.draft.duration)
        turn.corrections = _corrections(before, turn.draft)

    def ask(self, turn: Turn) -> Question:
        if question := self.ask_details(turn):
            if turn.corrections:
                news = " ".join(detail for detail in turn.corrections if detail not in question.text)
                turn.remarks.insert(0, f"OK, {news}." if news else "OK.")
            return question
        summary = wording.a(wording.in_full(self.booking(turn.draft)), capital=True)
        return Question("confirmed", f"{summary}. Shall I book it?")

    def submit(self, draft: Draft, calendar: Calendar) -> tuple[str, str]:
        booking = self.booking(draft)
        calendar.save(booking)
        return f"Booked: {wording.a(wording.in_full(booking))}.", booking.uid

    def booking(self, draft: Draft) -> Booking:
        people, end = tuple(draft.people or ()), draft.start + draft.duration
        return Booking(self.kind, draft.title or "", draft.start, end, people, draft.place)


class MeetingForm(BookingForm):
    form, intent, kind = "meeting_form", "schedule_meeting", "meeting"

    def ask_details(self, turn: Turn) -> Question | None:
        if question := ask_mistyped(turn):
            return question
        if turn.draft.people is None:
            return Question("people", "Who is the meeting with?")
        if turn.draft.title is None:
            return Question("title", "What is the meeting about?" if turn.draft.people else "What is it for?")
        if turn.draft.place == "":
            return ASK_ROOM
        return ask_when(turn)


class TalkForm(BookingForm):
    form, intent, kind = "talk_form", "book_talk", "talk"

    def ask_details(self, turn: Turn) -> Question | None:
        if not turn.draft.people:
            return Question("people", "Who is the speaker?")
        if not turn.draft.title:
            return Question("title", "What is the title?")
        if not turn.draft.place:
            return ASK_ROOM
        return ask_when(turn)


def _corrections(before: Draft, after: Draft) -> list[str]:
    """What has replaced something that the user said earlier."""
    details = {
        "people": after.people and f"with {wording.listed(after.people)}",
        "title": after.title and f"about {after.title}",
        "day": after.day and f"on {wording.day(date.fromisoformat(after.day))}",
        "clock": after.clock and f"at {after.clock}",
        "place": after.place and f"in {after.place}",
    }
    changed = [slot for slot in details if getattr(before, slot) not in (None, "", [], getattr(after, slot))]
    return [str(details[slot]) for slot in changed if details[slot]]


class BookMeeting(Submit):
    form = MeetingForm()


class BookTalk(Submit):
    form = TalkForm()
