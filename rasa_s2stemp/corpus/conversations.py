"""Stored conversations: Rasa's tracker JSON, an event broker's JSON Lines, or an SQL tracker store."""

import json
import math
import re
import sqlite3
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import closing
from pathlib import Path
from typing import Any, NamedTuple

from rasa_s2stemp.corpus.files import read_text
from rasa_s2stemp.corpus.records import json_values
from rasa_s2stemp.errors import DataError

DATABASE_SUFFIXES = (".db", ".sqlite", ".sqlite3")
_QUERY = "SELECT id, sender_id, data FROM events ORDER BY id"  # Rasa's SQL event broker has the same table.
_BETWEEN_RECORDS = re.compile(r"[\s,\[\]\ufeff]*")  # They may be in a list, or not.
_EVENT_KEY = re.compile(r'"events?"\s*:')


class Event(NamedTuple):
    """Clients can put anything into an event, so whatever has the wrong type counts as absent."""

    kind: str  # "user", "bot", "slot", "session_started" and Rasa's other names
    time: float
    text: str  # of a message, or a slot's value
    name: str  # of a slot, form or action, or the response that a bot's message came from
    in_form: bool
    buttons: bool
    result: dict[str, Any]  # the s2stemp_result of a bot's message


class Conversation(NamedTuple):
    sender_id: str
    events: list[Event]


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
    loose: defaultdict[str, list[Event]] = defaultdict(list)
    for number, record in records:
        sender_id = str(_get(record, "sender_id", object) or "")
        if (listed := _get(record, "events", list)) is not None:
            trackers.append(Conversation(sender_id, []))
            for event in listed:
                _append(event, trackers[-1].events)
        elif _get(record, "event", str):
            _append(record, loose[sender_id])
        else:
            raise DataError(f"{place} {number}: expected a tracker with a list of 'events', or an event.")
    return trackers + [Conversation(*each) for each in loose.items()]


def _append(event: object, events: list[Event]) -> None:
    kind, metadata = _get(event, "event", str) or "", _get(event, "metadata", dict)
    name = (_get(metadata, "utter_action", str) if kind == "bot" else _get(event, "name", str)) or ""
    if kind in ("active_loop", "form"):
        in_form = bool(name)
    else:
        in_form = bool(events) and events[-1].in_form and kind not in ("restart", "session_started")
    text = _get(event, "value" if kind == "slot" else "text", str) or ""
    buttons = bool(_get(_get(event, "data", dict), "buttons", list))
    result = (kind == "bot" and _get(metadata, "s2stemp_result", dict)) or {}
    time = _get(event, "timestamp", int | float) or 0
    events.append(Event(kind, time if abs(time) < math.inf else 0, text, name, in_form, buttons, result))


def _get(record: object, key: str, kind: Any) -> Any:
    value = record.get(key) if isinstance(record, dict) else None
    return value if isinstance(value, kind) else None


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
