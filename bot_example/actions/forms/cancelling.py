"""The form that cancels a booking, several of them, or a booking's catering."""

import re
from dataclasses import replace

from .. import wording
from ..bookings import Booking, Calendar
from ..message import Message
from ..ordinals import picked
from .choosing import ask_choice, chosen, read_choice, read_other_choice
from .draft import Draft, GiveUpError, Question, Turn
from .form import Form
from .submit import Submit

_ALL = re.compile(
    r"(?<!after )\b(?:all|both|everything|clear|wipe|(?<!of my )(?<!of the )meetings(?!.*\bone\b))\b", re.I
)
_FOOD = re.compile(r"(?<!and )(?<!and the )(?<!and its )\b(?:catering|food)\b", re.I)


class CancelForm(Form):
    form, intent = "cancel_form", "cancel_meeting"

    def read(self, turn: Turn) -> None:
        message, draft = turn.message, turn.draft
        if turn.asked == "booking" and message.is_no and not message.entities:
            raise GiveUpError("All right, I haven't cancelled anything.")
        if turn.asked is None and _uninvites(message):
            turn.memory.parked = {
                "form": "move_form",
                "message": replace(message, intent="edit_meeting").as_json(),
            }
            raise GiveUpError
        if turn.asked is None and (_FOOD.search(message.text) or message.values("cuisine")):
            draft.scope = "catering"
        if draft.scope == "all" and (uid := picked(draft.options or (), message.text, bare=True)):
            draft.booking, draft.scope = uid, None
        elif draft.booking:
            read_other_choice(turn)
        elif not (draft.scope == "all" and (message.is_yes or not message.entities)):
            draft.scope = draft.scope if draft.scope == "catering" else None
            read_choice(turn, message)
            if _ALL.search(message.text) and draft.options and not (draft.booking or draft.scope):
                draft.scope = "all"

    def ask(self, turn: Turn) -> Question:
        if turn.draft.scope == "all":
            bookings = _all(turn.draft, turn.calendar)
            turn.memory.shown = [booking.uid for booking in bookings]
            return Question("confirmed", f"Shall I cancel all of these?\n{wording.agenda(bookings)}")
        if question := ask_choice(turn, "cancel"):
            return question
        booking = chosen(turn.draft, turn.calendar)
        if turn.draft.scope == "catering":
            if not booking.cuisine:
                raise GiveUpError(f"The {wording.name(booking)} has no catering.")
            order = f"the order of {wording.catering(booking)}"
            return Question("confirmed", f"Shall I cancel {order}, and keep the {wording.in_full(booking)}?")
        catering = ", and its catering" if booking.cuisine else ""
        return Question("confirmed", f"Shall I cancel the {wording.in_full(booking)}{catering}?")

    def doubt(self, turn: Turn) -> Question:
        if turn.message.is_no and not re.search(r"\b(?:wrong|other|different|not that)\b", turn.message.text):
            raise GiveUpError("All right, I haven't cancelled anything.")
        if turn.message.is_no:
            turn.draft = Draft()
            return self.ask(turn)
        return super().doubt(turn)

    def submit(self, draft: Draft, calendar: Calendar) -> tuple[str, str | None]:
        bookings = _all(draft, calendar) if draft.scope == "all" else [chosen(draft, calendar)]
        names = wording.listed([f"the {wording.name(booking)}" for booking in bookings])
        if draft.scope == "catering":
            calendar.save(replace(bookings[0], cuisine=None, headcount=None))
            return f"I've cancelled the catering for {names}.", draft.booking
        for booking in bookings:
            calendar.remove(booking.uid)
        return f"I've cancelled {names}.", None


class CancelBooking(Submit):
    form = CancelForm()


def _uninvites(message: Message) -> bool:
    """The classifier can take "remove Ben from it" for a cancellation."""
    names = "|".join(map(re.escape, message.values("person")))
    return bool(
        names and re.search(rf"\b(?:remove|take|drop|delete) (?:{names}) (?:from|off)\b", message.text, re.I)
    )


def _all(draft: Draft, calendar: Calendar) -> list[Booking]:
    return [chosen(Draft(booking=uid), calendar) for uid in draft.options or ()]
