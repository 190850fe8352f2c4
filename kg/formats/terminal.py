"""Tagged text as a table for people to read."""

import textwrap
from collections.abc import Iterator
from itertools import chain

from kg.formats.documents import Piece
from kg.formats.rows import printable
from kg.formats.writer import Analyze, Writer
from kg.spans import Span

_RIVALS = 3
_CLUES = 5
_NARROWEST_DEFINITION = 24
_BOLD, _DIM, _CYAN, _YELLOW = 1, 2, 36, 33


def relation_name(relation: str | None) -> str:
    return (relation or "").lower().replace("_", " ")


def reasons(span: Span) -> Iterator[tuple[str, str]]:
    """Why a span has its sense, as labelled lines."""
    rivals = [candidate for candidate in span.candidates if candidate.sense.id != span.id]
    if not rivals:
        yield "why", "the word has no other sense here"
    for sense, score in rivals[:_RIVALS]:
        yield "rival", f"{sense.name} {score:.2f}  {sense.definition}"
    explanation = span.explain()
    if rivals and explanation.shares:
        yield "methods", ", ".join(f"{name} {share:+.2f}" for name, share in explanation.shares.items())
    if explanation.clues:
        yield "clues", ", ".join(f"{clue.text} ({clue.method})" for clue in explanation.clues[:_CLUES])
    if explanation.path:
        steps = (f"-[{relation_name(step.relation)}]- {step.name}" for step in explanation.path[1:])
        yield "path", " ".join([explanation.path[0].name, *steps])
    for other in span.aligned:
        yield "also", f"{other.id} ({other.relation})"


class TableWriter(Writer):
    """Columns fit a single text. In a stream their widths are fixed, since what follows is unknown."""

    def render(self, piece: Piece, spans: list[Span], analyze: Analyze) -> bytes:
        widths = (7, 16, 24)
        if self.style.single:
            cells = [("start", "word", "sense"), *((str(s.start), s.text, s.name) for s in spans)]
            widths = tuple(min(max(map(len, column)), 32) for column in zip(*cells, strict=True))  # type: ignore[assignment]
        start, word, sense = widths
        lines = []
        if piece.position == 0:
            lines.append(
                self._paint(f"{'start':>{start}}  {'word':{word}}  {'sense':{sense}}  conf  definition", _DIM)
            )
        if piece.first and not self.style.single:
            lines.append(self._paint(f"# {printable(str(piece.block.doc))}", _BOLD))
        for span in spans:
            columns = (
                (f"{span.start:{start}}", _DIM),
                (f"{printable(span.text):{word}}", _BOLD),
                (f"{printable(span.name):{sense}}", _CYAN),
                (f"{span.confidence:.2f}", _YELLOW if span.confidence < 0.5 else 0),
            )
            lead = "".join([self._paint(text, colour) + "  " for text, colour in columns])
            lines.append(
                self._hang(lead, sum(len(text) + 2 for text, _ in columns), span.definition, start + 4)
            )
            if self.style.explain:
                for label, text in reasons(span):
                    lead = f"{'':{start + 4}}{label:9}"
                    lines.append(self._hang(self._paint(lead, _DIM), len(lead), text, len(lead)))
        return "\n".join(chain(lines, [""])).encode()

    def _paint(self, text: str, code: int) -> str:
        return f"\x1b[{code}m{text}\x1b[0m" if code and self.style.colour else text

    def _hang(self, lead: str, column: int, text: str, fallback: int) -> str:
        """`text` after `lead`, wrapped under itself; or, where that leaves no room, on the lines below."""
        text, width = printable(text), self.style.width
        if width is None or column + len(text) <= width:
            return lead + text
        if width - column < _NARROWEST_DEFINITION and fallback < column:
            lead, column = f"{lead.rstrip()}\n{'':{fallback}}", fallback
        return lead + f"\n{'':{column}}".join(textwrap.wrap(text, max(width - column, 10)))
