"""Plain text, CSV and TSV, as people type them and spreadsheets save them."""

import csv
import io
import re
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path

from rasa_s2stemp.corpus.entries import (
    MESSAGE,
    RESPONSE,
    SENTENCE,
    Column,
    Contents,
    Entry,
    find_columns,
    plain_name,
)
from rasa_s2stemp.errors import DataError

_SEPARATORS = {"\t": "tabs", ";": "semicolons", ",": "commas", "|": "bars"}
# Chinese sentences are full of these, so only a header can show that one is the separator.
_FULL_WIDTH_SEPARATORS = "，；"
_HEADER_WITHIN = 10
_SAMPLE = 1000
# Tab-separated files are often typed, so a quote is just a quote unless it wraps the whole cell.
_TAB_CELL = re.compile(r' *"((?:[^"\t]|"")*)" *(\t|\n|\Z)|([^\t\n]*)(\t|\n|\Z)')
_LIST_MARK = re.compile(r"(?:[-*•]|\d{1,4}[.)])\s+")
_FORMULA_STARTS = ("=", "+", "-", "@")
_SHIELDED = tuple(f"'{start}" for start in _FORMULA_STARTS)
_BARE_WORD = re.compile(r"[A-Za-z_]+")


def corpus_of(text: str, file: Path) -> Contents:
    """The lines of a text file, or a table's sentence column or only column."""
    suffix = file.suffix.lower()
    if (suffix in (".csv", ".tsv") or "\t" in text) and (headed := under_headers(text, file, [SENTENCE])):
        return headed
    if suffix == ".csv":
        return Contents(list(_only_column(text, file)))
    lines = list(map(_filled, _rows(text, "\t", file)))
    for line in lines:
        if len(line.cells) > 1:
            raise _several_columns(line)
    if lines and find_columns(lines[0].cells, [SENTENCE], lines[0].place):
        del lines[0]
    return Contents([_without_list_mark(line) for line in lines])


def pairs_of(text: str, file: Path) -> Contents:
    """The message and response columns or, with no header, the only two."""
    if headed := under_headers(text, file, [MESSAGE, RESPONSE]):
        return headed
    separator = _pairs_separator(text, file)
    rows = list(map(_filled, _rows(text, separator, file, strict=True)))
    advice = "the headers 'message' and 'response' above the first pair."
    for row in rows:
        if len(row.cells) != 2:
            raise DataError(
                f"{row.place}: expected a message and a response separated by {_SEPARATORS[separator]}, "
                f"but found {len(row.cells)} column(s). Mend the line, or add {advice}"
            )
    if rows and all(map(_BARE_WORD.fullmatch, rows[0].cells)):
        raise DataError(f"{rows[0].place}: {list(rows[0].cells)} could be headers or a pair. Put {advice}")
    return Contents(rows)


def under_headers(text: str, file: Path, columns: Sequence[Column]) -> Contents | None:
    """The wanted columns, with whichever separator shows their headers, or None if none does."""
    for separator in (*_SEPARATORS, *_FULL_WIDTH_SEPARATORS):
        for header in islice(_rows(text, separator, file), _HEADER_WITHIN):
            if positions := find_columns(header.cells, columns, header.place):
                return _body(_rows(text, separator, file, strict=True), header, positions)
    return None


def tsv_line(cells: Sequence[str]) -> str:
    """Cells with no tab or line break, written so that a spreadsheet runs none as a formula."""
    shielded = ("'" + cell if cell.startswith(_FORMULA_STARTS) else cell for cell in cells)
    return "\t".join('"' + cell.replace('"', '""') + '"' if '"' in cell else cell for cell in shielded) + "\n"


