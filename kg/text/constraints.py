"""What a token's place settles before tagging: what its capitals say, and kinds that it cannot have."""

import numpy as np

from kg.jit import kernel
from kg.text import words as w
from kg.text.words import Array

_BRACKET, _THAN, _IT, _SO = map(w.identity, ("(", "than", "it", "so"))
_NOT_A_WORD = 1 << w.PUNCT | 1 << w.NUMBER
_PLAIN, _TITLE_CASE, _ALL_CAPITALS = range(3)


@kernel
def _style(words: Array, ids: Array, first: int, end: int) -> int:
    """How a sentence uses capitals. A list such as "IT, CAN, USB" is not a headline."""
    small = small_content = capital = shouted = run = 0
    for i in range(first, end):
        word = words[ids[i]]
        run = run + 1 if word["shape"] == w.ALL_CAPS or (word["shape"] and word["length"] == 1) else 0
        shouted += run > 1
        capital += word["shape"] == w.CAPITALISED and word["length"] > 1
        if word["shape"] == w.SMALL and not word["allowed"] & _NOT_A_WORD and word["role"] != w.CLITIC:
            small += 1
            small_content += word["role"] < w.DETERMINER or word["length"] > 4
    if small == 0 and shouted > capital:
        return _ALL_CAPITALS
    is_title = small_content == 0 and capital >= 3 and words[ids[end - 1]]["role"] != w.STOP
    return _TITLE_CASE if is_title else _PLAIN


@kernel
def _by_grammar(kinds: int, last: np.void, word: np.void, following: np.void, is_final: bool) -> int:
    """SemCor has too few cases to teach these: "to found", "her will", "older than", "than mine"."""
    expects_plain_verb = last["role"] == w.TO or last["role"] == w.MODAL
    if expects_plain_verb and kinds & 1 << w.VERB:
        kinds &= ~(1 << w.VERB_ED)
    if word["flags"] & w.COMPARATIVE and following["identity"] == _THAN and kinds & 1 << w.ADJ_ER:
        kinds &= ~(1 << w.ADJ)
    if word["role"] == w.PRONOUN and kinds & 1 << w.FUNCTION and last["role"] in (w.PREPOSITION, w.BE):
        kinds &= ~(1 << w.NOUN | w.VERB_KINDS)
    if word["identity"] == _SO and kinds & 1 << w.FUNCTION and not w.ADJ <= following["role"] <= w.ADV_ER:
        kinds &= ~(1 << w.ADV)
    if kinds & 1 << w.AUXILIARY and kinds & 1 << w.NOUN:
        determines = last["role"] == w.DETERMINER or last["role"] == w.POSSESSIVE
        modifies = determines or last["role"] == w.CLITIC or last["role"] == w.ADJ
        verb_may_follow = following["allowed"] & (1 << w.VERB | 1 << w.ADV) or following["role"] == w.NEGATION
        if (determines and not last["flags"] & w.STANDS_ALONE) or (
            modifies and (is_final or not verb_may_follow)
        ):
            kinds = 1 << w.NOUN
    return kinds


@kernel
def constrain(words: Array, ids: Array, sentence: Array, case: Array, allowed: Array) -> None:
    """Fill in each token's `Case`, and the kinds that it can have with those capitals in that place."""
    end = 0
    while end < len(ids):
        first = end
        while end < len(ids) and sentence[end] == sentence[first]:
            end += 1
        style = _style(words, ids, first, end)
        opening = True
        for i in range(first, end):
            word, last, following = (
                words[ids[i]],
                words[ids[max(i - 1, first)]],
                words[ids[min(i + 1, end - 1)]],
            )
            says, flags, kinds = word["shape"], word["flags"], word["allowed"] | 0
            if says == w.ALL_CAPS:
                loud = 0  # A glossary's acronyms may well stand side by side, so they do not count.
                for j in range(max(i - 2, first), min(i + 3, end)):
                    loud += words[ids[j]]["shape"] == w.ALL_CAPS and not words[ids[j]]["flags"] & w.SPELT
                if loud > (0 if style == _ALL_CAPITALS else 2):
                    says = w.SILENT
            elif says == w.CAPITALISED and (opening or style != _PLAIN):
                says = w.SILENT
            if flags & w.SPELT:
                is_determined = w.DETERMINER <= last["role"] <= w.POSSESSIVE
                if says != w.SILENT or word["role"] < w.DETERMINER or is_determined:
                    kinds = 1 << w.NAME
            elif flags & w.ACRONYM and says == w.ALL_CAPS and not (opening and word["identity"] == _IT):
                kinds = 1 << w.NAME
            elif flags & (w.COMMON | w.PLURAL_OR_NAME) and says == w.SILENT:
                starts_name = style == _PLAIN and i + 1 < end and following["shape"] == w.CAPITALISED
                kinds &= -1 if starts_name else ~(1 << w.NAME)
            if i > first or word["identity"] == _SO:
                kinds = _by_grammar(kinds, last, word, following, i + 1 == end)
            case[i], allowed[i] = says, kinds
            role = word["role"]
            if role == w.COLON or role == w.QUOTE or (role == w.OPENER and word["identity"] != _BRACKET):
                opening = True
            elif not word["allowed"] & 1 << w.PUNCT:
                opening = opening and role == w.NUMBER and following["role"] >= w.STOP
