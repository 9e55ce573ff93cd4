"""JSON Lines, JSON and YAML: lists whose items are sentences, pairs, or records with named fields."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

import yaml

from rasa_s2stemp.corpus.entries import Column, Contents, Entry, find_columns
from rasa_s2stemp.errors import DataError

Item = tuple[int, Any]  # a line number, and the value that starts there

JSON_SUFFIXES = (".jsonl", ".ndjson", ".json")
YAML_SUFFIXES = (".yml", ".yaml")
_BETWEEN_VALUES = re.compile(r"[\s,\ufeff]*")
_LIST_OF_RECORDS = re.compile(r"\s*\[\s*[\[{]")
_COMMENT = re.compile(r"[ \t]+#(\S?)")
_DEEPEST = 20


def entries_of(items: Iterable[Item], file: Path, columns: Sequence[Column]) -> Contents:
    contents = Contents()
    known: dict[tuple[str, ...], list[int] | None] = {}
    for line, item in items:
        if isinstance(item, dict):
            keys, values = tuple(item), list(item.values())
            if keys not in known:
                known[keys] = find_columns(keys, columns, f"{file}, line {line}")
            if (positions := known[keys]) is None:
                hint = " Text with a colon needs quotes." if file.suffix.lower() in YAML_SUFFIXES else ""
                raise DataError(
                    f"{file}, line {line}: expected the key(s) {_names(columns)}, but found "
                    f"{[key[:40] for key in keys[:5]]}.{hint}"
                )
            cells = [values[position] for position in positions]
        elif item in (None, ""):
            cells = [""] * len(columns)
        else:
            cells = item if isinstance(item, list) else [item]
        if len(cells) != len(columns) or not all(cell is None or isinstance(cell, str) for cell in cells):
            raise DataError(f"{file}, line {line}: expected text for {_names(columns)}, and nothing else.")
        contents.entries.append(Entry(file, line, tuple((cell or "").strip() for cell in cells)))
    return contents


def json_items(text: str, file: Path) -> Iterator[Item]:
    """The values of JSON Lines, or the items of a file that is one JSON list. Numbers come as text."""
    is_list = file.suffix.lower() == ".json" or _LIST_OF_RECORDS.match(text)
    if is_list and text.lstrip().startswith("[") and text.rstrip().endswith("]"):
        text = text.replace("[", " ", 1).rstrip()[:-1]
    decoder = json.JSONDecoder(parse_int=str, parse_float=str, strict=False)
    line, counted, end = 1, 0, 0
    while (gap := _BETWEEN_VALUES.match(text, end)) and gap.end() < len(text):
        line += text.count("\n", counted, gap.end())
        counted = gap.end()
        try:
            value, end = decoder.raw_decode(text, counted)
        except json.JSONDecodeError as error:
            raise DataError(f"{file}, line {error.lineno}: not valid JSON ({error.msg}).") from None
        except RecursionError:
            raise DataError(f"{file}, line {line}: nested too deeply.") from None
        yield line, value


def yaml_items(text: str, file: Path) -> list[Item]:
    """The items of a YAML list, which may be under one key. Every value comes as text, even ``No``."""
    try:
        return _YamlList(text, file).items()
    except yaml.YAMLError as error:
        raise yaml_error(error, file) from None


def yaml_error(error: Exception, file: Path) -> DataError:
    mark = getattr(error, "problem_mark", None)
    problem = " ".join(str(getattr(error, "problem", None) or error).split())[:200]
    return DataError(f"{file}{f', line {mark.line + 1}' if mark else ''}: not valid YAML ({problem}).")


def _names(columns: Sequence[Column]) -> str:
    return " and ".join(repr(column[0][0]) for column in columns)


class _YamlList:
    """Reads the parser's events, which carry line numbers and take far less memory than its nodes."""

    def __init__(self, text: str, file: Path) -> None:
        self._events = yaml.parse(text, Loader=getattr(yaml, "CBaseLoader", yaml.BaseLoader))
        self._file, self._lines = file, text.split("\n")
        self._anchors: dict[str, Any] = {}

    def items(self) -> list[Item]:
        items: list[Item] = []
        for event in self._events:
            if isinstance(event, yaml.MappingStartEvent):
                items += self._only_list(event)
            elif isinstance(event, yaml.NodeEvent):
                found = self._list(event)
                if found is None and getattr(event, "value", None) != "":
                    raise self._error(event, "expected a list, with '- ' before each item")
                items += found or []
        return items

    def _only_list(self, start: Any) -> list[Item]:
        lists: dict[str, list[Item]] = {}
        for key in self._children():
            name = str(self._value(key, 1))[:40]
            if (found := self._list(next(self._events))) is not None:
                if lists:
                    raise self._error(key, f"a second list, {name!r}. Keep one list in a file")
                lists[name] = found
        if not lists:
            raise self._error(start, "expected a list, with '- ' before each item")
        return lists.popitem()[1]

    def _list(self, event: Any) -> list[Item] | None:
        if isinstance(event, yaml.SequenceStartEvent):
            return [(child.start_mark.line + 1, self._value(child, 1)) for child in self._children()]
        value = self._value(event, 1)
        if getattr(event, "style", None) == "|":  # as in Rasa's "examples: |"
            lines = enumerate(value.split("\n"), event.start_mark.line + 2)
            return [(number, line.strip().removeprefix("- ")) for number, line in lines if line.strip()]
        return None

    def _value(self, event: Any, depth: int) -> Any:
        value: Any
        if depth > _DEEPEST:
            raise self._error(event, "nested too deeply")
        if isinstance(event, yaml.AliasEvent):
            if event.anchor not in self._anchors:
                raise self._error(event, "a sentence that starts with * needs quotes")
            return self._anchors[event.anchor]
        if isinstance(event, yaml.ScalarEvent):
            self._refuse_cut_sentence(event)
            value = "" if not event.style and event.value in ("~", "null") else event.value
        else:
            value = [self._value(child, depth + 1) for child in self._children()]
            if isinstance(event, yaml.MappingStartEvent):
                keys = value[::2]
                if not all(isinstance(key, str) for key in keys) or len(set(keys)) < len(keys):
                    raise self._error(event, "a key is repeated or is not text. Start each item with '- '")
                value = dict(zip(keys, value[1::2], strict=True))
        if event.anchor:
            self._anchors[event.anchor] = value
        return value

    def _refuse_cut_sentence(self, event: Any) -> None:
        """To YAML, the end of "Is room #4 free?" is a comment. One after a whole sentence is."""
        line = self._lines[min(event.end_mark.line, len(self._lines) - 1)]
        comment = _COMMENT.match(line, event.end_mark.column)
        if comment and event.value and not event.style and (comment[1] or event.value[-1] not in ".?!。？！"):
            raise self._error(event, "YAML drops what follows ' #'. Put quotes around the sentence")

    def _children(self) -> Iterator[Any]:
        while not isinstance(event := next(self._events), yaml.CollectionEndEvent):
            yield event

    def _error(self, event: Any, cause: str) -> DataError:
        return DataError(f"{self._file}, line {event.start_mark.line + 1}: {cause}.")
