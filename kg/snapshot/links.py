"""Alignment edges, as the snapshot keeps them and as the compilers borrow along them."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

import numpy as np
import orjson

from kg.graph.export import Alignment
from kg.records import converse
from kg.snapshot.arrays import Array, group_pointers, pack, ranges
from kg.snapshot.dictionary import Dictionary
from kg.snapshot.table import name_hash

LEAST_LENDER = 2000
"""Senses. A smaller dictionary would not move the hub's accuracy, yet would have it compiled again."""


class Loans(NamedTuple):
    """Glosses of other dictionaries, each with the sense that borrows it and the score of the link."""

    texts: list[str]
    sense: Array
    is_example: Array
    weight: Array


class _Edges(NamedTuple):
    """Sorted by `here`, and then best first."""

    here: Array
    there: Array
    score: Array
    relation: Array


class Links:
    """Every edge is seen from both of its ends."""

    def __init__(self, dictionaries: Mapping[str, Dictionary], alignments: Iterable[Alignment]) -> None:
        self._dictionaries = dictionaries
        names: dict[str, int] = {}
        rows = (
            (name_hash(source), name_hash(target), names.setdefault(relation, len(names)), score)
            for source, target, relation, score in alignments
        )
        table = np.fromiter(rows, "u8,u8,i4,f4")
        *ends, kinds, scores = (table[field] for field in ("f0", "f1", "f2", "f3"))
        relations = np.array([[name, converse(name)] for name in names], object).reshape(-1, 2)
        found = {id: [d.table.senses_named(hashes) for hashes in ends] for id, d in dictionaries.items()}
        self._edges: dict[tuple[str, str], _Edges] = {}
        for here, (starts, arrivals) in found.items():
            for there, (far_starts, far_arrivals) in found.items():
                out = np.flatnonzero((starts >= 0) & (far_arrivals >= 0))
                back = np.flatnonzero((arrivals >= 0) & (far_starts >= 0))
                edges = _Edges(
                    np.append(starts[out], arrivals[back]),
                    np.append(far_arrivals[out], far_starts[back]),
                    np.append(scores[out], scores[back]),
                    np.append(relations[kinds[out], 0], relations[kinds[back], 1]),
                )
                order = np.lexsort((edges.there, -edges.score, edges.here))
                self._edges[here, there] = _Edges(*(column[order] for column in edges))

    def arrays(self, source: str, hub: str) -> dict[str, Array]:
        """Each sense's counterparts for display and, outside the hub, its edges to the hub."""
        count = self._dictionaries[source].table.sense_count
        sides = [
            (self._dictionaries[there].table, edges, group_pointers(edges.here, count))
            for (here, there), edges in self._edges.items()
            if here == source and len(edges.here)
        ]

        def counterparts(sense: int) -> bytes:
            found = []
            for table, edges, at in sides:
                for i in range(at[sense], at[sense + 1]):
                    id, *_, url, _, _ = table.record(edges.there[i])
                    found.append([id, edges.relation[i], round(float(edges.score[i]), 3), url])
            return orjson.dumps(found) if found else b""

        bridges = _Edges(*(column[: 0 if source == hub else None] for column in self._edges[source, hub]))
        return {
            **pack("aligned", map(counterparts, range(count))),
            "bridge_at": group_pointers(bridges.here, count),
            "bridge_sense": bridges.there.astype(np.int32),
            "bridge_score": bridges.score,
        }

    def loans(self, hub: str) -> Loans:
        """What the hub's senses borrow. A foreign sense with no match lends nothing."""
        texts, columns = [], [(np.empty(0, np.int32), np.empty(0, bool), np.empty(0, np.float32))]
        for other, dictionary in self._dictionaries.items():
            edges = self._edges[hub, other]
            if other == hub or dictionary.table.sense_count < LEAST_LENDER:
                continue
            at = group_pointers(dictionary.gloss_sense, dictionary.table.sense_count)
            lengths = np.diff(at)[edges.there]
            glosses = ranges(at[edges.there], lengths)
            texts += [dictionary.gloss_texts[gloss] for gloss in glosses]
            senses, scores = edges.here.repeat(lengths), edges.score.repeat(lengths)
            columns.append((senses, dictionary.gloss_is_example[glosses], scores))
        return Loans(texts, *map(np.concatenate, zip(*columns, strict=True)))
