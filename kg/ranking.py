"""Exact PageRank on a snapshot's graphs, and its scores written back to Neo4j."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from scipy import sparse

from kg.errors import InputError
from kg.formats.saving import replacing
from kg.progress import progress
from kg.rank.exact import Ranks, pagerank
from kg.snapshot.arrays import Array
from kg.snapshot.folder import Snapshot, digest
from kg.snapshot.table import SenseTable
from kg.spans import Block, Candidate
from kg.wsd.batch import make_batch
from kg.wsd.engine import Engine, inventory_ids, open_table
from kg.wsd.lookup import pairs_of_word
from kg.wsd.matrix import reweighted, stored_matrix
from kg.wsd.scorers.definitions import DefinitionScorer
from kg.wsd.tuning import Tuning

if TYPE_CHECKING:
    from kg.graph.connection import Graph

RANKING_METHODS = ("ppr", "ppr-definitions")


@dataclass(frozen=True)
class ContextRanks:
    """`ranks.scores` has a value for each sense of `table`, and sums to 1."""

    engine: Engine
    table: SenseTable
    ranks: Ranks

    def of_word(self, word: str) -> list[Candidate]:
        """A word's senses, highest first."""
        pairs = pairs_of_word(self.table, self.engine.analyzer, word)
        if not pairs:
            raise InputError(f"'{word}' is not in {self.table.source}; check the spelling with 'kg senses'")
        return self._ranked(np.array(pairs))

    def top(self, count: int = 20) -> list[Candidate]:
        best = np.argsort(-self.ranks.scores, kind="stable")[:count]
        return self._ranked(self.table.pairs_named([self.table.record(sense)[0] for sense in best]))

    def write(self, graph: "Graph") -> None:
        """Replace `Sense.ppr` in one transaction, so that two contexts are never mixed."""
        graph.write("scores/context", scores=dict(_score_rows(self.table, self.ranks.scores)))

    def _ranked(self, pairs: Array) -> list[Candidate]:
        scores = self.ranks.scores[self.table.pair_sense[pairs]]
        return [
            Candidate(self.table.sense(int(pairs[i])), float(scores[i]))
            for i in np.argsort(-scores, kind="stable")
        ]


def rank_context(
    snapshot: Snapshot,
    text: str,
    method: str = "ppr",
    inventory: str | None = None,
    tuning: Tuning | None = None,
) -> ContextRanks:
    """Plain Personalized PageRank, restarting at the senses of all the text's words."""
    if method not in RANKING_METHODS:
        raise InputError(f"'{method}' has no graph to rank; choose from {', '.join(RANKING_METHODS)}")
    tuning = tuning or Tuning(iterations=200)
    engine = Engine(snapshot, "first-sense", inventory_ids(snapshot, inventory)[:1], tuning)
    table, groups = engine.inventories[0].table, engine.inventories[0].groups
    units = engine.analyse([Block(0, 0, text)])
    batch = make_batch(table, [text], units, units.lexicon == 0)
    if not (batch.word >= 0).any():
        raise InputError(
            f"the text has no word that is in {table.source}; give a context such as 'river bank'"
        )
    if method == "ppr":
        links = reweighted(groups("ppr"), tuning.relation_weights)
        graph = stored_matrix(links, "graph")
        restarts = stored_matrix(links, "restarts", table.sense_count)[np.unique(batch.word[batch.word >= 0])]
    else:
        scorer = DefinitionScorer(groups("definitions"), table, tuning)
        graph, restarts = scorer.graph, scorer.restarts(batch, np.zeros(len(batch.word), np.int32))
    restart = restarts.sum(axis=0).astype(float)
    return ContextRanks(
        engine, table, pagerank(graph, restart, tuning.damping, tuning.iterations, tuning.precision)
    )


def _score_rows(table: SenseTable, scores: Array) -> list[tuple[str, float]]:
    return list(zip(table.ids(), scores.tolist(), strict=True))


def is_ranked(graph: "Graph", snapshot: Snapshot, source: str) -> bool:
    senses, checksum = snapshot.parts[source]["senses"], _graph_checksum(snapshot, source)
    return any(
        row[0] for row in graph.read("scores/is_ranked", source=source, checksum=checksum, senses=senses)
    )


def _graph_checksum(snapshot: Snapshot, source: str) -> str:
    return digest(snapshot.parts[source]["groups"]["ppr"])


def write_pagerank(graph: "Graph", snapshot: Snapshot) -> None:
    """Bring `Sense.pagerank` up to date: global PageRank within each dictionary."""
    for source in snapshot.parts:
        if not is_ranked(graph, snapshot, source):
            with progress(f"Ranking {source}"):
                graph.write("scores/mark_ranked", source=source, checksum=None)
                scores = pagerank(
                    stored_matrix(snapshot.group(source, "ppr"), "graph"), precision=1e-8
                ).scores
                graph.write_batches("scores/pagerank", _score_rows(open_table(snapshot, source), scores))
                graph.write("scores/mark_ranked", source=source, checksum=_graph_checksum(snapshot, source))


def export_matrix(snapshot: Snapshot, path: Path, inventory: str | None = None) -> sparse.csr_array:
    """A file that `scipy.sparse.load_npz` reads, with one more array: the `ids` of the rows."""
    source = inventory_ids(snapshot, inventory)[0]
    matrix = stored_matrix(snapshot.group(source, "ppr"), "graph")
    parts = {name: getattr(matrix, name) for name in ("data", "indices", "indptr", "shape", "format")}
    with replacing(path) as file:
        np.savez_compressed(file, ids=open_table(snapshot, source).ids(), **parts)
    return matrix
