"""Personalized PageRank by power iteration: the exact reference."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from kg.errors import InputError


@dataclass(frozen=True)
class Ranks:
    """`change` is the L1 distance that the last step moved, in the column that moved most."""

    scores: NDArray[Any]
    iterations: int
    change: float
    converged: bool


def pagerank(
    graph: sparse.csr_array,
    restart: NDArray[Any] | None = None,
    damping: float = 0.85,
    iterations: int = 200,
    precision: float = 1e-12,
) -> Ranks:
    """Iterate `v ← damping·M·v + (1 - damping)·v₀` from `v₀`, the restart weights scaled to sum to 1.

    `graph[i, j]` is the weight of the edge from i to j, and M sends a node's rank along its edges in
    proportion. A dead end sends its rank to the restart vector. With no `restart`, that is uniform:
    global PageRank. A matrix of restarts solves one problem for each column.
    """
    if not 0 <= damping <= 1 or iterations < 1 or not precision >= 0:
        raise InputError(
            "PageRank needs a damping from 0 to 1, at least 1 iteration, and a precision of 0 or more"
        )
    start = np.ones(graph.shape[0]) if restart is None else restart
    if (start < 0).any() or not (start.sum(axis=0) > 0).all():
        raise InputError("PageRank needs restart weights that are not negative, and not all zero")
    start = start / start.sum(axis=0)
    graph = graph.astype(start.dtype, copy=False)
    degree = graph.sum(axis=1)
    dead_ends = np.flatnonzero(degree == 0)
    share = np.divide(damping, degree, out=np.zeros_like(degree), where=degree > 0)
    share = share.reshape(-1, *[1] * (start.ndim - 1))
    restarts = np.nonzero(start)
    scores, step, change = start, 0, np.inf
    while step < iterations and change > precision:
        returned = 1 - damping + damping * scores[dead_ends].sum(axis=0)
        moved = graph.T @ (scores * share)
        moved[restarts] += start[restarts] * returned[restarts[1:]]
        change = float(np.abs(moved - scores).sum(axis=0).max())
        scores, step = moved, step + 1
    return Ranks(scores, step, change, change <= precision)
