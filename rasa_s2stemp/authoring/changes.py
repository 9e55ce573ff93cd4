"""Changes to a user's files: showing them, and making all of them or none."""

import difflib
import os
import shutil
import uuid
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import NamedTuple

from rasa_s2stemp.errors import DataError


class Change(NamedTuple):
    file: Path
    before: str | None  # None for a new file
    after: str

    def diff(self) -> Iterator[str]:
        before, after = (self.before or "").splitlines(), self.after.splitlines()
        old_name = "/dev/null" if self.before is None else self.file.as_posix()
        return difflib.unified_diff(before, after, old_name, self.file.as_posix(), lineterm="")


def apply(changes: Iterable[Change]) -> None:
    """Raises DataError, with every file as it was, if one can't be written or has changed meanwhile."""
    with ExitStack() as scratch:
        drafts = {}  # All are whole on disk before any takes its file's place.
        for name, before, after in changes:
            file = name.resolve()  # A link stays a link.
            drafts[file] = draft = file.with_name(f".{file.name}.{uuid.uuid4().hex[:8]}")
            try:
                if (file.read_bytes().decode(errors="replace") if file.exists() else None) != before:
                    raise DataError(f"{name} was edited meanwhile, so nothing was changed. Run this again.")
                file.parent.mkdir(parents=True, exist_ok=True)
                draft.touch()
                scratch.callback(draft.unlink, missing_ok=True)
                if before is not None:
                    shutil.copy(file, draft)  # with its permissions, so that a read-only file is refused
                draft.write_bytes(after.encode())
                with draft.open("rb+") as written:
                    os.fsync(written.fileno())  # or a crash could leave the file empty
            except OSError as error:
                raise DataError(f"Can't write {name}: {error.strerror}. Nothing was changed.") from None
        for file, draft in drafts.items():
            draft.replace(file)
