"""A dictionary's glosses and corpora after text analysis: what every scorer is compiled from."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain
from typing import NamedTuple, TypeVar

import numpy as np
from more_itertools import chunked
from scipy import sparse

from kg.progress import track
from kg.records import Entry
from kg.snapshot.arrays import Array, find, owners, pointers, ranges
from kg.snapshot.dictionary import Dictionary
from kg.snapshot.links import Loans
from kg.snapshot.table import SenseTable
from kg.text.analyzer import Analyzer
from kg.text.units import Tag, Units

GLOSSES_AT_ONCE = 10_000
NO_DOCUMENT = -1
LARGE_CORPUS = 100_000
"""Tagged words. A smaller corpus is only a sample: its counts do not outweigh the dictionary's order."""
LARGE_DICTIONARY = 40_000
"""Senses. With fewer, the graph and the topics are too thin to be trusted as far."""
Columns = TypeVar("Columns", "Mentions", "Marks", "Glosses")


class Glosses(NamedTuple):
    """The dictionary's own glosses, then those lent by aligned senses, whose `weight` is the link's score."""

    sense: Array
    is_example: Array
    weight: Array
    is_lent: Array


class Mentions(NamedTuple):
    """The words of the glosses. `sense` is -1 unless a MEANS edge says which is meant."""

    gloss: Array
    lemma: Array
    word: Array
    is_content: Array
    sense: Array


class Marks(NamedTuple):
    """Sentences of `Material.usage` that show a sense; `row` and `pair` are -1 if its word is missing."""

    sentence: Array
    sense: Array
    row: Array
    pair: Array
    weight: Array
    document: Array


def select(columns: Columns, rows: Array | slice) -> Columns:
    return type(columns)(*(column[rows] for column in columns))


def _joined(parts: Sequence[Columns]) -> Columns:
    return type(parts[0])(*map(np.concatenate, zip(*parts, strict=True)))


