"""Bookings as an iCalendar file."""

from collections.abc import Iterable
from datetime import datetime, timezone

import icalendar

from . import wording
from .bookings import Booking


def as_ics(bookings: Iterable[Booking]) -> bytes:
    calendar = icalendar.Calendar()
    calendar.add("prodid", "-//rasa-s2stemp//meetings bot//EN")
    calendar.add("version", "2.0")
    for booking in bookings:
        calendar.add_component(_event(booking))
    return calendar.to_ical()


def _event(booking: Booking) -> icalendar.Event:
    # An ATTENDEE needs an address, which the directory doesn't have, so people go in the description.
    role = "Speaker" if booking.kind == "talk" else "With"
    notes = [
        f"{role}: {wording.listed(booking.people)}" if booking.people else None,
        booking.cuisine and f"Catering: {wording.catering(booking)}",
    ]
    properties = {
        "uid": booking.uid,
        "sequence": booking.revision,  # tells a calendar that imports it again which copy is newer
        "dtstamp": datetime.now(timezone.utc),
        "dtstart": booking.start.astimezone(timezone.utc),
        "dtend": booking.end.astimezone(timezone.utc),
        "summary": booking.title or "Meeting",
        "location": booking.place,
        "description": "\n".join(filter(None, notes)),
    }
    event = icalendar.Event()
    for name, value in properties.items():
        if value:
            event.add(name, value)
    return event
