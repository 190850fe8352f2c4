"""`ppr`: how much PageRank each context word sends to each candidate.

PageRank is linear in its restart vector, so a context's ranks are the sum of its words' own, and
leaving the target out means skipping its term.
"""

import numpy as np

from kg.jit import kernel
from kg.rank.push import LEVEL_BITS, LEVEL_VALUES, Adjacency, PushCache, Rows
from kg.snapshot.arrays import Array, Arrays
from kg.text.units import Units
from kg.wsd.batch import Batch, Choices
from kg.wsd.tuning import Tuning

TOP = 1280
CACHED_WORDS = 8_000
FARTHEST = 600
_STRENGTH = (np.sqrt(LEVEL_VALUES) * 100).astype(np.float32)


def stored_adjacency(arrays: Arrays, name: str) -> Adjacency:
    return Adjacency(*(arrays[f"{name}_{field}"] for field in Adjacency._fields))


@kernel
def _hits(vectors: Array, columns: Array, slot_of: Array, slots: int) -> tuple[Array, Array]:
    """For each candidate slot, a linked list of the context words that reach it."""
    first = np.full(slots + 1, -1, np.int32)
    hits = np.empty((len(columns) * vectors.shape[1] + 1, 3), np.int32)
    count = 0
    for column in columns:
        for entry in vectors[column]:
            if entry == 0:
                break
            slot = slot_of[entry >> LEVEL_BITS]
            if slot > 0:
                hits[count, 0], hits[count, 1], hits[count, 2] = first[slot], column, entry & 255
                first[slot] = count
                count += 1
    return first, hits


@kernel
def _mark_near(
    sentence: Array,
    column_of: Array,
    row: int,
    rows: tuple[int, int],
    reach: int,
    near_row: Array,
    closeness: Array,
) -> None:
    """For the words within `reach` sentences: how near, whether in the sentence, whether in the passage."""
    for step, stop in (-1, rows[0] - 1), (1, rows[1]):
        for other in range(row + step, stop, step):
            apart, column = abs(sentence[other] - sentence[row]), column_of[other]
            if apart > reach:
                break
            if column < 0:
                continue
            if near_row[column] != row:
                near_row[column] = row
                closeness[column, 0] = closeness[column, 1] = closeness[column, 2] = 0
            if apart == 0:
                closeness[column, 0] = max(closeness[column, 0], 1 / abs(other - row))
                closeness[column, 1] = 1
            if apart <= 1:
                closeness[column, 2] = 1


@kernel
def _ranks(
    units: Units, choices: Choices, column_of: Array, vectors: Array, sense_count: int, window: int
) -> Array:
    """Each distinct context word counts once. A `window` of -1 is the whole block."""
    out = np.zeros((len(choices.pair), 5), np.float32)
    slot_of = np.zeros(sense_count, np.int32)
    lemma_of = np.zeros(len(vectors), np.uint64)
    in_block = np.full(len(vectors), -1, np.int32)
    near_row = np.full(len(vectors), -1, np.int32)
    closeness = np.zeros((len(vectors), 3), np.float32)
    last = 0
    for block in range(len(units.bounds) - 1):
        begin, end, first = units.bounds[block], units.bounds[block + 1], last
        while last < len(choices.row) and choices.row[last] < end:
            last += 1
        slots = 0
        for sense in choices.sense[choices.at[first] : choices.at[last]]:
            if slot_of[sense] == 0:
                slot_of[sense] = slots = slots + 1
        columns, count = np.empty(end - begin, np.int32), 0
        for row in range(begin, end):
            column = column_of[row]
            if column >= 0 and in_block[column] != block:
                in_block[column], lemma_of[column], columns[count] = block, units.lemma[row], column
                count += 1
        first_hit, hits = _hits(vectors, columns[:count], slot_of, slots)
        for target in range(first, last):
            row = choices.row[target]
            if choices.at[target + 1] - choices.at[target] == 1:
                continue
            nearby = max(begin, row - FARTHEST), min(end, row + FARTHEST)
            _mark_near(units.sentence, column_of, row, nearby, abs(window), near_row, closeness)
            for candidate in range(choices.at[target], choices.at[target + 1]):
                hit = first_hit[slot_of[choices.sense[candidate]]]
                while hit >= 0:
                    column, strength = hits[hit, 1], _STRENGTH[hits[hit, 2]]
                    hit = hits[hit, 0]
                    is_near = near_row[column] == row
                    if lemma_of[column] == units.lemma[row] or not (is_near or window < 0):
                        continue
                    out[candidate, 3] += strength
                    out[candidate, 4] += strength * strength
                    if is_near:
                        for k in range(3):
                            out[candidate, k] += strength * closeness[column, k]
        for sense in choices.sense[choices.at[first] : choices.at[last]]:
            slot_of[sense] = 0
    return out


class PprScorer:
    features = ("near", "sentence", "passage", "block", "strongest")

    def __init__(self, arrays: Arrays, tuning: Tuning) -> None:
        if tuning.relation_weights:
            from kg.wsd.matrix import reweighted

            arrays = reweighted(arrays, tuning.relation_weights)
        graph, restarts = stored_adjacency(arrays, "graph"), stored_adjacency(arrays, "restarts")
        self._sense_count = len(graph.degree)
        self._word_count = len(restarts.degree) - self._sense_count
        self._window = -1 if tuning.window is None else tuning.window
        settings = tuning.damping, tuning.tolerance
        is_stored = not tuning.relation_weights and settings == tuple(arrays["stored_settings"])
        stored = Rows(arrays["stored_slot"], arrays["stored_ranks"]) if is_stored else None
        self._cache = PushCache(graph, restarts, *settings, TOP, CACHED_WORDS, stored)

    def score(self, batch: Batch) -> Array:
        restart = np.where(batch.known >= 0, batch.known + self._word_count, batch.word)
        rows = np.unique(restart[restart >= 0])
        columns = np.where(restart >= 0, rows.searchsorted(restart), -1)
        vectors = self._cache.fetch(rows)
        return np.log1p(_ranks(batch.units, batch.choices, columns, vectors, self._sense_count, self._window))