@dataclass(frozen=True)
class Material:
    """`usage` holds example sentences and then corpus sentences, one to a text.

    `stated_counts` and `order` are the dictionary's own, for each pair; `order` is None if it means nothing.
    """

    table: SenseTable
    relations: Array
    relation_kinds: list[str]
    glosses: Glosses
    mentions: Mentions
    usage: Units
    marks: Marks
    stated_counts: Array
    order: Array | None

    @cached_property
    def corpus_counts(self) -> Array:
        seen = self.marks.pair[(self.marks.document != NO_DOCUMENT) & (self.marks.pair >= 0)]
        return np.bincount(seen, minlength=len(self.stated_counts))

    @cached_property
    def counts(self) -> Array:
        """A dictionary's counts mostly come from the very corpus that is loaded, so they do not add up."""
        return np.maximum(self.stated_counts, self.corpus_counts)

    @cached_property
    def ranks(self) -> Array:
        """Each pair's place from 0 among its word's senses: by the dictionary's order, else by counts."""
        words = self.table.pair_word
        order = np.lexsort((-self.counts if self.order is None else self.order, words))
        return np.argsort(order) - self.table.word_at[words]

    @cached_property
    def shares(self) -> Array:
        """How likely each pair is, given its word and no context."""
        weights = self.counts + (1.0 if self.order is None else 1 / np.sqrt(1 + self.ranks))
        return weights / np.bincount(self.table.pair_word, weights)[self.table.pair_word]

    @property
    def has_sample(self) -> bool:
        return bool(0 < self.counts.sum() < LARGE_CORPUS)

    def kind(self, leans: bool = False) -> str:
        """Which set of weights suits what is known of this dictionary. It `leans` if another is its hub."""
        if self.counts.sum() >= LARGE_CORPUS:
            return "corpus" if self.corpus_counts.sum() >= LARGE_CORPUS else "counts"
        kind = "sample" if self.has_sample else "glosses" if self.order is None else "order"
        return kind if leans or self.table.sense_count >= LARGE_DICTIONARY else f"small {kind}"

    @property
    def has_loans(self) -> bool:
        return bool(self.glosses.is_lent.any())

    @property
    def lent_marks(self) -> Array:
        """The marks begin with one for each example, in the glosses' order."""
        examples = self.glosses.is_lent[self.glosses.is_example]
        return np.pad(examples, (0, len(self.marks.row) - len(examples)))

    def unlent(self) -> "Material":
        """Just as it would be had no other dictionary lent anything."""
        if not self.has_loans:
            return self
        own = int(np.count_nonzero(~self.glosses.is_lent))
        return replace(
            self,
            glosses=select(self.glosses, slice(own)),
            mentions=select(self.mentions, slice(int(self.mentions.gloss.searchsorted(own)))),
            marks=select(self.marks, ~self.lent_marks),
        )

    def without_corpus(self) -> "Material":
        return replace(self, marks=select(self.marks, self.marks.document == NO_DOCUMENT))

    def related(self, *kinds: str) -> sparse.csr_array:
        """Senses by senses: the relations of these kinds, or of all, in the direction they are stored."""
        wanted = [number for number, kind in enumerate(self.relation_kinds) if kind in kinds or not kinds]
        edges = np.unique(self.relations[np.isin(self.relations[:, 2], wanted), :2], axis=0)
        shape = (self.table.sense_count,) * 2
        return sparse.csr_array((np.ones(len(edges), np.float32), tuple(edges.T)), shape=shape)

    def without(self, documents: Array) -> "Material":
        """As if these corpus documents had never been tagged, nor counted by the dictionary's makers."""
        kept = replace(self, marks=select(self.marks, ~np.isin(self.marks.document, documents)))
        left = np.where(self.corpus_counts > 0, kept.corpus_counts / np.maximum(self.corpus_counts, 1), 1)
        counts = np.ceil(self.stated_counts * left).astype(np.int32)
        order = self.order
        if order is not None and self.stated_counts.any():
            # WordNet orders senses by count, and equal counts by falling offset, which tells nothing.
            words = self.table.pair_word
            touched = np.bincount(words, left < 1)[words] > 0
            recounted = np.argsort(np.lexsort((-self.table.pair_sense, -counts)))
            order = np.where(touched, recounted, order)
        return replace(kept, stated_counts=counts, order=order)


def analyse(
    dictionary: Dictionary, analyzer: Analyzer, documents: Sequence[Entry] = (), loans: Loans | None = None
) -> Material:
    table, own = dictionary.table, len(dictionary.gloss_texts)
    texts: Iterable[str] = dictionary.gloss_texts
    glosses = Glosses(dictionary.gloss_sense, dictionary.gloss_is_example, np.ones(own), np.zeros(own, bool))
    if loans is not None:
        texts = chain(texts, loans.texts)
        glosses = _joined([glosses, Glosses(*loans[1:], np.ones(len(loans.texts), bool))])
    chunks = track(chunked(texts, GLOSSES_AT_ONCE), "Reading glosses", len(glosses.sense) / GLOSSES_AT_ONCE)
    known = _KnownMeanings(dictionary.meanings)
    mentions, usage, marks = [], [], []
    for number, chunk in enumerate(chunks if len(glosses.sense) else [[]]):
        first, units = number * GLOSSES_AT_ONCE, analyzer.analyze(chunk)
        mentions.append(_mentions(table, units, first, known))
        examples = np.flatnonzero(glosses.is_example[first : first + len(chunk)])
        usage.append(_texts(units, examples))
        marks.append(_example_marks(table, usage[-1], select(glosses, first + examples)))
    for number, document in enumerate(documents):
        usage.append(analyzer.given([[sentence] for sentence in document.sentences]))
        marks.append(_corpus_marks(table, usage[-1], document, number))
    order = np.arange(len(table.pair_word)) if dictionary.source.ordered else None
    return Material(
        *(table, dictionary.relations, dictionary.relation_kinds, glosses, _joined(mentions)),
        *(*_end_to_end(table, usage, marks), table.arrays["pair_count"], order),
    )


