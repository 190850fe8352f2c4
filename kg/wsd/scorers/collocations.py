"""Local collocations: neighbouring words, their parts of speech and their pairs.

Each feature and each sense has a short vector, and a sense scores its dot product with the sum of
the features present. `compilers.collocations` says how senses come to share evidence.
"""

from typing import Any, NamedTuple

import numpy as np

from kg.jit import kernel
from kg.snapshot.arrays import Array, Arrays
from kg.text.units import Case, Tag, Units
from kg.wsd.batch import Batch, Choices

NOUN, VERB, ADJ, ADV, UNKNOWN, FUNCTION, NUMBER, PUNCT = map(int, Tag)
CLASSES = 3
REACH = 6
_CAPITAL = int(Case.CAPITAL)
_EDGE, _NAME = 1, 9

# Which way to look for a word that the target may depend on, its tag, and a tag that ends the search.
_PARTNERS = ((1, NOUN, VERB), (-1, NOUN, -1), (-1, VERB, -1), (1, VERB, -1), (-1, ADJ, NOUN))
_PATTERNS = 18
_FUNCTION_WORDS = _PATTERNS + len(_PARTNERS) * (1 + CLASSES)
_BAG = _FUNCTION_WORDS + 4
SLOTS = _BAG + 2 * REACH + 1


@kernel
def _mix(left: Any, right: Any) -> Any:
    mixed = (np.int64(left) * 0x27BB2EE687B0B0FD + np.int64(right)) * 0x2545F4914F6CDD1D + 0x632BE59BD9B4E019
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
def _read_window(units: Units, row: int, tags: Array, lemmas: Array, shapes: Array) -> None:
    """A unit's shape is its part of speech or, for a function word, the word itself."""
    for place in range(2 * REACH + 1):
        other = row + place - REACH
        if not (0 <= other < len(units.tag) and units.sentence[other] == units.sentence[row]):
            tags[place], lemmas[place], shapes[place] = PUNCT, _EDGE, _EDGE
            continue
        tags[place] = tag = units.tag[other]
        lemmas[place] = NUMBER if tag == NUMBER else np.int64(units.lemma[other])
        shapes[place] = tag + 2 if tag <= UNKNOWN else lemmas[place]
        if tag == NOUN and units.case[other] == _CAPITAL:
            shapes[place] = _NAME


@kernel
def _patterns(form: np.int64, tags: Array, lemmas: Array, shapes: Array, values: Array) -> None:
    """The target's form, and the lemmas and shapes just around it, alone and in runs."""
    c = REACH
    before, after = _mix(shapes[c - 1], tags[c]), _mix(shapes[c + 1], tags[c])
    values[0], values[1] = form, _mix(shapes[c], form == lemmas[c])
    values[2], values[3], values[4], values[5] = lemmas[c - 1], lemmas[c + 1], lemmas[c - 2], lemmas[c + 2]
    values[6], values[7] = before, after
    values[8], values[9] = _mix(before, shapes[c - 2]), _mix(after, shapes[c + 2])
    values[10], values[11] = _mix(before, shapes[c + 1]), _mix(values[9], shapes[c + 3])
    values[12], values[13] = _mix(lemmas[c - 1], lemmas[c - 2]), _mix(lemmas[c + 1], lemmas[c + 2])
    values[14] = _mix(lemmas[c - 1], lemmas[c + 1])
    values[15], values[16] = _mix(lemmas[c], shapes[c + 1]), _mix(lemmas[c], shapes[c - 1])
    values[17] = _mix(tags[c] * 8 + tags[c + 1], tags[c + 2] * 8 + tags[c + 3])


@kernel
def extract(units: Units, words: Array, rows: Array, word_classes: Array) -> Array:
    """Hashed features of each target row; 0 marks an empty slot."""
    out = np.zeros((len(rows), SLOTS), np.int64)
    tags, lemmas, shapes = np.empty((3, 2 * REACH + 1), np.int64)
    for target in range(len(rows)):
        row, values = rows[target], out[target]
        _read_window(units, row, tags, lemmas, shapes)
        _patterns(np.int64(units.form[row]), tags, lemmas, shapes, values)
        slot, own_tag = _PATTERNS, tags[REACH]
        for step, wanted, stop in _PARTNERS:
            place = _nearest(tags, step, wanted, stop)
            if place >= 0:
                values[slot], word = _mix(lemmas[place], own_tag), words[row + place - REACH]
                for k in range(CLASSES if word >= 0 else 1):
                    values[slot + 1 + k] = _mix(word_classes[word, k] if word >= 0 else -1, own_tag)
            slot += 1 + CLASSES
        for k in range(_BAG - _FUNCTION_WORDS):
            if tags[REACH + 2 + k] == FUNCTION:
                values[_FUNCTION_WORDS + k] = _mix(lemmas[REACH + 2 + k], own_tag)
        for place in range(2 * REACH + 1):
            if tags[place] <= UNKNOWN and place != REACH:
                values[_BAG + place] = lemmas[place]
        for slot in range(SLOTS):
            # The last two groups are bags: where a word stands in them does not matter.
            group = slot if slot < _FUNCTION_WORDS else _FUNCTION_WORDS if slot < _BAG else _BAG
            values[slot] = values[slot] and _mix(values[slot], group)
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
