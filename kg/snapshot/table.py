"""A dictionary's senses and words, as arrays.

A *word* is a lemma with a part of speech. A *pair* is one sense of one word. Words are sorted by
their `term` hash, and pairs by word and then by the dictionary's own order.
"""

import re
from collections.abc import Iterable
from functools import lru_cache

import numpy as np
import orjson
from xxhash import xxh3_64_intdigest

from kg.records import POS_LETTERS, offset_id
from kg.snapshot.arrays import Array, Arrays, find, unpack
from kg.spans import Counterpart, Sense
from kg.text.terms import fold, term
from kg.text.units import Case, Tag, Units

_SYNSET_NAME = re.compile(r"(.+)\.([nvars])\.(\d{1,4})", re.IGNORECASE)
_SENSE_KEY_LEMMA = re.compile(r"[^%]+(?=%\d)")
_CACHED_SENSES = 1 << 14


def name_hash(name: str) -> int:
    """Unlike words, ids are told apart by case: `Polish~ADJ~1` is not `polish~ADJ~1`."""
    return xxh3_64_intdigest(name.encode("utf-8", "surrogatepass"))


class SenseTable:
    def __init__(self, source: str, arrays: Arrays, links: Arrays | None = None) -> None:
        self.source = source
        self.arrays = arrays
        self.links = links
        self.word_term, self.word_pos, self.word_at = (arrays[f"word_{n}"] for n in ("term", "pos", "at"))
        self.pair_sense, self.pair_word = arrays["pair_sense"], arrays["pair_word"]
        self.sense_count = len(arrays["sense_pos"])
        self.sense = lru_cache(_CACHED_SENSES)(self._sense)

    def _sense(self, pair: int) -> Sense:
        index = self.pair_sense[pair]
        id, name, pos, definition, category, ili, url, synonyms, examples = self.record(index)
        form, key, rank, count = orjson.loads(unpack(self.arrays, "pair", pair))
        aligned = self.links and unpack(self.links, "aligned", index)
        return Sense(
            *(id, name, key, fold(form), pos, definition, self.source, rank, count, category, ili, url),
            tuple(synonyms),
            tuple(examples),
            tuple(Counterpart(*other) for other in orjson.loads(aligned)) if aligned else (),
        )

    def record(self, sense: int) -> list:
        """Id, name, part of speech, definition, category, interlingual id, URL, synonyms and examples."""
        return orjson.loads(unpack(self.arrays, "sense", sense))

    def spelling(self, pair: int) -> str:
        return orjson.loads(unpack(self.arrays, "pair", pair))[0]

    def ids(self) -> list[str]:
        return [self.record(sense)[0] for sense in range(self.sense_count)]

    def words(self, lemmas: Array, tags: Array) -> Array:
        """The word for each lemma and `Tag`: of that part of speech, else of an unknown one, else -1."""
        first = find(self.word_term, lemmas)
        words = self.arrays["word_for_tag"][first, np.minimum(tags, int(Tag.UNKNOWN))]
        return np.where((first >= 0) & (tags <= int(Tag.UNKNOWN)), words, np.int32(-1))

    def words_of(self, units: Units) -> Array:
        """Each unit's word, or -1. A name that the analyzer would not tag is no mention of a common noun."""
        words = self.words(units.lemma, units.tag)
        words[(units.lexicon < 0) & (units.case == int(Case.CAPITAL))] = -1
        return words

    def pairs_of_lemma(self, lemma: int) -> range:
        first, last = (self.word_term.searchsorted(np.uint64(lemma), side) for side in ("left", "right"))
        return range(self.word_at[first], self.word_at[last])

    def pairs_named(self, names: Iterable[str] | Array) -> Array:
        """For each sense id, local id, key or name, or each `name_hash` of one, a pair that has it, or -1."""
        hashes = names if isinstance(names, np.ndarray) else np.fromiter(map(name_hash, names), np.uint64)
        at = find(self.arrays["name_hash"], hashes)
        return np.where(at >= 0, self.arrays["name_pair"][at], -1)

    def senses_named(self, names: Iterable[str] | Array) -> Array:
        pairs = self.pairs_named(names)
        return np.where(pairs >= 0, self.pair_sense[pairs], -1)

    def identify(self, name: str) -> int | None:
        """The pair that an id, key or name stands for, in any of the spellings that NLTK accepts."""
        if match := _SYNSET_NAME.fullmatch(name):
            lemma, letter, number = match[1], match[2].lower(), int(match[3])
            pos = POS_LETTERS.index(letter.replace("s", "a"))
            pairs = [
                pair
                for pair in self.pairs_of_lemma(term(lemma))
                if self.word_pos[self.pair_word[pair]] == pos
                and (letter != "s" or ".s." in self.sense(pair).name)
            ]
            if self.pairs_named([name])[0] < 0 and 1 <= number <= len(pairs):
                return pairs[number - 1]
        spellings = [name, offset_id(name)]
        if match or _SENSE_KEY_LEMMA.match(name):
            spellings.append(name.lower().replace(" ", "_"))
        return next((int(pair) for pair in self.pairs_named(spellings) if pair >= 0), None)
