"""Accuracy on held-out documents, to follow a run. `kg eval` scores the whole tagger."""

from collections.abc import Sequence

import numpy as np
from more_itertools import chunked

from kg.neural.pieces import windows
from kg.neural.training.batches import Batcher
from kg.neural.training.learner import Learner
from kg.neural.training.passages import Passage


def accuracy(
    learner: Learner, batcher: Batcher, documents: Sequence[Passage], prior_weight: float
) -> dict[str, float]:
    """Percent right with trained sense vectors, with glosses alone, and where the first sense is wrong."""
    parts = [one.part(*window) for one in documents for window in windows(len(one.ids), one.sentence_starts)]
    outcomes = []
    for passages in chunked((part for part in parts if len(part.targets)), 12):
        batch = batcher.batch(passages)
        targets, rows = learner.target_vectors(batch), np.arange(len(batch.right))
        alone, whole = (
            np.take_along_axis(targets @ senses.T, batch.options, 1)
            for senses in learner.sense_vectors(batch.senses)
        )
        scores = whole + prior_weight * batch.prior, np.where(np.isfinite(batch.prior), alone, -np.inf)
        outcomes.append([*(batch.right[rows, one.argmax(1)] for one in scores), batch.right[:, 0]])
    if not outcomes:
        return {}
    trained, glosses, first = np.concatenate(outcomes, axis=1)
    figures = {"all": trained, "not first": trained[~first], "glosses alone": glosses, "first sense": first}
    return {name: round(100 * float(right.mean()), 1) for name, right in figures.items() if len(right)}
