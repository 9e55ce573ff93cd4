"""The parts of a message that the form shouldn't read: a second request, and one that the bot can't serve."""

import re
from dataclasses import replace

from .draft import Turn

_VERBS = {
    "cancel|delete": ("cancel_form", "cancel_meeting"),
    "move|reschedule|push|postpone": ("move_form", "move_meeting"),
    "book|schedule|set up|arrange|another": ("meeting_form", "schedule_meeting"),
}
_VERB = "|".join(_VERBS)
_SECOND = re.compile(
    rf"\b(?:{_VERB})\b.+?(?P<join>(?:,? and|[.,;?]) (?:(?:also|then|please|can you) )*)(?P<verb>{_VERB}) "
    r"(?!it\b|that\b|us\b|(?:\S+ ){0,2}(?:room|theatre|lunch|food|catering|hotel|taxi|flight)\b)",
    re.I,
)
_BEYOND = re.compile(
    r"\b(?:(?:e-?mail|notify|remind|text|send) (?:me|him|her|them|every\w+|an?|the|invites|(?-i:[A-Z]\w+))\b"
    r"[^.,;?!]*|reminder\b[^.,;?!]*|(?:zoom|teams|video) link)",
    re.I,
)


def park_second_request(turn: Turn) -> None:
    """In "move the talk to 4 and cancel my 2pm", the cancelling waits for the move."""
    message = turn.message
    if turn.memory.parked or not (match := _SECOND.search(message.without("topic"))):
        return
    form, intent = next(task for verbs, task in _VERBS.items() if match["verb"].lower() in verbs.split("|"))
    second = replace(message.only(match.start("verb"), len(message.text)), intent=intent)
    turn.message = message.only(0, match.start("join"))
    turn.memory.parked = {"form": form, "message": second.as_json(), "lead": "Now your other request."}


def drop_unserved(turn: Turn) -> bool:
    """Blank "and remind me an hour before", so that it sets no length. Returns whether there was any."""
    match = turn.asked != "title" and _BEYOND.search(turn.message.without("topic"))
    if match:
        turn.message = turn.message.apart_from(*match.span())
    return bool(match)
