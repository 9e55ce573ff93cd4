"""Whether a message in the middle of a form is for the form, ends it, or is for something else."""

import re
from dataclasses import replace

from ..finding import reference
from ..message import Message
from ..subjects import is_phrase, named
from ..times.reading import mentions_time
from .choosing import named_bookings
from .draft import Turn
from .people import left_out

BOOKING = ("schedule_meeting", "book_talk")
CHANGING = ("move_meeting", "edit_meeting")
TASKS = (*BOOKING, *CHANGING, "cancel_meeting", "order_catering")
QUESTIONS = ("list_meetings", "check_availability", "export_calendar", "ask_directory", "out_of_scope")
ASIDES = (*QUESTIONS, "ask_help", "goodbye")
CHAT = ("share_good_news", "share_bad_news", "thank", "greet")
# A title or a name can resemble any request, so it takes more to interrupt when one was asked for.
FREE_TEXT = ("title", "people", "cuisine")
SURE, VERY_SURE = 0.5, 0.75
# These leave a form whatever the classifier says, so that none of them becomes a title.
_STOP = re.compile(r"\W*(?:cancel|stop|quit|never ?mind|forget it)(?: it| that| this)?(?: please)?\W*", re.I)
_CANCELS_IT = re.compile(r"\b(?:cancel|delete|rid of) it\b", re.I)
_KINDS = {"schedule_meeting": r"(?<!not a )\bmeeting\b", "book_talk": r"\ba (?:talk|seminar|lecture)\b"}


def as_answer(turn: Turn, task: str) -> Message:
    """A subject can resemble any request, as "travel to Rome" and "cancellation fees" do, and is none."""
    message = turn.message
    if not turn.asked or task not in (*BOOKING, *CHANGING) or message.text.endswith("?"):
        return message
    if named(message.text) and not message.means(*TASKS, "affirm"):
        return replace(message, intent="inform")
    confides = message.means("share_bad_news") and message.text.lower().startswith(("my ", "our "))
    resembles = message.means(*TASKS, *QUESTIONS, "share_good_news", "share_bad_news") and not confides
    if turn.asked == "title" and resembles and is_phrase(message.text):
        return replace(message, intent="inform")
    return message


def stops(turn: Turn, task: str) -> bool:
    """A "cancel that" means the draft, unless it comes with a correction or names a booking."""
    message = turn.message
    if _cancels_booking(message, task):
        return False
    if _STOP.fullmatch(message.text):
        return True
    if mentions_time(message.text, turn.now) or left_out(turn) or named_bookings(turn):
        return False
    if message.means("stop", "undo", confidence=SURE):
        return not message.values("person")
    cancels = message.means("cancel_meeting", confidence=SURE) and task != "cancel_meeting"
    return cancels and not message.entities and (task in BOOKING or not reference(message))


def shrugs(message: Message) -> bool:
    """After the bot has declined something, "never mind" is about that, and not about the form."""
    return message.means("stop") and not re.search(
        r"\b(?:cancel|stop|book\w*|meeting|whole|all)\b", message.text, re.I
    )


def _cancels_booking(message: Message, task: str) -> bool:
    """While a booking is being changed, "it" is that booking."""
    return (
        task in CHANGING
        and message.means("stop", "cancel_meeting")
        and bool(_CANCELS_IT.search(message.text))
    )


def interrupts(turn: Turn, task: str) -> bool:
    message = turn.message
    confidence = VERY_SURE if turn.asked in FREE_TEXT and not message.text.endswith("?") else SURE
    if message.means(*ASIDES, "share_bad_news", confidence=confidence) or _cancels_booking(message, task):
        return True
    if message.means(*CHAT, confidence=VERY_SURE):
        return not (turn.asked == "confirmed" and message.is_yes)
    if not message.means(*TASKS, confidence=SURE) or message.intent == task:
        return False
    if message.means(*BOOKING):
        return bool(re.search(_KINDS[message.intent], message.text, re.I))
    if task in BOOKING:  # "Move it to 4", "remove Ben" and "order pizza" are about the draft.
        subject = named(message.text)  # In "it's about the budget review", that is no other booking.
        rest = replace(turn, message=message.apart_from(*subject)) if subject else turn
        return bool(named_bookings(rest))
    if task in CHANGING:
        return not (message.means(*CHANGING) or (left_out(turn) and not reference(message)))
    return task == "cancel_meeting" or message.means("cancel_meeting") or bool(message.values("time"))
