"""The steps that settle where a booking is."""

import re

from .. import directory, wording
from ..ordinals import picked
from .draft import Question, Turn

ASK_ROOM = Question("place", f"Which room: {wording.listed(directory.ROOMS, 'or')}?")
_ANY = re.compile(r"\b(?:any|anywhere|whichever|whatever|don['’]t (?:mind|care)|you (?:choose|pick))\b", re.I)
_A_ROOM = re.compile(r"\b(?:an?|that|the|different|another) (?:\w+ )?(?:board)?room\W*$", re.I)
_ROOM = re.compile(r"\b(?:board)?room\b", re.I)


def read_place(turn: Turn, *, any_place: bool) -> None:
    """An empty place means that the user wants a room, and hasn't said which."""
    message, draft, asked = turn.message, turn.draft, turn.asked == "place"
    place = message.value("place")
    if turn.asked == "people" and place == message.text:
        return
    words = place or (message.without("time") if asked else "")
    if room := picked(directory.ROOMS if asked else [], message.text, bare=True) or directory.find_room(
        words
    ):
        draft.place = room
    elif asked and _ANY.search(message.text):
        draft.place = directory.ROOMS[0]
    elif asked and any_place and message.is_no:
        draft.place = None
    elif place and not _A_ROOM.search(place):
        draft.place = place if any_place else ""
        if not any_place:
            turn.remarks.append(f'I don\'t know the room "{place}".')
    elif not draft.place and _ROOM.search(message.without("topic")) and not message.negates:
        draft.place = ""
