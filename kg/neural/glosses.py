"""What the encoder reads of a sense."""

import re
from typing import NamedTuple

from kg.text.terms import term

_NOT_A_WORD = re.compile(r"\W+")
_MOST_WORDS = 6


class SenseText(NamedTuple):
    """`words` are the sense's synonyms, in any order. `pos` is a letter of `records.POS_LETTERS`."""

    pos: str
    words: tuple[str, ...]
    definition: str

    @property
    def text(self) -> str:
        return f"{', '.join(sorted(self.words, key=_shortest)[:_MOST_WORDS])}: {self.definition}"

    @property
    def keys(self) -> tuple[int, int]:
        """Hashes under which a trained vector is kept: with the words, and of the definition alone."""
        definition = f"{self.pos} {_NOT_A_WORD.sub(' ', self.definition)}"
        return term(f"{definition} : {' '.join(sorted(map(str.lower, self.words)))}"), term(definition)


def _shortest(word: str) -> tuple[int, str]:
    return len(word), word.lower()
