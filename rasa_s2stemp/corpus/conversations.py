"""Stored conversations: Rasa's tracker JSON, an event broker's JSON Lines, or an SQL tracker store."""

import json
import re
import sqlite3
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import closing
from pathlib import Path
from typing import Any, NamedTuple

import msgspec

from rasa_s2stemp.corpus.events import Event, Odd, with_whole_keys
from rasa_s2stemp.corpus.files import read_text
from rasa_s2stemp.corpus.records import json_values
from rasa_s2stemp.errors import DataError

DATABASE_SUFFIXES = (".db", ".sqlite", ".sqlite3")
_QUERY = "SELECT id, sender_id, data FROM events ORDER BY id"  # Rasa's SQL event broker has the same table.
_BETWEEN_RECORDS = re.compile(r"[\s,\[\]\ufeff]*")  # They may be in a list, or not.
_EVENT_KEY = re.compile(r'"events?"\s*:')


class _Attached(msgspec.Struct, gc=False):
    buttons: Any = None


class StoredEvent(Event):
    """With the fields that a reply doesn't need."""

    name: Any = None  # of a slot or a form
    value: Any = None  # of a slot
    data: _Attached | Odd = None
    in_form: Any = False  # which the reader works out

    @property
    def buttons(self) -> bool:
        return bool(getattr(self.data, "buttons", None))


class Conversation(NamedTuple):
    sender_id: str
    events: list[StoredEvent]


def read_conversations(source: str | Path) -> list[Conversation]:
    """From a file, or a database's URL. Nothing is written. Raises DataError."""
    if "://" in str(source):
        return _conversations(_of_rows(_server_rows(str(source))), "The database, row")
    if Path(source).suffix.lower() in DATABASE_SUFFIXES:
        return _conversations(_of_rows(_sqlite_rows(Path(source))), f"{source}, row")
    return conversations_of(read_text(Path(source)), Path(source))


def holds_conversations(text: str) -> bool:
    """Whether a JSON file's text has trackers or events, and not sentences or pairs."""
    return _EVENT_KEY.search(text) is not None


def conversations_of(text: str, file: Path) -> list[Conversation]:
    return _conversations(json_values(text, file, _BETWEEN_RECORDS), f"{file}, line")


def _conversations(records: Iterable[tuple[int, Any]], place: str) -> list[Conversation]:
    trackers = []
    loose: defaultdict[str, list[StoredEvent]] = defaultdict(list)
    for number, record in records:
        record = record if isinstance(record, dict) else {}
        sender_id = str(record.get("sender_id") or "")
        if isinstance(record.get("events"), list):
            trackers.append(Conversation(sender_id, []))
            for event in record["events"]:
                _append(event, trackers[-1].events)
        elif isinstance(record.get("event"), str):
            _append(record, loose[sender_id])
        else:
            raise DataError(f"{place} {number}: expected a tracker with a list of 'events', or an event.")
    return trackers + [Conversation(*each) for each in loose.items()]


def _append(record: object, events: list[StoredEvent]) -> None:
    if not isinstance(record, dict):
        return
    try:
        event = msgspec.convert(record, StoredEvent)
    except UnicodeError:
        event = msgspec.convert(json.loads(json.dumps(record), object_hook=with_whole_keys), StoredEvent)
    if event.kind in ("active_loop", "form"):
        event.in_form = bool(event.name)
    else:
        event.in_form = (
            bool(events) and events[-1].in_form and event.kind not in ("restart", "session_started")
        )
    events.append(event)


def _of_rows(rows: Iterable[Any]) -> Iterator[tuple[int, Any]]:
    for number, sender_id, data in rows:
        try:
            yield number, {**json.loads(data), "sender_id": sender_id}
        except (ValueError, TypeError, RecursionError):
            yield number, None


def _sqlite_rows(file: Path) -> Iterator[Any]:
    try:
        with closing(sqlite3.connect(f"{file.absolute().as_uri()}?mode=ro", uri=True)) as database:
            # In pages, since Rasa can't write for as long as a query runs.
            query, last = _QUERY.replace("ORDER", "WHERE id > ? ORDER") + " LIMIT 5000", -1
            while rows := database.execute(query, [last]).fetchall():
                yield from rows
                last = rows[-1][0]
    except sqlite3.Error as error:
        raise DataError(f"Can't read {file} as Rasa's tracker store: {error}.") from None


def _server_rows(url: str) -> Iterator[Any]:
    """Messages leave out the URL, which may hold a password."""
    try:
        import sqlalchemy  # type: ignore[import-untyped, unused-ignore]
    except ImportError:
        raise DataError("Reading a database by its URL needs SQLAlchemy, which comes with Rasa.") from None
    try:
        address = sqlalchemy.engine.make_url(url)
        if address.get_backend_name() == "sqlite":
            yield from _sqlite_rows(Path(address.database or ""))
            return
        with sqlalchemy.create_engine(address, poolclass=sqlalchemy.pool.NullPool).connect() as database:
            reader = database.execution_options(stream_results=True, postgresql_readonly=True)
            yield from reader.execute(sqlalchemy.text(_QUERY))
    except (sqlalchemy.exc.SQLAlchemyError, ImportError, ValueError) as error:
        cause = str(getattr(error, "orig", error)).strip().partition("\n")[0].replace(url, "...")
        raise DataError(f"Can't read the database as Rasa's tracker store: {cause}") from None
