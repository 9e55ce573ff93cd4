"""Reading corpora and pairs: a file, a folder or a glob, in any of the formats."""

import glob
import logging
import os
import re
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

import charset_normalizer

from rasa_s2stemp.corpus import records, tables
from rasa_s2stemp.corpus.entries import MESSAGE, RESPONSE, SENTENCE, Column, Contents, Entry
from rasa_s2stemp.corpus.records import JSON_SUFFIXES, YAML_SUFFIXES
from rasa_s2stemp.errors import DataError

logger = logging.getLogger(__name__)

MAX_FILE_BYTES = 200_000_000
_SUFFIXES = (".txt", ".csv", ".tsv", *JSON_SUFFIXES, *YAML_SUFFIXES)
_OFFICE_SUFFIXES = (".xlsx", ".xls", ".ods", ".numbers", ".docx", ".doc", ".odt", ".rtf", ".pdf")
_ENCODINGS = ["ascii", "utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "gb18030", "cp1252"]
_COLOUR_CODE = re.compile(r"(?:\x1b|\\u001b)\[[\d;]*m")  # `rasa shell` prints them even into a file
_CODE_FENCE = re.compile(r"^```\w* *$", re.MULTILINE)  # around what was pasted from a chat or a README


class Row(NamedTuple):
    line: int
    cells: list[str]


def read_text(path: Path) -> str:
    if path.suffix.lower() in _OFFICE_SUFFIXES:
        raise DataError(f"{path}: {path.suffix} files aren't read. Save it as text, TSV or CSV.")
    try:
        if path.stat().st_size > MAX_FILE_BYTES:
            raise DataError(f"{path} is larger than the limit of {MAX_FILE_BYTES // 10**6} MB.")
        data = path.read_bytes()
    except OSError as error:
        raise DataError(f"Can't read {path}: {error.strerror}.") from None
    # Judged by the default few short samples, a Windows-1252 "it’s" passes for GB18030.
    match = charset_normalizer.from_bytes(
        data, steps=1, chunk_size=200_000, cp_isolation=_ENCODINGS, threshold=0.5
    ).best()
    if match is None or "\0" in str(match):
        raise DataError(f"{path} is not a text file in a known encoding. Save it as UTF-8 text.")
    if not match.encoding.startswith("utf") and (line := _line_in_utf8(data)):
        raise DataError(f"{path} mixes encodings: line {line} is UTF-8, others aren't. Save it as UTF-8.")
    text = str(match).replace("\r\n", "\n").replace("\r", "\n")
    return _CODE_FENCE.sub("", _COLOUR_CODE.sub("", text))


def _line_in_utf8(data: bytes) -> int | None:
    """The first that is so beyond doubt: a few bytes of GB18030 can be valid UTF-8 by chance."""
    for number, line in enumerate(data.splitlines(), 1):
        if not line.isascii() and len(line) > 12 and line.decode(errors="ignore").encode() == line:
            return number
    return None


def find_files(path: Path) -> tuple[list[Path], list[Path]]:
    """The files that a path or glob names, in order, and those in its folders that are of no known kind."""
    matches = [path]
    if not os.path.lexists(path) and glob.has_magic(str(path)):
        matches = sorted(map(Path, glob.glob(str(path), recursive=True)))  # noqa: PTH207
    files: list[Path] = []
    others: list[Path] = []
    for match in matches:
        if not os.path.isdir(match):  # noqa: PTH112
            files.append(match)
            continue
        for file in visible_files(match):
            (files if file.suffix.lower() in _SUFFIXES else others).append(file)
    if not files:
        raise DataError(f"{path} has no text, CSV, TSV, JSON Lines or YAML file.")
    return list(dict.fromkeys(files)), list(dict.fromkeys(others))


def visible_files(folder: Path) -> list[Path]:
    """The files at any depth, without hidden ones and the lock files of office programs."""

    def refuse(error: OSError) -> None:
        raise DataError(f"Can't read {error.filename}: {error.strerror}.")

    files, walked = [], set()
    for parent, folders, names in os.walk(folder, onerror=refuse, followlinks=True):
        if (real := Path(parent).resolve()) in walked:
            folders.clear()
            continue
        walked.add(real)
        folders[:] = sorted(name for name in folders if not name.startswith((".", "__MACOSX")))
        files += [Path(parent, name) for name in names if not name.startswith((".", "~$"))]
    return sorted(files)


def corpus_contents(path: Path) -> Contents:
    return _contents(path, [SENTENCE], tables.corpus_of)


def pairs_contents(path: Path) -> Contents:
    return _contents(path, [MESSAGE, RESPONSE], tables.pairs_of)


def read_corpus(path: Path) -> list[str]:
    return [entry.cells[0] for entry in _logging_the_rest(corpus_contents(path), path)]


def read_pairs(path: Path) -> list[tuple[str, str]]:
    """(message, response) rows."""
    return [(entry.cells[0], entry.cells[1]) for entry in _logging_the_rest(pairs_contents(path), path)]


def read_columns(path: Path, headers: Sequence[str]) -> list[Row]:
    contents = tables.under_headers(read_text(path), path, [[[header]] for header in headers])
    if contents is None:
        raise DataError(f"{path} needs columns with the headers {', '.join(headers)}.")
    return [Row(entry.line, list(entry.cells)) for entry in _logging_the_rest(contents, path)]


def _contents(path: Path, columns: Sequence[Column], read_table: Callable[[str, Path], Contents]) -> Contents:
    files, others = find_files(path)
    contents = Contents()
    for file in others:
        contents.left_out["files of other kinds"].append(Entry(file, 0, ()))
    for file in files:
        text, suffix = read_text(file), file.suffix.lower()
        if suffix in JSON_SUFFIXES:
            contents.extend(records.entries_of(records.json_items(text, file), file, columns))
        elif suffix in YAML_SUFFIXES:
            contents.extend(records.entries_of(records.yaml_items(text, file), file, columns))
        else:
            contents.extend(read_table(text, file))
    return contents


def _logging_the_rest(contents: Contents, path: Path) -> list[Entry]:
    for what, entries in contents.left_out.items():
        logger.warning("%s: left out %s: %d.", path, what, len(entries))
    return contents.entries
