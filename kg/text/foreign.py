"""Tokens of languages other than English: a lemma from simplemma, and no part of speech."""

from collections.abc import Sequence
from functools import cache

from kg.text import tokens
from kg.text import words as w
from kg.text.keys import digest, key
from kg.text.lexicon import INFLECTION, Lexicon, primary_language
from kg.text.terms import fold

_LONGEST_ENDING, _SHORTEST_STEM = 3, 4


@cache
def _simplemma_code(language: str) -> str | None:
    from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES

    code = primary_language(language)
    code = {"no": "nb", "hr": "hbs", "sr": "hbs", "bs": "hbs"}.get(code, code)
    return code if code in SUPPORTED_LANGUAGES else None


def lemmatise(word: str, language: str) -> str:
    """For a language that simplemma lacks, each word is its own lemma."""
    import simplemma

    code = _simplemma_code(language)
    return fold(simplemma.lemmatize(word, code) if code and word else word)


def _is_known(word: str, language: str) -> bool:
    import simplemma

    code = _simplemma_code(language)
    return code is not None and simplemma.is_known(word, code)


class Foreign:
    """A token is its lemma or its form; or, if simplemma has never met it, its form less an ending."""

    def __init__(self, lexicons: Sequence[Lexicon]) -> None:
        self._lexicons = lexicons
        self._language = lexicons[0].language

    def split(self, chunk: str) -> list[str]:
        return tokens.split(chunk, self._knows)

    def _knows(self, token: str) -> bool:
        return not token.endswith(".") and self.read(token, fold(token)).senses[w.FUNCTION][1] >= 0

    def read(self, token: str, folded: str) -> w.Word:
        word = w.non_word(token)
        if word is None and (len(token) > tokens.LONGEST_WORD or tokens.is_address(token)):
            word = w.Word(1 << w.UNKNOWN, w.UNKNOWN, {}, w.OPAQUE)
        if word is not None:
            return word._replace(senses={w.FUNCTION: (digest(folded), -1)})
        lemmas = [lemmatise(spelling, self._language) for spelling in dict.fromkeys((folded, token))]
        spellings = [*lemmas, folded]
        if token == folded == lemmas[0] and not _is_known(folded, self._language):
            cuts = range(1, min(_LONGEST_ENDING, len(folded) - _SHORTEST_STEM) + 1)
            spellings += [folded[:-cut] for cut in cuts]
        sense = self._sense(spellings) or (digest(lemmas[-1]), -1)
        return w.Word(1 << w.UNKNOWN, w.UNKNOWN, {w.FUNCTION: sense}, noun_key=key(lemmas[0]))

    def _sense(self, spellings: list[str]) -> tuple[int, int] | None:
        for at, lexicon in enumerate(self._lexicons):
            for spelling in spellings:
                rows = lexicon.rows(key(spelling))
                rows += [
                    row for base, _, flags, _, _ in rows if flags & INFLECTION for row in lexicon.rows(base)
                ]
                if lemmas := [row[0] for row in rows if not row[2] & INFLECTION]:
                    return digest(spelling) if digest(spelling) in lemmas else lemmas[0], at
        return None
