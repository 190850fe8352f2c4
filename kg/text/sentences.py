"""Where tokens stand, where sentences end, and what capitals say there."""

from typing import NamedTuple

import numpy as np

from kg.jit import kernel
from kg.text import words as w
from kg.text.tokens import MARKUP_SPACE
from kg.text.units import Case

# What comes before a token.
GLUED, SPACE, LINE, MARKUP, SHORT_LINE, PARAGRAPH = range(6)

_LOWER, _CAPITAL, _UPPER, _SILENT = map(int, Case)
_MARKUP_SPACE = ord(MARKUP_SPACE)
_BRACKET = w.identity("(")
_SHORT = 45
"""A line that ends sooner was not wrapped: it is a heading or an item."""


class Tokens(NamedTuple):
    """A batch's tokens. `ids` are positions in `words`, and `allowed` are bit sets of kinds."""

    words: np.ndarray
    ids: np.ndarray
    bounds: np.ndarray
    start: np.ndarray
    end: np.ndarray
    gap: np.ndarray
    sentence: np.ndarray
    case: np.ndarray
    allowed: np.ndarray


@kernel
def locate(codes, lengths, words, ids, bounds, start, end, gap, sentence):  # type: ignore[no-untyped-def]
    """Fill in the last five. `codes` are the code points of texts of these `lengths`, joined by one space."""
    at = line_start = text_start = text = 0
    number = -1
    stop = -1  # The token that may have ended the sentence, if only closing marks have followed it.
    bounds[0] = 0
    for i in range(len(ids)):
        word = words[ids[i]]
        before, lines = GLUED, 0
        while True:
            code = codes[at]
            if code == 10 or code == 0x2028 or code == 0x85 or (code == 13 and codes[at + 1] != 10):
                lines += 1
                before = max(
                    before, PARAGRAPH if lines > 1 else SHORT_LINE if at - line_start < _SHORT else LINE
                )
                line_start = at
            elif code == 12 or code == 0x2029:
                before = PARAGRAPH
            elif code == _MARKUP_SPACE:
                before = max(before, MARKUP)
            elif 9 <= code <= 13 or 28 <= code <= 32 or 0x2000 <= code <= 0x200A or code == 0xA0:  # noqa: SIM114
                before = max(before, SPACE)
            elif code == 0x1680 or code == 0x202F or code == 0x205F or code == 0x3000:
                before = max(before, SPACE)
            else:
                break
            at += 1
            if at > text_start + lengths[text]:
                text_start = line_start = at
                text += 1
                bounds[text] = i
                before, lines = PARAGRAPH, 0
        is_capital = word.shape != _LOWER
        opens = is_capital and word.role >= w.DETERMINER
        begins = i == 0 or before == PARAGRAPH
        if not begins and stop >= 0 and (before != GLUED or codes[at - 1] > 0x3000):
            mark = words[ids[stop]]
            after_initial = (
                stop > 0 and words[ids[stop - 1]].length == 1 and words[ids[stop - 1]].shape != _LOWER
            )
            if mark.flags & w.ABBREVIATION or (after_initial and mark.flags & w.PERIOD):
                begins = opens and word.length > 1 and not mark.flags & w.TITLE
            elif mark.flags & w.PERIOD and stop == i - 1:
                begins = (
                    word.role != w.COMMA and word.role != w.CLOSER and (is_capital or word.role != w.NUMBER)
                )
            else:
                begins = is_capital or word.role == w.QUOTE or word.role == w.OPENER
        if not begins and (before == SHORT_LINE or before == LINE):
            last = words[ids[i - 1]]
            unfinished = w.DETERMINER <= last.role <= w.QUESTION and last.role != w.PRONOUN
            if not (unfinished or last.role == w.COMMA or last.flags & w.TITLE):
                begins = word.role == w.DASH or word.role == w.HYPHEN or (opens and word.length > 1)
                begins = begins or (is_capital and before == SHORT_LINE)
        if begins:
            number += 1
        if word.role == w.STOP or word.flags & w.ABBREVIATION:
            stop = i
        elif begins or (word.role != w.QUOTE and word.role != w.CLOSER):
            stop = -1
        start[i] = at - text_start
        at += word.length
        end[i] = at - text_start
        gap[i] = before
        sentence[i] = number
    for later in range(text + 1, len(bounds)):
        bounds[later] = len(ids)


@kernel
def read_capitals(words, ids, sentence, case, allowed):  # type: ignore[no-untyped-def]
    """Fill in each token's `Case`, and the kinds that it can have with those capitals in that place."""
    first = 0
    while first < len(ids):
        last = first
        small = small_content = capital = shouted = run = 0
        while last < len(ids) and sentence[last] == sentence[first]:
            word = words[ids[last]]
            if word.shape != _LOWER:
                capital += word.shape == _CAPITAL
                run = run + 1 if word.shape == _UPPER or word.length == 1 else 0
                shouted += run > 1
            else:
                run = 0
                if not word.allowed & (1 << w.PUNCT | 1 << w.NUMBER) and word.role != w.CLITIC:
                    small += 1
                    small_content += word.role < w.DETERMINER or word.length > 4
            last += 1
        all_upper = small == 0 and shouted > 0 and shouted >= capital
        title = small_content == 0 and capital >= 3 and not words[ids[last - 1]].flags & w.PERIOD
        opening = True
        for i in range(first, last):
            word = words[ids[i]]
            says = word.shape
            loud = 0
            for near in range(max(i - 2, first), min(i + 3, last)):
                loud += words[ids[near]].shape == _UPPER and not words[ids[near]].flags & w.SPELT
            if says == _UPPER:
                # A glossary's acronyms may well stand side by side.
                if (all_upper and loud > 0) or loud > 2:
                    says = _SILENT
            elif says == _CAPITAL and (opening or title or all_upper):
                says = _SILENT
            kinds = word.allowed
            after_determiner = i > first and w.DETERMINER <= words[ids[i - 1]].role <= w.POSSESSIVE
            if word.flags & w.SPELT and (says != _SILENT or word.role < w.DETERMINER or after_determiner):  # noqa: SIM114
                kinds = 1 << w.NAME
            elif word.flags & w.ACRONYM and says == _UPPER and not opening:
                kinds = 1 << w.NAME
            elif word.flags & w.COMMON and says == _SILENT:
                if title or all_upper or i + 1 == last or words[ids[i + 1]].shape != _CAPITAL:
                    kinds &= ~(1 << w.NAME)
            case[i] = says
            allowed[i] = kinds
            if not word.allowed & 1 << w.PUNCT:
                opening = (
                    opening and word.role == w.NUMBER and i + 1 < last and words[ids[i + 1]].role >= w.STOP
                )
            elif (
                word.role == w.COLON
                or word.role == w.QUOTE
                or (word.role == w.OPENER and word.identity != _BRACKET)
            ):
                opening = True
        first = last
