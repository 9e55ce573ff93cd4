"""Reading corpus and pairs files as people save them."""

import csv
import io
from dataclasses import dataclass
from pathlib import Path

import charset_normalizer

from rasa_s2stemp.errors import DataError

MAX_FILE_BYTES = 200_000_000
_ENCODINGS = ["ascii", "utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "gb18030", "cp1252"]
_SEPARATORS = {"\t": "tabs", ";": "semicolons", ",": "commas", "|": "bars"}
_MESSAGE_HEADERS = {"message", "messages", "消息"}
_RESPONSE_HEADERS = {"response", "responses", "reply", "replies", "回复"}
_SENTENCE_HEADERS = {"sentence", "sentences", "text", "question", "questions", "句子", *_RESPONSE_HEADERS}
_HEADER_WITHIN = 10


@dataclass(frozen=True)
class _Row:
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
        for separator in _SEPARATORS:
            rows = _rows(text, separator, path)
            if columns := _below_header(rows, [_SENTENCE_HEADERS], path):
                return [row.cells[0] for row in columns]
        rows = _rows(text, "\t" if path.suffix.lower() == ".tsv" else ",", path)
        sentences = [[cell for cell in row.cells if cell] for row in rows]
    else:
        rows = [_Row(n, line.split("\t")) for n, line in enumerate(text.split("\n"), 1) if line.strip()]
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
    for separator in _SEPARATORS:
        rows = _below_header(_rows(text, separator, path), [_MESSAGE_HEADERS, _RESPONSE_HEADERS], path)
        if rows is not None:
            break
    else:
        rows = _without_header(text, path)
    return [(row.cells[0], row.cells[1]) for row in rows]


def _read_data(path: Path) -> str:
    if path.suffix.lower() in (".json", ".jsonl", ".yml", ".yaml", ".xlsx", ".xls", ".docx"):
        raise DataError(f"{path}: {path.suffix} files aren't read. Save it as text, TSV or CSV.")
    return read_text(path)


def _rows(text: str, separator: str, path: Path) -> list[_Row]:
    """The rows that aren't blank."""
    rows = []
    try:
        if separator == "\t":
            # Tab-separated files are often typed, and then a quote is just a quote.
            for number, line in enumerate(text.split("\n"), 1):
                rows.append(_Row(number, [_unquoted(cell.strip()) for cell in line.split("\t")]))
        else:
            reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
            rows = [_Row(reader.line_num, [cell.strip() for cell in cells]) for cells in reader]
    except csv.Error as error:
        raise DataError(f"{path}, line {reader.line_num}: {error}. Is a quote left open?") from None
    return [row for row in rows if any(row.cells)]


def _unquoted(cell: str) -> str:
    inner = cell[1:-1]
    if len(cell) > 1 and cell[0] == cell[-1] == '"' and '"' not in inner.replace('""', ""):
        return inner.replace('""', '"').strip()
    return cell


def _below_header(rows: list[_Row], wanted: list[set[str]], path: Path) -> list[_Row] | None:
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
                body.append(_Row(row.line, [cells[indices[0]] for indices in found]))
        return body
    return None


def _without_header(text: str, path: Path) -> list[_Row]:
    def filled(row: _Row) -> _Row:
        return _Row(row.line, [cell for cell in row.cells if cell])

    tables = {separator: list(map(filled, _rows(text, separator, path))) for separator in _SEPARATORS}
    separator = max(tables, key=lambda key: sum(len(row.cells) == 2 for row in tables[key]))
    for row in tables[separator]:
        if len(row.cells) != 2:
            raise DataError(
                f"{path}, line {row.line}: expected a message and a response separated by "
                f"{_SEPARATORS[separator]}, but found {len(row.cells)} column(s). Mend the line, or "
                "add the headers 'message' and 'response' above the first pair."
            )
    return tables[separator]
