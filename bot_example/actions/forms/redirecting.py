"""Leaving a form that isn't what the user wants, for the request that they did make."""

import re
from contextlib import suppress
from dataclasses import asdict, replace
from datetime import date
from enum import Enum, auto

from .. import wording
from ..finding import reference
from ..message import Message
from ..subjects import has_content
from ..times.phrase import TimeError
from ..times.reading import read_time
from .draft import Draft, GiveUpError, Turn
from .interrupting import BOOKING, CHANGING, QUESTIONS, SURE, TASKS
from .repeating import original, wants_copy
from .timing import read_when

DROPPED = "All right, I've dropped that."
MISREAD = "Let's start again. I've changed nothing. What would you like to do?"
# Each request's form, and its verbs, which say more than the intent of a message that also negates one.
_REQUESTS = {
    "order_catering": ("catering_form", "order (?:some )?(?:food|lunch|catering)"),
    "book_talk": ("talk_form", "(?:book|schedule|set up|arrange|new) (?:an? )?(?:talk|seminar|lecture)"),
    "schedule_meeting": (
        "meeting_form",
        "(?:re-?)?book|schedule|set up|arrange|create|new (?:meeting|booking)",
    ),
    "cancel_meeting": ("cancel_form", "cancel|delete"),
    "move_meeting": ("move_form", "move|reschedule|push|postpone"),
    "edit_meeting": ("move_form", "rename|invite"),
}
_DONT = (
    r"(?:don['’]?t|do not|didn['’]?t|not|never)"
    r"(?: (?:want|need|ask|asked|asking|say|said|mean|trying)(?: you)?(?: to| for)?)? "
)
_NOT_NEW = (
    r"(?:book )?(?:(?:a new|another) (?:one|meeting|booking)|a meeting(?! with| about)|anything new)(?! room)"
)
_DISOWNS = {
    "move_meeting": r"(?:a )?(?:mov(?:e|ing)|reschedul\w+|chang(?:e|ing) (?:it|that|anything))",
    "cancel_meeting": r"(?:cancel|delet)\w*",
    "order_catering": r"(?:any )?(?:order\w*|food|catering)",
    "schedule_meeting": _NOT_NEW,
    "book_talk": rf"(?:{_NOT_NEW}|a talk)",
}
_REST_OF_CLAUSE = r"\b(?! yet).*?(?=[,.;!?]| [-–—] | (?:but|just|it['’]?s|i['’]?m|i want|i need)\b|$)"
_MISHEARD = r"not what i (?:asked|meant|want)\w*(?: for)?|misunderst\w+(?: me)?|got (?:me|it) wrong"
_NONE = r"none of (?:those|these|them|the above)|neither(?: of \w+)?|not (?:any of )?(?:those|these)"
_ABANDONS = (
    r"(?:(?:forget|scrap|scratch|leave|drop) (?:about )?(?:it|that|this)|never ?mind(?: that)?|start over)"
    r"(?: then| for now)?(?=\s*[,.;:!–—-]| (?:and|just|can|what|am|i|book|cancel|move)\b)"
)


class Rejection(Enum):
    NONE = auto()
    WRONG_TASK = auto()  # "don't move it"
    MISHEARD = auto()  # "that's not what I meant", which may be about just one detail
    ABANDONED = auto()  # "forget it"


def redirect(turn: Turn, task: str) -> None:
    """Raises GiveUpError if the message is for another form or action, which then waits in the memory."""
    if not turn.asked:
        _book_again(turn, task)
        return
    message, draft = turn.message, turn.draft
    rejection, end = _rejection(turn, task)
    rest = replace(turn, message=message.only(end, len(message.text)))
    empty = not (draft.people or draft.title or draft.booking or draft.options)
    refused = empty and message.means("out_of_scope", confidence=SURE) and turn.asked != "title"
    if refused or (end and message.means(*QUESTIONS, confidence=SURE)):
        turn.memory.parked = {"answer": message.intent, "then": turn.memory.parked}
        raise GiveUpError("" if empty else DROPPED)
    wanted = _request(rest.message, task)
    introduces = message.values("person") and message.values("time") and not reference(rest.message)
    if end and introduces and turn.asked == "booking" and wanted in (None, task):
        wanted = "schedule_meeting"
    if wanted and _leaves(rest, task, wanted, rejection):
        kept = Draft() if rejection is Rejection.ABANDONED else _kept(rest, task, wanted)
        turn.message = replace(rest.message, intent=wanted)
        _hand_over(turn, wanted, kept)
    bare = rejection in (Rejection.WRONG_TASK, Rejection.MISHEARD) and not has_content(rest.message.text)
    if bare and turn.asked == "confirmed" and rejection is Rejection.MISHEARD:
        turn.message = replace(message, intent="deny")
    elif bare or (turn.asked == "booking" and message.means("deny") and not message.entities):
        raise GiveUpError(MISREAD)


