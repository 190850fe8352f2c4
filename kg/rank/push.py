"""Local Personalized PageRank by forward push (Andersen, Chung and Lang, 2006), with a bounded cache.

On an undirected graph, pushing until every residual is under `tolerance × degree` leaves each
node's rank, divided by its degree, less than `tolerance` from the exact value.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from kg.jit import atomic_kernel, kernel

Array = NDArray[Any]

# A cached entry is 32 bits: the node, then rank / degree on a log scale of eight steps an octave.
LEVEL_BITS = 8
MAX_NODES = 1 << (32 - LEVEL_BITS)
LEVEL_VALUES = np.exp2((np.arange(256) - 254.5) / 8)
LEVEL_VALUES[0] = 0


class Adjacency(NamedTuple):
    """A CSR matrix, and the sum of each row."""

    starts: Array
    nodes: Array
    weights: Array
    degree: Array


class _Scratch(NamedTuple):
    state: Array  # for each node: its residual, the residual at which it is pushed, and its rank
    touched: Array
    queue: Array


def _scratch(graph: Adjacency, tolerance: float) -> _Scratch:
    count = len(graph.degree)
    state = np.zeros((count, 3), np.float32)
    state[:, 1] = tolerance * graph.degree
    return _Scratch(state, np.empty(count + 1, np.int32), np.empty(count + 1, np.int32))


@kernel
def _push(graph: Adjacency, restarts: Adjacency, row: int, damping: float, scratch: _Scratch) -> int:
    """Leave ranks and residuals in `scratch`, and return how many nodes were touched."""
    state, touched, queue = scratch
    count = head = tail = 0
    source, links, mass = row, restarts, np.float32(1)
    while True:
        if links.degree[source] > 0:
            share = np.float32(mass / links.degree[source])
            for edge in range(links.starts[source], links.starts[source + 1]):
                node = np.uint32(links.nodes[edge])
                before, limit = state[node, 0], state[node, 1]
                state[node, 0] = after = before + share * links.weights[edge]
                touched[count] = node
                count += (before == 0) & (state[node, 2] == 0) & (after > 0)
                if after > limit and before <= limit:
                    queue[tail] = node
                    tail = tail + 1 if tail + 1 < len(queue) else 0
        if head == tail:
            break
        source, links = queue[head], graph
        head = head + 1 if head + 1 < len(queue) else 0
        residual = state[source, 0]
        state[source, 0] = 0
        state[source, 2] += (1 - damping) * residual
        mass = np.float32(damping * residual)
    return count


def push(graph: Adjacency, restarts: Adjacency, row: int, damping: float, tolerance: float) -> Array:
    """Approximate ranks of all nodes, for the restart weights in one row of `restarts`."""
    scratch = _scratch(graph, tolerance)
    _push(graph, restarts, row, damping, scratch)
    return scratch.state[:, 2] + (1 - damping) * scratch.state[:, 0]


@kernel
def _keep_top(degree: Array, damping: float, scratch: _Scratch, count: int, top: Array) -> None:
    """Pack the highest of rank / degree into `top`, and clear the scratch."""
    state, touched, levels = scratch
    histogram = np.zeros(256, np.int32)
    for i in range(count):
        node = touched[i]
        # Part of a residual is sure to stay where it is, so counting it costs nothing and halves the error.
        value = (state[node, 2] + (1 - damping) * state[node, 0]) / max(degree[node], np.float32(1))
        state[node, 0] = state[node, 2] = 0
        levels[i] = min(255, max(0, 255 + int(np.floor(8 * np.log2(np.float32(value + 1e-30))))))
        histogram[levels[i]] += 1
    lowest, room = 255, len(top)
    while lowest > 1 and histogram[lowest] < room:
        room -= histogram[lowest]
        lowest -= 1
    kept = 0
    for i in range(count):
        if levels[i] > lowest or (levels[i] == lowest and room > 0):
            room -= levels[i] == lowest
            top[kept] = (touched[i] << LEVEL_BITS) | levels[i]
            kept += 1
    top[kept:] = 0


class Rows(NamedTuple):
    """Packed ranks: restart row `r` has row `slot_of[r]` of `entries`, or none if that is -1."""

    slot_of: Array
    entries: Array


@atomic_kernel
def _fetch(
    graph: Adjacency,
    restarts: Adjacency,
    damping: float,
    scratch: _Scratch,
    stored: Rows,
    cache: Rows,
    row_in: Array,
    rows: Array,
    out: Array,
) -> None:
    for i in range(len(rows)):
        row = rows[i]
        if stored.slot_of[row] >= 0:
            for k in range(out.shape[1]):
                out[i, k] = stored.entries[stored.slot_of[row], k]
            continue
        if cache.slot_of[row] < 0:
            slot = row_in[-1]  # the last element is the next slot to fill
            row_in[-1] = (slot + 1) % len(cache.entries)
            if row_in[slot] >= 0:
                cache.slot_of[row_in[slot]] = -1
            count = _push(graph, restarts, row, damping, scratch)
            _keep_top(graph.degree, damping, scratch, count, cache.entries[slot])
            cache.slot_of[row], row_in[slot] = slot, row
        for k in range(out.shape[1]):
            out[i, k] = cache.entries[cache.slot_of[row], k]


class PushCache:
    """The top of each restart row's ranks: `stored`, or else computed on first use and kept for a while."""

    def __init__(
        self,
        graph: Adjacency,
        restarts: Adjacency,
        damping: float,
        tolerance: float,
        top: int,
        slots: int,
        stored: Rows | None = None,
    ) -> None:
        cache = Rows(np.full(len(restarts.degree), -1, np.int32), np.empty((slots, top), np.uint32))
        if stored is None:
            stored = Rows(cache.slot_of.copy(), cache.entries[:0])
            for array in stored:  # as mapped arrays are, so that one compilation serves both
                array.flags.writeable = False
        row_in = np.append(np.full(slots, -1), 0)
        self._top = top
        self._state = graph, restarts, float(damping), _scratch(graph, tolerance), stored, cache, row_in

    def fetch(self, rows: Array) -> Array:
        """Packed entries for each row, padded with zeros."""
        out = np.empty((len(rows), self._top), np.uint32)
        _fetch(*self._state, rows, out)
        return out
