"""Fit the collocation vectors to the tagged sentences.

A pair's vector is a sum over its *traits*: itself, its sense, its hypernyms, its coarse class, its
verb frames and the words of its definition. Evidence for one sense thus reaches all that share a
trait with it, including those that no corpus shows.
"""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from kg.jit import kernel
from kg.progress import track
from kg.snapshot.arrays import Array, frozen, quantised_in_parts
from kg.wsd.compilers.links import relevance, symmetric
from kg.wsd.material import NO_DOCUMENT, Material, select
from kg.wsd.scorers.collocations import CLASSES, Vectors, extract, feature_rows

WIDTH = 64
EPOCHS = 3
RATE = 0.16
WARM_UP = 30.0
"""AdaGrad's starting sum, which keeps a rare feature's first steps small."""
DROPOUT = 0.3
STRANGERS = 3
DEFINITION_WEIGHT = 1.2


def _parents(material: Material) -> sparse.csr_array:
    parents = material.related("HYPERNYM", "INSTANCE_HYPERNYM", "SUBSENSE_OF", "PERTAINYM")
    # A cluster of similar adjectives hangs from the member with the most links.
    similar = symmetric(material.related("SIMILAR_TO")).tocoo()
    degree = similar.sum(axis=1)
    similar.data = (degree[similar.col] > degree[similar.row]).astype(np.float32)
    return _shared_out(parents + similar.tocsr())


def _shared_out(matrix: sparse.csr_array, power: float = 1) -> sparse.csr_array:
    matrix.eliminate_zeros()
    return sparse.diags_array(np.maximum(matrix.sum(axis=1), 1) ** -power, dtype=np.float32) @ matrix


def _one_hot(rows: Array, columns: Array, height: int, weights: Array | None = None) -> sparse.csr_array:
    weights = np.ones(len(rows), np.float32) if weights is None else weights
    return sparse.csr_array((weights, (rows, columns)), shape=(height, int(columns.max(initial=0)) + 1))


def _traits(material: Material) -> sparse.csr_array:
    """Pairs by traits."""
    table, glosses, mentions = material.table, material.glosses, material.mentions
    count, parents = table.sense_count, _parents(material)
    itself = sparse.eye_array(count, dtype=np.float32, format="csr")
    grandparents = parents @ parents
    groups = _shared_out(symmetric(material.related("VERB_GROUP")))
    lineage = itself + 0.8 * parents + 0.6 * grandparents + 0.4 * (grandparents @ parents) + 0.5 * groups
    framed, frames = np.nonzero(
        np.unpackbits(table.arrays["sense_frames"].view(np.uint8).reshape(-1, 8), axis=1)
    )
    mentions = select(mentions, (mentions.word >= 0) & ~glosses.is_example[mentions.gloss])
    weights = (relevance(material)[mentions.word] * glosses.weight[mentions.gloss]).astype(np.float32)
    defining = _one_hot(glosses.sense[mentions.gloss], mentions.word, count, weights)
    of_senses = [
        lineage,
        _one_hot(np.arange(count), table.arrays["sense_category"], count),
        _shared_out(_one_hot(framed, frames, count), 0.5),
        DEFINITION_WEIGHT * _shared_out(defining, 0.5),
    ]
    pairs = sparse.eye_array(len(table.pair_sense), dtype=np.float32, format="csr")
    traits = sparse.hstack([pairs, sparse.hstack(of_senses, "csr")[table.pair_sense]], "csr")
    traits.eliminate_zeros()
    return traits


def _word_classes(material: Material) -> Array:
    """What a neighbour stands for: its first sense's coarse class, and two ever larger groups above it."""
    table, parents = material.table, _parents(material)
    parent = np.where(np.diff(parents.indptr) > 0, np.append(parents.indices, 0)[parents.indptr[:-1]], -1)
    size = below = np.bincount(table.pair_sense, 1.0 + material.counts, table.sense_count)
    for _ in range(16):
        below = parents.T @ below
        size = size + below
    first = table.pair_sense[material.ranks == 0]
    classes = np.empty((len(first), CLASSES), np.int32)
    classes[:, 0] = table.arrays["sense_category"][first]
    for column, enough in enumerate((150, 2000), 1):
        for _ in range(16):
            first = np.where((size[first] < enough) & (parent[first] >= 0), parent[first], first)
        classes[:, column] = first
    return classes


@kernel
def _hash_table(hashes: Array, size: int) -> Array:
    keys = np.zeros((size, 2), np.int64)
    keys[:, 1] = -1
    for row in range(len(hashes)):
        at = hashes[row] & (size - 1)
        while keys[at, 0] != 0:
            at = (at + 1) & (size - 1)
        keys[at, 0], keys[at, 1] = hashes[row], row
    return keys


class _Lessons(NamedTuple):
    """For each tagged word: its features, its pair, its rivals' range, and whether the prior applies."""

    features: Array
    pair: Array
    first: Array
    last: Array
    in_corpus: Array
    weight: Array


@kernel
def _step(
    vectors: Array, squares: Array, row: int, scale: float, gradient: Array, length: np.float32, rate: float
) -> None:
    """AdaGrad, with one accumulator for each vector."""
    squares[row] += scale * scale * length
    step = np.float32(rate * scale / np.sqrt(squares[row]))
    for k in range(len(gradient)):
        vectors[row, k] -= step * gradient[k]


