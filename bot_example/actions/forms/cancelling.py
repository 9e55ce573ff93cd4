"""The form that cancels a booking."""

from .. import wording
from ..bookings import Calendar
from .choosing import ask_choice, chosen, read_choice, read_other_choice
from .draft import Draft, GiveUpError, Question, Turn
from .form import Form, Submit


class CancelForm(Form):
    form, intent = "cancel_form", "cancel_meeting"

    def read(self, turn: Turn) -> None:
        if turn.asked == "booking" and turn.message.is_no and not turn.message.entities:
            raise GiveUpError("All right, I haven't cancelled anything.")
        if not turn.draft.booking:
            read_choice(turn, turn.message)
        else:
            read_other_choice(turn)

    def ask(self, turn: Turn) -> Question:
        if question := ask_choice(turn, "cancel"):
            return question
        booking = chosen(turn.draft, turn.calendar)
        catering = ", and its catering" if booking.cuisine else ""
        return Question("confirmed", f"Shall I cancel the {wording.in_full(booking)}{catering}?")

    def agrees(self, turn: Turn) -> bool:
        """Here, "cancel it" is a yes. "Cancel" alone may mean either, so it changes nothing."""
        message = turn.message
        repeats = message.means(self.intent) and not message.negates and len(message.text.split()) > 1
        repeats = repeats and not message.entities
        return turn.asked == "confirmed" and (message.is_yes or repeats)

    def doubt(self, turn: Turn) -> Question:
        if turn.message.is_no:
            raise GiveUpError("All right, it stays in your calendar.")
        return super().doubt(turn)

    def submit(self, draft: Draft, calendar: Calendar) -> tuple[str, None]:
        booking = chosen(draft, calendar)
        calendar.remove(booking.uid)
        return f"I've cancelled the {wording.name(booking)}.", None


class CancelBooking(Submit):
    form = CancelForm()
