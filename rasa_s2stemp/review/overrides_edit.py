"""Changing the overrides file by splicing its text, so that an author's comments and layout stay."""

import json
import os
import re
import shutil
import textwrap
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML, YAMLError

from rasa_s2stemp.errors import DataError
from rasa_s2stemp.reply.overrides import key_of
from rasa_s2stemp.reply.overrides_file import read_overrides

Item = str | dict[str, str]  # a wording, a move or a pin
_HEADER = (
    "# Bans and pins, by style. Edit them here or in `s2stemp review`. A running server picks them up.\n"
)


def read_items(file: Path) -> dict[tuple[str, str], list[Item]]:
    """Each list as it is written, by its style and key. Raises DataError if the file is broken."""
    if not file.exists():
        return {}
    read_overrides(file)
    sections = (YAML(typ="safe", pure=True).load(file) or {}).items()
    return {
        (str(style), key): items for style, lists in sections for key, items in (lists or {}).items() if items
    }


def set_item(file: Path, style: str, key: str, subject: str, item: Item | None) -> Item | None:
    """Put ``item``, or nothing, in the place of those about ``subject``. Returns the one that was there."""
    expected, same = read_items(file), str.strip if key == "banned_moves" else key_of
    items = expected.pop((style, key), [])
    subjects = (each["message"] if isinstance(each, dict) else each for each in items)
    old = [number for number, each in enumerate(subjects) if same(each) == same(subject)]
    if kept := [each for number, each in enumerate(items) if number not in old] + ([item] if item else []):
        expected[style, key] = kept
    target = file.resolve()  # A link stays a link.
    draft = target.with_name(f".{target.name}.{os.getpid()}")
    try:
        original = target.read_bytes().decode() if target.exists() else _HEADER
        text = original.replace("\r\n", "\n").removesuffix("\n") + "\n"
        for number in reversed(old):
            text = _without(text, _descend(text, [style, key])[1], number)
        text = _with(text, [style, key], item) if item else text
        target.parent.mkdir(parents=True, exist_ok=True)
        with draft.open("w", encoding="utf-8", newline="\r\n" if "\r\n" in original else "\n") as stream:
            if target.exists():
                target.open("r+").close()  # Replacing it would succeed even if it is read-only.
                shutil.copymode(target, draft)
            stream.write(text)
            stream.flush()
            os.fsync(stream.fileno())
        if read_items(draft) != expected:
            raise ValueError
        draft.replace(target)
    except OSError as error:
        raise DataError(f"Can't write {file}: {error.strerror}. Nothing was changed.") from None
    except (DataError, LookupError, ValueError, YAMLError):
        raise DataError(
            f"{file} can't be edited safely in its layout or encoding. Change it by hand."
        ) from None
    finally:
        if draft.exists():
            draft.unlink()
    return items[old[0]] if old else None


def _descend(text: str, path: list[str]) -> tuple[Any, Any, list[str]]:
    """The deepest key on the path, its value, and the rest of the path."""
    name, node = None, YAML(typ="safe", pure=True).compose(text)
    while path and node and node.id == "mapping":
        if not (found := [entry for entry in node.value if entry[0].value == path[0]]):
            break
        (name, node), path = found[0], path[1:]
    return name, node, path


def _with(text: str, path: list[str], item: Item) -> str:
    name, node, missing = _descend(text, path)
    pin = item.items() if isinstance(item, dict) else ()
    block = "- " + ("\n  ".join(f"{key}: {_quoted(value)}" for key, value in pin) or _quoted(item)) + "\n"
    value: Any = [item]
    for key in reversed(missing):
        label = key if re.fullmatch(r"[a-z_]+", key) else _quoted(key)
        block, value = f"{label}:\n{textwrap.indent(block, '  ')}", {key: value}
    if name is None and (node is None or node.id == "scalar"):
        return text + block
    start, end = node.start_mark.index, node.end_mark.index
    if node.id == "scalar" and node.value:  # null or ~
        return text[:start] + _quoted(value) + text[end:]
    if node.id != "scalar" and node.flow_style:
        end = len(text[: end - 1].rstrip().removesuffix(","))
        return text[:end] + (", " if node.value else "") + _quoted(value)[1:-1] + text[end:]
    last, column = (node, node.start_mark.column) if node.value else (name, name.start_mark.column + 2)
    below = text.index("\n", max(end for _, end in _spans(text, last))) + 1
    return text[:below] + textwrap.indent(block, " " * column) + text[below:]


def _without(text: str, items: Any, number: int) -> str:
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


def _quoted(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)