def _book_again(turn: Turn, task: str) -> None:
    """A copy or a rebooking can look like a move, and is a talk if the original is."""
    found = original(turn) if task in ("schedule_meeting", *CHANGING) else None
    if not found or not (task in CHANGING or found.kind == "talk"):
        return
    moves = re.search(_REQUESTS["move_meeting"][1], turn.message.text, re.I)
    if not (moves and turn.calendar.get(found.uid)):
        _hand_over(turn, "book_talk" if found.kind == "talk" else "schedule_meeting", turn.draft)


def _rejection(turn: Turn, task: str) -> tuple[Rejection, int]:
    """How the message turns the task down, and where the words that do so end."""
    wrong = _DONT + _DISOWNS[task] + _REST_OF_CLAUSE + (f"|{_NONE}" if turn.asked == "booking" else "")
    ways = {Rejection.WRONG_TASK: wrong, Rejection.MISHEARD: _MISHEARD, Rejection.ABANDONED: _ABANDONS}
    for rejection, words in ways.items():
        if matches := list(re.finditer(rf"\b(?:{words})", turn.message.text, re.I)):
            return rejection, matches[-1].end()
    return Rejection.NONE, 0


def _request(message: Message, task: str) -> str | None:
    if (
        task not in BOOKING
        and wants_copy(message)
        and not re.search(r"\b(?:pick|choose|find)\b", message.text)
    ):
        return "schedule_meeting"
    verbs = "|".join(f"(?P<{intent}>{verbs})" for intent, (_, verbs) in _REQUESTS.items())
    if first := re.search(rf"(?<!the )(?<!my )\b(?:{verbs})\b(?! (?:a |the )?room)", message.text, re.I):
        return first.lastgroup
    sure = message.means(*TASKS, confidence=SURE) and has_content(message.text)
    return message.intent if sure else None


def _leaves(turn: Turn, task: str, wanted: str, rejection: Rejection) -> bool:
    """Whether the request replaces the form's task, and is no correction to it and no mere interruption."""
    message, rejected = turn.message, rejection is not Rejection.NONE
    of_draft = re.search(r"\b(?:it|that)\b", message.text, re.I)
    if task in BOOKING and wanted in BOOKING:
        return rejection is Rejection.ABANDONED and bool(message.values("person")) and not of_draft
    if task in BOOKING:
        return rejection is Rejection.WRONG_TASK or (rejected and reference(message) is not None)
    if task in CHANGING and wanted in CHANGING:
        return rejection is Rejection.WRONG_TASK and turn.asked != "booking"
    if rejected:
        return wanted != task
    if wanted not in BOOKING:
        return False
    sure = message.means(*BOOKING, confidence=SURE)
    if task in CHANGING and wants_copy(message):
        return True
    return sure and (turn.asked == "booking" or bool(message.values("person") and not of_draft))


def _kept(turn: Turn, task: str, wanted: str) -> Draft:
    """The time that the user gave to the wrong form, unless they now give another day."""
    draft, kept = turn.draft, Draft()
    if task in BOOKING:
        upcoming = turn.calendar.between(turn.now)
        alike = [booking for booking in upcoming if set(booking.people) & set(draft.people or ())]
        turn.memory.last_booking = alike[0].uid if len(alike) == 1 else None
        when = [draft.day and wording.day(date.fromisoformat(draft.day)), draft.clock and f"at {draft.clock}"]
        if wanted == "move_meeting" and any(when):
            kept.change = Message(" ".join(filter(None, when)), wanted).as_json()
    elif task in CHANGING and wanted in BOOKING:
        with suppress(TimeError):
            if read_time(turn.message.without("topic", "place"), turn.now).days:
                return kept
        if draft.booking:
            kept.day, kept.clock = draft.day, draft.clock
        elif draft.change:
            read_when(replace(turn, message=Message.from_json(draft.change), draft=kept, remarks=[]))
    return kept


def _hand_over(turn: Turn, intent: str, kept: Draft) -> None:
    turn.memory.parked = {
        "form": _REQUESTS[intent][0],
        "message": turn.message.as_json(),
        "draft": asdict(kept),
        "then": turn.memory.parked,
    }
    raise GiveUpError
