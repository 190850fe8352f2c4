"""`ppr-definitions`: François (2015).

A sense points to every sense of every word in its definition. The restart is spread evenly over
all senses of a sentence's words, and each word takes its highest-ranked sense.
"""

import numpy as np
from more_itertools import sliced
from scipy import sparse

from kg.rank.exact import pagerank
from kg.snapshot.arrays import Array, Arrays, find, owners
from kg.snapshot.table import SenseTable
from kg.wsd.batch import Batch
from kg.wsd.matrix import stored_matrix
from kg.wsd.tuning import Tuning

FUNCTION_WORD, IRRELEVANT, RELEVANT = 1, 2, 3
_LEAST_KEPT = {"nothing": FUNCTION_WORD, "function-words": IRRELEVANT, "irrelevant": RELEVANT}
SENTENCES_AT_ONCE = 8


class DefinitionScorer:
    features = ("rank",)

    def __init__(self, arrays: Arrays, table: SenseTable, tuning: Tuning) -> None:
        self._terms, self._tuning = table.word_term, tuning
        lemma_of_pair = table.word_term.searchsorted(table.word_term)[table.pair_word].astype(np.int32)
        shape = len(table.word_term), table.sense_count
        self._senses = sparse.csr_array(
            (np.ones(len(lemma_of_pair), bool), (lemma_of_pair, table.pair_sense)), shape
        )
        uses = stored_matrix(arrays, "uses", len(table.word_term)) >= _LEAST_KEPT[tuning.drop]
        self.graph = (uses @ self._senses).astype(np.float64)

    def restarts(self, batch: Batch, contexts: Array) -> sparse.csr_array:
        """Contexts by senses, given the context that each unit belongs to."""
        rows = np.flatnonzero(batch.word >= 0)
        lemmas = find(self._terms, batch.units.lemma[rows])
        shape = int(contexts.max(initial=0)) + 1, len(self._terms)
        return sparse.csr_array((np.ones(len(rows), bool), (contexts[rows], lemmas)), shape) @ self._senses

    def score(self, batch: Batch) -> Array:
        choices, tuning = batch.choices, self._tuning
        restarts = self.restarts(batch, batch.units.sentence)
        sentence = batch.units.sentence[choices.row][owners(choices.at)]
        out = np.zeros((len(sentence), 1), np.float32)
        for chunk in sliced(np.unique(sentence).tolist(), SENTENCES_AT_ONCE):
            restart = np.ascontiguousarray(restarts[chunk].toarray().T, np.float64)
            ranks = pagerank(self.graph, restart, tuning.damping, tuning.iterations, tuning.precision)
            within = slice(*sentence.searchsorted([chunk[0], chunk[-1] + 1]))
            out[within, 0] = ranks.scores[choices.sense[within], np.searchsorted(chunk, sentence[within])]
        return out
