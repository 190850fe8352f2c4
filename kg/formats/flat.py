"""The formats with one line for each span: JSON Lines, CSV, TSV and the scorer's key file."""

from collections.abc import Iterable
from operator import attrgetter
from typing import Any

import orjson

from kg.formats.documents import Piece
from kg.formats.tables import csv_text
from kg.formats.terminal import reasons
from kg.formats.writer import Analyze, Writer
from kg.spans import Span

CSV_COLUMNS = (
    *("doc", "start", "end", "text", "lemma", "pos", "id", "name", "key"),
    *("definition", "confidence", "category", "ili"),
)


class JsonlWriter(Writer):
    def render(self, piece: Piece, spans: list[Span], analyze: Analyze) -> bytes:
        if not spans:
            return b""
        explain = self.style.explain
        rows = [span.to_dict(explain) for span in spans]
        if instances := dict(piece.instances):
            for span, row in zip(spans, rows, strict=True):
                row["instance"] = instances.get(span.unit)
        # One call is quicker than one a row. A bare quote cannot stand inside a JSON string,
        # so this sequence occurs only between rows.
        return orjson.dumps(rows)[1:-1].replace(b'},{"doc":', b'}\n{"doc":') + b"\n"


class CsvWriter(Writer):
    separator = ","

    def begin(self) -> bytes:
        return self._text([(*CSV_COLUMNS, "explanation") if self.style.explain else CSV_COLUMNS])

    def render(self, piece: Piece, spans: list[Span], analyze: Analyze) -> bytes:
        cells = attrgetter(*CSV_COLUMNS)
        if not self.style.explain:
            return self._text(map(cells, spans))
        return self._text(
            (*cells(span), "; ".join(f"{label}: {text}" for label, text in reasons(span))) for span in spans
        )

    def _text(self, rows: Iterable[Iterable[Any]]) -> bytes:
        return csv_text(rows, self.separator).encode()


class TsvWriter(CsvWriter):
    separator = "\t"


class KeyWriter(Writer):
    """Raw text has no instance ids, so there a span is named `doc:start-end`."""

    def render(self, piece: Piece, spans: list[Span], analyze: Analyze) -> bytes:
        if piece.block.sentences is None:
            answers = [(f"{span.doc}:{span.start}-{span.end}", span) for span in spans]
        else:
            instances = dict(piece.instances)
            answers = [(instances[span.unit], span) for span in spans if span.unit in instances]
        return "".join(f"{'_'.join(name.split())} {span.key}\n" for name, span in answers).encode()
