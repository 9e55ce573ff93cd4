"""The form that puts a catering order on a booking."""

import re
from dataclasses import replace

from .. import wording
from ..bookings import Booking, Calendar
from ..finding import reference
from ..times.phrase import with_digits
from .choosing import ask_choice, chosen, read_choice, read_other_choice
from .draft import Draft, Question, Turn
from .form import Form
from .submit import Submit

MOST_PEOPLE = 500
LONGEST_CUISINE = 5
_LEAD = re.compile(r"^(?:(?:just|some|maybe|let's have|(?:we|i)(?:'d like| want)|how about) )+", re.I)
# "Thai" and "vegan" need the word "food" after them, and "pizza" doesn't.
_NATIONAL = re.compile(r"\w{2,}(?:ian|can|ean|nese|ish)|french|thai|greek|vietnamese|middle eastern", re.I)
_CLOCK = re.compile(r"\bat \d|\d(?: ?[ap]m|:|st|nd|rd|th)", re.I)
_DIET = re.compile(r"vegan|vegetarian|veggie|halal|kosher|gluten.free", re.I)


class CateringForm(Form):
    form, intent = "catering_form", "order_catering"

    def read(self, turn: Turn) -> None:
        message, draft = turn.message, turn.draft
        cuisines = message.values("cuisine")
        if draft.booking and read_other_choice(turn) and not cuisines:
            return
        off_topic = message.means("affirm", "deny") or reference(message)
        # The extractor may know only one item of a plain list.
        plain = re.fullmatch(r"\w+(?:, \w+)* and \w+", message.text) and not message.values("headcount")
        if turn.asked == "cuisine" and (plain or not cuisines) and not off_topic:
            words = _LEAD.sub("", message.text.strip(" .!?")).removesuffix(" please")
            cuisines = (
                [words] if len(words.split()) <= LONGEST_CUISINE and re.search(r"[^\W\d]", words) else []
            )
        if turn.asked == "headcount" and cuisines and all(map(_DIET.fullmatch, cuisines)):
            cuisines = [f"{draft.cuisine} (with {wording.listed(cuisines)} options)"]
        counted = turn.asked in ("headcount", "confirmed", "correction") and not _CLOCK.search(message.text)
        read_order(turn, cuisines, message.value("headcount") or (message.without() if counted else ""))
        if not draft.booking:
            read_choice(turn, message)
        if (
            draft.booking and (cuisines or draft.headcount) and turn.asked in (None, "booking")
        ):  # an amendment
            booking = chosen(draft, turn.calendar)
            draft.cuisine, draft.headcount = (
                draft.cuisine or booking.cuisine,
                draft.headcount or booking.headcount,
            )

    def ask(self, turn: Turn) -> Question:
        if question := ask_choice(turn, f"order {turn.draft.cuisine or 'food'} for"):
            return question
        booking = chosen(turn.draft, turn.calendar)
        if not turn.draft.cuisine:
            return Question("cuisine", f"What kind of food would you like at the {wording.name(booking)}?")
        if not turn.draft.headcount:
            return Question(
                "headcount", f"{turn.draft.cuisine[0].upper()}{turn.draft.cuisine[1:]} for how many?"
            )
        order = wording.catering(_catered(booking, turn.draft))
        instead = f", instead of {wording.catering(booking)}" if booking.cuisine else ""
        return Question("confirmed", f"Shall I add {order} to the {wording.in_full(booking)}{instead}?")

    def submit(self, draft: Draft, calendar: Calendar) -> tuple[str, str]:
        booking = _catered(chosen(draft, calendar), draft)
        calendar.save(booking)
        return f"The order is on the booking: {wording.catering(booking)}.", booking.uid


class OrderCatering(Submit):
    form = CateringForm()


def read_order(turn: Turn, cuisines: list[str], count: str) -> None:
    draft = turn.draft
    if cuisines:
        draft.cuisine = wording.listed([_as_food(cuisine) for cuisine in cuisines])
    if number := re.search(r"-?\d+", with_digits(re.sub(r"(?:a )?dozen", "12", count))):
        draft.headcount = int(number[0][:9])
        if not 1 <= draft.headcount <= MOST_PEOPLE:
            draft.headcount = None
            turn.remarks.append(f"I can order for 1 to {MOST_PEOPLE} people.")


def _catered(booking: Booking, draft: Draft) -> Booking:
    return replace(booking, cuisine=draft.cuisine, headcount=draft.headcount)


def _as_food(cuisine: str) -> str:
    if _DIET.fullmatch(cuisine):
        return f"{cuisine} food"
    return f"{cuisine.title()} food" if _NATIONAL.fullmatch(cuisine) else cuisine
