from dataclasses import replace
from datetime import datetime, timedelta

import icalendar
import pytest

from bot_example.actions.bookings import Booking, Calendar, ClashError
from bot_example.actions.ics import as_ics

HOUR = timedelta(hours=1)
TEN = datetime(2030, 7, 1, 10)


def meeting(start, title="the budget", **details):
    return Booking("meeting", title, start, start + HOUR, **details)


@pytest.fixture
def calendar(tmp_path):
    return Calendar(tmp_path / "new" / "calendar.db")


def test_bookings_outlive_the_process(calendar):
    booking = meeting(TEN, 'Anna\'s "数学" plan', people=("Anna", "Ben"), cuisine="pizza", headcount=3)
    calendar.save(booking)
    assert Calendar(calendar.path).between() == [replace(booking, revision=1)]
    calendar.remove(booking.uid)
    assert calendar.get(booking.uid) is None


def test_overlaps_clash_and_neighbours_do_not(calendar):
    calendar.save(meeting(TEN))
    calendar.save(meeting(TEN + HOUR))
    with pytest.raises(ClashError):
        calendar.save(meeting(TEN - HOUR / 2))
    assert len(calendar.between()) == 2
    assert calendar.first_free(TEN - HOUR / 2, HOUR) == TEN + 2 * HOUR


def test_a_moved_booking_does_not_clash_with_itself(calendar):
    calendar.save(booking := meeting(TEN))
    calendar.save(replace(calendar.get(booking.uid), start=TEN + HOUR / 2))
    assert [(b.start, b.revision) for b in calendar.between()] == [(TEN + HOUR / 2, 2)]


def test_ics_is_escaped_and_folded():
    title = "Knots; links, and \\infty\nEND:VEVENT " + "数学" * 60
    booking = meeting(TEN, title, people=("Anna", "Ben"), place="Room 101", cuisine="pizza", headcount=3)
    data = as_ics([booking])
    assert rb"Knots\; links\, and \\infty\nEND" in data
    assert all(len(line) <= 75 and b"\n" not in line for line in data.split(b"\r\n"))
    (event,) = icalendar.Calendar.from_ical(data).walk("VEVENT")
    assert (event["summary"], event["location"], event["uid"]) == (title, "Room 101", booking.uid)
    assert event["description"] == "With: Anna and Ben\nCatering: pizza for 3"
    assert event.decoded("dtstart") == TEN.astimezone()
    assert "dtstamp" in event
