"""What every output format does. Blocks are rendered wherever they were tagged, and joined in one place."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from importlib import import_module

from kg.errors import InputError
from kg.formats.documents import Piece
from kg.formats.files import StrPath, suffix
from kg.spans import Span
from kg.text.units import Units

Analyze = Callable[[Sequence[str]], Units]

_WRITERS = {
    "table": "terminal.TableWriter",
    "jsonl": "flat.JsonlWriter",
    "csv": "flat.CsvWriter",
    "tsv": "flat.TsvWriter",
    "conllu": "conllu_writer.ConlluWriter",
    "key": "flat.KeyWriter",
    "html": "html.PageWriter",
}
FORMATS = tuple(_WRITERS)
_FORMAT_OF_SUFFIX = {f".{name}": name for name in FORMATS} | {
    ".ndjson": "jsonl",
    ".json": "jsonl",
    ".conll": "conllu",
    ".htm": "html",
}
_UNWRITABLE = (".xlsx", ".xls", ".ods", ".xml", ".parquet", ".docx", ".pdf")


def format_of(path: StrPath) -> str:
    if ".key.txt" in str(path).lower():
        return "key"
    if suffix(path) in _UNWRITABLE:
        raise InputError(f"tags cannot be written as {suffix(path)}; end the name in .csv, .jsonl or .html")
    return _FORMAT_OF_SUFFIX.get(suffix(path), "table")


@dataclass(frozen=True)
class Style:
    """`width` and `colour` describe the terminal, if there is one. `single` means one short text."""

    format: str = "jsonl"
    explain: bool = False
    single: bool = False
    width: int | None = None
    colour: bool = False

    def writer(self) -> "Writer":
        module, _, name = _WRITERS[self.format].partition(".")
        return getattr(import_module(f"kg.formats.{module}"), name)(self)


class Writer:
    """`render` depends on its piece alone, so batches and workers change no byte of the output."""

    def __init__(self, style: Style) -> None:
        self.style = style

    def begin(self) -> bytes:
        return b""

    def render(self, piece: Piece, spans: list[Span], analyze: Analyze) -> bytes:
        raise NotImplementedError

    def join(self, rendered: bytes) -> bytes:
        """Called on rendered pieces, several at a time, in their order."""
        return rendered

    def end(self) -> bytes:
        return b""
