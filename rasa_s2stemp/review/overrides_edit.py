"""Changing the overrides file by splicing its text, so that an author's comments and layout stay."""

import re
import textwrap
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML, YAMLError

from rasa_s2stemp.authoring.changes import Change, apply
from rasa_s2stemp.authoring.yaml_edit import add_under, quoted
from rasa_s2stemp.corpus.documents import read_exactly
from rasa_s2stemp.errors import DataError
from rasa_s2stemp.reply.overrides import key_of
from rasa_s2stemp.reply.overrides_file import load_as_written, parse_overrides, read_overrides

Item = str | dict[str, str]  # a wording, a move or a pin
_HEADER = (
    "# Bans and pins, by style. Edit them here or in `s2stemp review`. A running server picks them up.\n"
)


def read_items(file: Path) -> dict[tuple[str, str], list[Item]]:
    """Each list as it is written, by its style and key. Raises DataError if the file is broken."""
    return _items(file.read_bytes(), file) if read_overrides(file, optional=True) else {}


def set_item(file: Path, style: str, key: str, subject: str, item: Item | None) -> Item | None:
    """Put ``item``, or nothing, in the place of those about ``subject``. Returns the one that was there."""
    before = read_exactly(file) if file.exists() else None
    text = _HEADER if before is None else before.replace("\r\n", "\n").removesuffix("\n") + "\n"
    expected, same = _items(text, file), str.strip if key == "banned_moves" else key_of
    items = expected.pop((style, key), [])
    subjects = (each["message"] if isinstance(each, dict) else each for each in items)
    old = [number for number, each in enumerate(subjects) if same(each) == same(subject)]
    if kept := [each for number, each in enumerate(items) if number not in old] + ([item] if item else []):
        expected[style, key] = kept
    try:
        for number in reversed(old):
            text = _without(text, style, key, number)
        text = add_under(text, {(style, key): _block(item)}, file) if item else text
        if _items(text, file) != expected:
            raise ValueError
    except (DataError, LookupError, ValueError, YAMLError):
        raise DataError(f"{file} can't be edited safely in its layout. Change it by hand.") from None
    apply([Change(file, before, text.replace("\n", "\r\n") if "\r\n" in (before or "") else text)])
    return items[old[0]] if old else None


def _items(text: str | bytes, file: Path) -> dict[tuple[str, str], list[Item]]:
    parse_overrides(text, file)
    sections = (load_as_written(text) or {}).items()
    return {
        (str(style), key): items for style, lists in sections for key, items in (lists or {}).items() if items
    }


def _block(item: Item) -> str:
    pin = item.items() if isinstance(item, dict) else ()
    return "- " + ("\n  ".join(f"{key}: {quoted(value)}" for key, value in pin) or quoted(item)) + "\n"


def _without(text: str, style: str, key: str, number: int) -> str:
    items = YAML(typ="safe", pure=True).compose(text)
    for step in (style, key):
        items = {name.value: node for name, node in items.value}[step]
    item = items.value[number]
    if items.flow_style:
        return text[: item.start_mark.index] + re.sub(r"^\s*, *", "", text[item.end_mark.index :])
    spans = list(_spans(text, item))
    start, end = text.rindex("\n", 0, item.start_mark.index) + 1, text.index("\n", spans[-1][1]) + 1
    gaps = (text[a:b] for (_, a), (b, _) in zip(spans, [*spans[1:], (end, end)], strict=True))
    comments = "".join(comment for gap in gaps for comment in re.findall("#.*\n", gap))
    return text[:start] + textwrap.indent(comments, " " * items.start_mark.column) + text[end:]


def _spans(text: str, node: Any) -> Iterator[tuple[int, int]]:
    """Where the node's values stand. Comments can only be between them."""
    if node.id != "scalar" and not node.flow_style:
        for child in sum(node.value, ()) if node.id == "mapping" else node.value:
            yield from _spans(text, child)
    elif node.value != "":
        yield node.start_mark.index, len(text[: node.end_mark.index].rstrip())
