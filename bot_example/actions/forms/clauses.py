"""The parts of a message that the form shouldn't read: a second request, and one that the bot can't serve."""

import re
from dataclasses import replace

from ..finding import reference
from ..message import Message
from .draft import Turn

_VERBS = {
    "cancel|delete": ("cancel_form", "cancel_meeting"),
    "move|reschedule|push|postpone": ("move_form", "move_meeting"),
    "book|schedule|set up|arrange|another": ("meeting_form", "schedule_meeting"),
}
_VERB = "|".join(_VERBS)
_REQUEST = (
    rf"(?:(?:also|then|now|please|can you|could you) )*)(?P<verb>{_VERB}) "
    r"(?!it\b|that\b|us\b|(?:\S+ ){0,2}(?:room|theatre|lunch|food|catering|hotel|taxi|flight)\b)"
)
_SECOND = re.compile(rf"\b(?:{_VERB})\b.+?(?P<join>(?:,? and|[.,;?]) {_REQUEST}", re.I)
_AFTER_YES = re.compile(rf"(?P<join>\W* (?:and|also|then|now) {_REQUEST}", re.I)
_CHANGE = re.compile(
    r"\b(?:but|except|(?:and|also) (?:(?:can|could) (?:you|we) |please )?"
    r"(?:make|change|move|add|put|push|extend|shorten|switch|swap|invite))\b(?! it\W*$| it in\W*$)",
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
    if not turn.memory.parked and (match := _SECOND.search(message.without("topic"))):
        _park(turn, match)


def park_request_after_yes(turn: Turn) -> None:
    """In "yes, and cancel my 2pm", the rest is about another booking, and so no change to this one."""
    message = turn.message
    if turn.memory.parked or not (match := _AFTER_YES.search(message.without("topic"))):
        return
    first = Message(message.text[: match.start("join")], "inform")
    second = message.only(match.start("verb"), len(message.text))
    another = reference(second) or re.search(r"\b(?:another|with|meeting)\b", second.text, re.I)
    if first.is_yes and another:
        _park(turn, match)
        turn.message = replace(turn.message, intent="affirm")


def asks_for_change(message: Message) -> bool:
    """As "yes, and make it snappier" does."""
    return _CHANGE.search(message.text) is not None


def _park(turn: Turn, match: re.Match[str]) -> None:
    message = turn.message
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
