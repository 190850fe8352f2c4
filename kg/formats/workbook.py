"""Excel workbooks, for `tables`."""

import warnings
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, BinaryIO
from zipfile import ZipFile

import openpyxl
from openpyxl.cell import WriteOnlyCell
from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE

from kg.errors import InputError, KgError, LimitError
from kg.formats.files import MAX_EXPANDED, MAX_EXPANSION_RATIO, StrPath, megabytes


@contextmanager
def _readable(path: StrPath) -> Iterator[None]:
    try:
        yield
    except KgError:
        raise
    except Exception as error:  # openpyxl lets through whatever zip and XML parsing raise
        raise InputError(f"{path} is not a readable workbook ({error}); save it as .xlsx or CSV") from error


def read_sheets(path: StrPath, file: BinaryIO) -> Iterator[Iterator[tuple[int, list[str]]]]:
    with _readable(path), warnings.catch_warnings(action="ignore"):
        members = ZipFile(file).infolist()
        limit = max(MAX_EXPANDED, MAX_EXPANSION_RATIO * sum(member.compress_size for member in members))
        if sum(member.file_size for member in members) > limit:
            raise LimitError(f"{path} expands past the limit of {megabytes(limit)}; save it as CSV")
        book = openpyxl.load_workbook(file, read_only=True, data_only=True)
    for sheet in sorted(book.worksheets, key=lambda sheet: sheet.sheet_state != "visible"):
        yield _rows(path, sheet)


def _rows(path: StrPath, sheet: Any) -> Iterator[tuple[int, list[str]]]:
    with _readable(path):
        sheet.reset_dimensions()  # some programs record a wrong size
        for number, row in enumerate(sheet.iter_rows(values_only=True), 1):
            cells = list(map(_text, row))
            if any(cell.strip() for cell in cells):
                yield number, cells


def _text(value: Any) -> str:
    if isinstance(value, float):
        return str(value).removesuffix(".0")
    return "" if value is None else str(value)


def write_sheet(file: BinaryIO, rows: Iterable[Sequence[Any]]) -> None:
    book = openpyxl.Workbook(write_only=True)
    sheet = book.create_sheet()
    sheet.freeze_panes = "A2"

    def as_cell(value: Any) -> Any:
        if not isinstance(value, str):
            return value
        cell = WriteOnlyCell(sheet, ILLEGAL_CHARACTERS_RE.sub(" ", value))
        cell.data_type = "s"  # text stays text, even if it begins with "="
        return cell

    for row in rows:
        sheet.append([as_cell(value) for value in row])
    book.save(file)
