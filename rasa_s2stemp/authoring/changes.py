"""Changes to a user's files: showing them, and making all of them or none."""

import difflib
import os
import shutil
import uuid
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

from rasa_s2stemp.errors import DataError

_PREVIEW_LINES = 3


@dataclass(frozen=True)
class Change:
    file: Path
    before: str | None  # None for a new file
    after: str
    abridged: bool = False

    def diff(self) -> Iterator[str]:
        before, after = (self.before or "").splitlines(), self.after.splitlines()
        shown = after[:_PREVIEW_LINES] if self.abridged else after
        old_name = "/dev/null" if self.before is None else self.file.as_posix()
        yield from difflib.unified_diff(before, shown, old_name, self.file.as_posix(), lineterm="")
        if len(shown) < len(after):
            yield f"... and {len(after) - len(shown)} more lines"


def apply(changes: Sequence[Change]) -> None:
    """Raises DataError, with every file as it was, if one can't be written or has changed meanwhile."""
    with ExitStack() as scratch, ExitStack() as undo:
        for change in changes:
            try:
                _make(change, scratch, undo)
            except OSError as error:
                raise DataError(
                    f"Can't write {change.file}: {error.strerror}. Nothing was changed."
                ) from None
        undo.pop_all()


def _make(change: Change, scratch: ExitStack, undo: ExitStack) -> None:
    if change.before is None:
        for folder in reversed(change.file.parents):
            if not folder.exists():
                folder.mkdir()
                undo.callback(folder.rmdir)
        with change.file.open("xb") as stream:
            undo.callback(change.file.unlink)
            stream.write(change.after.encode())
        return

    file = change.file.resolve()  # A link stays a link.
    if file.read_bytes() != change.before.encode():
        raise DataError(f"{change.file} was edited meanwhile, so nothing was changed. Run this again.")
    if not os.access(file, os.W_OK):
        raise DataError(f"{change.file} is read-only. Nothing was changed.")
    # Both versions are whole on disk first, so that neither the change nor its undoing needs space.
    old, new = (file.with_name(f".{file.name}.{uuid.uuid4().hex[:8]}") for _ in range(2))
    for copy in (old, new):
        scratch.callback(copy.unlink, missing_ok=True)
        shutil.copy2(file, copy)
    new.write_bytes(change.after.encode())
    undo.callback(old.replace, file)
    new.replace(file)
