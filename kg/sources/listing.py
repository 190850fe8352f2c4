"""What dictionary readers share: parts of speech by any name, and each word's count of senses so far."""

import re
from collections import Counter
from collections.abc import Iterable

from kg.records import Word
from kg.text.terms import fold

_NAMES = {
    "n": "n nn noun nouns propn propernoun commonnoun name subst substantive nounphrase",
    "v": "v vb vt vi verb verbs transitiveverb intransitiveverb phrasalverb",
    "a": "a s j jj adj adjective adjectives",
    "r": "r rb adv adverb adverbs",
}
_CONTROLS = re.compile(r"\x1b\[[\d;]*m|[\x00-\x1f\x7f]")
_LETTERS = {name: letter for letter, names in _NAMES.items() for name in names.split()}


def pos_named(name: str) -> str:
    """The letter for `Noun`, `adj.`, `v. t.`, `PROPN` and the like; `x` for any other."""
    return _LETTERS.get("".join(filter(str.isalpha, name)).lower(), "x")


def tidy(text: str) -> str:
    """One line, without the padding and colour codes that exports leave."""
    return " ".join((text if text.isprintable() else _CONTROLS.sub(" ", text)).split())


class Ranks:
    """Numbers a word's senses in the order in which they are met."""

    def __init__(self) -> None:
        self._met: Counter[tuple[str, str]] = Counter()

    def words(self, forms: Iterable[str], pos: str, inflections: Iterable[str] = ()) -> tuple[Word, ...]:
        """The inflections belong to the first form."""
        words: dict[str, Word] = {}
        for form in forms:
            if (lemma := fold(form)) and lemma not in words:
                self._met[lemma, pos] += 1
                irregular = () if words else tuple(dict.fromkeys(inflections))
                words[lemma] = Word(
                    tidy(form.replace("_", " ")), self._met[lemma, pos], inflections=irregular
                )
        return tuple(words.values())
