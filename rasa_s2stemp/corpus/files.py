"""Reading corpora and pairs: a file, a folder or a glob, in any of the formats."""

import glob
import logging
import os
import re
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from rasa_s2stemp.corpus import records, tables
from rasa_s2stemp.corpus.entries import PAIRS, SENTENCES, Column, Entry, LeftOut
from rasa_s2stemp.errors import DataError

logger = logging.getLogger(__name__)

MAX_FILE_BYTES = 200_000_000
_SUFFIXES = (".txt", *tables.SUFFIXES, *records.SUFFIXES)
_OFFICE_SUFFIXES = (".xlsx", ".xls", ".ods", ".numbers", ".docx", ".doc", ".odt", ".rtf", ".pdf")
_ENCODINGS = ["ascii", "utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "gb18030", "cp1252"]
# The colours of `rasa shell`, the fence around what was copied from a chat, and a hint for Excel.
_WRAPPING = re.compile(r"(?:\x1b|\\u001b)\[[\d;]*m|^```\w* *$|\Asep=.$", re.MULTILINE)
# What the accents and punctuation of UTF-8 look like in Windows-1252 and in GB18030.
_GARBLED = re.compile("[ÂÃ][\xa0-\xbf]|â€|[锛銆紵紒]")


def read_text(path: Path) -> str:
    from charset_normalizer import from_bytes

    if path.suffix.lower() in _OFFICE_SUFFIXES:
        raise DataError(f"{path}: {path.suffix} files aren't read. Save it as text, TSV or CSV.")
    try:
        if path.stat().st_size > MAX_FILE_BYTES:
            raise DataError(f"{path} is larger than the limit of {MAX_FILE_BYTES // 10**6} MB.")
        # Judged by the default few short samples, a Windows-1252 "it’s" passes for GB18030.
        match = from_bytes(path.read_bytes(), 1, 200_000, threshold=0.5, cp_isolation=_ENCODINGS).best()
    except OSError as error:
        raise DataError(f"Can't read {path}: {error.strerror}.") from None
    if match is None or "\0" in str(match):
        raise DataError(f"{path} is not a text file in one known encoding. Save it as UTF-8 text.")
    return _WRAPPING.sub("", str(match).replace("\r\n", "\n").replace("\r", "\n"))


def find_files(path: Path) -> tuple[list[Path], list[Path]]:
    """The files that a path or glob names, in order, and those in its folders that are of no known kind."""
    matches = [path]
    if not os.path.lexists(path) and glob.has_magic(str(path)):
        matches = sorted(map(Path, glob.glob(str(path), recursive=True)))  # noqa: PTH207
    found = {
        file: file == match or file.suffix.lower() in _SUFFIXES
        for match in matches
        for file in (visible_files(match) if os.path.isdir(match) else [match])  # noqa: PTH112
    }
    files = [file for file, known in found.items() if known]
    if not files:
        raise DataError(f"{path} has no text, CSV, TSV, JSON Lines or YAML file.")
    return files, [file for file, known in found.items() if not known]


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


def read_entries(path: Path, columns: Sequence[Column], left_out: LeftOut) -> list[Entry]:
    """Those of every file that the path names. What is passed over goes into ``left_out``."""
    files, others = find_files(path)
    for file in others:
        left_out["files of other kinds"].append(Entry(file, 0, ()))
    return [entry for file in files for entry in entries_of(read_text(file), file, columns, left_out)]


def entries_of(text: str, file: Path, columns: Sequence[Column], left_out: LeftOut) -> list[Entry]:
    if garbled := _GARBLED.search(text):
        line = text.count("\n", 0, garbled.start()) + 1
        raise DataError(
            f"{file}, line {line}: garbled text, as when a file mixes encodings. Save it as UTF-8."
        )
    if file.suffix.lower() in records.SUFFIXES:
        return list(records.entries_of(text, file, columns))
    return tables.entries_of(text, file, columns, left_out)


def read_corpus(path: Path) -> list[str]:
    return [entry.cells[0] for entry in _read_and_log(path, SENTENCES)]


def read_pairs(path: Path) -> list[tuple[str, str]]:
    """(message, response) rows."""
    return [(entry.cells[0], entry.cells[1]) for entry in _read_and_log(path, PAIRS)]


def read_columns(path: Path, headers: Sequence[str]) -> list[tuple[int, tuple[str, ...]]]:
    """Each row's line, and its cells under those headers."""
    return [(row.line, row.cells) for row in _read_and_log(path, [[[header]] for header in headers])]


def _read_and_log(path: Path, columns: Sequence[Column]) -> list[Entry]:
    left_out: LeftOut = defaultdict(list)
    entries = read_entries(path, columns, left_out)
    for what, others in left_out.items():
        logger.warning("%s: left out %s: %d.", path, what, len(others))
    return entries
