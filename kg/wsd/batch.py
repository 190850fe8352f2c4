"""The candidates of a batch of blocks, as the scorers see them."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

import numpy as np

from kg.jit import kernel
from kg.snapshot.arrays import Array
from kg.snapshot.table import SenseTable
from kg.text.units import Tag, Units

_ANY = int(Tag.UNKNOWN)


class Choices(NamedTuple):
    """Target `t` is unit `row[t]`, and has candidates `at[t]:at[t + 1]` of `pair` and `sense`."""

    row: Array
    at: Array
    pair: Array
    sense: Array


class Batch(NamedTuple):
    """For each unit, `word` is its word in this dictionary and `known` the sense a caller gave it, or -1.

    `memo` holds what a scorer has worked out from the text alone, for the next inventory to use.
    """

    texts: Sequence[str]
    units: Units
    word: Array
    known: Array
    choices: Choices
    memo: dict[str, Array]


class Scorer(Protocol):
    features: tuple[str, ...]

    def score(self, batch: Batch) -> Array:
        """A float32 row of `features` for each candidate. Rows of a word with one sense need no values."""


@kernel
def _choose(
    words: Array, tags: Array, wanted: Array, terms: Array, word_pos: Array, word_at: Array, pair_sense: Array
) -> Choices:
    rows, at, pairs = [], [0], []
    for row in range(len(words)):
        if not wanted[row] or words[row] < 0:
            continue
        word = words[row]
        while word > 0 and terms[word - 1] == terms[word]:
            word -= 1
        while word < len(terms) and terms[word] == terms[words[row]]:
            if tags[row] == _ANY or word_pos[word] == _ANY or word_pos[word] == tags[row]:
                for pair in range(word_at[word], word_at[word + 1]):
                    pairs.append(pair)
            word += 1
        rows.append(row)
        at.append(len(pairs))
    chosen = np.array(pairs, np.int32)
    senses = np.empty(len(chosen), np.int32)
    for i in range(len(chosen)):
        senses[i] = pair_sense[chosen[i]]
    return Choices(np.array(rows, np.int32), np.array(at, np.int32), chosen, senses)


def make_batch(
    table: SenseTable, texts: Sequence[str], units: Units, wanted: Array, known: Array | None = None
) -> Batch:
    """The `wanted` units that this dictionary has become targets. Words with no part of speech match any."""
    words = table.words_of(units)
    choices = _choose(
        words, units.tag, wanted, table.word_term, table.word_pos, table.word_at, table.pair_sense
    )
    return Batch(
        texts, units, words, np.full(len(words), -1, np.int32) if known is None else known, choices, {}
    )
