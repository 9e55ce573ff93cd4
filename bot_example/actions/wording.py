"""Days, bookings and lists as the bot says them."""

from collections.abc import Sequence
from datetime import date, datetime

from .bookings import Booking
from .subjects import as_occasion
from .times.days import MONTHS, WEEKDAYS
from .times.recogniser import Days


def listed(items: Sequence[str], conjunction: str = "and") -> str:
    return f"{', '.join(items[:-1])} {conjunction} {items[-1]}" if len(items) > 1 else "".join(items)


def day(value: date) -> str:
    year = f" {value.year}" if not 0 <= (value - date.today()).days < 180 else ""
    return f"{WEEKDAYS[value.weekday()]} {value.day} {MONTHS[value.month - 1]}{year}"


def period(days: Days) -> str:
    first, last = map(day, days)
    return f" on {first}" if first == last else f" from {first} to {last}"


def span(start: datetime, end: datetime) -> str:
    return f"{day(start.date())}, {start:%H:%M}–{end:%H:%M}"


def when(booking: Booking) -> str:
    return span(booking.start, booking.end)


def hours(booking: Booking) -> str:
    return f"{booking.start:%H:%M}–{booking.end:%H:%M}"


def name(booking: Booking) -> str:
    """With no article, as in "meeting with Anna about the budget"."""
    if booking.kind == "talk":
        return f'talk "{booking.title}" by {listed(booking.people)}'
    people = f" with {listed(booking.people)}" if booking.people else ""
    if occasion := as_occasion(booking.title):
        return occasion + people
    if not people and booking.title:
        return f"slot for {booking.title}"
    return f"meeting{people}" + (f" about {booking.title}" if booking.title else "")


def a(words: str, *, capital: bool = False) -> str:
    vowel = words[0].lower() in "aeiou" and not words.lower().startswith(("one", "us", "uni"))
    return f"{'A' if capital else 'a'}{'n' * vowel} {words}"


def in_full(booking: Booking) -> str:
    return f"{name(booking)} on {when(booking)}" + (f" ({booking.place})" if booking.place else "")


def catering(booking: Booking) -> str:
    return f"{booking.cuisine} for {booking.headcount}"


def agenda(bookings: Sequence[Booking], *, dated: bool = True) -> str:
    def line(number: int, booking: Booking) -> str:
        notes = "; ".join(filter(None, [booking.place, booking.cuisine and catering(booking)]))
        bullet = f"{number}." if len(bookings) > 1 else "-"
        return f"{bullet} {when(booking) if dated else hours(booking)}: {name(booking)}" + (
            f" ({notes})" if notes else ""
        )

    return "\n".join(line(number, booking) for number, booking in enumerate(bookings, 1))
