"""Multiwords: every run of tokens that spells a headword, and a linear model's verdict on each."""

from collections.abc import Sequence

import numpy as np

from kg.jit import kernel
from kg.text import words as w
from kg.text.keys import shift
from kg.text.lexicon import (
    ANY_POS,
    BEGINNING,
    COUNT_SHIFT,
    HYPHENATED,
    INFLECTION,
    LOWER,
    MOST_SENSES,
    POS_SHIFT,
    SENSES_SHIFT,
    Lexicon,
)
from kg.text.sentences import GLUED, MARKUP, Tokens
from kg.text.tagging import PHRASE_BITS, SCALE
from kg.text.units import Tag
from kg.text.words import Array

# The columns of a candidate. Its features follow.
FIRST, LAST, LEMMA, TAG, LEXICON, SEPARATED, THRESHOLD, FEATURES = range(8)
WIDTH = FEATURES + 20
NONE = np.empty((0, WIDTH), np.int64)

_DICTIONARY, _GLOSSARY, _FOREIGN = range(3)
_NOUN, _VERB, _ADJ, _ADV, _UNKNOWN = map(int, list(Tag)[:5])
_AS_NOUN, _AS_VERB, _FIRST_INFLECTED, _AS_ONE = 1, 2, 4, 8
_MOST_TOKENS = 12
_MOST_SPELLINGS = 32
_LONGEST_OBJECT = 5
_LOOK_BACK = 30
_SPREAD = 0x27BB2EE687B0B0FD
_OF, _THAT, _UP = map(w.identity, ("of", "that", "up"))
_POSSESSIVE_SHIFT = np.uint64(shift("one's"))

# The score that a candidate needs. SemCor's annotators passed over many compounds and particle verbs.
_ALWAYS, _PARTICLE_VERB, _COMPOUND, _OTHER, _NEVER = (
    -(2**30),
    -3 * SCALE // 2,
    -SCALE // 2,
    -SCALE // 4,
    2**30,
)
_DESPITE_VERB = 3 * SCALE