@kernel
def _epoch(
    lessons: _Lessons,
    order: Array,
    kept: Array,
    strangers: Array,
    counts: Array,
    traits: tuple[Array, Array, Array],
    features: tuple[Array, Array],
    shared: tuple[Array, Array],
    rate: float,
    keep: float,
) -> None:
    trait_at, trait, trait_weight = traits
    width = features[0].shape[1]
    most = strangers.shape[1] + 1
    for lesson in order:
        most = max(most, lessons.last[lesson] - lessons.first[lesson] + strangers.shape[1])
    pairs, scores, errors = np.empty(most, np.int64), np.empty(most, np.float32), np.empty(most, np.float32)
    vectors = np.empty((most, width), np.float32)
    context, gradient = np.empty(width, np.float32), np.empty(width, np.float32)
    for turn in range(len(order)):
        lesson = order[turn]
        context[:] = 0
        for slot in range(kept.shape[1]):
            row = lessons.features[lesson, slot]
            if row >= 0 and kept[turn, slot]:
                for k in range(width):
                    context[k] += features[0][row, k]
        length = np.float32(0)
        for k in range(width):
            context[k] /= np.float32(keep)
            length += context[k] * context[k]
        rivals, right = (
            lessons.last[lesson] - lessons.first[lesson],
            lessons.pair[lesson] - lessons.first[lesson],
        )
        total = rivals + strangers.shape[1]
        for i in range(total):
            pair = pairs[i] = lessons.first[lesson] + i if i < rivals else strangers[turn, i - rivals]
            vectors[i] = 0
            for at in range(trait_at[pair], trait_at[pair + 1]):
                row, weight = trait[at], trait_weight[at]
                for k in range(width):
                    vectors[i, k] += weight * shared[0][row, k]
            score = np.float32(0)
            for k in range(width):
                score += vectors[i, k] * context[k]
            scores[i] = np.exp(min(max(float(score), -30.0), 30.0))
        # One softmax among the word's senses, over their prior without this lesson; one against strangers.
        among_rivals, among_strangers = 0.0, scores[right] * 1.0
        for i in range(total):
            errors[i] = scores[i]
            if i >= rivals:
                among_strangers += scores[i]
                continue
            if lessons.in_corpus[lesson]:
                errors[i] *= max(counts[pairs[i]] - (i == right), 0) + 0.7
            among_rivals += errors[i]
        gradient[:] = 0
        for i in range(total):
            error = errors[i] / (among_rivals if i < rivals else among_strangers)
            if i == right:
                error += scores[right] / among_strangers - 2
            error *= lessons.weight[lesson]
            if abs(error) > 0.01:
                for k in range(width):
                    gradient[k] += np.float32(error) * vectors[i, k]
                for at in range(trait_at[pairs[i]], trait_at[pairs[i] + 1]):
                    _step(shared[0], shared[1], trait[at], error * trait_weight[at], context, length, rate)
        length = np.float32(0)
        for k in range(width):
            length += gradient[k] * gradient[k]
        for slot in range(kept.shape[1]):
            row = lessons.features[lesson, slot]
            if row >= 0 and kept[turn, slot]:
                _step(features[0], features[1], row, 1.0, gradient, length, rate)


def _strangers(material: Material, pairs: Array, random: np.random.Generator) -> Array:
    """For each lesson, the pairs of other lessons with the same part of speech."""
    pos = material.table.word_pos[material.table.pair_word[pairs]]
    strangers = np.empty((len(pairs), STRANGERS), np.int64)
    for letter in np.unique(pos):
        pool = pairs[pos == letter]
        strangers[pos == letter] = random.choice(pool, (len(pool), STRANGERS))
    return strangers


def compile_collocations(material: Material) -> dict[str, Array]:
    table, usage, random = material.table, material.usage, np.random.default_rng(0)
    marks = select(material.marks, material.marks.pair >= 0)
    word_classes = frozen({"": _word_classes(material)})[""]
    hashes = extract(usage, table.words_of(usage), marks.row.astype(np.int32), word_classes)
    distinct, uses = np.unique(hashes[hashes != 0], return_counts=True)
    distinct = distinct[uses > 1]
    keys = frozen({"": _hash_table(distinct, 2 << len(distinct).bit_length())})[""]
    word = table.pair_word[marks.pair]
    lessons = _Lessons(
        *(feature_rows(hashes, keys), marks.pair, table.word_at[word], table.word_at[word + 1]),
        *(marks.document != NO_DOCUMENT, marks.weight),
    )
    del hashes
    traits = _traits(material)
    # Only traits of the words that are taught can learn anything.
    taught = np.isin(table.pair_word, word)
    traits = traits[:, np.unique(traits[np.flatnonzero(taught)].indices)]
    features, shared = (
        (0.015 * random.standard_normal((count, WIDTH), np.float32), np.full(count, WARM_UP))
        for count in (len(distinct), traits.shape[1])
    )
    counts = material.counts.astype(np.int64)
    columns = traits.indptr.astype(np.int64), traits.indices.astype(np.int32), traits.data.astype(np.float32)
    for _ in track(range(EPOCHS), "Learning collocations", EPOCHS):
        order = random.permutation(len(word))
        kept = random.random(lessons.features.shape, np.float32) >= DROPOUT
        strangers = _strangers(material, marks.pair[order], random)
        _epoch(lessons, order, kept, strangers, counts, columns, features, shared, RATE, 1 - DROPOUT)
    vectors = (
        *quantised_in_parts(lambda rows: features[0][rows], len(distinct), WIDTH),
        *quantised_in_parts(lambda rows: traits[rows] @ shared[0], traits.shape[0], WIDTH),
    )
    return {"keys": keys, "word_classes": word_classes, **Vectors(*vectors)._asdict()}