class _KnownMeanings:
    def __init__(self, meanings: Array) -> None:
        places = self.place(meanings[:, 0], meanings[:, 1])
        order = np.argsort(places, kind="stable")
        self._places, self._senses = places[order], np.append(meanings[order, 2], -1)

    @staticmethod
    def place(gloss: Array, start: Array) -> Array:
        return gloss.astype(np.int64) << 32 | start

    def senses(self, gloss: Array, start: Array) -> Array:
        return self._senses[find(self._places, self.place(gloss, start))].astype(np.int32)


def _mentions(table: SenseTable, units: Units, first: int, known: _KnownMeanings) -> Mentions:
    gloss, is_content = owners(units.bounds) + np.int32(first), units.tag <= Tag.UNKNOWN
    mentions = Mentions(
        gloss, units.lemma, table.words_of(units), is_content, known.senses(gloss, units.start)
    )
    return select(mentions, is_content | (find(table.word_term, units.lemma) >= 0))


def _texts(units: Units, texts: Array) -> Units:
    lengths = np.diff(units.bounds)[texts]
    rows = ranges(units.bounds[texts], lengths)
    return units.take(rows, pointers(lengths))


def _pairs(table: SenseTable, lemmas: Array, senses: Array) -> Array:
    """The pair of each lemma and sense, or -1. The sense settles the part of speech."""
    words = table.words(lemmas, table.arrays["sense_pos"][senses]).astype(np.int64)
    keys = table.pair_word.astype(np.int64) << 32 | table.pair_sense
    order = np.argsort(keys, kind="stable")
    return np.append(order, -1)[find(keys[order], words << 32 | senses)]


def _example_marks(table: SenseTable, units: Units, examples: Glosses) -> Marks:
    count, sentence = len(examples.sense), owners(units.bounds)
    found = np.flatnonzero(_pairs(table, units.lemma, examples.sense[sentence]) >= 0)[::-1]
    rows = np.full(count, -1)
    rows[sentence[found]] = found
    return Marks(np.arange(count), examples.sense, rows, rows, examples.weight, np.full(count, NO_DOCUMENT))


def _corpus_marks(table: SenseTable, units: Units, document: Entry, number: int) -> Marks:
    marked = [
        (n, mark, key) for n, s in enumerate(document.sentences) for mark in s.marks for key in mark.keys
    ]
    sentence = np.array([n for n, _, _ in marked], np.int64)
    rows = units.bounds[sentence] + np.array([mark.token for _, mark, _ in marked], np.int64)
    senses = table.senses_named([key for _, _, key in marked])
    weights = np.array([1 / len(mark.keys) for _, mark, _ in marked])
    marks = Marks(sentence, senses, rows, rows, weights, np.full(len(rows), number))
    return select(marks, senses >= 0)


def _end_to_end(table: SenseTable, usage: list[Units], marks: list[Marks]) -> tuple[Units, Marks]:
    """Join the pieces, renumber their marks, and find each mark's pair."""
    first_texts = pointers(np.array([len(units.bounds) - 1 for units in usage]))
    first_rows = pointers(np.array([len(units.form) for units in usage]))
    bounds = pointers(np.concatenate([np.diff(units.bounds) for units in usage]))
    units = Units(bounds, *(np.concatenate(column) for column in list(zip(*usage, strict=True))[1:]))
    units = units._replace(sentence=owners(bounds))
    joined = _joined(
        [
            part._replace(sentence=part.sentence + text, row=np.where(part.row >= 0, part.row + row, -1))
            for part, text, row in zip(marks, first_texts, first_rows, strict=False)
        ]
    )
    found = joined.row >= 0
    pairs = np.full(len(found), -1)
    pairs[found] = _pairs(table, units.lemma[joined.row[found]], joined.sense[found])
    return units, joined._replace(pair=pairs)
