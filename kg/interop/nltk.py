"""Senses as NLTK synsets, and a replacement for `nltk.wsd.lesk`."""

import re
import warnings
from collections.abc import Iterable
from functools import cache
from typing import TYPE_CHECKING, Any

import nltk
from nltk.corpus import wordnet as _lazy_wordnet

from kg.errors import InputError
from kg.formats.tokens import Token, make_sentence
from kg.records import Mark
from kg.settings import Settings
from kg.sources.kinds import WORDNET_ID
from kg.sources.nltk_data import cached_corpus
from kg.spans import Block, Sense
from kg.text.blocks import BLOCK_TOKENS
from kg.text.terms import fold

if TYPE_CHECKING:
    from nltk.corpus.reader.wordnet import Synset

    from kg.tagger import Tagger

_WORDS = re.compile(r"\w+(?:[-'’]\w+)*|\S")


@cache
def wordnet() -> Any:
    """`nltk.corpus.wordnet`, given sensegraph's copy of the data if NLTK has none that it will read."""
    try:
        with warnings.catch_warnings(action="ignore", category=RuntimeWarning):
            _lazy_wordnet.ensure_loaded()
    except LookupError:
        nltk.data.path.insert(0, str(cached_corpus(Settings.from_env(), "wordnet").parent.parent))
        _lazy_wordnet.ensure_loaded()
    return _lazy_wordnet


def to_synset(sense: Sense) -> "Synset":
    """The synset of a WordNet sense or, for another dictionary's, of its best counterpart in WordNet."""
    counterparts = sorted(sense.aligned, key=lambda other: -other.score)
    for sense_id in sense.id, *(other.id for other in counterparts):
        if found := re.fullmatch(rf"{WORDNET_ID}:(\d{{8}})-([nvar])", sense_id):
            return wordnet().synset_from_pos_and_offset(found[2], int(found[1]))
    raise InputError(f"{sense.id} has no counterpart in WordNet, so no synset; use its id and definition")


def lesk(
    context_sentence: Iterable[str],
    ambiguous_word: str,
    pos: str | None = None,
    synsets: Iterable["Synset"] | None = None,
    lang: str = "eng",
    *,
    tagger: "Tagger | None" = None,
) -> "Synset | None":
    """The synset that `ambiguous_word` has among the words of `context_sentence`, by the default method.

    Unlike NLTK's, it takes `pos="a"` to include satellites, and splits a context that is one string.
    """
    is_text = isinstance(context_sentence, str)
    words = _WORDS.findall(str(context_sentence)) if is_text else list(context_sentence)
    allowed = list(wordnet().synsets(ambiguous_word, lang=lang) if synsets is None else synsets)
    allowed = [synset for synset in allowed if not pos or pos in (synset.pos(), _letter(synset))]
    if len(allowed) < 2:
        return next(iter(allowed), None)
    if lang != "eng":
        return nltk.wsd.lesk(words, ambiguous_word, synsets=allowed, lang=lang)
    by_id = {f"{WORDNET_ID}:{synset.offset():08}-{_letter(synset)}": synset for synset in allowed}
    words, target = _with_target([word for word in words if word.strip()], ambiguous_word)
    letters = list(dict.fromkeys(map(_letter, allowed)))
    # The context chooses the part of speech, unless it chooses one that the caller ruled out.
    for tag in letters if len(letters) == 1 else ["", *letters]:
        for sense_id in _ranked(tagger or _default_tagger(), words, target, tag):
            if sense_id in by_id:
                return by_id[sense_id]
    return allowed[0]


@cache
def _default_tagger() -> "Tagger":
    from kg.tagger import Tagger

    return Tagger.load(inventory=WORDNET_ID)


def _letter(synset: "Synset") -> str:
    return synset.pos().replace("s", "a")


def _with_target(words: list[str], wanted: str) -> tuple[list[str], int]:
    """The context near the wanted word, with that word as one token, and its position."""
    parts, folded = fold(wanted).split(), [fold(word) for word in words]
    width = len(parts)
    places = [(at, size) for at in range(len(words)) for size in {1, width}]
    spellings = [("_".join(folded[at : at + size]).replace(" ", "_"), at, size) for at, size in places]
    lemma = "_".join(parts)
    exact = ((at, size) for spelling, at, size in spellings if spelling == lemma)
    inflected = (
        (at, size)
        for spelling, at, size in spellings
        if any(lemma in wordnet()._morphy(spelling, letter) for letter in "nvar")
    )
    at, size = next(exact, None) or next(inflected, (len(words), 0))
    token = " ".join(words[at : at + size] or parts).replace("_", " ")
    before, after = words[max(0, at - BLOCK_TOKENS // 2) : at], words[at + size :][: BLOCK_TOKENS // 2]
    return [*before, token, *after], len(before)


def _ranked(tagger: "Tagger", words: list[str], target: int, tag: str) -> list[str]:
    tokens = [Token(word, "", tag if at == target else "") for at, word in enumerate(words)]
    sentence = make_sentence(tokens, [Mark(target)])
    [spans] = tagger.tag_blocks([Block(0, 0, sentence.text, (sentence,))])
    return [choice.sense.id for span in spans if span.unit == target for choice in span.candidates]
