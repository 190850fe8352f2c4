"""The trained encoder at run time. A sense's score for a word in context is a dot product."""

from collections.abc import Sequence
from functools import cached_property
from os import PathLike
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

from kg.neural import folder as files
from kg.neural.glosses import SenseText
from kg.neural.pieces import Vocabulary, windows
from kg.neural.session import Session
from kg.neural.tables import Table
from kg.records import POS_LETTERS

__all__ = ["Encoder", "SenseText"]


class Encoder:
    """The shipped model, or the one that `kg train` left in `folder`.

    Each part is loaded on first use. An encoder may be shared by threads, forked and pickled.
    `threads` speeds up `senses` and `sentences`, and changes no result.
    """

    def __init__(self, folder: str | PathLike[str] | None = None, threads: int = 1) -> None:
        self.folder = files.SHIPPED if folder is None else Path(folder).absolute()
        self.threads = threads
        manifest = files.read_manifest(self.folder)
        self.fingerprint: str = manifest["fingerprint"]
        self.dimensions: int = manifest["dimensions"]

    def __reduce__(self) -> tuple[type, tuple[Path, int]]:
        return Encoder, (self.folder, self.threads)

    def targets(
        self, text: str, starts: ArrayLike, ends: ArrayLike, sentence_starts: ArrayLike
    ) -> np.ndarray:
        """float32 [spans, dimensions] for character spans of one block. A span with no word gets zeros.

        A span's vector depends on the text and its sentences alone, whatever other spans are asked for.
        """
        pieces = self._vocabulary.split(text)
        first, last = pieces.covering(starts, ends)
        states = np.zeros((len(pieces.ids) + 1, self.dimensions), np.float32)
        for start, end in windows(len(pieces.ids), pieces.starts.searchsorted(sentence_starts)):
            if ((first < end) & (last > start)).any():
                states[start:end] = self._context.run(pieces.ids[start:end], "targets")[0, 1:-1]
        vectors = states[np.where(first < last, first, -1)]
        for n in np.flatnonzero(last - first > 1).tolist():
            vectors[n] = np.add.reduce(states[first[n] : last[n]]) / (last[n] - first[n])
        return vectors

    def senses(self, glosses: Sequence[SenseText], stored: bool = True) -> np.ndarray:
        """float16 [senses, dimensions].

        A definition met in training has a stored vector, which also holds what the corpus and the graph
        taught. Any other, an edited one included, is encoded from its words, as all are without `stored`.
        """
        known, known_rows, table = self._stored
        rows = np.full(len(glosses), -1)
        for keys in np.array([gloss.keys for gloss in glosses], np.uint64).T if stored else ():
            places = known.searchsorted(keys).clip(max=len(known) - 1)
            rows = np.where((rows < 0) & (known[places] == keys), known_rows[places], rows)
        vectors = np.empty((len(glosses), self.dimensions), np.float16)
        vectors[rows >= 0] = table[rows[rows >= 0]]
        if new := [glosses[n] for n in np.flatnonzero(rows < 0).tolist()]:
            texts, pos = [gloss.text for gloss in new], [POS_LETTERS.index(gloss.pos) for gloss in new]
            vectors[rows < 0] = self._glosses.pooled(texts, "senses", self.threads, pos)
        return vectors

    def sentences(self, texts: Sequence[str]) -> np.ndarray:
        """float32 unit vectors whose dot product says how alike two glosses or short texts are."""
        return self._glosses.pooled(texts, "sentence", self.threads)

    @cached_property
    def _stored(self) -> tuple[np.ndarray, np.ndarray, Table]:
        index = np.load(self.folder / files.SENSE_KEYS)
        return index["key"].copy(), index["row"], Table(self.folder / files.SENSES)

    @cached_property
    def _vocabulary(self) -> Vocabulary:
        return Vocabulary(self.folder / files.VOCABULARY)

    @cached_property
    def _context(self) -> Session:
        return Session(self.folder / files.CONTEXT, self._vocabulary, Table(self.folder / files.PIECES))

    @cached_property
    def _glosses(self) -> Session:
        return Session(self.folder / files.GLOSSES, self._vocabulary, Table(self.folder / files.PIECES))
