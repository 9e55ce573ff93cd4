"""Adding to a YAML file by inserting text, so that all that was there stays as it was written."""

import json
import re
import textwrap
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML

from rasa_s2stemp.authoring.project import parse_yaml
from rasa_s2stemp.errors import DataError

_LINE = re.compile(r"[^\n]*\n")
_FIRST_INDENT = re.compile(r"^( *)[^\s#]", re.MULTILINE)


def add_under(text: str, key: str, block: str, file: Path) -> str:
    """Add list items or mapping entries, given as unindented YAML, at the end of a top-level key.

    The result is parsed to prove that nothing else has changed. Raises DataError if it can't be done.
    """
    mark, text = text[: text.startswith("\ufeff")], text.removeprefix("\ufeff")
    newline = "\r\n" if text.count("\r\n") * 2 > text.count("\n") else "\n"
    if text and not text.endswith("\n"):
        text += newline
    document, added = parse_yaml(text, file) or {}, parse_yaml(block, file)
    old = document.get(key) or type(added)()
    if type(old) is not type(added):
        raise DataError(f"{file}: {key!r} must be a {'list' if isinstance(added, list) else 'mapping'}.")
    expected = {**document, key: old + added if isinstance(added, list) else old | added}
    for start, end, insert in _edits(text, key, block, added):
        edited = text[:start] + insert.replace("\n", newline) + text[end:]
        with suppress(DataError):
            if parse_yaml(edited, file) == expected:
                return mark + edited
    raise DataError(
        f"{file} is laid out in a way that can't be edited safely. Add this under {key!r}:\n{block}"
    )


def _edits(text: str, key: str, block: str, added: Any) -> Iterator[tuple[int, int, str]]:
    """Ways to make the edit, best first: a span of the text, and what takes its place."""
    root = YAML(typ="safe", pure=True).compose(text)
    entries = root.value if root is not None and root.id == "mapping" else []
    ends = [*(name.start_mark.index for name, _ in entries[1:]), root.end_mark.index] if entries else []
    for (name, value), end in zip(entries, ends, strict=True):
        if name.value != key:
            continue
        below = text.index("\n", name.end_mark.index) + 1
        if value.id == "scalar" and not value.value:
            yield below, below, textwrap.indent(block, "  ")
        elif value.id == "scalar" or not value.value:  # null, ~, [] or {}
            start, stop = len(text[: value.start_mark.index].rstrip(" ")), value.end_mark.index
            below = text.index("\n", stop) + 1
            comment = text[stop:below].rstrip("\r\n")
            yield start, below, f"{comment}\n{textwrap.indent(block, '  ')}"
        elif value.flow_style:
            last = (value.value[-1][1] if value.id == "mapping" else value.value[-1]).end_mark.index
            yield last, last, ", " + json.dumps(added, ensure_ascii=False)[1:-1]
        elif indent := _FIRST_INDENT.search(text, below):
            # Blank lines and comments at the margin introduce the next key.
            lines = list(_LINE.finditer(text, below, end))
            while lines and (not lines[-1][0].strip() or lines[-1][0].startswith("#")):
                lines.pop()
            for position in (*(line.end() for line in lines[-1:]), end):
                yield position, position, textwrap.indent(block, indent[1])
        return
    gap = "\n" if text.strip() and not text.endswith(("\n\n", "\n\r\n")) else ""
    for position in (len(text), *ends[-1:]):
        yield position, position, f"{gap}{key}:\n{textwrap.indent(block, '  ')}"
