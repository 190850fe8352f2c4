"""Analysed text as arrays: what `text` hands to the scorers."""

from enum import IntEnum
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray


class Tag(IntEnum):
    """Parts of speech. The first five line up with `records.POS_LETTERS`."""

    NOUN = 0
    VERB = 1
    ADJ = 2
    ADV = 3
    UNKNOWN = 4
    FUNCTION = 5
    NUMBER = 6
    PUNCT = 7


class Case(IntEnum):
    """What a unit's capitals say. `SILENT`: nothing, as at a sentence's start or in a headline."""

    LOWER = 0
    CAPITAL = 1
    UPPER = 2
    SILENT = 3


class Units(NamedTuple):
    """One row for each token or multiword of a batch of texts, punctuation included.

    Text `i` has rows `bounds[i]:bounds[i + 1]`, and offsets count from its own beginning. `sentence`
    rises by one at each sentence, across the batch. `form` and `lemma` are `term` hashes. `lexicon`
    is the position of the first lexicon that has the unit as a word, or -1 for one that gets no
    sense. A separated phrasal verb is its verb's row, with the whole phrase as its lemma.
    """

    bounds: NDArray[np.int64]
    start: NDArray[np.int64]
    end: NDArray[np.int64]
    sentence: NDArray[np.int32]
    form: NDArray[np.uint64]
    lemma: NDArray[np.uint64]
    tag: NDArray[np.int8]
    case: NDArray[np.int8]
    lexicon: NDArray[np.int8]

    def take(self, rows: NDArray[np.int64], bounds: NDArray[np.int64]) -> "Units":
        """Copies of these rows, as texts with these bounds."""
        return Units._make([bounds, *(column[rows] for column in self[1:])])
