"""Cross-validation as Aliwy and Abbas do it: K parts by file, train on all but one, test on that one."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from more_itertools import sliced

from kg.errors import InputError
from kg.evaluation.answers import blocks_of, given_batch, marks_of, right_candidates
from kg.evaluation.scoring import fitting_inventory
from kg.graph.connection import connect
from kg.graph.export import StoredSense, read_senses, read_sources
from kg.progress import track
from kg.records import Entry, Source, Word
from kg.settings import Settings
from kg.snapshot.arrays import Array
from kg.snapshot.dictionary import Dictionary
from kg.tagger import open_snapshot
from kg.text.analyzer import Analyzer
from kg.wsd.compiling import compiled
from kg.wsd.engine import inventory_ids
from kg.wsd.inventory import Inventory
from kg.wsd.material import analyse
from kg.wsd.model import softmax, weights_for
from kg.wsd.tuning import Tuning

LONGEST_RUN = 20


def label_dictionary(documents: Sequence[Entry], language: str = "en") -> Dictionary:
    """A dictionary with no glosses, whose senses are the labels that a corpus gives its words."""
    lemmas = defaultdict(set)
    for sentence in (sentence for document in documents for sentence in document.sentences):
        for mark in sentence.marks:
            for key in mark.keys:
                lemmas[key].add(
                    (sentence.lemmas and sentence.lemmas[mark.token]) or sentence.tokens[mark.token]
                )
    senses = (
        StoredSense(f"labels:{key}", key, key, "x", tuple(Word(lemma, 1) for lemma in sorted(lemmas[key])))
        for key in sorted(lemmas)
    )
    return Dictionary.gather(Source("labels", "Labels", "corpus", language=language, ordered=False), senses)


def dictionary_for(documents: Sequence[Entry], settings: Settings, inventory: str | None) -> Dictionary:
    """The inventory named, else the one that has the corpus's answers, else the corpus's own labels."""
    snapshot = open_snapshot(settings)
    id = inventory_ids(snapshot, inventory)[0] if inventory else fitting_inventory(snapshot, documents)
    if id is None:
        return label_dictionary(documents)
    with connect(settings) as graph:
        source = next((source for source in read_sources(graph) if source.id == id), None)
        if source is None:
            raise InputError(f"the graph no longer holds '{id}'; load it again with 'kg add'")
        return Dictionary.gather(source, read_senses(graph, id))


def in_parts(documents: Sequence[Entry], folds: int) -> list[Entry]:
    """Files to deal out in turn. Where there are too few, runs of sentences stand in for them."""
    if len(documents) >= folds:
        return list(documents)
    sentences = sum(len(document.sentences) for document in documents)
    if sentences < folds:
        raise InputError(
            f"{folds} folds need as many sentences, and the data has {sentences}; use fewer folds"
        )
    length = min(LONGEST_RUN, sentences // folds)
    return [replace(d, sentences=run) for d in documents for run in sliced(d.sentences, length)]


def cross_validate(
    dictionary: Dictionary,
    documents: Sequence[Entry],
    folds: int,
    method: str,
    tuning: Tuning,
    **options: Mapping[str, Any],
) -> Iterator[dict[str, Any]]:
    """A row for each fold, then their mean. Counts and sense order come from the training parts alone."""
    if method == "neural":
        raise InputError("'neural' cannot be trained again for each fold; use --method combined")
    parts, table = in_parts(documents, folds), dictionary.table
    analyzer = Analyzer([dictionary.lexicon])
    whole = analyse(dictionary, analyzer, parts)
    if whole.stated_counts.any():
        whole = replace(whole, stated_counts=whole.corpus_counts)
    rows = []
    for fold in track(range(folds), "Folds", folds):
        material = whole.without(np.arange(fold, len(parts), folds))
        weights = weights_for(method, material.kind())
        inventory = Inventory(table, compiled(material, **options), method, weights, tuning)
        blocks = list(blocks_of(parts[fold::folds]))
        marks = [
            (row, mark) for row, mark in marks_of(blocks) if table.senses_named(list(mark.keys)).max() >= 0
        ]
        batch = given_batch(table, analyzer, blocks)
        right, (_, at, pairs, _) = right_candidates(table, batch, marks), batch.choices
        chosen = {
            "accuracy": inventory.score(batch).best,
            "first_sense": at[:-1] if material.order is None else _best(-material.ranks[pairs], at),
            "most_frequent": _best(material.counts[pairs], at),
        }
        scores = {name: 100 * int(right[best].sum()) / max(len(marks), 1) for name, best in chosen.items()}
        rows.append({"targets": len(marks), **scores})
        yield {"fold": fold + 1, **{name: round(value, 1) for name, value in rows[-1].items()}}
    targets = [row["targets"] for row in rows]
    means = {
        name: round(float(np.average([row[name] for row in rows], weights=targets)), 1) for name in scores
    }
    yield {"fold": "mean", "targets": sum(targets), **means}


def _best(scores: Array, at: Array) -> Array:
    return softmax(scores.astype(np.float32), at)[1]
