"""Read what the tagger needs out of Neo4j, in an order that does not depend on how it was stored."""

from collections.abc import Container, Iterator
from dataclasses import fields
from itertools import groupby
from sys import intern
from typing import TYPE_CHECKING, NamedTuple

from kg.records import POS_LETTERS, Entry, Mark, Sentence, Source, Word
from kg.text.terms import fold

if TYPE_CHECKING:
    from kg.graph.connection import Graph


class Gloss(NamedTuple):
    """`meanings` pairs the offset of a word in `text` with the id of the sense that it is known to have."""

    kind: str
    n: int
    text: str
    meanings: tuple[tuple[int, str], ...] = ()


class StoredSense(NamedTuple):
    id: str
    local_id: str
    name: str
    pos: str
    words: tuple[Word, ...]
    glosses: tuple[Gloss, ...] = ()
    relations: tuple[tuple[str, str], ...] = ()
    category: str | None = None
    frames: tuple[int, ...] = ()
    form_of: str | None = None
    labels: tuple[str, ...] = ()
    ili: str | None = None
    url: str | None = None


class Alignment(NamedTuple):
    source: str
    target: str
    relation: str
    score: float


def read_sources(graph: "Graph") -> list[Source]:
    names = [field.name for field in fields(Source)]
    return [
        Source(**{name: stored[name] for name in names if name in stored})
        for (stored,) in graph.read("export/sources")
    ]


def read_senses(graph: "Graph", source: str) -> Iterator[StoredSense]:
    """Properties that someone left out when writing Cypher by hand get their natural defaults."""
    for row in graph.read("export/senses", source=source):
        id, local_id, name, pos, category, frames, form_of, labels, ili, url, words, glosses, relations = row
        words = [
            Word(
                form if form and fold(form) == lemma else lemma,
                rank or 999,
                count or 0,
                key,
                tuple(forms or ()),
            )
            for lemma, form, rank, count, key, forms in words
            if lemma
        ]
        glosses = [Gloss(kind, n, text, tuple(sorted(map(tuple, means)))) for kind, n, text, means in glosses]
        yield StoredSense(
            id,
            local_id or id.removeprefix(f"{source}:"),
            name or id,
            pos if pos in tuple(POS_LETTERS) else "x",
            tuple(sorted(words, key=lambda word: (word.form, word.rank))),
            tuple(sorted(glosses)),
            tuple(sorted((kind, other) for kind, other in relations if other)),
            *(category, tuple(frames or ()), form_of, tuple(labels or ()), ili, url),
        )


def read_documents(graph: "Graph", source: str) -> Iterator[Entry]:
    """A corpus's documents. The keys of their marks are sense ids."""
    for title, rows in groupby(graph.read("export/sentences", source=source), key=lambda row: row[0]):
        sentences = []
        for _, text, starts, tokens, lemmas, tags, meanings in rows:
            marks = tuple(
                Mark(token, keys=tuple(intern(id) for _, id in group))
                for token, group in groupby(sorted(meanings), key=lambda meaning: meaning[0])
            )
            tokens, lemmas, tags = (tuple(map(intern, column)) for column in (tokens, lemmas, tags))
            sentences.append(Sentence(text, tuple(starts), tokens, lemmas, tags, marks))
        yield Entry(title, sentences=tuple(sentences))


def read_alignments(graph: "Graph") -> Iterator[Alignment]:
    return (Alignment(*row) for row in graph.read("export/alignments"))


def read_hubs(graph: "Graph", among: Container[str]) -> dict[str, str]:
    """For each language, the dictionary that the others lean on: one with corpus counts, else the largest."""
    sizes = sorted(graph.read("export/sizes"), key=lambda row: (row[2], row[3], row[0]))
    return {language: id for id, language, _, _ in sizes if id in among}
