"""The sense prior: frequency, the dictionary's order, and whether the capitals match."""

import numpy as np

from kg.snapshot.arrays import Array, Arrays
from kg.snapshot.table import SenseTable
from kg.text.units import Case
from kg.wsd.batch import Batch

# By the token's case and the headword's: a name written without its capital, and the reverse.
_MISMATCH = np.zeros((len(Case), len(Case), 2), np.float32)
_MISMATCH[Case.LOWER, [Case.CAPITAL, Case.UPPER], 0] = 1
_MISMATCH[[Case.CAPITAL, Case.SILENT], Case.UPPER, 0] = 0.5
_MISMATCH[[Case.CAPITAL, Case.UPPER], Case.LOWER, 1] = 1
_MISMATCH[Case.UPPER, Case.CAPITAL, 1] = 0.5


class PriorScorer:
    features = (
        *("count", "seen", "rank", "first", "synonyms' count", "synonyms", "headword", "relations"),
        *("examples", "missing capital", "extra capital"),
    )

    def __init__(self, arrays: Arrays, table: SenseTable) -> None:
        self._features, self._cases = arrays["features"], table.arrays["pair_case"]

    def score(self, batch: Batch) -> Array:
        row, at, pair, _ = batch.choices
        written = batch.units.case[row].repeat(at[1:] - at[:-1])
        return np.concatenate([self._features.take(pair, 0), _MISMATCH[written, self._cases[pair]]], axis=1)


class OrderScorer:
    """`first-sense`: the dictionary's first sense. Its confidence falls as the word has more rivals."""

    features = ("order",)

    def __init__(self, arrays: Arrays) -> None:
        self._places = arrays["places"]

    def score(self, batch: Batch) -> Array:
        return (np.float32(1) + self._places[batch.choices.pair, None]) ** np.float32(-2)
