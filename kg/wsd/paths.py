"""The strongest short path through the graph from a context word to a sense."""

from typing import NamedTuple

import numpy as np

from kg.jit import kernel
from kg.rank.push import Adjacency
from kg.snapshot.arrays import Array, Arrays, unpack
from kg.spans import Step
from kg.wsd.inventory import Inventory
from kg.wsd.scorers.ppr import stored_adjacency
from kg.wsd.tuning import GLOSS_LINK

HOPS_EACH_WAY = 2
BEAM = 150


class _Walks(NamedTuple):
    """The best walk to each node `reached`: its probability, and its nodes, padded in front with -1."""

    reached: Array
    strength: Array
    trail: Array


@kernel
def _strongest(nodes: Array, strength: Array) -> Array:
    """Up to `BEAM` of the nodes, strongest first."""
    beam, size = np.empty(BEAM + 1, np.int32), 0
    for node in nodes:
        place = size
        while place > 0 and strength[beam[place - 1]] < strength[node]:
            beam[place] = beam[place - 1]
            place -= 1
        beam[place], size = node, min(size + 1, BEAM)
    return beam[:size]


@kernel
def _walks(graph: Adjacency, starts: Array, weights: Array) -> _Walks:
    total, count = len(graph.degree), len(starts)
    reached, strength = np.empty(total, np.int32), np.zeros(total, np.float32)
    trail = np.empty((total, HOPS_EACH_WAY + 1), np.int32)
    for i in range(count):
        reached[i], strength[starts[i]] = starts[i], weights[i]
        for k in range(HOPS_EACH_WAY + 1):
            trail[starts[i], k] = starts[i] if k == HOPS_EACH_WAY else -1
    # A hop may find a better walk to a node of the beam, so the beam's own walks are set aside first.
    beam_strength, beam_trail = np.empty(BEAM, np.float32), np.empty((BEAM, HOPS_EACH_WAY), np.int32)
    for _ in range(HOPS_EACH_WAY):
        beam = _strongest(reached[:count], strength)
        for i in range(len(beam)):
            beam_strength[i] = strength[beam[i]]
            for k in range(HOPS_EACH_WAY):
                beam_trail[i, k] = trail[beam[i], k + 1]
        for i in range(len(beam)):
            for edge in range(graph.starts[beam[i]], graph.starts[beam[i] + 1]):
                node = graph.nodes[edge]
                step = graph.weights[edge] / np.sqrt(graph.degree[beam[i]] * graph.degree[node])
                if beam_strength[i] * step > strength[node]:
                    if strength[node] == 0:
                        reached[count], count = node, count + 1
                    strength[node], trail[node, HOPS_EACH_WAY] = beam_strength[i] * step, node
                    for k in range(HOPS_EACH_WAY):
                        trail[node, k] = beam_trail[i, k]
    return _Walks(reached[:count], strength, trail)


def strongest_path(inventory: Inventory, word: int, sense: int) -> tuple[Step, ...]:
    """Empty if the two lie more than four edges apart."""
    links = inventory.groups("ppr")
    graph, restarts = stored_adjacency(links, "graph"), stored_adjacency(links, "restarts")
    own_row = len(inventory.table.word_term) + sense
    there, back = (
        _walks(graph, restarts.nodes[edges], restarts.weights[edges])
        for edges in (slice(*restarts.starts[row : row + 2]) for row in (word, own_row))
    )
    whole = there.strength[back.reached] * back.strength[back.reached]
    if not whole.any():
        return ()
    middle = back.reached[whole.argmax()]
    trail = [*there.trail[middle], *back.trail[middle][::-1]]
    nodes = list(dict.fromkeys(int(node) for node in trail if node >= 0))
    steps = []
    for before, node in zip([None, *nodes], nodes, strict=False):
        id, name, _, definition, *_ = inventory.table.record(node)
        steps.append(Step(id, name, definition, None if before is None else _relation(links, before, node)))
    return tuple(steps)


@kernel
def _kind_between(relations: Array, start: int, end: int) -> int:
    """Relations are sorted by their start."""
    low, high = 0, len(relations)
    while low < high:
        middle = (low + high) // 2
        low, high = (middle + 1, high) if relations[middle, 0] < start else (low, middle)
    while low < len(relations) and relations[low, 0] == start:
        if relations[low, 1] == end:
            return relations[low, 2]
        low += 1
    return -1


def _relation(links: Arrays, one: int, other: int) -> str:
    """The type of the edge between two senses, either way."""
    for start, end in (one, other), (other, one):
        if (kind := _kind_between(links["relations"], start, end)) >= 0:
            return unpack(links, "relation_kinds", kind).decode()
    return GLOSS_LINK
