"""Pairs of senses that share a headword: what the scorer is given."""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from scipy import sparse

from kg.snapshot.arrays import Array, pointers
from kg.snapshot.table import SenseTable
from kg.text.terms import fold

Features = Mapping[str, Array]
"""For each feature's name, a value for each pair."""

LONGEST_DEFINITION = 320
"""Characters. What an encyclopedia says after that only blurs what it has defined."""

_USAGE_LABEL = re.compile(
    r"transitive|countable|comparable|plural|obs\b|obsolete|archaic|dated|\brare|^r\.$|figurativ|literal|extension"
    r"|slang|formal|colloq|dialect|idiom|humor|poetic|historical|chiefly|usually|often|^now$|^u[ks]$|british",
    re.IGNORECASE,
)
"""Labels of grammar, age and register, which say nothing of the meaning. The others name a subject."""


class Reading(NamedTuple):
    """One sense under one folded headword. `pair` is its place in the reference's table, or -1."""

    word: str
    pos: str
    definition: str
    synonyms: tuple[str, ...] = ()
    labels: tuple[str, ...] = ()
    examples: tuple[str, ...] = ()
    pair: int = -1

    @classmethod
    def of(cls, table: SenseTable, pair: int, word: str, labels: tuple[str, ...] = ()) -> "Reading":
        _, _, pos, definition, _, _, _, forms, examples, *_ = table.record(table.pair_sense[pair])
        synonyms = tuple(form for form in forms if fold(form) != word)
        labels = tuple(label for label in labels if not _USAGE_LABEL.search(label))
        return cls(word, pos, definition[:LONGEST_DEFINITION], synonyms, labels, tuple(examples), pair)

    @property
    def text(self) -> str:
        """The definition, with its labels as dictionaries print them."""
        return f"({', '.join(self.labels)}) {self.definition}" if self.labels else self.definition


class Candidates(NamedTuple):
    """Pair `i` is `sources[source[i]]` with `targets[target[i]]`. Pairs that share a reading are rivals."""

    sources: list[Reading]
    targets: list[Reading]
    source: Array
    target: Array

    def swapped(self) -> "Candidates":
        return Candidates(self.targets, self.sources, self.target, self.source)


def sparse_rows(rows: Sequence[Mapping[int, float]], width: int) -> sparse.csr_array:
    columns = np.fromiter((column for row in rows for column in row), np.int32)
    values = np.fromiter((value for row in rows for value in row.values()), np.float64)
    starts = pointers(np.fromiter(map(len, rows), np.int64, len(rows)))
    return sparse.csr_array((values, columns, starts), shape=(len(rows), width))