def _body(rows: Iterator[Entry], header: Entry, positions: list[int]) -> Contents:
    contents, width = Contents(), len(header.cells)
    names = [plain_name(header.cells[position]) for position in positions]
    for row in rows:
        if row.line < header.line:
            contents.left_out["lines above the header"].append(row)
            continue
        if any(row.cells[width:]):
            raise DataError(
                f"{row.place}: more columns than the header has. "
                'Put straight quotes (") around a sentence that holds the separator.'
            )
        cells = tuple(row.cells[position] if position < len(row.cells) else "" for position in positions)
        # Files that were joined end to end repeat their header.
        if plain_name(cells[0]) != names[0] or list(map(plain_name, cells)) != names:
            contents.entries.append(Entry(row.file, row.line, cells))
    return contents


def _pairs_separator(text: str, file: Path) -> str:
    """The one that gives most rows two columns. Sentences hold commas but no tabs, so tabs come first."""
    widths = {separator: _widths(text, separator, file) for separator in _SEPARATORS}
    if _mostly_several(widths["\t"]):
        return "\t"
    best = max(widths, key=lambda separator: widths[separator].count(2))
    if widths[best].count(2) > len(widths[best]) / 2:
        return best
    usual = "," if file.suffix.lower() == ".csv" else "\t"
    return next((separator for separator in widths if _mostly_several(widths[separator])), usual)


def _mostly_several(widths: list[int]) -> bool:
    return sum(width > 1 for width in widths) > len(widths) / 2


def _only_column(text: str, file: Path) -> Iterator[Entry]:
    """A spreadsheet that separates with semicolons puts no quotes around a sentence with a comma."""
    for separator in _SEPARATORS:
        if _mostly_several(_widths(text, separator, file)):
            rows = map(_filled, _rows(text, separator, file))
            raise _several_columns(next(row for row in rows if len(row.cells) > 1))
    for row in map(_filled, _rows(re.sub(r"(?m)^[,;]+|(?<![,;])[,;]+$", "", text), "\t", file)):
        if len(row.cells) > 1:
            raise _several_columns(row)
        yield row


def _several_columns(row: Entry) -> DataError:
    return DataError(
        f"{row.place}: a corpus has one sentence a line, but this has {len(row.cells)} columns. "
        "Put the header 'sentence' above the right column, or give the file as pairs."
    )


def _without_list_mark(line: Entry) -> Entry:
    mark = _LIST_MARK.match(line.cells[0])
    return line._replace(cells=(line.cells[0][mark.end() :],)) if mark else line


def _filled(row: Entry) -> Entry:
    return row if all(row.cells) else row._replace(cells=tuple(filter(None, row.cells)))


def _widths(text: str, separator: str, file: Path) -> list[int]:
    return [len(_filled(row).cells) for row in islice(_rows(text, separator, file), _SAMPLE)]


def _rows(text: str, separator: str, file: Path, strict: bool = False) -> Iterator[Entry]:
    """The rows that aren't blank. Once the separator is known, ``strict`` refuses misplaced quotes."""
    split = _split_at_tabs(text) if separator == "\t" else _split_as_csv(text, separator, file, strict)
    for line, raw in split:
        cells = tuple(cell[1:] if cell.startswith(_SHIELDED) else cell for cell in map(str.strip, raw))
        if any(cells):
            yield Entry(file, line, cells)


def _split_at_tabs(text: str) -> Iterator[tuple[int, list[str]]]:
    first = line = 1
    cells = []
    for match in _TAB_CELL.finditer(text):
        quoted = match[1]
        cells.append(match[3] if quoted is None else quoted.replace('""', '"'))
        line += match[0].count("\n")
        if (match[2] or match[4]) != "\t":
            yield first, cells
            first, cells = line, []


def _split_as_csv(text: str, separator: str, file: Path, strict: bool) -> Iterator[tuple[int, list[str]]]:
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True, strict=strict)
    line = 1
    try:
        for cells in reader:
            yield line, cells
            line = reader.line_num + 1
    except csv.Error as error:
        if strict:
            raise DataError(f"{file}, line {line}: a quote is left open or misplaced ({error}).") from None
