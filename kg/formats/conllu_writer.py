"""CoNLL-U out: the given rows with their senses, or new rows for text that came without any."""

from collections.abc import Iterator
from itertools import count, groupby

from kg.formats.conllu import is_word
from kg.formats.documents import Piece
from kg.formats.rows import printable
from kg.formats.writer import Analyze, Writer
from kg.spans import Block, Span
from kg.text.units import Tag

_UPOS = {
    Tag.NOUN: "NOUN",
    Tag.VERB: "VERB",
    Tag.ADJ: "ADJ",
    Tag.ADV: "ADV",
    Tag.NUMBER: "NUM",
    Tag.PUNCT: "PUNCT",
}

_Token = tuple[int, int, str, str]  # start and end in the block, lemma, part of speech


class ConlluWriter(Writer):
    def render(self, piece: Piece, spans: list[Span], analyze: Analyze) -> bytes:
        lines = _given_rows(piece, spans) if piece.lines else _new_rows(piece, spans, analyze)
        return "".join(line + "\n" for line in lines).encode("utf-8", "surrogateescape")


def _sense_item(span: Span) -> str:
    return "WSD=" + printable(span.key).replace("|", r"\p")


def _given_rows(piece: Piece, spans: list[Span]) -> Iterator[str]:
    """An old `WSD=` never survives, or it could be taken for an answer. An unreadable sentence is copied."""
    tagged = {span.unit: span for span in spans}
    units = count()
    for sentence, lines in zip(piece.block.sentences or (), piece.lines, strict=True):
        for line in lines:
            if sentence.tokens and is_word(line):
                columns, _, misc = line.rstrip().rpartition("\t")
                items = [item for item in misc.split("|") if item != "_" and not item.startswith("WSD=")]
                if span := tagged.get(next(units)):
                    items.append(_sense_item(span))
                line = f"{columns}\t{'|'.join(items) or '_'}"
            yield line
        yield ""


def _new_rows(piece: Piece, spans: list[Span], analyze: Analyze) -> Iterator[str]:
    doc, offset, text, _ = piece.block
    name = printable(str(doc))
    tagged = {span.start - offset: span for span in spans}
    opens = piece.first
    for tokens in _sentences(piece.block, analyze):
        if opens:
            yield f"# newdoc id = {name}"
            opens = False
        yield f"# sent_id = {'_'.join(name.split())}:{offset + tokens[0][0]}"
        yield f"# text = {' '.join(text[tokens[0][0] : tokens[-1][1]].split())}"
        for number, (start, end, lemma, upos) in enumerate(tokens, 1):
            items = ["SpaceAfter=No"] if text[end : end + 1].strip() else []
            items.append(f"TokenRange={offset + start}:{offset + end}")
            if span := tagged.get(start):
                lemma = lemma or span.lemma
                items.append(_sense_item(span))
            form = " ".join(text[start:end].split()) or "_"
            yield f"{number}\t{form}\t{lemma or '_'}\t{upos or '_'}\t_\t_\t_\t_\t_\t{'|'.join(items)}"
        yield ""


def _sentences(block: Block, analyze: Analyze) -> Iterator[list[_Token]]:
    if block.sentences is not None:
        before = 0
        for sentence in block.sentences:
            columns = zip(sentence.starts, sentence.tokens, sentence.lemmas, sentence.tags, strict=True)
            yield [(before + at, before + at + len(form), lemma, tag) for at, form, lemma, tag in columns]
            before += len(sentence.text) + 1
        return
    units = analyze([block.text])
    rows = zip(
        *(column.tolist() for column in (units.sentence, units.start, units.end, units.tag)), strict=True
    )
    for _, group in groupby(rows, lambda row: row[0]):
        yield [(start, end, "", _UPOS.get(tag, "")) for _, start, end, tag in group]
