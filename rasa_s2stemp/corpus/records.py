"""JSON Lines, JSON and YAML: lists whose items are sentences, pairs, or records with named fields."""

import json
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from rasa_s2stemp.corpus import documents
from rasa_s2stemp.corpus.entries import Column, Entry, find_columns, names_of
from rasa_s2stemp.errors import DataError

JSON_SUFFIXES = (".jsonl", ".ndjson", ".json")
SUFFIXES = (*JSON_SUFFIXES, *documents.SUFFIXES)
_BETWEEN_VALUES = re.compile(r"[\s,\ufeff]*")
# To YAML, the end of "Is room #4 free?" is a comment. One after a whole sentence is.
_CUT_SHORT = re.compile(r"[ \t]+#\S|(?<![.?!。？！])[ \t]+#")


def entries_of(text: str, file: Path, columns: Sequence[Column]) -> Iterator[Entry]:
    is_json = file.suffix.lower() in JSON_SUFFIXES
    for line, item in _json_items(text, file) if is_json else _yaml_items(text, file):
        place, cells = f"{file}, line {line}", item if isinstance(item, list) else [item]
        if isinstance(item, dict):
            if (positions := find_columns(list(item), columns, place)) is None:
                hint = "" if is_json else " Text with a colon needs quotes."
                raise DataError(f"{place}: needs the key(s) {names_of(columns)}, not {[*item]!s:.99}.{hint}")
            cells = [list(item.values())[position] for position in positions]
        elif item in (None, ""):
            cells *= len(columns)
        if len(cells) != len(columns) or not all(isinstance(cell, str | None) for cell in cells):
            raise DataError(f"{place}: expected text for {names_of(columns)}, and nothing else.")
        yield Entry(file, line, tuple((cell or "").strip() for cell in cells))


def _json_items(text: str, file: Path) -> Iterator[tuple[int, Any]]:
    """Each value of JSON Lines or of one JSON list, with its line. Numbers come as text."""
    is_list = file.suffix.lower() == ".json" or re.match(r"\s*\[\s*[\[{]", text)
    if is_list and text.lstrip().startswith("[") and text.rstrip().endswith("]"):
        text = text.replace("[", " ", 1).rstrip()[:-1]
    return json_values(text, file, _BETWEEN_VALUES, parse_int=str, parse_float=str)


def json_values(text: str, file: Path, between: re.Pattern[str], **options: Any) -> Iterator[tuple[int, Any]]:
    """One at a time, with its line: a whole export of conversations would take gigabytes."""
    decoder, line, start, end = json.JSONDecoder(strict=False, **options), 1, 0, 0
    while (gap := between.match(text, end)) and gap.end() < len(text):
        line, start = line + text.count("\n", start, gap.end()), gap.end()
        try:
            value, end = decoder.raw_decode(text, start)
        except (ValueError, RecursionError) as error:
            line = getattr(error, "lineno", line)
            cause = getattr(error, "msg", "nested too deeply, or too long a number")
            raise DataError(f"{file}, line {line}: not valid JSON ({cause}).") from None
        yield line, value


def _yaml_items(text: str, file: Path) -> Iterator[tuple[int, Any]]:
    """Each item of a list, which may be under one key, with its line. Every value is text, even ``No``."""

    def value(node: Any, nested: bool = False) -> Any:
        if node.id == "scalar":
            if node.value and not node.style and _CUT_SHORT.match(text, node.end_mark.index):
                raise refusal(node, "YAML drops what follows ' #'. Put quotes around the sentence")
            return "" if node.tag.endswith(":null") else node.value
        if nested or node.id == "sequence":
            return () if nested else [value(child, True) for child in node.value]
        record = {str(value(key, True)): value(child, True) for key, child in node.value}
        if len(record) < len(node.value):
            raise refusal(node, "a key is repeated. Start each item with '- '")
        return record

    def refusal(node: Any, cause: str) -> DataError:
        return DataError(f"{file}, line {node.start_mark.line + 1}: {cause}.")

    with documents.parser(file) as yaml:
        roots = [root for root in yaml.compose_all(text) if root.value != ""]
    for root in roots:
        nodes = [node for _, node in root.value] if root.id == "mapping" else [root]
        lists = [node for node in nodes if node.id == "sequence" or getattr(node, "style", None) == "|"]
        if len(lists) != 1:
            raise refusal(root, f"expected one list, with '- ' before each item, but found {len(lists)}")
        if lists[0].id == "sequence":
            yield from ((node.start_mark.line + 1, value(node)) for node in lists[0].value)
        else:  # as in Rasa's "examples: |"
            lines = enumerate(lists[0].value.split("\n"), lists[0].start_mark.line + 2)
            yield from ((number, line.strip().removeprefix("- ")) for number, line in lines if line.strip())
