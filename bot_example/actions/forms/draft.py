"""What a form has gathered, and one turn of it."""

from dataclasses import dataclass, field, fields
from datetime import date, datetime, time, timedelta
from typing import Any

from ..bookings import Calendar
from ..memory import Memory
from ..message import Message
from ..times.recogniser import Days


@dataclass
class Draft:
    """Each field is a slot of the same name, so each holds JSON."""

    booking: str | None = None  # the uid of the one to change
    options: list[str] | None = None  # the uids that the user is choosing among
    people: list[str] | None = None
    mistyped: list[str] | None = None  # names that await "did you mean"
    title: str | None = None
    place: str | None = None
    period: list[str] | None = None  # a week or month that still needs a day
    day: str | None = None
    clock: str | None = None
    minutes: int | None = None
    change: dict[str, Any] | None = None  # the message that says what to change, until the booking is known
    scope: str | None = None  # what to cancel, if not one booking: "all" of the options, or the "catering"
    cuisine: str | None = None
    headcount: int | None = None
    confirmed: bool | None = None

    @classmethod
    def from_slots(cls, slots: dict[str, Any]) -> "Draft":
        return cls(**{slot.name: slots.get(slot.name) for slot in fields(cls)})

    @property
    def days(self) -> Days | None:
        first, last = self.period or (self.day, self.day)
        return (date.fromisoformat(first), date.fromisoformat(last)) if first and last else None

    @property
    def duration(self) -> timedelta:
        return timedelta(minutes=self.minutes or 60)

    @property
    def start(self) -> datetime:
        assert self.day and self.clock
        return datetime.combine(date.fromisoformat(self.day), time.fromisoformat(self.clock))

    def start_at(self, start: datetime) -> None:
        self.day, self.clock, self.period = start.date().isoformat(), f"{start:%H:%M}", None


@dataclass(frozen=True)
class Question:
    slot: str
    text: str


@dataclass
class Turn:
    message: Message
    asked: str | None  # the slot that the message answers; None for the request that started the form
    draft: Draft
    calendar: Calendar
    now: datetime
    memory: Memory
    corrections: list[str] = field(default_factory=list)  # to read back, if no summary follows
    remarks: list[str] = field(default_factory=list)  # said before the next question


class GiveUpError(Exception):
    """Ends the form with nothing changed. Its message is for the user."""
