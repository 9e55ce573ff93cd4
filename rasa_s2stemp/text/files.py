"""Reading corpus and pairs files as people save them."""

import csv
import io
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import charset_normalizer

from rasa_s2stemp.errors import DataError

MAX_FILE_BYTES = 200_000_000
_ENCODINGS = ["ascii", "utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "gb18030", "cp1252"]
_SEPARATORS = {"\t": "tabs", ";": "semicolons", ",": "commas", "|": "bars"}
_MESSAGE_HEADERS = {"message", "messages", "消息"}
_RESPONSE_HEADERS = {"response", "responses", "reply", "replies", "回复"}
_SENTENCE_HEADERS = {"sentence", "sentences", "text", "question", "questions", "句子", *_RESPONSE_HEADERS}
_HEADER_WITHIN = 10


class Row(NamedTuple):
    line: int
    cells: list[str]


def read_text(path: Path) -> str:
    try:
        if path.stat().st_size > MAX_FILE_BYTES:
            raise DataError(f"{path} is larger than the limit of {MAX_FILE_BYTES // 10**6} MB.")
        data = path.read_bytes()
    except OSError as error:
        raise DataError(f"Can't read {path}: {error.strerror}.") from None
    match = charset_normalizer.from_bytes(data, cp_isolation=_ENCODINGS, threshold=0.5).best()
    if match is None or "\0" in str(match):
        raise DataError(f"{path} is not a text file in a known encoding. Save it as UTF-8 text.")
    return str(match).replace("\r\n", "\n").replace("\r", "\n")


def read_corpus(path: Path) -> list[str]:
    """The lines of a text file, or the cells of a table's only column or its sentence column."""
    text = _read_data(path)
    if path.suffix.lower() in (".csv", ".tsv"):
        if (column := _headed(text, [_SENTENCE_HEADERS], path)) is not None:
            return [row.cells[0] for row in column]
        rows = _rows(text, "\t" if path.suffix.lower() == ".tsv" else ",", path, strict=True)
        sentences = [[cell for cell in row.cells if cell] for row in rows]
    else:
        rows = [Row(n, line.split("\t")) for n, line in enumerate(text.split("\n"), 1) if line.strip()]
        sentences = [[cell.strip() for cell in row.cells if cell.strip()] for row in rows]
    for row, cells in zip(rows, sentences, strict=True):
        if len(cells) > 1:
            raise DataError(
                f"{path}, line {row.line}: a corpus has one sentence a line, but this has {len(cells)} "
                "columns. Head the right column 'sentence' in a .csv or .tsv file, or give it as pairs."
            )
    return [cells[0] for cells in sentences]


def read_pairs(path: Path) -> list[tuple[str, str]]:
    """(message, response) rows: the columns with those headers or, with no header, the only two."""
    text = _read_data(path)
    rows = _headed(text, [_MESSAGE_HEADERS, _RESPONSE_HEADERS], path)
    return [(row.cells[0], row.cells[1]) for row in (_without_header(text, path) if rows is None else rows)]


def read_columns(path: Path, headers: Sequence[str]) -> list[Row]:
    rows = _headed(_read_data(path), [{header} for header in headers], path)
    if rows is None:
        raise DataError(f"{path} needs columns with the headers {', '.join(headers)}.")
    return rows


def _headed(text: str, wanted: list[set[str]], path: Path) -> list[Row] | None:
    """The wanted columns, with whichever separator shows their headers, or None if none does."""
    for separator in _SEPARATORS:
        if (rows := _below_header(_rows(text, separator, path), wanted, path)) is not None:
            _rows(text, separator, path, strict=True)
            return rows
    return None


def _read_data(path: Path) -> str:
    if path.suffix.lower() in (".json", ".jsonl", ".yml", ".yaml", ".xlsx", ".xls", ".docx"):
        raise DataError(f"{path}: {path.suffix} files aren't read. Save it as text, TSV or CSV.")
    return read_text(path)


def _rows(text: str, separator: str, path: Path, strict: bool = False) -> list[Row]:
    """The rows that aren't blank. Once the separator is known, ``strict`` refuses misplaced quotes."""
    rows: list[Row] = []
    try:
        if separator == "\t":
            # Tab-separated files are often typed, and then a quote is just a quote.
            for number, line in enumerate(text.split("\n"), 1):
                rows.append(Row(number, [_unquoted(cell.strip()) for cell in line.split("\t")]))
        else:
            reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True, strict=strict)
            for cells in reader:
                rows.append(Row(reader.line_num, [cell.strip() for cell in cells]))
    except csv.Error as error:
        line = rows[-1].line + 1 if rows else 1
        raise DataError(f"{path}, line {line}: a quote is left open or misplaced ({error}).") from None
    return [row for row in rows if any(row.cells)]


def _unquoted(cell: str) -> str:
    inner = cell[1:-1]
    if len(cell) > 1 and cell[0] == cell[-1] == '"' and '"' not in inner.replace('""', ""):
        return inner.replace('""', '"').strip()
    return cell


def _below_header(rows: list[Row], wanted: list[set[str]], path: Path) -> list[Row] | None:
    """The wanted columns of the rows under the header, or None if there is no such header."""
    for position, header in enumerate(rows[:_HEADER_WITHIN]):
        names = [cell.casefold() for cell in header.cells]
        found = [[index for index, name in enumerate(names) if name in choices] for choices in wanted]
        if not all(found):
            continue
        if any(len(indices) > 1 for indices in found):
            raise DataError(f"{path}, line {header.line}: two columns have headers that mean the same.")
        body = []
        for row in rows[position + 1 :]:
            if any(row.cells[len(names) :]):
                raise DataError(
                    f"{path}, line {row.line}: more columns than the header has. "
                    "Put quotes around a sentence that holds the separator."
                )
            cells = row.cells + [""] * len(names)
            if [cell.casefold() for cell in row.cells] != names:
                body.append(Row(row.line, [cells[indices[0]] for indices in found]))
        return body
    return None


def _without_header(text: str, path: Path) -> list[Row]:
    def filled(row: Row) -> Row:
        return Row(row.line, [cell for cell in row.cells if cell])

    tables = {separator: list(map(filled, _rows(text, separator, path))) for separator in _SEPARATORS}
    separator = max(tables, key=lambda key: sum(len(row.cells) == 2 for row in tables[key]))
    _rows(text, separator, path, strict=True)
    for row in tables[separator]:
        if len(row.cells) != 2:
            raise DataError(
                f"{path}, line {row.line}: expected a message and a response separated by "
                f"{_SEPARATORS[separator]}, but found {len(row.cells)} column(s). Mend the line, or "
                "add the headers 'message' and 'response' above the first pair."
            )
    return tables[separator]
