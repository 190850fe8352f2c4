"""Where tokens stand, and where sentences end."""

from typing import NamedTuple

import numpy as np

from kg.jit import kernel
from kg.text import words as w
from kg.text.tokens import MARKUP_SPACE
from kg.text.words import Array

# What comes before a token. A line that ends short was not wrapped: it is a heading or an item.
GLUED, SPACE, MARKUP, LINE, SHORT_LINE, PARAGRAPH = range(6)
_SHORT = 45

_MARKUP_SPACE = ord(MARKUP_SPACE)
_IDEOGRAPHIC_SPACE = 0x3000


class Tokens(NamedTuple):
    """A batch's tokens. `ids` are positions in `words`, and `allowed` are bit sets of kinds."""

    words: Array
    ids: Array
    bounds: Array
    start: Array
    end: Array
    gap: Array
    sentence: Array
    case: Array
    allowed: Array


@kernel
def _gap(code: int) -> int:
    """What one character does to the tokens around it. White space is what `str.split` takes for it."""
    if code == 10 or code == 13 or code == 0x85 or code == 0x2028:
        return LINE
    if code == 12 or code == 0x2029:
        return PARAGRAPH
    if code == _MARKUP_SPACE:
        return MARKUP
    is_plain = 9 <= code <= 11 or 28 <= code <= 32 or code == 0xA0 or 0x2000 <= code <= 0x200A
    is_rare = code == 0x1680 or code == 0x202F or code == 0x205F or code == _IDEOGRAPHIC_SPACE
    return SPACE if is_plain or is_rare else GLUED


@kernel
def _begins_after_stop(before: np.void, mark: np.void, word: np.void, is_adjacent: bool) -> bool:
    """Whether `word` begins a sentence. `mark` may have ended one, and `before` precedes it."""
    is_capital = word["shape"] != w.SMALL
    role, is_period = word["role"], mark["flags"] & w.PERIOD != 0
    if mark["flags"] & w.ABBREVIATION or (is_period and before["length"] == 1 and before["shape"] != w.SMALL):
        is_opener = role >= w.DETERMINER and word["length"] > 1
        return is_capital and is_opener and not mark["flags"] & w.TITLE
    if is_period and is_adjacent:
        # English is often typed without capitals; elsewhere this is an ordinal or an abbreviation.
        is_doubtful = role == w.NUMBER or (
            not is_capital and (role == w.UNKNOWN or before["role"] == w.NUMBER)
        )
        return role != w.COMMA and role != w.CLOSER and not is_doubtful
    return is_capital or role == w.QUOTE or role == w.OPENER


@kernel
def _begins_line(last: np.void, word: np.void, is_short: bool) -> bool:
    """Whether `word`, first on its line, begins a sentence although no stop came after `last`."""
    is_unfinished = w.DETERMINER <= last["role"] <= w.QUESTION and last["role"] != w.PRONOUN
    if is_unfinished or last["role"] == w.COMMA or last["flags"] & w.TITLE:
        return False
    is_opener = word["role"] >= w.DETERMINER and word["length"] > 1
    is_bullet = word["role"] == w.DASH or word["role"] == w.HYPHEN
    return is_bullet or (word["shape"] != w.SMALL and (is_short or is_opener))


@kernel
def locate(
    codes: Array,
    lengths: Array,
    words: Array,
    ids: Array,
    bounds: Array,
    start: Array,
    end: Array,
    gap: Array,
    sentence: Array,
) -> None:
    """Fill in the last five. `codes` are the code points of texts of these `lengths`, joined by one space."""
    at = line_start = text_start = text = 0
    number = -1
    stop = -1  # The token that may have ended the sentence, if only closing marks have followed it.
    bounds[0] = 0
    for i in range(len(ids)):
        before, lines = GLUED, 0
        while _gap(codes[at]) != GLUED:
            space = _gap(codes[at])
            if space == LINE and not (codes[at] == 10 and at and codes[at - 1] == 13):
                lines += 1
                space = PARAGRAPH if lines > 1 else SHORT_LINE if at - line_start < _SHORT else LINE
                line_start = at
            before = max(before, space)
            at += 1
            if at > text_start + lengths[text]:
                text_start = line_start = at
                text += 1
                bounds[text] = i
                before = PARAGRAPH
        word = words[ids[i]]
        begins = i == 0 or before == PARAGRAPH
        if not begins and stop >= 0 and (before != GLUED or codes[at - 1] > _IDEOGRAPHIC_SPACE):
            earlier = words[ids[stop - 1 if gap[stop] == GLUED and stop else stop]]
            begins = _begins_after_stop(earlier, words[ids[stop]], word, stop == i - 1)
        if not begins and before >= LINE:
            begins = _begins_line(words[ids[i - 1]], word, before == SHORT_LINE)
        number += begins
        if word["role"] == w.STOP or word["flags"] & w.ABBREVIATION:
            stop = i
        elif begins or (word["role"] != w.QUOTE and word["role"] != w.CLOSER):
            stop = -1
        start[i], end[i] = at - text_start, at - text_start + word["length"]
        gap[i], sentence[i] = before, number
        at += word["length"]
    for later in range(text + 1, len(bounds)):
        bounds[later] = len(ids)
