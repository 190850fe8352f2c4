"""The candidates of a batch of blocks, as the scorers see them."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

import numpy as np

from kg.jit import kernel
from kg.snapshot.arrays import Array
from kg.snapshot.table import SenseTable
from kg.text.units import Case, Tag, Units

_ANY = int(Tag.UNKNOWN)


class Choices(NamedTuple):
    """Target `t` is unit `row[t]`, and has candidates `at[t]:at[t + 1]` of `pair` and `sense`."""

    row: Array
    at: Array
    pair: Array
    sense: Array


class Batch(NamedTuple):
    """For each unit, `word` is its word in this dictionary and `known` the sense a caller gave it, or -1.

    With `doubts_lemmas`, a plural is offered the senses of its own entry too.
    `memo` holds what a scorer has worked out from the text alone, for the next inventory to use.
    """

    texts: Sequence[str]
    units: Units
    word: Array
    known: Array
    doubts_lemmas: bool
    choices: Choices
    memo: dict[str, Array]


class Scorer(Protocol):
    @property
    def features(self) -> tuple[str, ...]: ...

    def score(self, batch: Batch) -> Array:
        """A float32 row of `features` for each candidate. Rows of a word with one sense need no values."""


@kernel
def _choose(
    words: Array,
    plurals: Array,
    tags: Array,
    wanted: Array,
    terms: Array,
    word_pos: Array,
    word_at: Array,
    pair_sense: Array,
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
        if plurals[row] >= 0:
            for pair in range(word_at[plurals[row]], word_at[plurals[row] + 1]):
                pairs.append(pair)
        rows.append(row)
        at.append(len(pairs))
    chosen = np.array(pairs, np.int32)
    senses = np.empty(len(chosen), np.int32)
    for i in range(len(chosen)):
        senses[i] = pair_sense[chosen[i]]
    return Choices(np.array(rows, np.int32), np.array(at, np.int32), chosen, senses)


def _own_entries(table: SenseTable, units: Units) -> Array:
    """For a plural noun, the common noun spelt like it, or -1: only meaning tells `arms` from `arm`."""
    found = table.words(units.form, units.tag)
    is_common = table.arrays["pair_case"][table.word_at[:-1][found]] == int(Case.LOWER)
    return np.where(
        (units.tag == int(Tag.NOUN)) & (units.form != units.lemma) & is_common, found, np.int32(-1)
    )


def make_batch(
    table: SenseTable,
    texts: Sequence[str],
    units: Units,
    wanted: Array,
    known: Array | None = None,
    doubt_lemmas: bool = False,
) -> Batch:
    """The `wanted` units that this dictionary has become targets. Words with no part of speech match any."""
    words, nothing = table.words_of(units), np.full(len(wanted), -1, np.int32)
    plurals = _own_entries(table, units) if doubt_lemmas else nothing
    entries = table.word_term, table.word_pos, table.word_at, table.pair_sense
    choices = _choose(words, plurals, units.tag, wanted, *entries)
    return Batch(texts, units, words, nothing if known is None else known, doubt_lemmas, choices, {})
