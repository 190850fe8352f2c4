"""A dictionary's words as plain arrays, which can be saved, mapped and searched with no loading."""

from array import array
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

import numpy as np

from kg.records import POS_LETTERS
from kg.text.keys import digest, key, partial_keys
from kg.text.terms import fold

ANY_POS = POS_LETTERS.index("x")

# A row's flags. The first three say with which capitals the dictionary spells the word.
LOWER, CAPITAL, UPPER, HYPHENATED = 1, 2, 4, 8
INFLECTION = 16
"""The row is an irregular form, and its `lemma` is the key of its headword."""
BEGINNING = 32
"""The row only says that some longer headword begins so."""

# The rest of a row's facts share one number with its flags.
POS_SHIFT, SENSES_SHIFT, COUNT_SHIFT = 8, 12, 24
MOST_SENSES = 4095

GENERAL_SIZE = 40_000
"""With fewer headwords, a lexicon is a glossary: its terms are special, and it lacks ordinary words."""

Row = tuple[int, int, int, int, int]
"""Lemma, position in `POS_LETTERS`, flags, corpus count, number of senses."""


class Headword(NamedTuple):
    """`form` as the dictionary spells it, its summed corpus count, and how many senses it has."""

    form: str
    pos: str
    count: int = 0  # type: ignore[assignment]
    senses: int = 1
    inflections: tuple[str, ...] = ()


def capitals(form: str) -> int:
    """`UPPER` for `NATO`, `CAPITAL` for `Paris` and `iPod`, otherwise `LOWER`."""
    if form == form.lower():
        return LOWER
    return UPPER if len(form) > 1 and form.isupper() else CAPITAL


def primary_language(language: str) -> str:
    """`pt` for `pt-BR`."""
    return language.lower().replace("_", "-").partition("-")[0]


def is_english(language: str) -> bool:
    return primary_language(language) in ("en", "eng")


class Lexicon:
    """Rows sorted by `keys.key`. `buckets` gives the first row for each value of a key's top bits."""

    def __init__(self, arrays: Mapping[str, np.ndarray], language: str = "en") -> None:
        self.arrays = arrays
        self.language = language
        self.buckets, self.keys, self.lemmas, self.facts = (
            _read_only(arrays[name]) for name in ("buckets", "keys", "lemmas", "facts")
        )
        self.bucket_shift = 65 - (len(self.buckets) - 1).bit_length()
        headwords, in_lower_case, self.total_count = arrays["totals"].tolist()
        self.size: int = headwords
        self.is_glossary: bool = headwords < GENERAL_SIZE
        # Some people start every entry with a capital, which then says nothing about the word.
        self.capitals_matter: bool = in_lower_case * 20 > headwords
        # Indexing a memoryview is several times quicker than indexing an array.
        self._views = (self.buckets.data, self.keys.data, self.lemmas.data, self.facts.data)

    def __reduce__(self) -> tuple[Any, ...]:
        return Lexicon, (dict(self.arrays), self.language)

    def rows(self, wanted: int) -> list[Row]:
        """The headwords and irregular forms that have this key."""
        buckets, keys, lemmas, facts = self._views
        bucket = wanted >> self.bucket_shift
        found = []
        for at in range(buckets[bucket], buckets[bucket + 1]):
            if keys[at] == wanted and not (fact := facts[at]) & BEGINNING:
                senses = fact >> SENSES_SHIFT & MOST_SENSES
                found.append((lemmas[at], fact >> POS_SHIFT & 7, fact & 255, fact >> COUNT_SHIFT, senses))
        return found

    def has(self, wanted: int) -> bool:
        """Whether any headword has this key, or begins with it."""
        buckets, keys, _, _ = self._views
        bucket = wanted >> self.bucket_shift
        return wanted in keys[buckets[bucket] : buckets[bucket + 1]]

    @classmethod
    def build(cls, headwords: Iterable[Headword], language: str = "en") -> "Lexicon":
        """Headwords that fold to one spelling and part of speech are merged."""
        rows = array("Q")
        english = is_english(language)
        for form, letter, count, senses, inflections in headwords:
            folded = fold(form)
            lemma, pos = digest(folded), POS_LETTERS.index(letter)
            flags = capitals(form) | HYPHENATED * ("-" in folded)
            if folded.isalnum():
                rows.extend((lemma, lemma, pos, flags, count, senses))
            else:
                for spelling in {folded} if english else _with_lemmatised(folded, language):
                    *beginnings, whole = partial_keys(spelling)
                    rows.extend((whole, lemma, pos, flags, count, senses))
                    for beginning in beginnings:
                        rows.extend((beginning, 0, 0, BEGINNING, 0, 0))
            for inflection in inflections:
                if (inflected := fold(inflection)) != folded:
                    rows.extend((key(inflected), key(folded), pos, INFLECTION, 0, 0))
        return cls(_tabulate(np.frombuffer(rows, np.uint64).reshape(-1, 6)), language)


def _with_lemmatised(folded: str, language: str) -> set[str]:
    """Where every word of a phrase inflects, the phrase is also filed under its words' lemmas."""
    from kg.text.foreign import lemmatise

    return {folded, " ".join(lemmatise(word, language) for word in folded.split())}


def _tabulate(rows: np.ndarray) -> dict[str, np.ndarray]:
    identity = np.column_stack([rows[:, :3], rows[:, 3] & np.uint64(INFLECTION | BEGINNING)])
    order = np.lexsort(identity.T[::-1])
    rows, identity = rows[order], identity[order]
    is_first = np.ones(len(rows), bool)
    is_first[1:] = (identity[1:] != identity[:-1]).any(axis=1)
    firsts = np.flatnonzero(is_first)
    keys, lemmas, pos = rows[firsts, :3].T
    flags = np.bitwise_or.reduceat(rows[:, 3], firsts).astype(np.int64)
    count, senses = np.add.reduceat(rows[:, 4:], firsts).astype(np.int64).T
    bits = max(len(keys).bit_length() - 1, 1)
    is_headword = flags & (INFLECTION | BEGINNING) == 0
    return {
        "buckets": np.searchsorted(
            keys >> np.uint64(64 - bits), np.arange(2**bits + 1, dtype=np.uint64)
        ).astype(np.int32),
        "keys": keys.copy(),
        "lemmas": lemmas.copy(),
        "facts": flags
        | pos.astype(np.int64) << POS_SHIFT
        | senses.clip(max=MOST_SENSES) << SENSES_SHIFT
        | count << COUNT_SHIFT,
        "totals": np.array([is_headword.sum(), (flags & LOWER).sum(), count.sum()], np.int64),
    }


def _read_only(array: np.ndarray) -> np.ndarray:
    """Mapped and freshly built arrays then have one type, and kernels one signature."""
    view = np.ascontiguousarray(array).view(np.ndarray)
    view.flags.writeable = False
    return view
