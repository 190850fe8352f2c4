"""Multiwords: every run of tokens that spells a headword, and a linear model's verdict on each."""

from collections.abc import Sequence

import numpy as np

from kg.jit import kernel
from kg.text import words as w
from kg.text.keys import shift
from kg.text.lexicon import ANY_POS, BEGINNING, HYPHENATED, INFLECTION, LOWER, Lexicon
from kg.text.sentences import GLUED, MARKUP, Tokens
from kg.text.tagging import PHRASE_BITS, SCALE
from kg.text.units import Tag

# The columns of a candidate. Its features follow.
FIRST, LAST, LEMMA, TAG, LEXICON, SEPARATED, CERTAIN, FEATURES = range(8)
_WIDTH = FEATURES + 18

_DICTIONARY, _GLOSSARY, _FOREIGN = range(3)
_NOUN, _VERB, _ADJ, _ADV, _UNKNOWN = map(int, list(Tag)[:5])
_AS_NOUN, _AS_VERB, _FIRST_INFLECTED, _AS_ONE = 1, 2, 4, 8
_MOST_TOKENS = 12
_MOST_SPELLINGS = 32
_LONGEST_OBJECT = 5
_SPREAD = 0x27BB2EE687B0B0FD
_OF, _THAT = (w.identity(word) for word in ("of", "that"))
_POSSESSIVE_SHIFT = np.uint64(shift("one's"))
_LEANING = SCALE // 2
"""SemCor's annotators passed over many true multiwords, so a slightly negative score is enough."""


