"""A new booking that borrows from the last one, as "same people, same time next week" does."""

import re
from datetime import timedelta

from .draft import Turn

_AGAIN = re.compile(r"\bsame (?:again|meeting|thing)\b", re.I)
_PEOPLE = re.compile(r"\bsame (?:people|group|lot|attendees|person)\b", re.I)
SAME_TIME = re.compile(r"\bsame (?:day and )?(?:time|slot|again|meeting|thing)\b", re.I)


def borrow_from_last(turn: Turn) -> None:
    """Fill what the draft lacks. The rest of the message can then change it."""
    draft, text = turn.draft, turn.message.text
    if "same" not in text.lower() or not (last := turn.calendar.get(turn.memory.last_booking)):
        return
    if _AGAIN.search(text) or _PEOPLE.search(text):
        draft.people = draft.people or list(last.people)
    if _AGAIN.search(text):
        draft.title, draft.place = draft.title or last.title, draft.place or last.place
    if SAME_TIME.search(text) and not draft.clock:
        draft.day, draft.clock = draft.day or last.start.date().isoformat(), f"{last.start:%H:%M}"
        draft.minutes, draft.period = draft.minutes or (last.end - last.start) // timedelta(minutes=1), None
