"""Features of the wording alone, which suit any language."""

import math
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable, Collection
from itertools import count

import numpy as np
import regex
from rapidfuzz import fuzz
from rapidfuzz.process import cpdist
from scipy import sparse

from kg.align.candidates import Candidates, Features, Reading, sparse_rows
from kg.align.kernels import cosines, coverage
from kg.snapshot.arrays import Array

_ASCII_WORD = re.compile(r"[a-z0-9]+")
# In scripts that have no spaces, each character stands for a word.
_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
_WORD = regex.compile(rf"(?V1)[{_UNSPACED}]|[[\p{{L}}\p{{M}}\p{{N}}]--[{_UNSPACED}]]+")
_ACCENT = re.compile("[\u0300-\u036f]")
_GRAM = 4
_OPENING = 80
_FADING = 0.3
_FEW_DEFINITIONS = 100


def tokens(text: str) -> list[str]:
    """Without accents, which dictionaries add or omit to show stress."""
    if text.isascii():
        return _ASCII_WORD.findall(text.lower())
    return _WORD.findall(_ACCENT.sub("", unicodedata.normalize("NFKD", text.casefold())))


class Rarity(dict[str, float]):
    """Each token's inverse document frequency in some definitions, scaled to run from 0 to 1."""

    def __init__(self, definitions: Collection[str]) -> None:
        uses = Counter(token for text in definitions for token in set(tokens(text)))
        scale = math.log(len(definitions) + 2)
        self._doubt = _FEW_DEFINITIONS / (_FEW_DEFINITIONS + len(definitions))
        super().__init__(
            (token, (1 - math.log(used) / scale) * self._by_length(token)) for token, used in uses.items()
        )

    def _by_length(self, token: str) -> float:
        """A few definitions do not show which words are mere function words, but those are mostly short."""
        return 1 - self._doubt * max(0, 1 - (len(token) / 5) ** 2) if token.isascii() else 1.0

    def __missing__(self, token: str) -> float:
        return self._by_length(token)


class _Side:
    """The words of one side's readings, without the headword, which all its senses are free to use."""

    def __init__(self, readings: list[Reading], columns: dict[str, int]) -> None:
        self.definitions, self.places, mentions = [], [], []
        for reading in readings:
            words, headword = tokens(reading.definition), "".join(tokens(reading.word))
            self.definitions.append(" ".join(words))
            mentions.append(headword[: max(4, len(headword) - 3)] in self.definitions[-1])
            words += tokens(" ".join((*reading.labels, *reading.synonyms)))
            distinct = dict.fromkeys(words)
            distinct.pop(headword, None)
            self.places.append({columns[word]: place for place, word in enumerate(distinct, 1)})
        self.mentions_headword = np.array(mentions, float)
        self.sizes = np.log1p([text.count(" ") + 1 for text in self.definitions])
        self.clauses = np.log1p([min(reading.definition.strip("; .").count(";"), 5) for reading in readings])

    def weighted(self, rarity: Array, fading: float = 0) -> sparse.csr_array:
        matrix = sparse_rows(self.places, len(rarity))
        matrix.data = rarity[matrix.indices] / (1 + fading * (matrix.data - 1))
        return matrix


def _grams(vocabulary: Collection[str]) -> sparse.csr_array:
    """Words by runs of characters, through which inflections and compounds meet with no lemmatiser."""
    columns: dict[str, int] = defaultdict(count().__next__)
    rows = []
    for word in vocabulary:
        padded, weight = f" {word} ", (len(word) + 2) ** -0.5
        rows.append(
            {columns[padded[at : at + _GRAM]]: weight for at in range(max(len(padded) - _GRAM, 0) + 1)}
        )
    return sparse_rows(rows, len(columns))


def _ratios(sources: list[str], targets: list[str], pairs: Candidates, scorer: Callable[..., float]) -> Array:
    first, second = np.array(sources, object)[pairs.source], np.array(targets, object)[pairs.target]
    return cpdist(first, second, scorer=scorer, dtype=np.float64) / 100


def wording_features(pairs: Candidates, rarity: Rarity) -> Features:
    columns: dict[str, int] = defaultdict(count().__next__)
    source, target = _Side(pairs.sources, columns), _Side(pairs.targets, columns)
    weights, grams = np.array([rarity[word] for word in columns]), _grams(columns)
    first, second = source.weighted(weights), target.weighted(weights)
    early = source.weighted(weights, _FADING), target.weighted(weights, _FADING)
    first_grams, second_grams = first @ grams, second @ grams
    first_opening, second_opening = (
        [text[:_OPENING] for text in side.definitions] for side in (source, target)
    )
    return {
        "tfidf": cosines(first, second, pairs),
        "early_words": np.sqrt(cosines(*early, pairs)),
        "source_covered": coverage(first, second, pairs),
        "target_covered": coverage(second, first, pairs.swapped()),
        "grams": np.sqrt(cosines(first_grams, second_grams, pairs)),
        "source_grams_covered": coverage(first_grams, second_grams, pairs),
        "target_grams_covered": coverage(second_grams, first_grams, pairs.swapped()),
        "token_set_ratio": _ratios(source.definitions, target.definitions, pairs, fuzz.token_set_ratio),
        "opening_ratio": _ratios(first_opening, second_opening, pairs, fuzz.ratio),
        "both_use_headword": source.mentions_headword[pairs.source] * target.mentions_headword[pairs.target],
        "source_uses_headword": source.mentions_headword[pairs.source],
        "target_uses_headword": target.mentions_headword[pairs.target],
        "source_length": source.sizes[pairs.source],
        "target_length": target.sizes[pairs.target],
        "source_clauses": source.clauses[pairs.source],
        "target_clauses": target.clauses[pairs.target],
    }
