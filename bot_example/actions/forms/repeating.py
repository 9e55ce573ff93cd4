"""A new booking that borrows from another: "the same again next week", or "rebook it" after cancelling."""

import re
from datetime import timedelta

from ..bookings import Booking
from ..directory import people_in
from ..finding import fitting, reference, titled
from ..message import Message
from ..ordinals import position
from ..subjects import named
from ..times.reading import mentions_time
from ..undo import just_cancelled
from .draft import Turn

_COPY = re.compile(
    r"\b(?:same (?:again|meeting|thing)|(?:another|a second|an extra|a new) one|another(?=\W*$| (?:on|for)\b)"
    r"|one more(?=\W*$| on\b)|(?:a copy|(?:copy|duplicate|repeat) (?:it|that|the|my))"
    r"|(?:book|schedule|put|do(?= (?:it|that) again))\b(?! an? )[^,.;]* again)\b",
    re.I,
)
_REFERS_BACK = re.compile(r"\b(?:it|that|instead|re-?book|reschedule|again|back)\b", re.I)
_SOMETHING_NEW = re.compile(r"\b(?:an?|new) (?!week|day|hour|month|bit|little|new (?:time|day|date))", re.I)
_PEOPLE = re.compile(r"\bsame (?:people|group|lot|attendees|person)\b", re.I)
_TIME = re.compile(r"\bsame (?:day and )?(?:time|slot)\b", re.I)
SAME_TIME = re.compile(f"{_TIME.pattern}|{_COPY.pattern}", re.I)


def wants_copy(message: Message) -> bool:
    return _COPY.search(message.text) is not None


def original(turn: Turn) -> Booking | None:
    """The booking that the message asks to have again."""
    message, upcoming = turn.message, turn.calendar.between(turn.now)
    cancelled = just_cancelled(turn.memory, turn.calendar)
    meant = _named_among([*upcoming, *filter(None, [cancelled])], turn)
    if meant is None:
        last = turn.calendar.get(turn.memory.last_booking) or cancelled
        meant = [last] if last else []
    if not meant:
        return None
    if wants_copy(message):
        found = next((b for b in meant if b == cancelled or b.uid == turn.memory.last_booking), meant[0])
        return found if "same" in message.text.lower() or not _strangers(message, found) else None
    if meant != [cancelled] or turn.asked or _strangers(message, meant[0]):
        return None
    follows = message.means("move_meeting") or (
        message.means("inform") and turn.memory.last_done == "changed"
    )
    refers = follows or reference(message) or _REFERS_BACK.search(message.text)
    return cancelled if refers and not _SOMETHING_NEW.search(message.text) else None


def borrow(turn: Turn) -> None:
    """Fill what the draft lacks. The rest of the message can then change it."""
    draft, message, whole = turn.draft, turn.message, original(turn)
    source = (
        whole or turn.calendar.get(turn.memory.last_booking) or just_cancelled(turn.memory, turn.calendar)
    )
    if not source:
        return
    replaced = _strangers(message, source) and not re.search(r"\b(?:too|as well|add|plus)\b", message.text)
    if (whole and not replaced) or _PEOPLE.search(message.text):
        draft.people = draft.people or list(source.people)
    if whole:
        draft.place = draft.place or source.place
        topics = message.values("topic")
        if not named(message.text) and all(topic.lower() in source.title.lower() for topic in topics):
            draft.title = draft.title or source.title
    if whole or (not draft.clock and _TIME.search(message.text)):
        draft.clock = draft.clock or f"{source.start:%H:%M}"
        draft.minutes = draft.minutes or (source.end - source.start) // timedelta(minutes=1)
        if not whole or mentions_time(message.without("topic", "place"), turn.now):
            draft.day, draft.period = draft.day or source.start.date().isoformat(), None


def _named_among(bookings: list[Booking], turn: Turn) -> list[Booking] | None:
    """None if the message names no booking."""
    message = turn.message
    if position(message.text) is not None and not wants_copy(message):
        return []
    if span := reference(message):
        words = message.only(*span)
        # The time in "rebook the call with Ben on Friday" is the new one.
        untimed = Message(words.without("time"))
        found = fitting(bookings, words, turn.now) or fitting(bookings, untimed, turn.now)
        return fitting(bookings, words, turn.now) if found is None and not wants_copy(message) else found
    return titled(bookings, message.text) or None


def _strangers(message: Message, booking: Booking) -> bool:
    names, there = [*message.values("person"), *people_in(message.text)], " ".join(booking.people).lower()
    return any(name.lower().removesuffix("'s") not in there for name in names)
