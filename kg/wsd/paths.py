"""The strongest short path through the graph from a context word to a sense."""

from bisect import bisect_left
from typing import NamedTuple

import numpy as np

from kg.rank.push import Adjacency
from kg.snapshot.arrays import Array, ranges, unpack
from kg.spans import Step
from kg.wsd.inventory import Inventory
from kg.wsd.scorers.ppr import stored_adjacency
from kg.wsd.tuning import GLOSS_LINK

HOPS_EACH_WAY = 2
BEAM = 150


class _Walks(NamedTuple):
    """The best walk found to each node: its end, its probability, and its nodes, padded in front with -1."""

    node: Array
    strength: Array
    trail: Array


def _walks(graph: Adjacency, nodes: Array, strength: Array) -> _Walks:
    trail = np.full((len(nodes), HOPS_EACH_WAY + 1), -1)
    trail[:, -1] = nodes
    for _ in range(HOPS_EACH_WAY):
        beam = np.argsort(-strength, kind="stable")[:BEAM]
        lengths = graph.starts[nodes[beam] + 1] - graph.starts[nodes[beam]]
        edges, walk = ranges(graph.starts[nodes[beam]], lengths), beam.repeat(lengths)
        reached = graph.nodes[edges]
        step = graph.weights[edges] / np.sqrt(graph.degree[nodes[walk]] * graph.degree[reached])
        trail = np.vstack([trail, np.column_stack([trail[walk, 1:], reached])])
        nodes, strength = np.append(nodes, reached), np.append(strength, strength[walk] * step)
        order = np.argsort(-strength, kind="stable")
        best = order[np.unique(nodes[order], return_index=True)[1]]
        nodes, strength, trail = nodes[best], strength[best], trail[best]
    return _Walks(nodes, strength, trail)


def strongest_path(inventory: Inventory, word: int, sense: int) -> tuple[Step, ...]:
    """Empty if the two lie more than four edges apart."""
    links = inventory.groups("ppr")
    graph, restarts = stored_adjacency(links, "graph"), stored_adjacency(links, "restarts")
    own = slice(*restarts.starts[word : word + 2])
    there = _walks(graph, restarts.nodes[own], restarts.weights[own])
    back = _walks(graph, np.array([sense]), np.ones(1))
    _, from_word, from_sense = np.intersect1d(there.node, back.node, assume_unique=True, return_indices=True)
    if not len(from_word):
        return ()
    best = np.argmax(there.strength[from_word] * back.strength[from_sense])
    trail = [*there.trail[from_word[best]], *back.trail[from_sense[best]][::-1]]
    nodes = list(dict.fromkeys(int(node) for node in trail if node >= 0))
    steps = []
    for before, node in zip([None, *nodes], nodes, strict=False):
        id, name, _, definition, *_ = inventory.table.record(node)
        steps.append(
            Step(id, name, definition, None if before is None else _relation(inventory, before, node))
        )
    return tuple(steps)


def _relation(inventory: Inventory, one: int, other: int) -> str:
    """The type of the edge between two senses, either way. Relations are sorted by their start."""
    links = inventory.groups("ppr")
    relations = links["relations"]
    for start, end in (one, other), (other, one):
        first = bisect_left(relations, start, key=lambda relation: relation[0])
        for source, target, kind in relations[first:]:
            if source != start:
                break
            if target == end:
                return unpack(links, "relation_kinds", kind).decode()
    return GLOSS_LINK
