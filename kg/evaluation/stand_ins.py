"""Poorer dictionaries made from WordNet and SemCor, on which the weights for their kind are fitted."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from more_itertools import sliced

from kg.graph.export import Gloss, StoredSense
from kg.records import Entry, Source, Word
from kg.snapshot.arrays import Array
from kg.snapshot.dictionary import Dictionary
from kg.snapshot.table import SenseTable
from kg.text.analyzer import Analyzer
from kg.text.lexicon import Lexicon
from kg.text.terms import term
from kg.wsd.material import NO_DOCUMENT, Material, analyse, select

FOLDS = 5
FOLDS_USED = 2
SAMPLE_EVERY = 20
EXCERPT_SENTENCES = 2000
PART = 20


class StandIn(NamedTuple):
    """What is known of a dictionary, and documents that had no part in it."""

    material: Material
    analyzer: Analyzer
    held_out: Sequence[Entry]


class Whole(NamedTuple):
    source: Source
    lexicon: Lexicon
    material: Material
    documents: Sequence[Entry]

    def fold(self, number: int) -> Array:
        return np.arange(number, len(self.documents), FOLDS)


def stand_ins(whole: Whole, kind: str) -> Iterator[StandIn]:
    """Of a large kind, the first holds out every fifth document, beginning with the first."""
    for fold in range(FOLDS_USED):
        if kind.startswith("small"):
            yield from _excerpts(whole, fold, kind.removeprefix("small "))
        else:
            yield StandIn(
                _thinned(whole, fold, kind), Analyzer([whole.lexicon]), whole.documents[fold::FOLDS]
            )


def _bare(material: Material, ordered: bool) -> Material:
    order = material.order if ordered else None
    return replace(
        material, stated_counts=0 * material.stated_counts, relations=material.relations[:0], order=order
    )


def _thinned(whole: Whole, fold: int, kind: str) -> Material:
    if kind == "sample":
        sample = np.arange(fold + FOLDS_USED, len(whole.documents), SAMPLE_EVERY)
        # The order must not have seen the sample, or the two would always agree.
        material, marks = whole.material.without(np.append(whole.fold(fold), sample)), whole.material.marks
        kept = select(marks, np.isin(marks.document, [NO_DOCUMENT, *sample]))
        return _bare(replace(material, marks=kept), ordered=fold == 0)
    material = whole.material.without(whole.fold(fold))
    if kind == "corpus":
        return material
    material = material.without_corpus()
    return material if kind == "counts" else _bare(material, ordered=kind == "order")


def _excerpts(whole: Whole, fold: int, kind: str) -> Iterator[StandIn]:
    """Dictionaries of just the words of a small corpus, which is lone sentences or running text."""
    ranks = whole.material.without(whole.fold(fold)).ranks
    for number, length in enumerate((1, PART)):
        runs = [run for each in whole.documents[fold::FOLDS] for run in sliced(each.sentences, length)]
        sentences = [one for at in np.random.default_rng(length).permutation(len(runs)) for one in runs[at]]
        parts = [Entry("", sentences=tuple(part)) for part in sliced(sentences[:EXCERPT_SENTENCES], PART)]
        senses = _senses_for(whole.material.table, ranks, parts, with_examples=fold == number)
        dictionary = Dictionary.gather(whole.source, senses)
        analyzer = Analyzer([dictionary.lexicon], whole.lexicon)
        material = analyse(dictionary, analyzer, parts)
        if kind != "sample":
            yield StandIn(_bare(material.without_corpus(), ordered=kind == "order"), analyzer, parts)
            continue
        for held in range(FOLDS - 1):
            trained = material.without(np.arange(held, len(parts), FOLDS))
            yield StandIn(_bare(trained, ordered=held % 2 == 0), analyzer, parts[held::FOLDS])


def _senses_for(
    table: SenseTable, ranks: Array, parts: Sequence[Entry], with_examples: bool
) -> list[StoredSense]:
    """All the senses of each word that the parts have a tag for."""
    tagged = [
        (sentence.lemmas[mark.token], key)
        for part in parts
        for sentence in part.sentences
        for mark in sentence.marks
        for key in mark.keys
    ]
    lemmas = np.array([term(lemma) for lemma, _ in tagged], np.uint64)
    pos = table.arrays["sense_pos"][table.senses_named([key for _, key in tagged])]
    words: dict[int, list[Word]] = {}
    for pair in np.flatnonzero(np.isin(table.pair_word, table.words(lemmas, pos))).tolist():
        words.setdefault(int(table.pair_sense[pair]), []).append(
            Word(table.spelling(pair), int(ranks[pair]) + 1)
        )
    senses = []
    for sense, listed in sorted(words.items()):
        id, name, letter, definition, *_, examples = table.record(sense)
        glosses = [Gloss("example", n, text) for n, text in enumerate(examples) if with_examples]
        senses.append(
            StoredSense(id, id, name, letter, tuple(listed), (Gloss("definition", 0, definition), *glosses))
        )
    return senses
