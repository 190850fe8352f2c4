"""Products of chosen pairs of rows, without copying a row for each pair that it is in."""

import numpy as np
from scipy import sparse

from kg.align.candidates import Candidates
from kg.jit import kernel
from kg.rank.push import LEVEL_BITS, LEVEL_VALUES
from kg.snapshot.arrays import Array

_Rows = tuple[Array, Array, Array]
# Square roots keep a word's own senses from drowning the rest of its neighbourhood.
_STRENGTH = np.sqrt(LEVEL_VALUES)


def _rows(matrix: sparse.csr_array) -> _Rows:
    starts, columns = matrix.indptr.astype(np.int32, copy=False), matrix.indices.astype(np.int32, copy=False)
    return starts, columns, matrix.data.astype(np.float64, copy=False)


@kernel
def _sparse_dots(sources: _Rows, targets: _Rows, source: Array, target: Array, width: int) -> Array:
    out, dense, held = np.zeros(len(source)), np.zeros(width), -1
    for pair in np.argsort(source):
        if source[pair] != held:
            if held >= 0:
                for at in range(sources[0][held], sources[0][held + 1]):
                    dense[sources[1][at]] = 0
            held = source[pair]
            for at in range(sources[0][held], sources[0][held + 1]):
                dense[sources[1][at]] += sources[2][at]
        for at in range(targets[0][target[pair]], targets[0][target[pair] + 1]):
            out[pair] += dense[targets[1][at]] * targets[2][at]
    return out


def dots(sources: sparse.csr_array, targets: sparse.csr_array, pairs: Candidates) -> Array:
    return _sparse_dots(_rows(sources), _rows(targets), pairs.source, pairs.target, sources.shape[1])


def _lengths(matrix: sparse.csr_array) -> Array:
    rows, each = _rows(matrix), np.arange(matrix.shape[0])
    return np.sqrt(_sparse_dots(rows, rows, each, each, matrix.shape[1])) + 1e-12


def cosines(sources: sparse.csr_array, targets: sparse.csr_array, pairs: Candidates) -> Array:
    return dots(sources, targets, pairs) / _lengths(sources)[pairs.source] / _lengths(targets)[pairs.target]


def coverage(sources: sparse.csr_array, targets: sparse.csr_array, pairs: Candidates) -> Array:
    """The share of a source row's weight that lies in columns which the target row also has."""
    return dots(sources, targets.sign(), pairs) / (sources.sum(axis=1)[pairs.source] + 0.3)


def dense_dots(sources: Array, targets: Array, pairs: Candidates) -> Array:
    out = np.empty(len(pairs.source))
    for start in range(0, len(out), 2048):
        part = slice(start, start + 2048)
        out[part] = np.einsum("ij,ij->i", sources[pairs.source[part]], targets[pairs.target[part]])
    return out


def unit(vectors: Array) -> Array:
    return vectors / (np.linalg.norm(vectors, axis=1, keepdims=True) + 1e-9)


def rank_matrix(entries: Array, nodes: int) -> sparse.csr_array:
    """`PushCache`'s packed rows as sparse rows of unit length."""
    values = unit(_STRENGTH[entries & ((1 << LEVEL_BITS) - 1)])
    starts = np.arange(len(entries) + 1, dtype=np.int32) * entries.shape[1]
    columns = (entries >> LEVEL_BITS).astype(np.int32)
    return sparse.csr_array((values.ravel(), columns.ravel(), starts), shape=(len(entries), nodes))