def candidates(tokens: Tokens, kinds: Array, lexicons: Sequence[Lexicon], english: bool) -> Array:
    """A row for each headword of several tokens that the text may be using."""
    text = (tokens.words, tokens.ids, tokens.sentence, tokens.gap, tokens.case, kinds)
    parts = []
    for at, lexicon in enumerate(lexicons):
        mode = _FOREIGN if not english else _GLOSSARY if lexicon.is_glossary else _DICTIONARY
        table = (lexicon.buckets, lexicon.keys, lexicon.lemmas, lexicon.facts, lexicon.bucket_shift)
        found = np.empty((len(kinds) // 4 + 16, WIDTH), np.int64)
        while (count := _find(*text, *table, mode, found)) > len(found):
            found = np.empty((count, WIDTH), np.int64)
        found[:count, LEXICON] = at
        parts.append(found[:count])
    return parts[0] if len(parts) == 1 else np.concatenate([NONE, *parts])


def accepted(found: Array, weights: Array) -> Array:
    """The candidates that are real, in the order in which they claim tokens: longest, then first lexicon."""
    if not len(found):
        return found
    score = weights[found[:, FEATURES:]].sum(axis=1)
    length = np.where(found[:, SEPARATED], 0, found[:, LAST] - found[:, FIRST])
    order = np.lexsort((-score, found[:, LEXICON], -length))
    return found[order[(score > found[:, THRESHOLD])[order]]]


@kernel
def _governs(word: np.void, following: np.void, next_kind: int, beyond: np.void, beyond_kind: int) -> bool:
    """Whether a word that could be a verb's particle is really a preposition before a noun phrase."""
    role = following["role"]
    if word["role"] != w.PREPOSITION:
        return False
    governs = next_kind <= w.NAME or next_kind == w.ADJ or next_kind == w.NUMBER
    governs = governs or w.DETERMINER <= role <= w.PRONOUN
    if word["flags"] & w.MOSTLY_PREPOSITION:
        governs = governs or next_kind == w.VERB_ING or role == w.QUOTE or role == w.OPENER or role == w.PUNCT
        governs = governs or (role == w.QUESTION and not following["flags"] & w.TIME)
        return governs or (w.VERB_ED <= next_kind <= w.ADV and beyond_kind < w.ADV)
    return governs and not (beyond if role == w.DETERMINER else following)["flags"] & (w.TIME | w.DATE)


@kernel
def _particle(words: Array, ids: Array, sentence: Array, kinds: Array, verb: int) -> int:
    """The particle that follows the verb's object, as in "call it off", or -1."""
    complete = False
    for j in range(verb + 1, min(verb + _LONGEST_OBJECT + 2, len(ids))):
        word, kind = words[ids[j]], kinds[j]
        role = word["role"]
        if sentence[j] != sentence[verb]:
            break
        if word["flags"] & w.PARTICLE and complete:
            if j + 1 == len(ids) or sentence[j + 1] != sentence[j]:
                return j
            following = words[ids[j + 1]]
            beyond = j + 2 if j + 2 < len(ids) and sentence[j + 2] == sentence[j] else j
            if following["role"] == w.HYPHEN or following["identity"] == _OF:
                break
            return -1 if _governs(word, following, kinds[j + 1], words[ids[beyond]], kinds[beyond]) else j
        is_modifier = w.ADJ <= kind <= w.ADJ_ER or kind == w.NUMBER or role == w.CLITIC or role == w.HYPHEN
        if kind <= w.NAME or role == w.PRONOUN or word["identity"] == _THAT:
            complete = True
        elif role == w.DETERMINER or role == w.POSSESSIVE:
            if complete and kinds[j - 1] <= w.NAME:
                break
            complete = word["flags"] & w.STANDS_ALONE != 0
        elif is_modifier or (j > verb + 1 and not complete and w.VERB_ED <= kind <= w.VERB_ING):
            complete = False
        else:
            break
    return -1


@kernel
def _tag(pos: int, used: int, head: np.void, tail: np.void, is_verb: bool, is_separated: bool) -> int:
    """The phrase's tag, or -1 if its words are inflected as that part of speech is not."""
    if pos == ANY_POS:
        acts = used & _AS_VERB or is_separated or (is_verb and tail["role"] == w.PREPOSITION)
        pos = _VERB if acts else _ADV if head["role"] == w.PREPOSITION else _NOUN
    clashes = (used & _AS_NOUN and pos != _NOUN) or ((used & _AS_VERB or is_separated) and pos != _VERB)
    return -1 if clashes else pos


@kernel
def _describe(
    words: Array,
    ids: Array,
    sentence: Array,
    gap: Array,
    case: Array,
    kinds: Array,
    fact: int,
    used: int,
    row: Array,
) -> None:
    """Fill in a candidate's features, and the score that it needs. Its first feature holds its key."""
    first, last, tag = row[FIRST], row[LAST], row[TAG]
    head, tail = words[ids[first]], words[ids[last]]
    first_kind, last_kind = np.int64(kinds[first]), np.int64(kinds[last])
    glued = capitals = content = 0
    for j in range(first, last + 1):
        content += kinds[j] < w.FUNCTION or kinds[j] == w.UNKNOWN
        glued += j > first and gap[j] == GLUED
        capitals += w.CAPITALISED <= case[j] <= w.ALL_CAPS
    before = after = after_word = second_after = w.EDGE
    governs = before_date = False
    if first > 0 and sentence[first - 1] == sentence[first]:
        before = words[ids[first - 1]]["role"] if kinds[first - 1] >= w.FUNCTION else kinds[first - 1]
    if last + 1 < len(ids) and sentence[last + 1] == sentence[last]:
        following = words[ids[last + 1]]
        beyond = last + 2 if last + 2 < len(ids) and sentence[last + 2] == sentence[last] else last
        after = following["role"] if kinds[last + 1] >= w.FUNCTION else kinds[last + 1]
        after_word, second_after = following["identity"], kinds[beyond]
        governs = _governs(tail, following, kinds[last + 1], words[ids[beyond]], kinds[beyond])
        before_date = governs and following["flags"] & w.DATE != 0 and kinds[last + 1] != w.AUXILIARY
    uses_capitals = False
    for j in range(max(first - _LOOK_BACK, 0), first):
        uses_capitals |= sentence[j] == sentence[first] and words[ids[j]]["shape"] == w.CAPITALISED
    uses_capitals &= tail["shape"] == w.SMALL
    familiar = 0
    while fact >> COUNT_SHIFT + familiar and familiar < 5:
        familiar += 1
    opener = head["role"] if first_kind >= w.FUNCTION else first_kind
    closer = tail["role"] if tail["role"] >= w.DETERMINER else last_kind
    ending = tail["identity"] if tail["role"] >= w.DETERMINER else 0
    is_verb = w.VERB <= first_kind <= w.VERB_ING
    acts = is_verb or w.VERB <= last_kind <= (w.ADJ if used & _AS_VERB else w.VERB_ING)
    values = row[FEATURES:]
    key = values[0]
    values[1] = key * _SPREAD + governs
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
    values[12] = (fact & (LOWER | HYPHENATED)) << 8 | min(capitals, 2) << 4 | min(glued, 1) << 2 | case[first]
    values[13] = min(last - first, 3) << 8 | min(content, 3) << 4 | min(familiar, 1)
    values[14] = used << 8 | min(fact >> SENSES_SHIFT & MOST_SENSES, 4)
    values[15] = head["identity"]
    values[16] = tail["identity"]
    values[17] = (closer << 8 | is_verb) << 8 | familiar
    values[18] = ending * _SPREAD + governs * 2 + min(familiar, 1)
    values[19] = 0
    for n in range(len(values)):
        values[n] = ((values[n] * _SPREAD >> 7 ^ (n << 3 | tag)) * _SPREAD >> 40) & (2**PHRASE_BITS - 1)
    has_particle = tail["flags"] & w.PARTICLE and not (governs and tail["flags"] & w.MOSTLY_PREPOSITION)
    if before_date and tail["length"] == 2 and tail["identity"] != _UP:
        row[THRESHOLD] = _NEVER  # "went on Monday", "came in 1990"
    elif head["role"] == w.CONJUNCTION and content < 2:
        row[THRESHOLD] = _NEVER
    elif row[THRESHOLD] != _ALWAYS and tag == _NOUN and last_kind == w.VERB_S:
        row[THRESHOLD] = _DESPITE_VERB  # "The mouse clicks."
    elif row[THRESHOLD] != _ALWAYS and uses_capitals and not (fact & LOWER or capitals or head["shape"]):
        row[THRESHOLD] = _NEVER  # "She lives in the white house."
    elif row[SEPARATED] or (row[THRESHOLD] == _ALWAYS and content and (tag != _VERB or acts)):
        row[THRESHOLD] = _ALWAYS
    else:
        row[THRESHOLD] = (
            _COMPOUND if tag == _NOUN else _PARTICLE_VERB if tag == _VERB and has_particle else _OTHER
        )


@kernel
def _find(
    words: Array,
    ids: Array,
    sentence: Array,
    gap: Array,
    case: Array,
    kinds: Array,
    buckets: Array,
    keys: Array,
    lemmas: Array,
    facts: Array,
    bits: int,
    mode: int,
    found: Array,
) -> int:
    """Fill `found` with candidates and return how many there are, even if they do not all fit.

    From each token, every spelling that some headword begins with is carried on by one more token.
    """
    spelt = np.empty((2, _MOST_SPELLINGS), np.uint64)
    inflected = np.empty((2, _MOST_SPELLINGS), np.int64)
    count = 0
    for first in range(len(ids)):
        if kinds[first] == w.PUNCT:
            continue
        head = words[ids[first]]
        is_verb = w.VERB <= kinds[first] <= w.VERB_ING
        particle = _particle(words, ids, sentence, kinds, first) if is_verb and head["role"] != w.BE else -1
        for separated in range(1 + (particle >= 0)):
            spelt[0, 0] = inflected[0, 0] = 0
            alive, side = 1, np.int64(0)
            for step in range(2 if separated else _MOST_TOKENS):
                last = particle if separated and step else first + step
                if alive == 0 or last == len(ids) or sentence[last] != sentence[first]:
                    break
                word = words[ids[last]]
                role = word["role"]
                if role == w.HYPHEN and gap[last] == GLUED:
                    continue
                is_acronym = kinds[last] == w.NAME and word["flags"] & w.SPELT and role >= w.DETERMINER
                if role == w.HYPHEN or role == w.DASH or word["flags"] & w.OPAQUE:
                    break
                if (step and gap[last] == MARKUP) or (is_acronym and mode == _DICTIONARY):
                    break
                kept = 0
                for n in range(3 * alive):
                    variant, used, factor = n % 3, inflected[side, n // 3], word["shift"]
                    part = (
                        word["key"]
                        if variant == 0
                        else word["noun_key"]
                        if variant == 1
                        else word["verb_key"]
                    )
                    if variant and (part == 0 or part == word["key"]):
                        continue
                    if variant == _AS_NOUN and role >= w.DETERMINER:
                        used |= _AS_ONE
                        factor = _POSSESSIVE_SHIFT if role == w.POSSESSIVE else factor
                    elif variant:
                        used |= variant | _FIRST_INFLECTED * (step == 0)
                    key = spelt[side, n // 3] * factor + part
                    bucket = np.int64(key >> np.uint64(bits))
                    for at in range(buckets[bucket], buckets[bucket + 1]):
                        fact = facts[at]
                        if keys[at] != key or fact & INFLECTION:
                            continue
                        if fact & BEGINNING and kept < _MOST_SPELLINGS:
                            spelt[1 - side, kept], inflected[1 - side, kept] = key, used
                            kept += 1
                        if fact & BEGINNING or step == 0 or role == w.STOP:
                            continue
                        tag = _tag(fact >> POS_SHIFT & 7, used, head, word, is_verb, separated > 0)
                        if tag >= 0 or mode == _FOREIGN:
                            row = found[min(count, len(found) - 1)]
                            row[FIRST], row[LAST], row[SEPARATED] = first, last, separated
                            row[LEMMA], row[TAG] = np.int64(lemmas[at]), _UNKNOWN if mode == _FOREIGN else tag
                            row[THRESHOLD], row[FEATURES] = _ALWAYS * (mode != _DICTIONARY), np.int64(key)
                            _describe(words, ids, sentence, gap, case, kinds, fact, used, row)
                            count += 1
                alive, side = kept, 1 - side
    return count
