"""Plain text, CSV and TSV, as people type them and spreadsheets save them."""

import csv
import re
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path

from rasa_s2stemp.corpus.entries import PAIRS, SENTENCES, Column, Entry, LeftOut, find_columns, names_of
from rasa_s2stemp.errors import DataError

SUFFIXES = (".csv", ".tsv")
LIST_MARK = re.compile(r"^ *(?:[-*•]|\d{1,4}[.)])[^\S\t\n]+", re.MULTILINE)
_SEPARATORS = "\t;|,"  # the rarest in sentences first
_HEADER_WITHIN = 10
_SAMPLE = 1000
_FORMULA_STARTS = ("=", "+", "-", "@")
_SHIELDED = tuple(f"'{start}" for start in _FORMULA_STARTS)


def entries_of(text: str, file: Path, columns: Sequence[Column], left_out: LeftOut) -> list[Entry]:
    """The columns under their headers or, in a corpus or pairs with none, the only ones."""
    is_list = columns == SENTENCES and file.suffix.lower() not in SUFFIXES
    lines = (LIST_MARK.sub("", text) if is_list else text).split("\n")
    for separator in "\t" if is_list else _SEPARATORS + "，；":
        for header in islice(_rows(lines, separator, file), _HEADER_WITHIN):
            if positions := find_columns(header.cells, columns, header.place):
                return list(_under(header, positions, _rows(lines, separator, file, strict=True), left_out))
    if columns not in (SENTENCES, PAIRS):
        raise DataError(f"{file} needs columns with the headers {names_of(columns)}.")
    return _without_header(lines, file, columns)


def tsv_line(cells: Sequence[str]) -> str:
    """Of cells with no tab or line break."""
    quoted = ('"' + cell.replace('"', '""') + '"' if '"' in cell else cell for cell in map(shielded, cells))
    return "\t".join(quoted) + "\n"


def shielded(cell: str) -> str:
    """So that a spreadsheet doesn't run it as a formula."""
    return "'" + cell if cell.lstrip().startswith(_FORMULA_STARTS) else cell


def _under(header: Entry, positions: list[int], rows: Iterator[Entry], left_out: LeftOut) -> Iterator[Entry]:
    for row in rows:
        if row.line < header.line:
            left_out["lines above the header"].append(row)
        elif any(row.cells[len(header.cells) :]):
            raise DataError(f"{row.place}: more columns than headers. Put quotes around the sentence.")
        elif _name(row) != _name(header):  # Files that were joined end to end repeat their header.
            yield row._replace(cells=tuple(row.cells[at] if at < len(row.cells) else "" for at in positions))


def _name(row: Entry) -> str:
    return "".join(row.cells).casefold().lstrip("\ufeff")


def _without_header(lines: list[str], file: Path, columns: Sequence[Column]) -> list[Entry]:
    def filled(separator: str, strict: bool = False) -> Iterator[Entry]:
        rows = _rows(lines, separator, file, strict)
        return (row._replace(cells=tuple(filter(None, row.cells))) for row in rows)

    def splits_most(separator: str) -> bool:
        split = [len(row.cells) > 1 for row in islice(filled(separator), _SAMPLE)]
        return sum(split) > len(split) / 2

    separator = "\t"
    if columns == PAIRS or file.suffix.lower() == ".csv":
        separator = next(filter(splits_most, _SEPARATORS), "\t")
    if separator == "\t" and file.suffix.lower() == ".csv":  # A lone column may have empty ones beside it.
        lines = [line.strip(",;") for line in lines]
    rows, advice = list(filled(separator, strict=True)), f"Put the header(s) {names_of(columns)} on top."
    for row in rows:
        if len(row.cells) != len(columns):
            raise DataError(
                f"{row.place}: expected {len(columns)} column(s), but {separator!r} separates "
                f"{len(row.cells)}. Mend the line, or say which to read: {advice}"
            )
    for row in rows[:1] if columns == PAIRS else ():
        if re.fullmatch("[A-Za-z_]+", "".join(row.cells)) or find_columns(row.cells, SENTENCES, row.place):
            raise DataError(f"{row.place}: {list(row.cells)} could be headers or a pair. {advice}")
    return rows


def _rows(lines: list[str], separator: str, file: Path, strict: bool = False) -> Iterator[Entry]:
    """Those that aren't blank. Text and TSV are often typed, so a stray quote there is just a quote."""
    start = 0
    while start < len(lines):
        rest = (lines[index] + "\n" for index in range(start, len(lines)))
        reader = csv.reader(rest, delimiter=separator, skipinitialspace=True, strict=True)
        try:
            raw, length = next(reader), reader.line_num
        except csv.Error as error:
            if strict and separator != "\t":
                raise DataError(
                    f"{file}, line {start + 1}: a quote is open or misplaced ({error})."
                ) from None
            raw, length = lines[start].split(separator), 1
        cells = tuple(cell[1:] if cell.startswith(_SHIELDED) else cell for cell in map(str.strip, raw))
        if any(cells):
            yield Entry(file, start + 1, cells)
        start += length
