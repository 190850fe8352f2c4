"""Tokens that come with their own lemmas and parts of speech."""

from collections.abc import Sequence
from functools import lru_cache

from kg.records import POS_LETTERS, pos_letter
from kg.text import grammar
from kg.text import words as w
from kg.text.keys import digest, key
from kg.text.lexicon import ANY_POS, CAPITAL, INFLECTION, LOWER, UPPER, Lexicon
from kg.text.terms import fold
from kg.text.units import Case, Tag

_OTHER_TAGS = {"NUM": Tag.NUMBER, "PUNCT": Tag.PUNCT, ".": Tag.PUNCT, "SYM": Tag.PUNCT}
_AUXILIARIES = (w.MODAL, w.BE, w.HAVE, w.DO, w.CLITIC)


@lru_cache(256)
def tag_of(given: str) -> int:
    """The `Tag` for a Universal Dependencies tag, or -1 where it says nothing."""
    if given.upper() in ("", "_", "X"):
        return -1
    letter = pos_letter(given)
    return _OTHER_TAGS.get(given.upper(), Tag.FUNCTION) if letter == "x" else POS_LETTERS.index(letter)


def may_be_auxiliary(token: str) -> bool:
    return grammar.ROLES.get(token.lower()) in _AUXILIARIES


class Headwords:
    """Finds given lemmas in the lexicons."""

    def __init__(self, lexicons: Sequence[Lexicon], english: bool) -> None:
        self._lexicons = lexicons
        self._english = english
        self.find = lru_cache(100_000)(self._find)

    def _find(self, lemma: str, tag: int, shape: int, is_name: bool, marked: bool) -> tuple[int, int, int]:
        """The lemma as a lexicon spells it, its tag, and the lexicon. A marked token takes any tag."""
        folded = fold(lemma)
        term = digest(folded)
        if tag > Tag.UNKNOWN and not marked:
            return term, tag, -1
        found = [
            (at, *row)
            for at, lexicon in enumerate(self._lexicons)
            for row in lexicon.rows(key(folded))
            if not row[2] & INFLECTION
        ]
        options = []
        for at, spelling, pos, flags, count, senses in found:
            other_pos = tag != Tag.UNKNOWN and pos not in (tag, ANY_POS)
            acronym = flags & (LOWER | CAPITAL) == 0 and shape != Case.UPPER and len(folded) <= 5
            acronym = acronym and self._english and self._lexicons[at].is_glossary
            common = is_name and self._english and not flags & (CAPITAL | UPPER)
            if marked or not (other_pos or acronym or common):
                options.append((other_pos, acronym, at, spelling != term, -count, -senses, spelling, pos))
        if not options:
            return term, tag, -1
        other_pos, _, at, *_, spelling, pos = min(options)
        return spelling, pos if other_pos else min(tag, Tag.UNKNOWN), at
