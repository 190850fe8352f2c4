"""Alignment edges, as the snapshot keeps them and as the compilers borrow along them."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
import orjson

from kg.graph.export import Alignment
from kg.snapshot.arrays import Array, group_pointers, pack, ranges
from kg.snapshot.dictionary import Dictionary

LEAST_LENDER = 2000
"""Senses. A smaller dictionary would not move the hub's accuracy, yet would have it compiled again."""
LEAST_LENDING_SCORE = 0.5
_REVERSED = {"broader": "narrower", "narrower": "broader"}


class Loans(NamedTuple):
    """Glosses of other dictionaries, each with the sense that borrows it and the score of the link."""

    texts: list[str]
    sense: Array
    is_example: Array
    weight: Array


class _Edges(NamedTuple):
    here: Array
    there: Array
    score: Array
    relation: list[str]


class Links:
    """Every edge is seen from both of its ends."""

    def __init__(self, dictionaries: Mapping[str, Dictionary], alignments: Sequence[Alignment]) -> None:
        self._dictionaries = dictionaries
        ends = [[link.source for link in alignments], [link.target for link in alignments]]
        scores = np.array([link.score for link in alignments], np.float32)
        found = {id: [d.table.senses_named(names) for names in ends] for id, d in dictionaries.items()}
        self._edges: dict[tuple[str, str], _Edges] = {}
        for here, (starts, arrivals) in found.items():
            for there, (far_starts, far_arrivals) in found.items():
                out = np.flatnonzero((starts >= 0) & (far_arrivals >= 0))
                back = np.flatnonzero((arrivals >= 0) & (far_starts >= 0))
                relations = [alignments[i].relation for i in out]
                relations += [_REVERSED.get(alignments[i].relation, alignments[i].relation) for i in back]
                self._edges[here, there] = _Edges(
                    np.append(starts[out], arrivals[back]),
                    np.append(far_arrivals[out], far_starts[back]),
                    np.append(scores[out], scores[back]),
                    relations,
                )

    def arrays(self, source: str, hub: str) -> dict[str, Array]:
        """Each sense's counterparts for display and, outside the hub, its edges to the hub."""
        count = self._dictionaries[source].table.sense_count
        listed = [b""] * count
        for other, dictionary in self._dictionaries.items():
            edges = self._edges[source, other]
            for i in np.argsort(-edges.score, kind="stable"):
                id, *_, url, _, _ = dictionary.table.record(edges.there[i])
                listed[edges.here[i]] += b"," + orjson.dumps(
                    [id, edges.relation[i], round(float(edges.score[i]), 3), url]
                )
        edges = self._edges[source, hub]
        order = np.argsort(edges.here, kind="stable")[: 0 if source == hub else None]
        return {
            **pack("aligned", (items and b"[" + items[1:] + b"]" for items in listed)),
            "bridge_at": group_pointers(edges.here[order], count),
            "bridge_sense": edges.there[order].astype(np.int32),
            "bridge_score": edges.score[order],
        }

    def loans(self, hub: str) -> Loans:
        """What the hub's senses borrow. A foreign sense with no match lends nothing."""
        texts, columns = [], [(np.empty(0, np.int32), np.empty(0, bool), np.empty(0, np.float32))]
        for other, dictionary in self._dictionaries.items():
            edges = self._edges[hub, other]
            if other == hub or dictionary.table.sense_count < LEAST_LENDER:
                continue
            sure = edges.score >= LEAST_LENDING_SCORE
            at = group_pointers(dictionary.gloss_sense, dictionary.table.sense_count)
            lengths = np.diff(at)[edges.there[sure]]
            glosses = ranges(at[edges.there[sure]], lengths)
            texts += [dictionary.gloss_texts[gloss] for gloss in glosses]
            senses, scores = edges.here[sure].repeat(lengths), edges.score[sure].repeat(lengths)
            columns.append((senses, dictionary.gloss_is_example[glosses], scores))
        return Loans(texts, *map(np.concatenate, zip(*columns, strict=True)))
