"""A snapshot's graphs as scipy matrices."""

from collections.abc import Mapping

import numpy as np
from scipy import sparse

from kg.errors import InputError
from kg.snapshot.arrays import Array, Arrays, frozen, unpack_all
from kg.wsd.tuning import GLOSS_LINK


def summed_matrix(values: Array, rows: Array, columns: Array, shape: tuple[int, ...]) -> sparse.csr_array:
    """Values that share a cell add up, and no zero is stored."""
    matrix = sparse.csr_array((values.astype(np.float32), (rows, columns)), shape=shape)
    matrix.eliminate_zeros()
    return matrix


def stored_matrix(arrays: Arrays, name: str, width: int | None = None) -> sparse.csr_array:
    starts = arrays[f"{name}_starts"].astype(np.int32)
    shape = len(starts) - 1, len(starts) - 1 if width is None else width
    return sparse.csr_array((arrays[f"{name}_weights"], arrays[f"{name}_nodes"], starts), shape=shape)


def matrix_arrays(name: str, matrix: sparse.csr_array) -> dict[str, Array]:
    matrix.sort_indices()
    return {
        f"{name}_starts": matrix.indptr.astype(np.int64),
        f"{name}_nodes": matrix.indices.astype(np.int32, copy=False),
        f"{name}_weights": matrix.data.astype(np.float32, copy=False),
        f"{name}_degree": matrix.sum(axis=1).astype(np.float32),
    }


def reweighted(links: Arrays, weights: Mapping[str, float]) -> Arrays:
    """The graph with each type of edge multiplied. Two senses with several relations take the heaviest."""
    if not weights:
        return links
    kinds = [kind.decode() for kind in unpack_all(links, "relation_kinds")]
    weights = {kind.upper(): weight for kind, weight in weights.items()}
    if unknown := weights.keys() - {*kinds, GLOSS_LINK}:
        raise InputError(
            f"no edge has the type {min(unknown)}; choose from {', '.join([GLOSS_LINK, *kinds])}"
        )
    graph, relations = stored_matrix(links, "graph"), links["relations"]
    related, result = 0 * graph, 0 * graph
    for number, kind in enumerate(kinds):
        ends = relations[relations[:, 2] == number, :2]
        edges = sparse.csr_array((np.ones(len(ends), np.float32), tuple(ends.T)), shape=graph.shape)
        edges = graph.multiply((edges + edges.T) > 0)
        related, result = related.maximum(edges), result.maximum(weights.get(kind, 1) * edges)
    result += weights.get(GLOSS_LINK, 1) * (graph - related)
    return {**links, **frozen(matrix_arrays("graph", result))}
