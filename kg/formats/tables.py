"""Tables as people save them (CSV, TSV, xlsx, JSON Lines), and tables that are safe in a spreadsheet."""

import csv
import io
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import chain, islice
from typing import Any, NamedTuple

import orjson

from kg.errors import InputError, LimitError
from kg.formats.files import (
    MAX_LINE,
    Advance,
    StrPath,
    megabytes,
    open_binary,
    open_text,
    suffix,
    undecodable,
)
from kg.formats.saving import replacing

OnError = Callable[[InputError], None]
Columns = Mapping[str, Sequence[str]]
_Cells = tuple[int, list[str]]

JSON_LINES = (".jsonl", ".ndjson", ".json")
WORKBOOKS = (".xlsx", ".xlsm")
TABLES = (".csv", ".tsv", ".tab", *JSON_LINES, *WORKBOOKS)
HEADER_WITHIN = 30
_SEPARATORS = "\t,;|"
_ESCAPED_BYTE = re.compile("[\udc80-\udcff]")


class Row(NamedTuple):
    """Cells are strings. JSON Lines keeps its own types, with an empty string for null."""

    line: int
    values: dict[str, Any]


def raise_error(error: InputError) -> None:
    raise error


def check_decoded(text: str, path: StrPath, line: int) -> None:
    """Refuse one line of a file that was opened with `surrogateescape` so that the rest can be read."""
    if not text.isascii() and _ESCAPED_BYTE.search(text):
        raise undecodable(path, line)


def column_key(name: str) -> str:
    """`Sense ID`, `sense_id` and `SenseId` are one column."""
    return re.sub(r"[\s_-]+", "", name).casefold()


def read_table(
    path: StrPath,
    required: Columns,
    optional: Columns | None = None,
    *,
    encoding: str | None = None,
    on_error: OnError = raise_error,
    advance: Advance | None = None,
) -> Iterator[Row]:
    """Rows keyed by the caller's column names, each of which maps to its other accepted headings.

    The header is the first row that has every required column, which also settles the separator and
    the sheet. An optional column that the file lacks is absent from `values`. Empty rows are skipped.
    """
    wanted = {name: (name, *others) for name, others in {**required, **(optional or {})}.items()}
    if suffix(path) in WORKBOOKS:
        yield from _under_header(path, _sheets(path), wanted, required, on_error)
        return
    with open_text(path, encoding=encoding, errors="surrogateescape", advance=advance) as stream:
        first, lines = _first_line(stream)
        if suffix(path) in JSON_LINES and re.match(r"\s*(\[\s*(\{|$)|\{\s*$)", first):
            raise InputError(f"{path} is one JSON value, not JSON Lines; put one object on each line")
        if suffix(path) in JSON_LINES or first.lstrip().startswith("{"):
            yield from _objects(path, lines, wanted, required, on_error)
        elif first:
            head = list(islice(lines, HEADER_WITHIN))
            separator = max(_SEPARATORS, key=lambda s: _header_width(path, head, s, wanted, required))
            records = _records(path, chain(head, lines), separator, on_error)
            yield from _under_header(path, [records], wanted, required, on_error)


def read_rows(path: StrPath) -> Iterator[tuple[int, list[str]]]:
    """The line number and cells of each row that is not empty, for a table with no header."""
    if suffix(path) in WORKBOOKS:
        yield from next(_sheets(path))
        return
    with open_text(path) as stream:
        head = list(islice(stream, HEADER_WITHIN))

        def rows_of_one_width(separator: str) -> int:
            widths = [len(cells) for _, cells in _records(path, head, separator, lambda _: None)]
            return max((widths.count(width) for width in widths if width > 1), default=0)

        yield from _records(path, chain(head, stream), max(_SEPARATORS, key=rows_of_one_width), raise_error)


def _first_line(stream: Iterator[str]) -> tuple[str, Iterator[str]]:
    """The first line that is not empty, and all the lines."""
    for count, line in enumerate(stream):
        if line.strip():
            return line, chain(("\n" for _ in range(count)), [line], stream)
    return "", stream


def _positions(headings: Iterable[Any], wanted: Columns) -> dict[str, int]:
    exact = {heading: place for place, heading in reversed(list(enumerate(headings)))}
    loose = {column_key(heading): place for heading, place in exact.items()}
    found = {}
    for name, spellings in wanted.items():
        places = (exact.get(spelling, loose.get(column_key(spelling))) for spelling in spellings)
        if (place := next((p for p in places if p is not None), None)) is not None:
            found[name] = place
    return found


def _header_width(
    path: StrPath, head: list[str], separator: str, wanted: Columns, required: Columns
) -> tuple[bool, int]:
    rows = [cells for _, cells in _records(path, head, separator, lambda _: None)]
    header = next((cells for cells in rows if _positions(cells, wanted).keys() >= required.keys()), None)
    return header is not None, len(header or next(iter(rows), ()))


def _under_header(
    path: StrPath, sheets: Iterable[Iterator[_Cells]], wanted: Columns, required: Columns, on_error: OnError
) -> Iterator[Row]:
    widest: list[str] = []
    for records in sheets:
        for _, header in islice(records, HEADER_WITHIN):
            places = _positions(header, wanted)
            if places.keys() >= required.keys():
                yield from _named(path, records, places, len(header), on_error)
                return
            widest = max(widest, header, key=len)
    raise _missing(f"{path}", "column", required.keys() - _positions(widest, wanted).keys(), widest)


