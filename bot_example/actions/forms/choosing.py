"""The steps that settle which booking a change is for."""

import re
from dataclasses import replace

from .. import wording
from ..bookings import Booking, Calendar
from ..finding import fitting, reference, titled
from ..message import Message
from ..ordinals import picked, position
from .draft import Draft, GiveUpError, Question, Turn

_PLURAL = re.compile(r"\b(?:all|every\w*|meetings|talks|clear|wipe)\b", re.I)
# In "I have the dentist then, cancel that", the reason says nothing of which booking is meant.
_AFTER_REASON = re.compile(r"(?:[,.;!]| so) (?:\w+ ){1,3}(that|it)(?: one| meeting)?(?: please)?\W*$", re.I)
_OTHER = re.compile(r"\bthe other(?: (?:one|meeting|talk)\b|\W*$)", re.I)


def read_choice(turn: Turn, message: Message) -> None:
    """A message with no clue, such as "move it", means the booking last spoken of, or the only one."""
    draft, upcoming = turn.draft, turn.calendar.between(turn.now)
    if (
        turn.asked is None
        and turn.memory.last_done == "booked"
        and (clause := _AFTER_REASON.search(message.text))
    ):
        reason = message.only(0, clause.start())
        if not reference(reason) and (clause[1] == "that" or not fitting(upcoming, reason, turn.now)):
            message = message.only(*clause.span())
    options = [booking for booking in upcoming if booking.uid in (draft.options or ())] or upcoming
    bare = turn.asked == "booking"
    if bare and (choice := picked(options, message.text, bare=True)):
        draft.booking = choice.uid
        return
    if bare and len(options) == 1 and message.is_yes:
        draft.booking = options[0].uid
        return
    found = fitting(options, message, turn.now) or fitting(upcoming, message, turn.now)
    if position(message.text) is not None:
        found = _by_position(turn, message, found, upcoming)
    elif found is None and _OTHER.search(message.text):
        among = [booking for booking in upcoming if booking.uid in (turn.memory.shown or ())] or upcoming
        found = [booking for booking in among if booking.uid != turn.memory.last_booking]
    elif found is None and turn.asked is None:
        found = _likely(turn, message, upcoming)
    elif found and turn.memory.last_done == "listed" and not _PLURAL.search(message.text):
        found = [booking for booking in found if booking.uid in (turn.memory.shown or ())] or found
    if found:
        draft.booking = found[0].uid if len(found) == 1 else None
        draft.options = [booking.uid for booking in found]
    elif found is not None and upcoming:
        draft.booking = draft.options = None
        turn.remarks.append("I can't find that one.")


def _by_position(
    turn: Turn, message: Message, found: list[Booking] | None, upcoming: list[Booking]
) -> list[Booking]:
    """It counts in the last list shown, unless the other clues rule that booking out."""
    fits = upcoming if found is None else found
    if turn.memory.shown and "next" not in message.text.lower():
        uid = picked(turn.memory.shown, message.text)
        if (listed := [booking for booking in fits if booking.uid == uid]) or found is None:
            return listed
    choice = picked(fits, message.text)
    return [choice] if choice else found or []


def _likely(turn: Turn, message: Message, upcoming: list[Booking]) -> list[Booking]:
    likely = [booking for booking in upcoming if booking.kind in message.text.lower()] or upcoming
    if re.search(r"\b(?:a|one of my|all my) (?:meeting|talk|booking)|\beverything\b", message.text, re.I):
        return likely
    if not re.search(r"\b(?:it|that)\b", turn.message.text, re.I):
        likely = titled(likely, turn.message.text) or likely
    shown = turn.memory.shown if turn.memory.last_done == "listed" else None
    return (
        [booking for booking in likely if booking.uid == turn.memory.last_booking]
        or [booking for booking in likely if booking.uid in (shown or ())]
        or likely
    )


def named_bookings(turn: Turn) -> list[str]:
    """The uids of those that the message names, as in "the one with Ben"."""
    other = _OTHER.search(turn.message.text)
    if not (span := other.span() if other else reference(turn.message)):
        return []
    trial = replace(turn, asked="confirmed", draft=Draft(), remarks=[])
    read_choice(trial, turn.message.only(*span))
    return trial.draft.options or []


def take_neighbour(turn: Turn) -> tuple[Booking, bool] | None:
    """The booking in "after my meeting with Ben", and whether it is after. Those words leave the message."""
    message, span = turn.message, reference(turn.message)
    side = span and re.search(r"\b(after|before) $", message.text[: span[0]], re.I)
    if not (span and side and len(named := named_bookings(turn)) == 1):
        return None
    turn.message = message.apart_from(side.start(), span[1])
    return chosen(Draft(booking=named[0]), turn.calendar), side[1].lower() == "after"


def read_other_choice(turn: Turn) -> bool:
    """Follow "no, the one with Ben" or "for the talk". Returns whether the booking changed."""
    draft, named = turn.draft, named_bookings(turn)
    if turn.message.is_yes or not named or draft.booking in named:
        return False
    draft.booking, draft.options = named[0] if len(named) == 1 else None, named
    return True


def ask_choice(turn: Turn, verb: str) -> Question | None:
    if turn.draft.booking:
        return None
    upcoming = turn.calendar.between(turn.now)
    options = [booking for booking in upcoming if booking.uid in (turn.draft.options or ())] or upcoming
    if not options:
        raise GiveUpError(f'There is nothing in your calendar to {verb}. Say "book a meeting" to add one.')
    turn.draft.options = turn.memory.shown = [booking.uid for booking in options]
    return Question("booking", f"Which one shall I {verb}?\n{wording.agenda(options)}")


def chosen(draft: Draft, calendar: Calendar) -> Booking:
    if booking := calendar.get(draft.booking):
        return booking
    raise GiveUpError("That booking is no longer in your calendar.")
