"""Tokens of languages other than English: a lemma from simplemma, and no part of speech."""

from collections.abc import Callable, Sequence
from functools import cache, partial

from kg.text import tokens
from kg.text import words as w
from kg.text.keys import digest, key
from kg.text.lexicon import INFLECTION, Lexicon
from kg.text.terms import fold

_LONGEST_WORD = 100


@cache
def lemmatiser(language: str) -> Callable[[str], str]:
    """For a language that simplemma lacks, each word is its own lemma."""
    import simplemma
    from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES

    code = language.lower().replace("_", "-").partition("-")[0]
    code = {"no": "nb", "hr": "hbs", "sr": "hbs", "bs": "hbs"}.get(code, code)
    return partial(simplemma.lemmatize, lang=code) if code in SUPPORTED_LANGUAGES else str


class Foreign:
    """A token is the first of its lemma, the dictionary's own inflections and its form that is a headword."""

    def __init__(self, lexicons: Sequence[Lexicon]) -> None:
        self._lexicons = lexicons

    def split(self, chunk: str) -> list[str]:
        return tokens.split(chunk, self._knows)

    def _knows(self, token: str) -> bool:
        return not token.endswith(".") and self.read(token, fold(token)).senses[w.FUNCTION][1] >= 0

    def read(self, token: str, folded: str) -> w.Word:
        word = w.non_word(token)
        if word is None and (len(token) > _LONGEST_WORD or tokens.is_address(token)):
            word = w.Word(1 << w.UNKNOWN, w.UNKNOWN, {}, w.OPAQUE)
        if word is not None:
            return word._replace(senses={w.FUNCTION: (digest(folded), -1)})
        lemma_of = lemmatiser(self._lexicons[0].language)
        lemmas = [fold(lemma_of(spelling)) for spelling in dict.fromkeys((folded, token))]
        sense = self._sense([*lemmas, folded]) or (digest(lemmas[-1]), -1)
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