def _missing(where: str, kind: str, names: Iterable[str], present: Iterable[str]) -> InputError:
    lacking = " or ".join(map(repr, sorted(names)))
    has = ", ".join(repr(name[:40]) for name in islice(present, 12)) or "none"
    return InputError(f"{where}: no {kind} named {lacking} (it has {has}); name the right one")


def _named(
    path: StrPath, records: Iterator[_Cells], places: dict[str, int], width: int, on_error: OnError
) -> Iterator[Row]:
    for line, cells in records:
        if any(cell.strip() for cell in cells[width:]):
            problem = f"{len(cells)} cells under {width} headings; quote any cell that holds the separator"
            on_error(InputError(f"{path}, line {line}: {problem}"))
        else:
            yield Row(line, {name: cells[at] if at < len(cells) else "" for name, at in places.items()})


def _records(path: StrPath, lines: Iterable[str], separator: str, on_error: OnError) -> Iterator[_Cells]:
    """A stray quote costs only its own line: the lines that it swallowed are read again.

    Tab-separated files come both quoted and raw, so there a line that is badly quoted is taken as raw.
    """
    csv.field_size_limit(max(csv.field_size_limit(), 2 * MAX_LINE))
    source = iter(lines)
    returned: list[str] = []
    taken: list[str] = []
    length = 0

    def feed() -> Iterator[str]:
        nonlocal length
        # A quote that is open among lines read again would only fail where the last one did.
        while not returned and length <= MAX_LINE and (line := next(source, "")):
            taken.append(line)
            length += len(line)
            yield line

    number, padded = 1, None
    while line := returned.pop() if returned else next(source, ""):
        taken[:], length = [line], len(line)
        cells: list[str] | None = None
        if padded is None and separator in line:  # typed as "a, b"; otherwise spaces belong to the cell
            padded = separator != "\t" and line.count(separator + " ") == line.count(separator)
        if padded or '"' in line:
            with suppress(csv.Error):
                skip = bool(padded) or (separator != "\t" and separator + ' "' in line)
                dialect: dict[str, Any] = {"delimiter": separator, "skipinitialspace": skip}
                cells = next(csv.reader(chain([line], feed()), strict=True, **dialect))
        raw_rows = len(taken) > 1 and all(0 < row.count("\t") == line.count("\t") for row in taken)
        if length > MAX_LINE and not raw_rows:
            raise LimitError(
                f"{path}, line {number}: a quoted cell runs past the limit of {megabytes(MAX_LINE)}; "
                "close its quote, or split it"
            )
        if cells is None or (separator == "\t" and raw_rows):
            returned += reversed(taken[1:])
            del taken[1:]
            cells = line.rstrip("\r\n").split(separator) if separator == "\t" or '"' not in line else None
        try:
            check_decoded("".join(taken), path, number)
            if cells is None:
                raise InputError(f'{path}, line {number}: a quote is unclosed or stray; write it as ""')
        except InputError as error:
            on_error(error)
        else:
            if any(cell.strip() for cell in cells):
                yield number, cells
        number += len(taken)


def _objects(
    path: StrPath, lines: Iterable[str], wanted: Columns, required: Columns, on_error: OnError
) -> Iterator[Row]:
    fields: list[str] | None = None
    places: dict[str, int] = {}
    for number, line in enumerate(lines, 1):
        if line.isspace():
            continue
        try:
            record = _object(line, path, number)
            if list(record) != fields:
                fields = list(record)
                places = _positions(fields, wanted)
            if lacking := required.keys() - places.keys():
                raise _missing(f"{path}, line {number}", "field", lacking, record)
        except InputError as error:
            on_error(error)
            continue
        values = list(record.values())
        yield Row(number, {name: "" if values[at] is None else values[at] for name, at in places.items()})


def _object(line: str, path: StrPath, number: int) -> dict[str, Any]:
    check_decoded(line, path, number)
    try:
        record = orjson.loads(line)
    except orjson.JSONDecodeError as error:
        raise InputError(f"{path}, line {number}: not JSON ({error.msg}); put one object on a line") from None
    if not isinstance(record, dict):
        raise InputError(f"{path}, line {number}: not a JSON object; put one object on a line")
    return record


def _sheets(path: StrPath) -> Iterator[Iterator[_Cells]]:
    from kg.formats.workbook import read_sheets

    with open_binary(path, max_line=None) as stream:
        yield from read_sheets(path, io.BytesIO(stream.read()))


def safe_cell(value: Any) -> Any:
    """An apostrophe keeps a spreadsheet from running text that looks like a formula."""
    if isinstance(value, str) and (value.lstrip()[:1] in ("=", "+", "-", "@") or value[:1] in ("\t", "\r")):
        return "'" + value
    return value


def csv_text(rows: Iterable[Iterable[Any]], separator: str = ",") -> str:
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows(map(safe_cell, row) for row in rows)
    return text.getvalue()


def write_table(path: StrPath, header: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    """Write xlsx, JSON Lines, TSV or CSV, by the extension, whole or not at all."""
    with replacing(path) as file:
        if suffix(path) in WORKBOOKS:
            from kg.formats.workbook import write_sheet

            write_sheet(file, chain([header], rows))
        elif suffix(path) in JSON_LINES:
            file.writelines(orjson.dumps(dict(zip(header, row, strict=True))) + b"\n" for row in rows)
        else:
            separator = "\t" if suffix(path) in (".tsv", ".tab") else ","
            # Excel takes a file for UTF-8 only if it begins with a byte-order mark.
            file.write(csv_text(chain([header], rows), separator).encode("utf-8-sig"))
