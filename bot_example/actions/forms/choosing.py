"""The steps that settle which booking a change is for."""

import re
from dataclasses import replace

from .. import wording
from ..bookings import Booking, Calendar
from ..finding import matching, picked
from ..message import Message
from ..times.phrase import TimeError
from ..times.reading import read_time
from .draft import Draft, GiveUpError, Question, Turn

NAMES_A_BOOKING = re.compile(r"\b(?:the|my|\w+'s)\b.*\b(?:one|meeting|talk|seminar|lecture)\b", re.I)


def read_choice(turn: Turn, message: Message) -> None:
    """A message with no clue, such as "move it", means the booking last spoken of, or the only one."""
    draft, upcoming = turn.draft, turn.calendar.between(turn.now)
    options = [booking for booking in upcoming if not draft.options or booking.uid in draft.options]
    if turn.asked == "booking" and (choice := picked(options, message.text)):
        draft.booking = choice.uid
        return
    # "My Friday meeting" may be today's, or on a later Friday than the first.
    found: list[Booking] | None = None
    try:
        for near in (None, *((booking.start.date(),) * 2 for booking in options)):
            when = read_time(message.without("topic", "place", "headcount"), turn.now, near)
            found = matching(options, message, when)
            if found != []:
                break
    except TimeError:
        found = []
    if found is None and turn.asked is None:
        likely = [booking for booking in upcoming if booking.kind in message.text.lower()] or upcoming
        found = [booking for booking in likely if booking.uid == turn.last_booking] or likely
    if found:
        draft.booking = found[0].uid if len(found) == 1 else None
        draft.options = [booking.uid for booking in found]
    elif found is not None and upcoming:
        draft.booking = draft.options = None
        turn.remarks.append("I can't find that one.")


def read_other_choice(turn: Turn) -> bool:
    """Follow "no, the one with Ben" or "for the talk". Returns whether the booking changed."""
    draft, message = turn.draft, turn.message
    if message.is_yes or not NAMES_A_BOOKING.search(message.text):
        return False
    trial = replace(turn, draft=Draft(), remarks=[])
    read_choice(trial, message)
    if not trial.draft.options or draft.booking in trial.draft.options:
        return False
    draft.booking, draft.options = trial.draft.booking, trial.draft.options
    return True


def ask_choice(turn: Turn, verb: str) -> Question | None:
    if turn.draft.booking:
        return None
    upcoming = turn.calendar.between(turn.now)
    options = [booking for booking in upcoming if booking.uid in (turn.draft.options or ())] or upcoming
    if not options:
        raise GiveUpError(f'There is nothing in your calendar to {verb}. Say "book a meeting" to add one.')
    turn.draft.options = [booking.uid for booking in options]
    return Question("booking", f"Which one shall I {verb}?\n{wording.agenda(options, numbered=True)}")


def chosen(draft: Draft, calendar: Calendar) -> Booking:
    if booking := calendar.get(draft.booking):
        return booking
    raise GiveUpError("That booking is no longer in your calendar.")
