import networkx as nx
import numpy as np
import pytest
from scipy import sparse

from kg.errors import InputError
from kg.rank.exact import pagerank
from kg.rank.push import LEVEL_BITS, LEVEL_VALUES, PushCache, push
from kg.snapshot.arrays import frozen
from kg.wsd.matrix import matrix_arrays
from kg.wsd.scorers.ppr import stored_adjacency

EDGES = np.array([(1, 2), (1, 3), (1, 4), (2, 1), (3, 2), (4, 2), (4, 3)]) - 1
FOUR_NODES = sparse.csr_array((np.ones(len(EDGES)), tuple(EDGES.T)))


def test_first_undamped_step_and_limit_on_four_nodes():
    first = pagerank(FOUR_NODES, damping=1, iterations=1)
    assert first.scores.round(2).tolist() == [0.25, 0.46, 0.21, 0.08]
    assert not first.converged
    limit = pagerank(FOUR_NODES, damping=1)
    assert limit.scores.round(2).tolist() == [0.35, 0.35, 0.18, 0.12]
    assert limit.converged


@pytest.mark.parametrize("seed", range(3))
def test_agrees_with_networkx_on_weighted_graphs_with_dead_ends(seed):
    graph = sparse.random_array((60, 60), density=0.03, rng=seed, format="csr")
    assert (graph.sum(axis=1) == 0).any()
    restart = np.random.default_rng(seed).random(60) * (np.arange(60) < 9)
    peer = nx.from_scipy_sparse_array(graph, create_using=nx.DiGraph)
    expected = nx.pagerank(peer, 0.8, dict(enumerate(restart)), max_iter=500, tol=1e-14)
    assert pagerank(graph, restart, 0.8).scores == pytest.approx([expected[n] for n in range(60)], abs=1e-9)


def test_each_column_is_its_own_problem():
    restarts = np.eye(4)[:, :3]
    alone = np.column_stack([pagerank(FOUR_NODES, column).scores for column in restarts.T])
    assert pagerank(FOUR_NODES, restarts).scores == pytest.approx(alone)


@pytest.mark.parametrize("bad", [{"damping": 1.5}, {"iterations": 0}, {"restart": np.zeros(4)}])
def test_impossible_settings_are_refused(bad):
    with pytest.raises(InputError):
        pagerank(FOUR_NODES, **bad)


@pytest.fixture(scope="module")
def lopsided():
    graph = nx.to_scipy_sparse_array(nx.barabasi_albert_graph(400, 2, seed=1), dtype=float)
    arrays = frozen({**matrix_arrays("g", graph), **matrix_arrays("r", sparse.eye_array(400, format="csr"))})
    return graph, stored_adjacency(arrays, "g"), stored_adjacency(arrays, "r")


@pytest.mark.parametrize("tolerance", [1e-3, 1e-5])
@pytest.mark.parametrize("node", [0, 399])
def test_push_stays_within_its_error_bound(lopsided, node, tolerance):
    graph, adjacency, restarts = lopsided
    exact = pagerank(graph, np.eye(400)[node]).scores
    shortfall = (exact - push(adjacency, restarts, node, 0.85, tolerance)) / adjacency.degree
    assert shortfall.min() > -1e-7
    assert shortfall.max() < tolerance


def test_the_cache_keeps_the_top_and_eviction_changes_nothing(lopsided):
    graph, adjacency, restarts = lopsided
    rows = np.array([5, 9, 5, 200, 7, 9, 5], np.int32)
    tiny, ample = (PushCache(adjacency, restarts, 0.85, 1e-7, 16, slots).fetch(rows) for slots in (2, 50))
    assert (tiny == ample).all()
    exact = pagerank(graph, np.eye(400)[5]).scores / adjacency.degree
    nodes = tiny[0] >> LEVEL_BITS
    assert LEVEL_VALUES[tiny[0] & 255] == pytest.approx(exact[nodes], rel=0.05)
    assert exact[nodes].min() >= np.sort(exact)[-16] / 2 ** (1 / 8)
