"""The calendar, kept in SQLite. It is one person's, so any two bookings that overlap clash."""

import json
import os
import sqlite3
import uuid
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import asdict, dataclass, field, replace
from datetime import datetime, timedelta
from pathlib import Path

DEFAULT_PATH = Path(__file__).resolve().parents[1] / "calendar.db"

_SCHEMA = """
CREATE TABLE IF NOT EXISTS bookings (
    uid TEXT PRIMARY KEY, kind TEXT NOT NULL, title TEXT NOT NULL, start TEXT NOT NULL, end TEXT NOT NULL,
    people TEXT NOT NULL, place TEXT, cuisine TEXT, headcount INTEGER, revision INTEGER NOT NULL
)"""


@dataclass(frozen=True)
class Booking:
    """A meeting and its attendees, or a talk and its speakers. Times are on the local clock."""

    kind: str
    title: str
    start: datetime
    end: datetime
    people: tuple[str, ...] = ()
    place: str | None = None
    cuisine: str | None = None
    headcount: int | None = None
    revision: int = 0
    uid: str = field(default_factory=lambda: str(uuid.uuid4()))


class ClashError(Exception):
    def __init__(self, other: Booking) -> None:
        super().__init__(f"Clashes with booking {other.uid}")
        self.other = other


class Calendar:
    def __init__(self, path: Path | None = None) -> None:
        self.path = path or Path(os.environ.get("MEETINGS_CALENDAR") or DEFAULT_PATH)

    def between(self, start: datetime = datetime.min, end: datetime = datetime.max) -> list[Booking]:
        """The bookings that overlap the period, earliest first."""
        with self._transaction() as database:
            return _between(database, start, end)

    def get(self, uid: str | None) -> Booking | None:
        with self._transaction() as database:
            row = database.execute("SELECT * FROM bookings WHERE uid = ?", (uid,)).fetchone()
        return _booking(row) if row else None

    def clash(self, start: datetime, end: datetime, ignoring: str | None = None) -> Booking | None:
        return next((booking for booking in self.between(start, end) if booking.uid != ignoring), None)

    def first_free(self, start: datetime, duration: timedelta, ignoring: str | None = None) -> datetime:
        while other := self.clash(start, start + duration, ignoring):
            start = other.end
        return start

    def save(self, booking: Booking) -> None:
        """Add a booking, or replace the one with its uid. Raises ClashError."""
        with self._transaction() as database:
            for other in _between(database, booking.start, booking.end):
                if other.uid != booking.uid:
                    raise ClashError(other)
            row = asdict(replace(booking, revision=booking.revision + 1)) | {
                "start": booking.start.isoformat(),
                "end": booking.end.isoformat(),
                "people": json.dumps(booking.people),
            }
            values = ", ".join(f":{column}" for column in row)
            database.execute(f"REPLACE INTO bookings ({', '.join(row)}) VALUES ({values})", row)

    def remove(self, uid: str) -> None:
        with self._transaction() as database:
            database.execute("DELETE FROM bookings WHERE uid = ?", (uid,))

    @contextmanager
    def _transaction(self) -> Iterator[sqlite3.Connection]:
        self.path.parent.mkdir(parents=True, exist_ok=True)
        with closing(sqlite3.connect(self.path)) as database, database:
            database.row_factory = sqlite3.Row
            database.execute("BEGIN IMMEDIATE")  # so that nothing comes between a clash check and its write
            database.execute(_SCHEMA)
            yield database


def _between(database: sqlite3.Connection, start: datetime, end: datetime) -> list[Booking]:
    query = "SELECT * FROM bookings WHERE end > ? AND start < ? ORDER BY start"
    return [_booking(row) for row in database.execute(query, (start.isoformat(), end.isoformat()))]


def _booking(row: sqlite3.Row) -> Booking:
    columns = dict(row)
    start, end = (datetime.fromisoformat(columns.pop(column)) for column in ("start", "end"))
    return Booking(start=start, end=end, people=tuple(json.loads(columns.pop("people"))), **columns)
