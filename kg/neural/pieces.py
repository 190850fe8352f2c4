"""Text to word pieces, and the windows of pieces that the encoder reads in one pass."""

import re
from functools import lru_cache
from itertools import chain, pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from tokenizers import Tokenizer, models, normalizers, pre_tokenizers

WINDOW = 126
"""The most pieces in one window, without the two markers around it."""

# The tokenizer gives no offsets, so it is handed one word or mark at a time.
_WORD = re.compile(r"(?:[^\W_]|[\u0300-\u036f\u00ad])+|\S")
_LONGEST_WORD = 100
# Typography says nothing about senses, and the training text has only these spellings.
_PLAIN = {"’": "'", "‘": "'", "ʼ": "'", "`": "'", "“": '"', "”": '"', "–": "-", "—": "-", "‐": "-", "‑": "-"}


class Pieces(NamedTuple):
    """Vocabulary numbers, each with the character offsets of the whole word that it is part of."""

    ids: np.ndarray
    starts: np.ndarray
    ends: np.ndarray

    def covering(self, starts: ArrayLike, ends: ArrayLike) -> tuple[np.ndarray, np.ndarray]:
        """For each character span, the half-open range of pieces that it touches."""
        return self.ends.searchsorted(starts, "right"), self.starts.searchsorted(ends, "left")


class Vocabulary:
    """BERT's uncased word pieces, from a file with one on each line."""

    def __init__(self, path: Path) -> None:
        numbers = {piece: n for n, piece in enumerate(path.read_text("utf-8").split("\n"))}
        self.opening, self.closing = numbers["[CLS]"], numbers["[SEP]"]
        self.mask, self._unknown = numbers["[MASK]"], numbers["[UNK]"]
        tokenizer = Tokenizer(models.WordPiece(numbers))
        tokenizer.normalizer = normalizers.BertNormalizer(lowercase=True)
        tokenizer.pre_tokenizer = pre_tokenizers.BertPreTokenizer()
        self._tokenizer = tokenizer.compile()
        self._cached = lru_cache(maxsize=1 << 17)(self._spell)

    def _spell(self, word: str) -> list[int]:
        if "\ud800" <= word <= "\udfff":
            return [self._unknown]
        return self._tokenizer.encode(_PLAIN.get(word, word)).ids

    def _of_word(self, word: str) -> list[int]:
        return self._cached(word) if len(word) <= _LONGEST_WORD else [self._unknown]

    def split(self, text: str) -> Pieces:
        words = list(_WORD.finditer(text))
        spelt = [self._of_word(word[0]) for word in words]
        spans = np.array([word.span() for word in words], np.int64).reshape(-1, 2)
        spans = spans.repeat([len(ids) for ids in spelt], axis=0)
        return Pieces(
            np.fromiter(chain.from_iterable(spelt), np.int64), spans[:, 0].copy(), spans[:, 1].copy()
        )

    def framed(self, ids: np.ndarray) -> np.ndarray:
        return np.concatenate(([self.opening], ids, [self.closing]))


def windows(length: int, sentence_starts: np.ndarray) -> list[tuple[int, int]]:
    """Cut `length` pieces into windows of about equal size, between sentences where that is possible."""
    edges = [0]
    while (left := length - edges[-1]) > WINDOW:
        start = edges[-1]
        ideal = start + left // -(-left // WINDOW)
        lowest, highest = sentence_starts.searchsorted([start + WINDOW // 4, start + WINDOW], "right")
        choices = sentence_starts[lowest:highest]
        edges.append(int(choices[np.abs(choices - ideal).argmin()]) if len(choices) else ideal)
    return list(pairwise([*edges, length]))
