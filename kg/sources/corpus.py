"""A user's tagged corpus, as evaluation XML with keys or as CoNLL-U."""

from collections.abc import Iterator
from dataclasses import replace

from more_itertools import chunked

from kg.formats.corpus import read_corpus
from kg.records import Entry, Source
from kg.sources import Request

PART_SENTENCES = 2_000


def read(request: Request) -> tuple[Source, Iterator[Entry]]:
    return replace(request.source, version=request.path.name), _parts(request)


def _parts(request: Request) -> Iterator[Entry]:
    """An entry is written in one transaction, so a very long document goes in parts."""
    for document in read_corpus(request.path, request.gold):
        for n, part in enumerate(chunked(document.sentences, PART_SENTENCES), 1):
            yield Entry(document.title if n == 1 else f"{document.title}, part {n}", sentences=tuple(part))
