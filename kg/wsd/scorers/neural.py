"""The contextual encoder as a scorer: the dot product of a word in its context with each sense's gloss."""

import numpy as np

from kg.jit import kernel
from kg.neural.encoder import Encoder, SenseText
from kg.snapshot.arrays import Array, owners, quantised
from kg.snapshot.table import SenseTable
from kg.text.units import Tag
from kg.wsd.batch import Batch, Choices


@kernel
def _products(contexts: Array, choices: Choices, senses: Array, scales: Array) -> Array:
    out = np.zeros((len(choices.sense), 1), np.float32)
    for target in range(len(choices.row)):
        context = contexts[choices.row[target]]
        for candidate in range(choices.at[target], choices.at[target + 1]):
            sense, total = choices.sense[candidate], np.float32(0)
            for k in range(len(context)):
                total += context[k] * np.float32(senses[sense, k])
            out[candidate, 0] = total * scales[sense]
    return out


class NeuralScorer:
    """A sense is encoded when it is first a candidate, so a large dictionary costs nothing to build.

    Threads that race write the same values. Without `trained`, every sense is read from its gloss alone.
    """

    features = ("context",)

    def __init__(self, table: SenseTable, encoder: Encoder, trained: bool = True) -> None:
        self._table, self._encoder, self._trained = table, encoder, trained
        self._senses = np.zeros((table.sense_count, encoder.dimensions), np.int8)
        self._scales = np.zeros(table.sense_count, np.float32)

    def score(self, batch: Batch) -> Array:
        choices = batch.choices
        is_open = np.diff(choices.at) > 1
        senses = choices.sense[is_open[owners(choices.at)]]
        if not len(senses):
            return np.zeros((len(choices.sense), 1), np.float32)
        self._encode(np.unique(senses[self._scales[senses] == 0]))
        if "contexts" not in batch.memo:
            batch.memo["contexts"] = self._contexts(batch)
        return _products(batch.memo["contexts"], choices, self._senses, self._scales)

    def _encode(self, senses: Array) -> None:
        if len(senses):
            records = map(self._table.record, senses.tolist())
            texts = [SenseText(pos, tuple(words), text) for _, _, pos, text, *_, words, _ in records]
            self._senses[senses], self._scales[senses] = quantised(self._encoder.senses(texts, self._trained))

    def _contexts(self, batch: Batch) -> Array:
        """A vector for every unit that some inventory may ask about."""
        units = batch.units
        contexts = np.zeros((len(units.tag), self._encoder.dimensions), np.float32)
        opens_sentence = np.diff(units.sentence, prepend=-1) > 0
        for text, first, last in zip(batch.texts, units.bounds[:-1], units.bounds[1:], strict=True):
            rows = first + np.flatnonzero(units.tag[first:last] <= int(Tag.UNKNOWN))
            sentence_starts = units.start[first:last][opens_sentence[first:last]]
            contexts[rows] = self._encoder.targets(text, units.start[rows], units.end[rows], sentence_starts)
        return contexts
