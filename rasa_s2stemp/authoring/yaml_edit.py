"""Adding to a YAML file by inserting text, so that all that was there stays as it was written."""

import json
import re
from contextlib import suppress
from pathlib import Path
from textwrap import indent
from typing import Any

from rasa_s2stemp.corpus.documents import parse_yaml, parser
from rasa_s2stemp.errors import DataError

Place = tuple[str | int, ...]  # the keys and positions that lead to a list or mapping


def add_under(text: str, blocks: dict[Place, str], file: Path) -> str:
    """Add list items or mapping entries, given as unindented YAML. A place's last keys may be new.

    The result is parsed to prove that nothing else has changed. Raises DataError if it can't be done.
    """
    mark, text = text[: text.startswith("\ufeff")], text.removeprefix("\ufeff")
    newline = "\r\n" if text.count("\r\n") * 2 > text.count("\n") else "\n"
    text += newline if text and not text.endswith("\n") else ""
    expected, edited = parse_yaml(text, file) or {}, text
    with parser(file) as yaml:
        root = yaml.compose(text)
    with suppress(DataError, TypeError):  # from a layout or a value that isn't as expected
        edits = [_edit(text, root, place, block, file) for place, block in blocks.items()]
        for start, end, insert in sorted(edits, reverse=True):
            edited = edited[:start] + insert.replace("\n", newline) + edited[end:]
        for place, block in blocks.items():
            expected = _with(expected, place, parse_yaml(block, file))
        if parse_yaml(edited, file) == expected:
            return mark + edited
    by_hand = "".join(f"\nUnder {' > '.join(map(str, place))}:\n{block}" for place, block in blocks.items())
    raise DataError(f"{file} can't be edited safely, so add this yourself.{by_hand}")


def quoted(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)


def _with(value: Any, place: Place, added: Any) -> Any:
    if not place:
        return added if value is None else value + added if isinstance(added, list) else value | added
    if isinstance(value, list):
        return [_with(item, place[1:], added) if at == place[0] else item for at, item in enumerate(value)]
    return {**(value or {}), place[0]: _with((value or {}).get(place[0]), place[1:], added)}


def _edit(text: str, node: Any, place: Place, block: str, file: Path) -> tuple[int, int, str]:
    """A span of the text, and what takes its place."""
    key, in_flow, missing = None, False, list(place)
    for step in place:
        entries = node.value if node and node.id == "mapping" else []
        if isinstance(step, int) and not entries:
            node = node.value[step]
        elif entry := next((entry for entry in entries if entry[0].value == step), None):
            in_flow, (key, node) = node.flow_style, entry
        else:
            break
        missing.pop(0)
    for step in reversed(missing):
        label = step if re.fullmatch("[a-z_]+", str(step)) else quoted(step)
        block = f"{label}:\n{indent(block, '  ')}"
    if node is None or (node.id == "scalar" and not key):  # only comments, or ---
        return len(text), len(text), block
    end = node.end_mark.index
    if key and (node.id == "scalar" or not (node.value or in_flow)):  # nothing, null, [] or {}
        colon = text.index(":", key.end_mark.index) + 1
        below = text.index("\n", colon) + 1
        comment = text[colon if node.value == "" else end : below].rstrip("\r\n")
        return colon, below, f"{comment}\n{indent(block, ' ' * (key.start_mark.column + 2))}"
    if node.flow_style:
        items = quoted(parse_yaml(block, file))[1:-1]
        if not node.value:
            return end - 1, end - 1, items
        end = (node.value[-1][1] if node.id == "mapping" else node.value[-1]).end_mark.index
        return end, end, f", {items}"
    # Blank lines, and comments no deeper than the key, introduce what comes next.
    lines, depth = text[: text.rfind("\n", 0, end) + 1].splitlines(True), key.start_mark.column if key else 0
    while re.match(rf"\s*$| {{0,{depth}}}#", lines[-1]):
        lines.pop()
    end = sum(map(len, lines))
    return end, end, indent(block, " " * node.start_mark.column)
