"""Features from the sentence encoder, for English."""

import re
from collections import defaultdict
from itertools import count
from typing import TYPE_CHECKING

import numpy as np

from kg.align.candidates import Candidates, Features, Reading
from kg.align.kernels import dense_dots, unit
from kg.snapshot.arrays import Array, pointers, ranges

if TYPE_CHECKING:
    from kg.neural.encoder import Encoder

_CLAUSE_END = re.compile(r";|\.\s")
_MOST_CLAUSES = 5
_MOST_SYNONYMS = 5


def _clauses(reading: Reading) -> list[str]:
    """Older dictionaries string several shades of meaning together, and any one of them may be the match."""
    parts = [
        part for part in (part.strip(" .-") for part in _CLAUSE_END.split(reading.text)) if len(part) > 1
    ]
    synonyms = [", ".join(reading.synonyms[:_MOST_SYNONYMS])] if reading.synonyms else []
    return (parts[:_MOST_CLAUSES] if len(parts) > 1 else [reading.text]) + synonyms


class _Side:
    """For each reading, the numbers of its texts among all those to be encoded."""

    def __init__(self, readings: list[Reading], numbers: dict[str, int]) -> None:
        named = (f"{', '.join((r.word, *r.synonyms[:_MOST_SYNONYMS]))}: {r.text}" for r in readings)
        clauses = [_clauses(reading) for reading in readings]
        self.plain = [numbers[reading.text] for reading in readings]
        self.named = [numbers[text] for text in named]
        self.word = [numbers[reading.word] for reading in readings]
        self.clauses = np.array([numbers[clause] for some in clauses for clause in some], np.int64)
        self.clause_at = pointers(np.array([len(some) for some in clauses]))

    def beyond_word(self, vectors: Array) -> Array:
        """What a definition adds to its headword, which is all that tells it from its rivals."""
        named, word = vectors[self.named], vectors[self.word]
        return unit(named - np.einsum("ij,ij->i", named, word)[:, None] * word)

    def typicality(self, vectors: Array) -> Array:
        return np.einsum("ij,ij->i", vectors[self.plain], vectors[self.word])


def _best_clauses(source: _Side, target: _Side, vectors: Array, pairs: Candidates) -> tuple[Array, Array]:
    """Over a pair's source clauses, the highest and the mean likeness to the closest target clause."""
    own = np.diff(source.clause_at)[pairs.source]
    clause, other = source.clauses[ranges(source.clause_at[pairs.source], own)], pairs.target.repeat(own)
    others = np.diff(target.clause_at)[other]
    crossed = pairs._replace(
        source=clause.repeat(others), target=target.clauses[ranges(target.clause_at[other], others)]
    )
    closest = np.maximum.reduceat(dense_dots(vectors, vectors, crossed), pointers(others)[:-1])
    starts = pointers(own)[:-1]
    return np.maximum.reduceat(closest, starts), np.add.reduceat(closest, starts) / own


def encoder_features(pairs: Candidates, encoder: "Encoder") -> Features:
    numbers: dict[str, int] = defaultdict(count().__next__)
    source, target = _Side(pairs.sources, numbers), _Side(pairs.targets, numbers)
    vectors = encoder.sentences(list(numbers))
    best, source_mean = _best_clauses(source, target, vectors, pairs)
    return {
        "sentence": dense_dots(vectors[source.plain], vectors[target.plain], pairs),
        "sentence_beyond_word": dense_dots(source.beyond_word(vectors), target.beyond_word(vectors), pairs),
        "best_clause": best,
        "source_clauses_met": source_mean,
        "target_clauses_met": _best_clauses(target, source, vectors, pairs.swapped())[1],
        "source_typicality": source.typicality(vectors)[pairs.source],
        "target_typicality": target.typicality(vectors)[pairs.target],
    }
