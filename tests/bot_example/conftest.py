import pytest

from bot_example.actions.bookings import Booking, Calendar


@pytest.fixture
def calendar(tmp_path, monkeypatch):
    monkeypatch.setenv("MEETINGS_CALENDAR", str(tmp_path / "calendar.db"))
    return Calendar()


@pytest.fixture
def chat(calendar):
    pytest.importorskip("rasa_sdk")
    from tests.bot_example.chat import Chat

    return Chat()


@pytest.fixture
def booked(calendar, chat):
    from tests.bot_example.chat import at

    calendar.save(Booking("meeting", "the budget", at(9), at(9, 30), ("Anna",)))
    calendar.save(Booking("talk", "Knots", at(15), at(16), ("Elena",), "Euler Room"))
