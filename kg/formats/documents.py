"""Users' texts, files and folders as one stream of blocks, in constant memory."""

import os
import re
import sys
from codecs import BOM_UTF8
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from itertools import groupby, tee
from operator import itemgetter
from pathlib import Path
from typing import Any, NamedTuple

from kg.errors import InputError
from kg.formats.conllu import read_conllu
from kg.formats.corpus import CONLLU_SUFFIXES, read_xml_sentences
from kg.formats.files import CHUNK, STDIN, Advance, check_expansion, open_text, stdin_bytes, suffix
from kg.formats.tables import TABLES, OnError, check_decoded, read_table
from kg.records import Sentence
from kg.spans import Block
from kg.text.blocks import split_sentences, split_text

KINDS = ("text", "lines", "table", "conllu", "xml")
PARTS_SUFFIX = ".parts"
_KIND_OF_SUFFIX = {".xml": "xml"} | dict.fromkeys(TABLES, "table") | dict.fromkeys(CONLLU_SUFFIXES, "conllu")
_KIND_OF_OPENING = {
    "conllu": rb"(#.*\n|\r?\n)*1(-\d+)?(\t[^\t\n]+){9}\r?\n",
    "xml": rb"(<\?xml.*\?>\s*)?<corpus\b",
    "table": rb'\{.*"text"\s*:',
}
_TEXT_HEADINGS = ("body", "content", "sentence")
_ID_HEADINGS = ("doc", "doc id", "document id")

_Lines = tuple[str, ...]


class Piece(NamedTuple):
    """A block, and what a writer needs to put it in its place.

    `first` opens a document. `position` counts the characters before it in the whole job. `lines` are
    the CoNLL-U rows of each given sentence, and `instances` the units and ids of its targets.
    """

    block: Block
    first: bool
    position: int = 0
    lines: tuple[_Lines, ...] = ()
    instances: tuple[tuple[int, str], ...] = ()


@dataclass(frozen=True)
class Inputs:
    """What to tag: `text`, or else `paths`, where `-` is standard input. `kind` overrides the extension."""

    paths: tuple[str, ...] = ()
    text: str | None = None
    kind: str | None = None
    column: str | None = None
    id_column: str | None = None
    encoding: str | None = None

    def files(self, on_error: OnError) -> Iterator[str]:
        """Folders are walked in order of name, without hidden files or a stopped job's parts."""
        for path in self.paths:
            if path == STDIN or not Path(path).is_dir():
                yield path
            else:
                yield from _walk(Path(path), on_error)

    def kind_of(self, path: str) -> str:
        if kind := self.kind or _KIND_OF_SUFFIX.get(suffix(path)):
            return kind
        if (self.column or self.id_column) and path in self.paths:
            return "table"
        if path != STDIN:
            return "text"
        if sys.stdin.isatty():
            return "lines"
        opening = stdin_bytes().peek(CHUNK).removeprefix(BOM_UTF8)
        return next((kind for kind, form in _KIND_OF_OPENING.items() if re.match(form, opening)), "text")


def _walk(folder: Path, on_error: OnError, above: tuple[Path, ...] = ()) -> Iterator[str]:
    if (real := folder.resolve()) in above:  # a link back up the tree
        return
    try:
        names = sorted(name for name in os.listdir(folder) if name[0] != ".")  # noqa: PTH208 - names are smaller
    except OSError as error:
        on_error(InputError(f"cannot list {folder}: {error.strerror}; check its permissions"))
        return
    for path in map(folder.joinpath, names):
        if os.path.isdir(path):  # noqa: PTH112 - Path.is_dir raises where permission is denied
            if path.suffix != PARTS_SUFFIX:
                yield from _walk(path, on_error, (*above, real))
        else:
            yield f"./{STDIN}" if str(path) == STDIN else path.as_posix()


