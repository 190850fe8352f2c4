"""Local collocations: neighbouring words, their parts of speech and their pairs.

Each feature and each sense has a short vector, and a sense scores its dot product with the sum of
the features present. `compilers.collocations` says how senses come to share evidence.
"""

from typing import NamedTuple

import numpy as np

from kg.jit import kernel
from kg.snapshot.arrays import Array, Arrays
from kg.text.units import Tag, Units
from kg.wsd.batch import Batch, Choices

NOUN, VERB, ADJ, ADV, UNKNOWN, FUNCTION, NUMBER, PUNCT = map(int, Tag)
CLASSES = 3
SLOTS = 56
REACH = 6


@kernel
def _mix(left: int, right: int) -> int:
    mixed = (np.int64(left) ^ np.int64(right)) * 0x2545F4914F6CDD1D + 0x632BE59BD9B4E019
    return mixed ^ ((mixed >> 29) & 0x7FFFFFFFF)


@kernel
def _nearest(tags: Array, step: int, wanted: int, stop: int) -> int:
    """The place in a window of the closest unit with the tag wanted, short of any with the tag `stop`."""
    for place in range(REACH + step, REACH + step * (REACH + 1), step):
        if tags[place] == wanted:
            # A noun phrase ends in its head.
            while wanted == NOUN and step > 0 and place < 2 * REACH and tags[place + 1] == NOUN:
                place += 1
            return place
        if tags[place] == stop or tags[place] == PUNCT:
            break
    return -1


@kernel
def extract(units: Units, words: Array, rows: Array, word_classes: Array) -> Array:
    """Hashed features of each target row; 0 marks an empty slot."""
    out = np.zeros((len(rows), SLOTS), np.int64)
    tags = np.empty(2 * REACH + 1, np.int64)
    forms, lemmas, shapes, values = tags.copy(), tags.copy(), tags.copy(), np.zeros(SLOTS, np.int64)
    for target in range(len(rows)):
        row = rows[target]
        for place in range(2 * REACH + 1):
            other = row + place - REACH
            if 0 <= other < len(words) and units.sentence[other] == units.sentence[row]:
                tag = units.tag[other]
                tags[place], forms[place], lemmas[place] = tag, units.form[other], units.lemma[other]
                if tag == NUMBER:
                    forms[place] = lemmas[place] = tag
                shapes[place] = tag + 2 if tag <= UNKNOWN else lemmas[place]
                if tag == NOUN and units.case[other] == 1:
                    shapes[place] = 9
            else:
                tags[place], forms[place], lemmas[place], shapes[place] = PUNCT, 1, 1, 1
        c = REACH
        values[:] = 0
        values[0], values[1] = forms[c], _mix(shapes[c], forms[c] == lemmas[c])
        values[2], values[3], values[4], values[5] = (
            lemmas[c - 1],
            lemmas[c + 1],
            lemmas[c - 2],
            lemmas[c + 2],
        )
        values[6], values[7] = _mix(shapes[c - 1], tags[c]), _mix(shapes[c + 1], tags[c])
        values[8] = _mix(_mix(values[6], 1), shapes[c - 2])
        values[9] = _mix(_mix(values[7], 1), shapes[c + 2])
        values[10] = _mix(_mix(values[6], 1), shapes[c + 1])
        values[11] = _mix(values[9], shapes[c + 3])
        values[12] = _mix(_mix(lemmas[c - 1], 1), lemmas[c - 2])
        values[13] = _mix(_mix(lemmas[c + 1], 1), lemmas[c + 2])
        values[14] = _mix(_mix(lemmas[c - 1], 1), lemmas[c + 1])
        values[15] = _mix(_mix(lemmas[c], 1), shapes[c + 1])
        values[16] = _mix(_mix(lemmas[c], 1), shapes[c - 1])
        values[17] = _mix(_mix(tags[c + 1], tags[c] + 16), tags[c + 2] * 8 + tags[c + 3])
        slot = 18
        for step, wanted, stop in (
            (1, NOUN, VERB),
            (-1, NOUN, -1),
            (-1, VERB, -1),
            (1, VERB, -1),
            (-1, ADJ, NOUN),
        ):
            place = _nearest(tags, step, wanted, stop)
            if place >= 0:
                values[slot] = _mix(lemmas[place], tags[c])
                word = words[row + place - REACH]
                for k in range(CLASSES):
                    shared = word_classes[word, k] if word >= 0 else -1 - (k == 0)
                    values[slot + 1 + k] = _mix(shared, tags[c] << 32) if shared != -1 else 0
            slot += 1 + CLASSES
        for place in range(c + 2, c + 6):
            if tags[place] == FUNCTION:
                values[slot] = _mix(lemmas[place], tags[c])
                out[target, slot], values[slot] = _mix(values[slot], 101), 0
            slot += 1
        for place in range(2 * REACH + 1):
            if tags[place] <= UNKNOWN and place != c:
                out[target, slot] = _mix(lemmas[place], 100)
            slot += 1
        for slot in range(SLOTS):
            if values[slot]:
                out[target, slot] = _mix(values[slot], slot)
    return out


@kernel
def feature_rows(hashes: Array, keys: Array) -> Array:
    """Each feature's row, or -1. `keys` is an open-addressing table, a power of two long."""
    out = np.full(hashes.shape, -1, np.int32)
    for target in range(len(hashes)):
        for slot in range(SLOTS):
            key = hashes[target, slot]
            at = key & (len(keys) - 1)
            while keys[at, 0] != 0 and keys[at, 0] != key:
                at = (at + 1) & (len(keys) - 1)
            out[target, slot] = keys[at, 1]
    return out


class Vectors(NamedTuple):
    features: Array
    feature_scales: Array
    pairs: Array
    pair_scales: Array


@kernel
def _products(rows: Array, choices: Choices, vectors: Vectors) -> Array:
    out = np.zeros((len(choices.pair), 1), np.float32)
    context = np.zeros(vectors.features.shape[1], np.float32)
    for target in range(len(rows)):
        if choices.at[target + 1] - choices.at[target] == 1:
            continue
        context[:] = 0
        for row in rows[target]:
            if row >= 0:
                for k in range(len(context)):
                    context[k] += vectors.feature_scales[row] * np.float32(vectors.features[row, k])
        for candidate in range(choices.at[target], choices.at[target + 1]):
            pair, total = choices.pair[candidate], np.float32(0)
            for k in range(len(context)):
                total += context[k] * np.float32(vectors.pairs[pair, k])
            out[candidate, 0] = total * vectors.pair_scales[pair]
    return out


class CollocationScorer:
    features = ("neighbours",)

    def __init__(self, arrays: Arrays) -> None:
        self._keys, self._word_classes = arrays["keys"], arrays["word_classes"]
        self._vectors = Vectors(*(arrays[name] for name in Vectors._fields))

    def score(self, batch: Batch) -> Array:
        hashes = extract(batch.units, batch.word, batch.choices.row, self._word_classes)
        return _products(feature_rows(hashes, self._keys), batch.choices, self._vectors)
