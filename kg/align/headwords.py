"""Which words of two dictionaries are the same word, and so which senses are worth comparing."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from rapidfuzz import fuzz, process

from kg.align.candidates import Candidates, Reading
from kg.snapshot.arrays import Array, group_pointers, owners, pointers, ranges
from kg.snapshot.dictionary import Dictionary
from kg.snapshot.table import SenseTable
from kg.text.lexicon import ANY_POS, is_english
from kg.text.units import Case

MOST_SENSES = 500
"""Of one word in one dictionary. Later ones get no links, since the work grows with the square."""

GLOSSARY_SHARE = 0.75
"""A dictionary that gives the shared words fewer senses than this share of the other's is a glossary."""

GLOSSARY_WORDS = 2_000
"""A target with fewer words does not try to give all their senses either."""

CLOSE_SPELLING = 80
_JOINT = re.compile(r"(?<=\w)[ .'/-]+(?=\w)|(?<=\w)\.$")
_ENGLISH_SPELLINGS = re.compile(
    r"(?<=...o)u(?=r)|(?<=...[iy])[sz](?=e|ing|ation|able)|(?<=...l)l(?=ed|ing|er|or|ous)|(?<=..[bt])(?:re|er)$"
    r"|(?<=..en)[cs](?=e$)|(?<=..og)ue$|[ao](?=e....)|[\u0300-\u036f]"
)


def skeleton(word: str, english: bool) -> str:
    """What stays the same in `ice cream`, `ice-cream` and `icecream`, or in `colour` and `color`."""
    word = _JOINT.sub("", word)
    return _ENGLISH_SPELLINGS.sub("", unicodedata.normalize("NFKD", word)) if english else word


def _spellings(table: SenseTable, words: Array) -> Iterator[tuple[int, str]]:
    return zip(words.tolist(), (table.spelling(pair) for pair in table.word_at[words].tolist()), strict=True)


def _with_terms(source: SenseTable, target: SenseTable, words: Array, terms: Array) -> tuple[Array, Array]:
    """Source words, each beside every target word that has the given term and an agreeing part of speech."""
    first, last = (target.word_term.searchsorted(terms, side) for side in ("left", "right"))
    words, others = words.repeat(last - first), ranges(first, last - first)
    own, theirs = source.word_pos[words], target.word_pos[others]
    agree = (own == theirs) | (own == ANY_POS) | (theirs == ANY_POS)
    return words[agree], others[agree]


def _variants(source: SenseTable, target: SenseTable, words: Array, english: bool) -> tuple[Array, Array]:
    """For words that the target lacks, its closest spelling that has the same skeleton."""
    spellings: dict[str, dict[int, str]] = defaultdict(dict)
    if len(words):
        for other, spelling in _spellings(target, np.unique(target.word_term, return_index=True)[1]):
            spellings[skeleton(spelling, english)][other] = spelling
    found = []
    for word, spelling in _spellings(source, words):
        choices = spellings.get(skeleton(spelling, english))
        if choices and (
            best := process.extractOne(spelling, choices, scorer=fuzz.ratio, score_cutoff=CLOSE_SPELLING)
        ):
            found.append((word, best[2]))
    words, others = np.array(found, np.int64).reshape(-1, 2).T
    return _with_terms(source, target, words, target.word_term[others])


class Listing(NamedTuple):
    """One dictionary's side of the shared words: word `i` has its table's pairs `pair[at[i]:at[i + 1]]`."""

    dictionary: Dictionary
    pair: Array
    at: Array

    @classmethod
    def of(cls, dictionary: Dictionary, shared: Array, words: Array, count: int) -> "Listing":
        """Shared word `shared[i]`, in rising order, takes in the dictionary's word `words[i]`."""
        word_at = dictionary.table.word_at
        sizes = np.minimum(np.diff(word_at)[words], MOST_SENSES)
        return cls(dictionary, ranges(word_at[words], sizes), group_pointers(shared.repeat(sizes), count))

    @property
    def senses(self) -> Array:
        return self.dictionary.table.pair_sense[self.pair]

    @property
    def in_lower_case(self) -> Array:
        return self.dictionary.table.arrays["pair_case"][self.pair] == Case.LOWER

    def only(self, words: Array) -> "Listing":
        sizes = np.diff(self.at)[words]
        return Listing(self.dictionary, self.pair[ranges(self.at[words], sizes)], pointers(sizes))

    def readings(self) -> list[Reading]:
        table, labels = self.dictionary.table, self.dictionary.labels
        return [
            Reading.of(table, pair, table.spelling(pair), labels.get(sense, ()))
            for pair, sense in zip(self.pair.tolist(), self.senses.tolist(), strict=True)
        ]


class SharedWords(NamedTuple):
    """A word is `partial` where its senses are less likely to meet: a glossary's term, one with no part of
    speech, or a mere variant of the target's spelling."""

    source: Listing
    target: Listing
    partial: Array

    @classmethod
    def of(cls, source: Dictionary, target: Dictionary) -> "SharedWords":
        ours, theirs = source.table, target.table
        every = np.arange(len(ours.word_term))
        same = _with_terms(ours, theirs, every, ours.word_term)
        lacking = every[~np.isin(ours.word_term, theirs.word_term)]
        varied = _variants(ours, theirs, lacking, is_english(source.source.language))
        words, others = map(np.concatenate, zip(same, varied, strict=True))
        order = np.argsort(words, kind="stable")
        words, shared = np.unique(words[order], return_inverse=True)
        partial = np.isin(words, lacking) | (ours.word_pos[words] == ANY_POS)
        own = Listing.of(source, np.arange(len(words)), words, len(words))
        other = Listing.of(target, shared, others[order], len(words))
        is_glossary = (
            len(own.pair) < GLOSSARY_SHARE * len(other.pair) or len(theirs.word_term) < GLOSSARY_WORDS
        )
        return cls(own, other, partial | is_glossary)

    def only(self, words: Array) -> "SharedWords":
        return SharedWords(self.source.only(words), self.target.only(words), self.partial[words])

    def chunks(self, pairs_at_once: int) -> list["SharedWords"]:
        ends = np.cumsum(np.diff(self.source.at) * np.diff(self.target.at) + 4) // pairs_at_once
        parts = np.split(np.arange(len(ends)), np.flatnonzero(np.diff(ends)) + 1)
        return [self.only(words) for words in parts if len(words)]

    def candidates(self) -> tuple[Candidates, Array]:
        """Every pair of senses under each word, and whether it is partial."""
        word = owners(self.source.at)
        rivals = np.diff(self.target.at)[word]
        source, target = np.arange(len(word)).repeat(rivals), ranges(self.target.at[word], rivals)
        # `who` is seldom `WHO`, nor `camelot` `Camelot`.
        is_name = self.source.in_lower_case[source] & ~self.target.in_lower_case[target]
        pairs = Candidates(self.source.readings(), self.target.readings(), source, target)
        return pairs, self.partial[word[source]] | is_name
