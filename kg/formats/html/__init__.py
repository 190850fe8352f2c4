"""Tagged text as one self-contained page, or as a view in a notebook."""

from html import escape
from importlib.resources import files
from typing import Any

import orjson

from kg.formats.documents import Piece
from kg.formats.html.diagram import layout
from kg.formats.terminal import relation_name
from kg.formats.writer import Analyze, Style, Writer
from kg.spans import Block, Candidate, Span, Tagged

EXPLAINED = 20_000
"""Evidence is worked out for this many characters of a page, or for all of it with `--explain`."""

_CANDIDATES = 6
_DRAWN_RIVALS = 2
_CLUES = 6
_LABELLED = 600
# Brackets the data that blocks share. The text never holds it, and JSON escapes it.
_SHARED = b"\0"


def notebook_view(tagged: Tagged) -> str:
    writer = PageWriter(Style("html", single=True))
    shown = [span for span in tagged if span.end <= EXPLAINED]
    text = tagged.text[:EXPLAINED] + (" […]" if len(tagged.text) > EXPLAINED else "")
    body = writer.join(writer.section(Piece(Block(0, 0, text), first=True), shown))
    return writer.view_opening() + body.decode() + writer.view_closing()


def _asset(name: str) -> str:
    return files(__name__).joinpath(name).read_text("utf-8")


def _text(text: str) -> str:
    return escape(text).replace("\0", "\ufffd")


def _json(value: Any) -> bytes:
    return orjson.dumps(value).replace(b"<", rb"\u003c")


class PageWriter(Writer):
    """Each block carries its words' data, parsed on the first click. A definition is written once a page."""

    def __init__(self, style: Style) -> None:
        super().__init__(style)
        self.written: set[int] = set()

    def begin(self) -> bytes:
        return (_asset("head.html") + self.view_opening()).encode()

    def end(self) -> bytes:
        return f"{self.view_closing()}</body>\n</html>\n".encode()

    def view_opening(self) -> str:
        return f"<style>{_asset('page.css')}</style>\n{_asset('opening.html')}"

    def view_closing(self) -> str:
        return f"{_asset('closing.html')}<script>{_asset('page.js')}</script>\n"

    def render(self, piece: Piece, spans: list[Span], analyze: Analyze) -> bytes:
        return self.section(piece, spans)

    def section(self, piece: Piece, spans: list[Span]) -> bytes:
        doc, offset, text, _ = piece.block
        html = [f"<h2>{_text(str(doc))}</h2>"] if piece.first and not self.style.single else []
        short = self.style.single and piece.first and len(text) <= _LABELLED
        html.append(
            '<p class="kg-block kg-short" dir="auto">' if short else '<p class="kg-block" dir="auto">'
        )
        shared: dict[str, Any] = {}
        candidates = {span.start: span.candidates for span in spans}
        words, position = [], 0
        for span in spans:
            start, end = span.start - offset, span.end - offset
            shade = min(int(span.confidence * 5), 4)
            html.append(_text(text[position:start]))
            html.append(f'<mark class="c{shade}" title="{_text(span.name)}">{_text(text[start:end])}</mark>')
            position = end
            explained = self.style.explain or piece.position + start < EXPLAINED
            words.append(_word(span, candidates, shared, explained))
        html.append(f'{_text(text[position:])}</p><script type="application/json">')
        entries = b"\n".join(_json({key: value})[1:-1] for key, value in shared.items())
        markup = "".join(html).encode("utf-8", "replace")
        return b"".join([markup, _json(words), b"</script>\n", _SHARED, entries, _SHARED])

    def join(self, rendered: bytes) -> bytes:
        segments = rendered.split(_SHARED)
        for place in range(1, len(segments), 2):
            new = [entry for entry in segments[place].splitlines() if hash(entry) not in self.written]
            self.written.update(map(hash, new))
            script = b'<script type="application/json" class="kg-shared">{%s}</script>\n' % b",".join(new)
            segments[place] = script if new else b""
        return b"".join(segments)


def _word(
    span: Span, candidates: dict[int, list[Candidate]], shared: dict[str, Any], explained: bool
) -> list[Any]:
    """The lemma, the number of senses, the likeliest with their percentages, and the evidence."""
    rivals = [candidate for candidate in candidates[span.start] if candidate.sense.id != span.id]
    ranked = [(span.sense, span.confidence), *rivals[: _CANDIDATES - 1]]
    for sense, _ in ranked:
        shared[sense.id] = [sense.name, sense.definition, *sense.examples[:1]]
    word = [
        span.lemma,
        span.pos,
        len(rivals) + 1,
        [[sense.id, round(100 * score)] for sense, score in ranked],
    ]
    if not explained:
        return word
    explanation = span.explain()
    evidence: dict[str, Any] = {
        "shares": {name: round(share, 2) for name, share in explanation.shares.items() if rivals},
        "clues": [[clue.text, clue.method] for clue in explanation.clues[:_CLUES]],
        "path": [[step.id, relation_name(step.relation)] for step in explanation.path],
        "aligned": [[other.id, other.relation] for other in span.aligned],
    }
    for step in explanation.path:
        shared[f"step {step.id}"] = [step.name, step.definition]
    if explanation.path:
        start = explanation.path[0].id
        owners = (c.text for c in explanation.clues for s, _ in candidates.get(c.start, ()) if s.id == start)
        evidence["origin"] = next(owners, "context")
        shape = len(explanation.path), min(len(rivals), _DRAWN_RIVALS)
        evidence["layout"] = key = f"layout {shape}"
        shared[key] = layout(*shape)
    return [*word, evidence]