def candidates(tokens: Tokens, kinds: np.ndarray, lexicons: Sequence[Lexicon], english: bool) -> np.ndarray:
    """A row for each headword of several tokens that the text may be using."""
    found = np.empty((len(kinds) // 4 + 16, _WIDTH), np.int64)
    count = at = 0
    while at < len(lexicons):
        lexicon = lexicons[at]
        mode = _FOREIGN if not english else _GLOSSARY if lexicon.is_glossary else _DICTIONARY
        total = _find(
            tokens.words,
            tokens.ids,
            tokens.sentence,
            tokens.gap,
            tokens.case,
            kinds,
            lexicon.buckets,
            lexicon.keys,
            lexicon.lemmas,
            lexicon.facts,
            lexicon.bucket_shift,
            mode,
            at,
            found,
            count,
        )
        if total >= len(found):
            found = np.resize(found, (2 * total, _WIDTH))
        else:
            count, at = total, at + 1
    return found[:count]


def accepted(found: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """The candidates that are real, in the order in which they claim tokens: longest, then first lexicon."""
    if not len(found):
        return found
    score = weights[found[:, FEATURES:]].sum(axis=1)
    length = np.where(found[:, SEPARATED], 0, found[:, LAST] - found[:, FIRST])
    order = np.lexsort((-score, found[:, LEXICON], -length))
    return found[order[((score > -_LEANING) | (found[:, CERTAIN] > 0))[order]]]


@kernel
def _particle(words, ids, sentence, kinds, verb):  # type: ignore[no-untyped-def]
    """The particle that follows the verb's object and governs no noun itself, or -1: "call it off"."""
    complete = False
    for j in range(verb + 1, min(verb + _LONGEST_OBJECT + 2, len(ids))):
        word, kind = words[ids[j]], kinds[j]
        if sentence[j] != sentence[verb]:
            break
        if word.flags & w.PARTICLE and complete:
            if j + 1 == len(ids) or sentence[j + 1] != sentence[j]:
                return j
            following, next_kind = words[ids[j + 1]], kinds[j + 1]
            is_preposition = word.role == w.PREPOSITION
            if following.role == w.HYPHEN or following.identity == _OF:
                break
            beyond = j + 2 if j + 2 < len(ids) and sentence[j + 2] == sentence[j] else j
            governs = next_kind <= w.NAME or next_kind == w.ADJ or next_kind == w.NUMBER
            governs = governs or w.DETERMINER <= following.role <= w.PRONOUN
            if word.flags & w.MOSTLY_PREPOSITION:
                governs = governs or next_kind == w.VERB_ING or following.role == w.QUOTE
                governs = governs or following.role == w.OPENER or following.role == w.PUNCT
                governs = governs or (following.role == w.QUESTION and not following.flags & w.TIME)
                governs = governs or (w.VERB_ED <= next_kind <= w.ADV and kinds[beyond] < w.ADV)
            elif following.flags & w.TIME or (
                following.role == w.DETERMINER and words[ids[beyond]].flags & w.TIME
            ):
                governs = False
            return -1 if is_preposition and governs else j
        if kind <= w.NAME or word.role == w.PRONOUN or word.identity == _THAT:
            complete = True
        elif word.role == w.DETERMINER or word.role == w.POSSESSIVE:
            if complete and words[ids[j - 1]].role != w.DETERMINER and words[ids[j - 1]].role != w.PRONOUN:
                break
            complete = word.flags & w.STANDS_ALONE != 0
        elif (
            kind == w.ADJ
            or kind == w.ADJ_ER
            or kind == w.NUMBER
            or word.role == w.CLITIC
            or word.role == w.HYPHEN
        ):
            complete = False
        elif not (j > verb + 1 and not complete and (kind == w.VERB_ED or kind == w.VERB_ING)):
            break
    return -1


@kernel
def _describe(words, ids, sentence, gap, case, kinds, first, last, fact, used, key, mode, row):  # type: ignore[no-untyped-def]
    """Fill in a candidate's tag and features, and say whether the tokens' inflections suit it at all."""
    head, tail = words[ids[first]], words[ids[last]]
    pos, first_kind, last_kind = fact >> 8 & 7, np.int64(kinds[first]), np.int64(kinds[last])
    is_verb = w.VERB <= first_kind <= w.VERB_ING
    if mode == _FOREIGN:
        pos = _UNKNOWN
    elif pos == ANY_POS:
        acts = used & _AS_VERB or (is_verb and tail.role == w.PREPOSITION) or row[SEPARATED]
        pos = _VERB if acts else _ADV if head.role == w.PREPOSITION else _NOUN
    if mode != _FOREIGN and ((used & _AS_NOUN and pos != _NOUN) or (used & _AS_VERB and pos != _VERB)):
        return False
    if row[SEPARATED] and pos != _VERB:
        return False
    content = glued = capitals = 0
    for j in range(first, last + 1):
        content += kinds[j] < w.FUNCTION
        glued += j > first and gap[j] == GLUED
        capitals += 1 <= case[j] <= 2
    before = after = after_word = second_after = w.EDGE
    if first > 0 and sentence[first - 1] == sentence[first]:
        before = words[ids[first - 1]].role if kinds[first - 1] >= w.FUNCTION else kinds[first - 1]
    if last + 1 < len(ids) and sentence[last + 1] == sentence[last]:
        after = words[ids[last + 1]].role if kinds[last + 1] >= w.FUNCTION else kinds[last + 1]
        after_word = words[ids[last + 1]].identity
        if last + 2 < len(ids) and sentence[last + 2] == sentence[last]:
            second_after = kinds[last + 2]
    count, familiar = fact >> 24, 0
    while count >> familiar and familiar < 5:
        familiar += 1
    opener = head.role if first_kind >= w.FUNCTION else first_kind
    closer = tail.role if tail.role >= w.DETERMINER else last_kind
    ending = tail.identity if tail.role >= w.DETERMINER else 0
    row[TAG] = pos
    row[CERTAIN] = (
        row[SEPARATED] or mode == _FOREIGN or (mode == _GLOSSARY and content and (pos != _VERB or is_verb))
    )
    values = row[FEATURES:]
    values[0] = 0
    values[1] = key
    values[2] = key * _SPREAD + after
    values[3] = key * _SPREAD + before
    values[4] = familiar
    values[5] = opener << 8 | closer
    values[6] = first_kind << 8 | last_kind
    values[7] = closer << 8 | after
    values[8] = opener << 8 | before
    values[9] = ending * _SPREAD + after
    values[10] = ending * _SPREAD + after_word
    values[11] = (closer << 8 | after) << 8 | second_after
    values[12] = (
        (fact & (LOWER | HYPHENATED)) << 8 | min(capitals, 2) << 2 | (glued > 0) << 1 | (case[first] == 3)
    )
    values[13] = min(last - first, 3) << 8 | min(content, 3) << 4 | min(familiar, 1)
    values[14] = used << 8 | min(fact >> 12 & 4095, 4)
    values[15] = head.identity
    values[16] = tail.identity
    values[17] = (closer << 8 | is_verb) << 8 | familiar
    for n in range(len(values)):
        values[n] = ((values[n] * _SPREAD >> 7 ^ (n << 3 | pos)) * _SPREAD >> 40) & (2**PHRASE_BITS - 1)
    return True


@kernel
def _find(
    words, ids, sentence, gap, case, kinds, buckets, keys, lemmas, facts, bits, mode, lexicon, found, count
):  # type: ignore[no-untyped-def]
    """Add candidates to `found` from row `count` on, and return the new count, even if it does not fit.

    From each token, every spelling that some headword begins with is carried on by one more token.
    """
    spelt = np.empty((2, _MOST_SPELLINGS), np.uint64)
    inflected = np.empty((2, _MOST_SPELLINGS), np.int64)
    for first in range(len(ids)):
        if kinds[first] == w.PUNCT:
            continue
        is_verb = w.VERB <= kinds[first] <= w.VERB_ING
        particle = _particle(words, ids, sentence, kinds, first) if is_verb else -1
        for separated in range(1 + (particle >= 0)):
            spelt[0, 0] = inflected[0, 0] = 0
            alive, side = 1, np.int64(0)
            for step in range(2 if separated else _MOST_TOKENS):
                last = particle if separated and step else first + step
                if alive == 0 or last == len(ids) or sentence[last] != sentence[first]:
                    break
                word = words[ids[last]]
                if word.flags & w.OPAQUE or (step and gap[last] == MARKUP and not separated):
                    break
                if word.flags & (w.SPELT | w.ACRONYM) and word.role >= w.DETERMINER and kinds[last] == w.NAME:  # noqa: SIM102
                    if mode == _DICTIONARY and step:
                        break
                if word.role == w.HYPHEN and gap[last] == GLUED:
                    continue
                if word.role == w.HYPHEN or word.role == w.DASH:
                    break
                kept = 0
                for n in range(3 * alive):
                    variant = n % 3
                    part = word.key if variant == 0 else word.noun_key if variant == 1 else word.verb_key
                    if variant and (part == 0 or part == word.key):
                        continue
                    used = inflected[side, n // 3]
                    factor = word.shift
                    if variant == 1 and word.role >= w.DETERMINER:
                        used |= _AS_ONE
                        factor = _POSSESSIVE_SHIFT if word.role == w.POSSESSIVE else factor
                    elif variant:
                        used |= variant | _FIRST_INFLECTED * (step == 0)
                    key = spelt[side, n // 3] * factor + part
                    bucket = np.int64(key >> np.uint64(bits))
                    for at in range(buckets[bucket], buckets[bucket + 1]):
                        if keys[at] != key or facts[at] & INFLECTION:
                            continue
                        if facts[at] & BEGINNING:
                            if kept < _MOST_SPELLINGS:
                                spelt[1 - side, kept], inflected[1 - side, kept] = key, used
                                kept += 1
                        elif step and word.role != w.STOP:
                            row = found[min(count, len(found) - 1)]
                            row[FIRST], row[LAST], row[LEMMA] = first, last, np.int64(lemmas[at])
                            row[LEXICON], row[SEPARATED] = lexicon, separated
                            count += _describe(
                                words,
                                ids,
                                sentence,
                                gap,
                                case,
                                kinds,
                                first,
                                last,
                                facts[at],
                                used,
                                np.int64(key),
                                mode,
                                row,
                            )
                alive, side = kept, 1 - side
    return count
