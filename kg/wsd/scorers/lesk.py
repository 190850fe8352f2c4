"""`lesk`: Aliwy and Abbas (2015), on a compiled dictionary.

Within one entry of S senses, a term found in n of their blocks has `isf = log(S / n)`. A sense
scores the cosine between the `tf·isf` vectors of its block and of the context.
"""

from typing import NamedTuple

import numpy as np

from kg.jit import kernel
from kg.snapshot.arrays import Array, Arrays, find
from kg.snapshot.table import SenseTable
from kg.text.units import Tag, Units
from kg.wsd.batch import Batch, Choices

FARTHEST = 300


class LeskVariant(NamedTuple):
    """The paper's variants. `key_words` keeps only nouns and verbs."""

    stop_words: bool = False
    lemmas: bool = False
    previous_sentence: bool = False
    key_words: bool = False

    def terms(self, units: Units) -> tuple[Array, Array]:
        """Each unit's term, and whether it counts."""
        last = Tag.VERB if self.key_words else Tag.NUMBER if self.stop_words else Tag.UNKNOWN
        return units.lemma if self.lemmas else units.form, (units.tag <= int(last)) | (
            units.tag == int(Tag.UNKNOWN)
        )


class _Postings(NamedTuple):
    """Sorted by word, then term. `weight` is from the unit vector of the word's `place`th sense."""

    at: Array
    term: Array
    place: Array
    weight: Array


@kernel
def _cosines(
    units: Units,
    choices: Choices,
    terms: Array,
    back: int,
    postings: _Postings,
    pair_word: Array,
    word_at: Array,
) -> Array:
    out = np.zeros((len(choices.pair), 2), np.float32)
    context = terms[:0]
    begin = end = block = 0
    for target in range(len(choices.row)):
        row = choices.row[target]
        if row >= end or end - begin > FARTHEST:
            while units.bounds[block + 1] <= row:
                block += 1
            begin, end, sentence = row, row, units.sentence[row]
            while (
                begin > max(units.bounds[block], row - FARTHEST)
                and units.sentence[begin - 1] >= sentence - back
            ):
                begin -= 1
            while end < min(len(terms), row + FARTHEST) and units.sentence[end] == sentence:
                end += 1
            context = terms[begin:end].copy()
            for i in range(1, len(context)):  # an insertion sort compiles in a tenth of the time of np.sort
                while i > 0 and context[i - 1] > context[i]:
                    context[i - 1], context[i] = context[i], context[i - 1]
                    i -= 1
        first = choices.at[target]
        while first < choices.at[target + 1]:
            word = pair_word[choices.pair[first]]
            senses = word_at[word + 1] - word_at[word]
            at, stop, length, i = postings.at[word], postings.at[word + 1], 0.0, 0
            while i < len(context) and at < stop:
                term, tf = context[i], 0
                while i < len(context) and context[i] == term:
                    i, tf = i + 1, tf + 1
                size = stop - at
                while size > 1 and term >= 0:
                    at += (size // 2) * (postings.term[at + size // 2 - 1] < term)
                    size -= size // 2
                found = at
                while at < stop and postings.term[at] == term:
                    at += 1
                if at > found:
                    weight = tf * np.log(senses / (at - found))
                    length += weight * weight
                    for posting in range(found, at):
                        out[first + postings.place[posting], 1] += weight * postings.weight[posting]
            for candidate in range(first, first + senses):
                out[candidate, 0] = out[candidate, 1] / np.sqrt(length) if length > 0 else 0
            first += senses
    return out


class LeskScorer:
    features = ("cosine", "overlap")

    def __init__(self, arrays: Arrays, table: SenseTable) -> None:
        self._variant = LeskVariant(*arrays["variant"].tolist())
        self._vocabulary = arrays["vocabulary"]
        self._compiled = (
            _Postings(*(arrays[name] for name in _Postings._fields)),
            table.pair_word,
            table.word_at,
        )

    def score(self, batch: Batch) -> Array:
        terms, counts = self._variant.terms(batch.units)
        terms = np.where(counts, find(self._vocabulary, terms), np.int32(-1))
        return _cosines(
            batch.units, batch.choices, terms, int(self._variant.previous_sentence), *self._compiled
        )
