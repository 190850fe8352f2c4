"""The dictionary as training sees it: numbered senses, each word's candidates, and the graph between them."""

from collections import defaultdict
from collections.abc import Iterable

import numpy as np
from scipy import sparse

from kg.neural.glosses import SenseText
from kg.records import Entry, Source
from kg.text.terms import fold

_UPWARD = frozenset({"HYPERNYM", "INSTANCE_HYPERNYM"})
_ANCESTOR_WEIGHTS = 0.7, 0.5, 0.4, 0.3


class Inventory:
    """A word is a lemma with its part of speech. Row w of `candidates` lists word w's senses in order."""

    def __init__(self, source: Source, entries: Iterable[Entry]) -> None:
        self.senses = [sense for entry in entries for sense in entry.senses]
        self.texts = [SenseText(s.pos, tuple(w.form for w in s.words), s.definition) for s in self.senses]
        self.numbers: dict[str, int] = {}
        ranked = defaultdict(list)
        for number, sense in enumerate(self.senses):
            if sense.local_id:
                self.numbers[sense.local_id] = self.numbers[f"{source.id}:{sense.local_id}"] = number
            for word in sense.words:
                ranked[fold(word.form), sense.pos].append((word.rank, number))
                if word.key:
                    self.numbers[word.key] = number
        self.words = {word: number for number, word in enumerate(ranked)}
        self.candidates = [tuple(sense for _, sense in sorted(senses)) for senses in ranked.values()]
        self.above, self.beside = self._relations(upward=True), self._relations(upward=False)
        self.beside += self.beside.T

    def _relations(self, upward: bool) -> sparse.csr_array:
        pairs = [
            (number, self.numbers[target])
            for number, sense in enumerate(self.senses)
            for kind, target in sense.relations
            if (kind in _UPWARD) == upward and kind != "ANTONYM" and target in self.numbers
        ]
        rows, columns = np.array(pairs, np.int64).reshape(-1, 2).T
        return sparse.csr_array((np.ones(len(rows), np.float32), (rows, columns)), (len(self.senses),) * 2)

    def neighbourhoods(self, vectors: np.ndarray) -> np.ndarray:
        """For each sense, the mean vectors of its hypernyms, hyponyms, other relatives and grandparents."""
        above = _averaging(self.above)
        kinds = above, _averaging(self.above.T), _averaging(self.beside), above @ above
        return np.concatenate([(kind @ vectors).astype(np.float16) for kind in kinds], axis=1)

    def sharing(self) -> sparse.csr_array:
        """How much of each learned offset a sense takes: its own, its relatives', and its classes'.

        What is learned of one sense thus reaches senses that no corpus has tagged.
        """
        own = sparse.eye_array(len(self.senses), dtype=np.float32, format="csr")
        shares, ancestors, above = own, own, _averaging(self.above)
        for weight in _ANCESTOR_WEIGHTS:
            ancestors = ancestors @ above
            shares = shares + weight * ancestors
        beside = _averaging(self.beside)
        beside.data[beside.data < 0.05] = 0  # a hub's many relatives each say too little to be worth the time
        beside.eliminate_zeros()
        beside.data = 0.5 * np.sqrt(beside.data)
        classes: dict[str | int | None, int] = {}
        cells = [
            (weight, number, classes.setdefault(name, len(classes)))
            for number, sense in enumerate(self.senses)
            for weight, name in ((0.7, sense.category), *((0.4, frame) for frame in sense.frames))
        ]
        weights, rows, columns = zip(*cells, strict=True)
        return sparse.hstack(
            [shares + beside, sparse.csr_array((weights, (rows, columns)))], "csr", np.float32
        )

    def ambiguous(self) -> np.ndarray:
        """The senses that share a lemma with another sense, of any part of speech."""
        of_lemma: dict[str, list[int]] = defaultdict(list)
        for (lemma, _), number in self.words.items():
            of_lemma[lemma] += self.candidates[number]
        return np.unique([sense for senses in of_lemma.values() if len(senses) > 1 for sense in senses])


def _averaging(links: sparse.sparray) -> sparse.csr_array:
    return sparse.csr_array(sparse.diags_array(1 / np.maximum(links.sum(axis=1), 1)) @ links)
