"""An author's verdicts on replies. They hold users' text, so they are kept where Git doesn't look."""

import json
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import NamedTuple

from rasa_s2stemp.errors import DataError

Key = tuple[str, str, str]  # style, message, reply


class Mark(NamedTuple):
    verdict: str  # "good" or "bad"
    whole: bool  # as in Exchange


class Marks:
    """Each is on disk before it is confirmed, and several processes can share the file."""

    def __init__(self, file: Path) -> None:
        self.file = file
        with self._open() as database:
            database.execute(
                "CREATE TABLE IF NOT EXISTS marks (key TEXT PRIMARY KEY, verdict TEXT, whole INT)"
            )

    def all(self) -> dict[Key, Mark]:
        with self._open() as database:
            rows = database.execute("SELECT key, verdict, whole FROM marks ORDER BY rowid")
            return {tuple(json.loads(key)): Mark(verdict, bool(whole)) for key, verdict, whole in rows}

    def set(self, key: Key, mark: Mark) -> str:
        """An empty verdict takes the mark away. Returns the verdict that it had."""
        stored = json.dumps(key)
        with self._open() as database:
            before = database.execute("SELECT verdict FROM marks WHERE key = ?", [stored]).fetchone()
            database.execute("DELETE FROM marks WHERE key = ?", [stored])
            if mark.verdict:
                database.execute("INSERT INTO marks VALUES (?, ?, ?)", [stored, *mark])
        return before[0] if before else ""

    @contextmanager
    def _open(self) -> Iterator[sqlite3.Connection]:
        try:
            if not self.file.parent.exists():
                self.file.parent.mkdir(0o700, parents=True)
                (self.file.parent / ".gitignore").write_text("*\n")
            with closing(sqlite3.connect(self.file)) as database, database:
                yield database
        except (OSError, sqlite3.Error) as error:
            raise DataError(f"Can't keep marks in {self.file}: {error}.") from None
