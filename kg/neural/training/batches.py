"""A seeded, endless stream of batches with no padding: sequences of one length share an attention call."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain, count, groupby
from typing import NamedTuple

import numpy as np

from kg.neural.pieces import WINDOW, Vocabulary
from kg.neural.training.inventory import Inventory
from kg.neural.training.passages import Passage

# Matrix kernels are compiled for each shape, so the number of rows is rounded up to a multiple of this.
_ROUND = 32
_WINDOW_SIZES = 1, 40, 80, WINDOW, WINDOW, WINDOW, WINDOW
_UNSEEN = 0.5
_MASKED = 0.06


class Batch(NamedTuple):
    """Pieces laid end to end in `groups` of (sequences, length), and their targets.

    `pooling` [targets, pieces] averages each target's pieces. `options` [targets, most candidates]
    points into `senses`; `prior` is each option's log frequency, and minus infinity where there is none.
    """

    ids: np.ndarray
    positions: np.ndarray
    groups: list[tuple[int, int]]
    pooling: np.ndarray
    senses: np.ndarray
    options: np.ndarray
    prior: np.ndarray
    right: np.ndarray


def _windows(documents: Sequence[Passage], rng: np.random.Generator) -> list[Passage]:
    """Whole sentences, cut differently each time, from one sentence up to a full window."""
    windows = []
    for document in documents:
        edges, start = np.append(document.sentence_starts, len(document.ids)), 0
        while start < len(document.ids):
            following = edges.searchsorted(start, "right")
            fitting = edges.searchsorted(start + _WINDOW_SIZES[rng.integers(len(_WINDOW_SIZES))], "right") - 1
            end = min(int(edges[max(following, fitting)]), start + WINDOW)
            windows.append(document.part(start, end))
            start = end
    # Text with few marks, such as SemCor's verbs-only half, costs as much and teaches less.
    return [window for window in windows if len(window.targets) > 0.12 * len(window.ids) * rng.random()]


def corpus_stream(documents: Sequence[Passage], seed: int) -> Iterator[Passage]:
    for epoch in count():
        rng = np.random.default_rng([seed, epoch])
        windows = _windows(documents, rng)
        yield from (windows[n] for n in rng.permutation(len(windows)))


def gloss_stream(glosses: Sequence[Passage], seed: int) -> Iterator[Passage]:
    """Shuffled in runs of equal length."""
    for epoch in count() if glosses else ():
        rng = np.random.default_rng([seed, epoch])
        order = sorted(rng.permutation(len(glosses)).tolist(), key=lambda n: len(glosses[n].ids))
        for run in rng.permutation(-(-len(order) // 6)):
            yield from (glosses[n] for n in order[6 * run : 6 * run + 6])


def mixed(streams: Sequence[tuple[Iterator[Passage], int]]) -> Iterator[list[Passage]]:
    """Batches filled almost to the sum of the shares, with each stream's share of pieces on average."""
    waiting = {n: passage for n, (stream, _) in enumerate(streams) if (passage := next(stream, None))}
    taken = dict.fromkeys(waiting, 0.0)
    while True:
        passages, room = [], max(sum(share for _, share in streams), WINDOW + 2)
        while fitting := [n for n in waiting if len(waiting[n].ids) + 2 <= room]:
            n = min(fitting, key=taken.__getitem__)
            stream, share = streams[n]
            passages.append(waiting[n])
            room -= len(waiting[n].ids) + 2
            taken[n] += (len(waiting[n].ids) + 2) / share
            waiting[n] = next(stream)
        yield passages


class Batcher:
    """The prior is counted from `documents` alone, so held-out text stays unseen."""

    def __init__(self, inventory: Inventory, vocabulary: Vocabulary, documents: Sequence[Passage]) -> None:
        self._candidates, self._vocabulary = inventory.candidates, vocabulary
        counts = Counter((word, sense) for one in documents for word, sense in one.targets[:, 2:4].tolist())
        self._priors = [
            np.log([counts[word, sense] + _UNSEEN for sense in senses])
            for word, senses in enumerate(self._candidates)
        ]

    def batch(self, passages: Sequence[Passage], rng: np.random.Generator | None = None) -> Batch:
        """With `rng`, a few pieces are masked, so that no answer rests on one word."""
        passages = sorted(passages, key=lambda passage: len(passage.ids))
        sequences = [self._vocabulary.framed(self._masked(passage.ids, rng)) for passage in passages]
        if spare := -sum(map(len, sequences)) % _ROUND:
            sequences.append(np.zeros(spare, np.int64))
        lengths = [len(sequence) for sequence in sequences]
        targets = np.concatenate([passage.targets for passage in passages])
        offsets = np.cumsum([1, *lengths])[: len(passages)]
        targets[:, :2] += offsets.repeat([len(passage.targets) for passage in passages])[:, None]
        starts, ends, words, right, also_right, natural = targets.T[:, :, None]

        places = np.arange(sum(lengths))
        pooling = ((places >= starts) & (places < ends)) / (ends - starts).astype(np.float32)
        listed = [self._candidates[word] for word in words[:, 0]]
        sizes = np.array([len(senses) for senses in listed])
        present = np.arange(sizes.max()) < sizes[:, None]
        candidates = np.full(present.shape, -1)
        candidates[present] = list(chain.from_iterable(listed))
        senses = np.unique(candidates[present])
        prior = np.zeros(present.shape, np.float32)
        prior[present] = np.concatenate([self._priors[word] for word in words[:, 0]])
        return Batch(
            np.concatenate(sequences),
            np.concatenate([np.arange(length) for length in lengths]),
            [(len(list(run)), length) for length, run in groupby(lengths)],
            pooling,
            senses,
            senses.searchsorted(candidates),
            np.where(present, prior * natural, -np.inf).astype(np.float32),
            (candidates == right) | (candidates == also_right),
        )

    def _masked(self, ids: np.ndarray, rng: np.random.Generator | None) -> np.ndarray:
        return ids if rng is None else np.where(rng.random(len(ids)) < _MASKED, self._vocabulary.mask, ids)
