"""Given tokens, from any corpus format, as a `Sentence`."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from kg.records import Mark, Sentence
from kg.text.terms import fold

MAX_SENTENCE = 10_000

_UD = "ADJ ADP ADV AUX CCONJ DET INTJ NOUN NUM PART PRON PROPN PUNCT SCONJ SYM VERB X"
_OTHER_NAMES = {  # the older universal set, WordNet's letters, and the Penn Treebank
    "NOUN": "N NN NNS",
    "PROPN": "NNP NNPS",
    "VERB": "V VB VBD VBG VBN VBP VBZ",
    "ADJ": "A S J JJ JJR JJS",
    "ADV": "R RB RBR RBS WRB",
    "ADP": "IN RP",
    "AUX": "MD",
    "CCONJ": "CONJ CC",
    "DET": "DT PDT WDT",
    "NUM": "CD",
    "PART": "PRT TO POS",
    "PRON": "PRP PRP$ WP WP$ EX",
    "PUNCT": ". , : ( ) `` ''",
    "INTJ": "UH",
    "X": "FW LS",
}
_UD_TAG = {tag: tag for tag in _UD.split()} | {
    name: tag for tag, names in _OTHER_NAMES.items() for name in names.split()
}

_folded = lru_cache(1 << 16)(fold)


class Token(NamedTuple):
    """`lemma` and `tag` are as the file has them, or empty. `gap` is the text that follows."""

    form: str
    lemma: str
    tag: str
    gap: str = " "


def ud_tag(tag: str) -> str:
    """The Universal Dependencies tag for one of any usual tag set; empty if it is unknown."""
    return _UD_TAG.get(tag.upper(), "")


def make_sentence(tokens: Sequence[Token], marks: Sequence[Mark]) -> Sentence:
    """The text is spelt from the tokens, so each one stands at its offset. Unknown tags count as none."""
    pieces: list[str] = []
    starts, position = [], 0
    for form, _, _, gap in tokens:
        starts.append(position)
        pieces += form, gap
        position += len(form) + len(gap)
    return Sentence(
        text="".join(pieces[:-1]),
        starts=tuple(starts),
        tokens=tuple(pieces[::2]),
        lemmas=tuple([_folded(token.lemma) for token in tokens]),
        tags=tuple([ud_tag(token.tag) for token in tokens]),
        marks=tuple(marks),
    )