class Reader:
    """Yields the pieces of every document. A bad one goes to `on_error`, and reading carries on.

    `cut_short` says afterwards whether a whole file, or the rest of one, could not be read.
    """

    def __init__(self, inputs: Inputs, on_error: OnError, advance: Advance) -> None:
        self.inputs, self.on_error = inputs, on_error
        self.options: dict[str, Any] = {"encoding": inputs.encoding, "advance": advance}
        self.documents = 0
        self.cut_short = False

    def __iter__(self) -> Iterator[Piece]:
        position = 0
        for piece in self._pieces():
            self.documents += piece.first
            yield piece._replace(position=position)
            position += len(piece.block.text) or 1

    def _pieces(self) -> Iterator[Piece]:
        if self.inputs.text is not None:
            check_decoded(self.inputs.text, "the text", 1)
            yield from _text_pieces(0, [self.inputs.text])
        readers = {"lines": self._lines, "table": self._table, "conllu": self._conllu, "xml": self._xml}
        for path in self.inputs.files(self.on_error):
            name = os.fsencode(path).decode("utf-8", "backslashreplace")
            try:
                check_expansion(path)
                yield from readers.get(self.inputs.kind_of(path), self._text)(path, name)
            except InputError as error:
                self.cut_short = True
                self.on_error(error)

    def _text(self, path: str, name: str) -> Iterator[Piece]:
        with open_text(path, max_line=None, **self.options) as stream:
            # `read` would wait for a full chunk from a pipe that stays open.
            read = stream.readline if path == STDIN else stream.read
            yield from _text_pieces(name, _not_binary(iter(partial(read, CHUNK), ""), name))

    def _lines(self, path: str, name: str) -> Iterator[Piece]:
        with open_text(path, errors="surrogateescape", **self.options) as stream:
            for number, line in enumerate(stream, 1):
                try:
                    check_decoded(line, name, number)
                except InputError as error:
                    self.on_error(error)
                else:
                    yield from _text_pieces(f"{name}:{number}", [line.rstrip("\r\n")])

    def _table(self, path: str, name: str) -> Iterator[Piece]:
        column, id_column = self.inputs.column or "text", self.inputs.id_column or "id"
        required = {column: () if self.inputs.column else _TEXT_HEADINGS}
        optional = {}
        if self.inputs.id_column:
            required[id_column] = ()
        else:
            optional[id_column] = _ID_HEADINGS
        for line, values in read_table(path, required, optional, on_error=self.on_error, **self.options):
            text, doc = values[column], values.get(id_column, "")
            if not isinstance(text, str):
                self.on_error(
                    InputError(f"{name}, line {line}: {column!r} is not a string; put it in quotes")
                )
                continue
            doc = doc if type(doc) is int else str(doc).strip() or f"{name}:{line}"
            yield from _text_pieces(doc, [text])

    def _conllu(self, path: str, name: str) -> Iterator[Piece]:
        parsed = read_conllu(path, doc=name, every_word=True, on_error=self.on_error, **self.options)
        return self._given_pieces(parsed)

    def _xml(self, path: str, name: str) -> Iterator[Piece]:
        return self._given_pieces(_xml_sentences(path, name, self.options["advance"]))

    def _given_pieces(self, parsed: Iterable[tuple[str, Sentence, _Lines]]) -> Iterator[Piece]:
        """A document's text is its sentences joined by newlines."""
        for doc, group in groupby(self._until_error(parsed), itemgetter(0)):
            ahead, behind = tee(group)
            offset = 0
            for sentences in split_sentences(sentence for _, sentence, _ in ahead):
                lines = tuple(next(behind)[2] for _ in sentences)
                text = "\n".join(sentence.text for sentence in sentences)
                instances = tuple(_instances(sentences))
                if lines[0]:  # every CoNLL-U word has an id, but a mark would force a sense on it
                    sentences = tuple(replace(sentence, marks=()) for sentence in sentences)
                block = Block(doc, offset, text, sentences)
                yield Piece(block, offset == 0, lines=lines if lines[0] else (), instances=instances)
                offset += len(text) + 1

    def _until_error(self, items: Iterable[Any]) -> Iterator[Any]:
        """End the stream in good order, so that the sentences before a fault are still tagged."""
        try:
            yield from items
        except InputError as error:
            self.cut_short = True
            self.on_error(error)


def _instances(sentences: Iterable[Sentence]) -> Iterator[tuple[int, str]]:
    before = 0
    for sentence in sentences:
        yield from ((before + mark.token, mark.id) for mark in sentence.marks)
        before += len(sentence.tokens)


def _text_pieces(doc: str | int, chunks: Iterable[str]) -> Iterator[Piece]:
    for offset, text in split_text(chunks):
        yield Piece(Block(doc, offset, text), offset == 0)


def _not_binary(chunks: Iterator[str], name: str) -> Iterator[str]:
    opening = next(chunks, "")
    if opening.count("\0") > 16 + len(opening) // 100:
        raise InputError(f"{name}, line 1: this is binary data; save the document as plain text")
    yield opening
    yield from chunks


def _xml_sentences(path: str, name: str, advance: Advance) -> Iterator[tuple[str, Sentence, _Lines]]:
    doc = None
    for doc, sentence in read_xml_sentences(path, {}, advance):
        yield doc, sentence, ()
    if doc is None:
        raise InputError(
            f"{name} has no <sentence> of <wf> and <instance> elements; "
            "to tag other XML as plain text, add --read-as text"
        )
