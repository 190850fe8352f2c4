"""Topics: how close the context lies to each sense in a space of terms learnt from the glosses.

PageRank hears a context word only within a few edges of the sense. These vectors also hear that
"clinic" and "dose" share a subject.
"""

from typing import NamedTuple

import numpy as np

from kg.jit import kernel
from kg.snapshot.arrays import Array, Arrays, find
from kg.text.units import Tag, Units
from kg.wsd.batch import Batch, Choices

NEAR = 8


class _Space(NamedTuple):
    """Unit vectors in 8 bits. A term's scale includes its weight."""

    terms: Array
    term_scales: Array
    senses: Array
    sense_scales: Array


@kernel
def _add(total: Array, space: _Space, term: int, weight: float) -> None:
    scale = np.float32(weight * space.term_scales[term])
    for k in range(len(total)):
        total[k] += scale * np.float32(space.terms[term, k])


@kernel
def _dot(left: Array, right: Array) -> np.float32:
    total = np.float32(0)
    for k in range(len(left)):
        total += left[k] * np.float32(right[k])
    return total


@kernel
def _cosines(units: Units, choices: Choices, terms: Array, space: _Space) -> Array:
    out = np.zeros((len(choices.pair), 3), np.float32)
    width = space.terms.shape[1]
    whole, contexts = np.zeros((2, width), np.float32), np.zeros((3, width), np.float32)
    scales = np.zeros(3, np.float32)
    begin, end, block = np.zeros(2, np.int64), np.zeros(2, np.int64), 0
    for target in range(len(choices.row)):
        row = choices.row[target]
        if choices.at[target + 1] - choices.at[target] == 1:
            continue
        while units.bounds[block + 1] <= row:
            block += 1
        for level in range(2):  # the sentence, then the block
            if row >= end[level]:
                begin[level], end[level] = (
                    (units.bounds[block], units.bounds[block + 1]) if level else (row, row)
                )
                while begin[level] > 0 and units.sentence[begin[level] - 1] == units.sentence[row]:
                    begin[level] -= 1
                while end[level] < len(terms) and units.sentence[end[level]] == units.sentence[row]:
                    end[level] += 1
                whole[level] = 0
                for other in range(begin[level], end[level]):
                    if terms[other] >= 0:
                        _add(whole[level], space, terms[other], 1.0)
            repeats = 0
            for other in range(begin[level], end[level]):
                repeats += terms[other] == terms[row]
            for k in range(width):
                contexts[level, k] = whole[level, k]
            if terms[row] >= 0:
                _add(contexts[level], space, terms[row], -1.0 * repeats)
        contexts[2] = 0
        for other in range(max(begin[0], row - NEAR), min(end[0], row + NEAR + 1)):
            if terms[other] >= 0 and terms[other] != terms[row]:
                _add(contexts[2], space, terms[other], 2 / (1 + abs(other - row)))
        for level in range(3):
            scales[level] = 1 / np.sqrt(_dot(contexts[level], contexts[level]) + 0.25)
        for candidate in range(choices.at[target], choices.at[target + 1]):
            sense = choices.sense[candidate]
            for level in range(3):
                out[candidate, level] = (
                    _dot(contexts[level], space.senses[sense]) * scales[level] * space.sense_scales[sense]
                )
    return out


class TopicScorer:
    features = ("sentence", "block", "near")

    def __init__(self, arrays: Arrays) -> None:
        self._vocabulary = arrays["vocabulary"]
        self._space = _Space(*(arrays[name] for name in _Space._fields))

    def score(self, batch: Batch) -> Array:
        units = batch.units
        terms = np.where(units.tag <= int(Tag.UNKNOWN), find(self._vocabulary, units.lemma), np.int32(-1))
        return _cosines(units, batch.choices, terms, self._space)
