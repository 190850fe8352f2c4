"""Any command's results on standard output: a table for people, JSON Lines, or CSV."""

import re
import sys
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain, islice
from typing import Any

import orjson

from kg.formats.tables import csv_text

ROW_FORMATS = ("table", "jsonl", "csv")
_MEASURED_ROWS = 1000
_WIDEST_PADDING = 60
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029]+")


def printable(text: str) -> str:
    """One line, with nothing that a terminal would obey."""
    return text if text.isprintable() else _CONTROL.sub(" ", text)


def print_rows(rows: Iterable[Mapping[str, Any]], format: str = "table") -> None:
    """A table or CSV takes its columns from the first row, and prints nothing if there is none."""
    if format == "jsonl":
        options = orjson.OPT_APPEND_NEWLINE | orjson.OPT_SERIALIZE_NUMPY | orjson.OPT_NON_STR_KEYS
        sys.stdout.writelines(orjson.dumps(dict(row), str, options).decode() for row in rows)
        return
    rows = iter(rows)
    if (first := next(rows, None)) is None:
        return
    if format == "csv":
        whole = ([_whole_cell(row.get(name)) for name in first] for row in chain([first], rows))
        sys.stdout.flush()  # bytes, or Windows would double the carriage returns
        sys.stdout.buffer.writelines(csv_text([row]).encode() for row in chain([list(first)], whole))
        return
    header = [printable(name) for name in first]
    numeric = [isinstance(value, int | float) for value in first.values()]
    cells = ([_cell(row.get(name)) for name in first] for row in chain([first], rows))
    head = list(islice(cells, _MEASURED_ROWS))
    if sys.stdout.isatty() and len(head) < _MEASURED_ROWS:
        _print_wrapped(header, numeric, head)
        return
    widths = [min(max(map(len, column)), _WIDEST_PADDING) for column in zip(header, *head, strict=True)]
    for line in chain([header], head, cells):
        columns = zip(line, widths, numeric, strict=True)
        print("  ".join(text.rjust(n) if right else text.ljust(n) for text, n, right in columns).rstrip())


def _whole_cell(value: Any) -> Any:
    return _cell(value) if isinstance(value, list | tuple | Mapping) else value


def _cell(value: Any) -> str:
    match value:
        case None:
            return ""
        case float():
            return f"{value:.1f}" if abs(value) >= 1000 else repr(float(f"{value:.4g}"))
        case list() | tuple():
            return ", ".join(map(_cell, value))
        case Mapping():
            return "{" + ", ".join(f"{_cell(name)}: {_cell(item)}" for name, item in value.items()) + "}"
    return printable(str(value))


def _print_wrapped(header: Sequence[str], numeric: Sequence[bool], rows: Iterable[Sequence[str]]) -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Table

    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for name, right in zip(header, numeric, strict=True):
        table.add_column(name, justify="right" if right else "left", overflow="fold")
    for row in rows:
        table.add_row(*row)
    Console(markup=False, emoji=False, highlight=False).print(table)
