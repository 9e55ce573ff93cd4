"""The forms that book a meeting or a talk."""

import re
from abc import abstractmethod

from .. import directory, wording
from ..bookings import Booking, Calendar
from ..message import Message
from .draft import Draft, Question, Turn
from .form import SURE, VERY_SURE, Form, Submit
from .people import ask_mistyped, read_people
from .timing import ask_when, read_when

LONGEST_TITLE = 200
_LEAD = re.compile(
    r"^(?:(?:it'?s|it is|it'll be|it will be|the (?:title|topic|subject) is) (?:about |on |called |titled )?"
    r"|(?:we (?:need|want) )?to (?:discuss|talk about|go over) |call it |about )",
    re.I,
)
# For a topic that the extractor missed. Other entities are blanked with underscores.
_ABOUT = re.compile(
    r"(?<!how )(?<!what )\b(about|regarding|to discuss|(?<!put )on) "
    r"(?!an hour|half|noon|next|\w+day)([^\d_]+?)"
    r"(?=,? (?:_|(?:with|on|at|in|for|by|next|this|today|tomorrow|\w+day|please)\b)|[.?!]*$)",
    re.I,
)


class BookingForm(Form):
    kind: str

    @abstractmethod
    def ask_details(self, turn: Turn) -> Question | None: ...

    @abstractmethod
    def read_place(self, turn: Turn) -> None: ...

    def read(self, turn: Turn) -> None:
        message = turn.message
        # An answer to "what is it about?" is taken whole, so that "Friday's exam" names no day.
        if turn.asked == "title" and not (message.values("topic") and message.values("time")):
            if message.means("deny", confidence=SURE):
                turn.draft.title = "" if self.kind == "meeting" else "To be announced"
            elif not message.means("affirm", confidence=VERY_SURE):
                turn.draft.title = _tidy(_LEAD.sub("", message.text.strip().replace("’", "'"))) or None
            return
        if turn.asked not in ("day", "clock", "people", "place", "mistyped") or turn.draft.title is None:
            topic = message.value("topic") or (None if turn.asked else self._missed_topic(message))
            if topic and topic != message.text.strip(" .!"):
                turn.draft.title = _tidy(topic)
        self.read_place(turn)
        if turn.asked != "place":
            read_people(turn, suggest=self.kind == "meeting")
        if turn.asked != "place" or message.values("time"):
            read_when(turn)

    def _missed_topic(self, message: Message) -> str | None:
        topics = _ABOUT.finditer(message.without("time", "place", "person"))
        return next((topic[2] for topic in topics if self.kind == "talk" or topic[1] != "on"), None)

    def ask(self, turn: Turn) -> Question:
        if question := self.ask_details(turn):
            return question
        return Question("confirmed", f"A {wording.in_full(self.booking(turn.draft))}. Shall I book it?")

    def submit(self, draft: Draft, calendar: Calendar) -> tuple[str, str]:
        booking = self.booking(draft)
        calendar.save(booking)
        return f"Booked for {wording.when(booking)}.", booking.uid

    def booking(self, draft: Draft) -> Booking:
        people, end = tuple(draft.people or ()), draft.start + draft.duration
        return Booking(self.kind, draft.title or "", draft.start, end, people, draft.place)


class MeetingForm(BookingForm):
    form, intent, kind = "meeting_form", "schedule_meeting", "meeting"

    def read_place(self, turn: Turn) -> None:
        place = turn.message.value("place")
        if place and not (turn.asked == "people" and place == turn.message.text):
            turn.draft.place = directory.find_room(place) or place

    def ask_details(self, turn: Turn) -> Question | None:
        if question := ask_mistyped(turn):
            return question
        if turn.draft.people is None:
            return Question("people", "Who is the meeting with?")
        if turn.draft.title is None:
            return Question("title", "What is it about?")
        return ask_when(turn)


class TalkForm(BookingForm):
    form, intent, kind = "talk_form", "book_talk", "talk"

    def read_place(self, turn: Turn) -> None:
        message = turn.message
        place = message.text if turn.asked == "place" else message.value("place")
        if not place or (turn.asked == "people" and place == message.text):
            return
        if room := directory.find_room(place):
            turn.draft.place = room
        elif re.search(r"\b(?:any|anywhere|whichever|don't mind)\b", place, re.I):
            turn.draft.place = directory.ROOMS[0]
        elif message.values("place"):
            turn.draft.place = None
            turn.remarks.append(f'I don\'t know the room "{message.value("place")}".')

    def ask_details(self, turn: Turn) -> Question | None:
        if not turn.draft.people:
            return Question("people", "Who is the speaker?")
        if not turn.draft.title:
            return Question("title", "What is the title?")
        if not turn.draft.place:
            return Question("place", f"Which room: {wording.listed(directory.ROOMS, 'or')}?")
        return ask_when(turn)


class BookMeeting(Submit):
    form = MeetingForm()


class BookTalk(Submit):
    form = TalkForm()


def _tidy(title: str) -> str:
    return re.sub(r"""^["“'‘](.*)["”'’]$""", r"\1", " ".join(title.split()).rstrip("."))[:LONGEST_TITLE]
