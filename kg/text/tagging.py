"""Parts of speech from context: a linear-chain conditional random field over hashed features."""

from pathlib import Path
from typing import NamedTuple

import numpy as np

from kg.jit import kernel
from kg.text import words as w
from kg.text.sentences import Tokens
from kg.text.words import Array

WEIGHTS_FILE = Path(__file__).with_name("english.npy")
TAG_BITS = 21
PHRASE_BITS = 17
SIZE = 2**TAG_BITS + w.KINDS + w.KINDS**2 + 2**PHRASE_BITS
SCALE = 20
"""A stored weight is this many times the log odds."""

FEATURES = 42
_UNUSUAL = -3 * SCALE
_CLAUSE, _DETERMINED = 5 * SCALE, 3 * SCALE
"""How far a sentence leans toward having a verb if it ends in a stop, or else opens with a determiner."""
_SINGULAR = tuple(map(w.identity, ("a", "an", "every", "each", "this", "one")))
_REACH = 6
_MIX = 0x2545F4914F6CDD1D


class Model(NamedTuple):
    """A feature's weight for kind `k` is `tags[feature + k]`."""

    tags: Array
    transitions: Array
    phrases: Array

    @classmethod
    def of(cls, weights: Array) -> "Model":
        tags, transitions, phrases = np.split(weights, np.cumsum([2**TAG_BITS + w.KINDS, w.KINDS**2]))
        return cls(tags, transitions.reshape(w.KINDS, w.KINDS), phrases)

    @classmethod
    def load(cls, path: Path = WEIGHTS_FILE) -> "Model":
        return cls.of(np.load(path, mmap_mode="r").view(np.ndarray))


def features(tokens: Tokens) -> Array:
    """A row for each token. Rows of tokens that have only one kind are left unset."""
    rows = np.empty((len(tokens.ids), FEATURES), np.int64)
    _features(tokens.words, tokens.ids, tokens.sentence, tokens.case, tokens.allowed, rows)
    return rows


def tag(tokens: Tokens, model: Model) -> Array:
    """The likeliest kind of each token."""
    kinds = np.empty(len(tokens.ids), np.int8)
    back = np.empty((len(kinds), w.KINDS), np.int8)
    scores = np.empty((2, w.KINDS), np.int64)
    _decode(
        tokens.words,
        tokens.ids,
        tokens.sentence,
        tokens.allowed,
        features(tokens),
        model.tags,
        model.transitions,
        back,
        scores,
        kinds,
    )
    return kinds


@kernel
def _features(words: Array, ids: Array, sentence: Array, case: Array, allowed: Array, rows: Array) -> None:
    size = len(ids)
    window = np.empty((5, 5), np.int64)
    identity, ambiguity, role, suffix, capitals = window[0], window[1], window[2], window[3], window[4]
    verbs_before = 0
    for i in range(size):
        word = words[ids[i]]
        if i == 0 or sentence[i] != sentence[i - 1]:
            verbs_before = 0
        if allowed[i] & (allowed[i] - 1):
            for place in range(5):
                j = i + place - 2
                if 0 <= j < size and sentence[j] == sentence[i]:
                    near = words[ids[j]]
                    identity[place], ambiguity[place], role[place] = near.identity, near.ambiguity, near.role
                    suffix[place], capitals[place] = near.suffix2, case[j]
                else:
                    identity[place] = ambiguity[place] = role[place] = suffix[place] = capitals[place] = (
                        w.EDGE
                    )
            # The nearest words past any adverbs, and the next that looks like a verb: "has never seen".
            left = right = next_verb = w.EDGE
            for j in range(i - 1, max(i - _REACH, -1), -1):
                near = words[ids[j]]
                if sentence[j] == sentence[i] and near.role != w.ADV and near.role != w.NEGATION:
                    left = near.ambiguity if near.role >= w.DETERMINER else near.role
                    break
            verbs_after = 0
            for j in range(i + 1, min(i + 2 * _REACH, size)):
                near = words[ids[j]]
                if sentence[j] != sentence[i] or near.role == w.QUESTION or near.role == w.COLON:
                    break
                if right == w.EDGE and near.role != w.ADV and near.role != w.NEGATION:
                    right = near.ambiguity
                if w.VERB <= near.role <= w.VERB_ING or w.MODAL <= near.role <= w.TO:
                    next_verb = near.role if j - i < _REACH else w.EDGE
                    verbs_after = near.role != w.TO and near.role != w.VERB_ING
                    break
            me, options, own_role = identity[2], ambiguity[2], role[2]
            row = rows[i]
            row[0] = capitals[2] << 8 | word.flags & (w.COMMON | w.ABBREVIATION)
            row[1] = me
            row[2] = options
            row[3] = word.suffix2
            row[4] = word.suffix3
            row[5] = (capitals[1] << 16 | capitals[2] << 8 | capitals[3]) * _MIX + (word.flags & w.COMMON)
            row[6] = identity[1]
            row[7] = identity[3]
            row[8] = identity[0]
            row[9] = identity[4]
            row[10] = ambiguity[1]
            row[11] = ambiguity[3]
            row[12] = me * _MIX + identity[1]
            row[13] = me * _MIX + identity[3]
            row[14] = me * _MIX + role[1]
            row[15] = me * _MIX + role[3]
            row[16] = options * _MIX + ambiguity[1]
            row[17] = options * _MIX + ambiguity[3]
            row[18] = role[0] << 8 | role[1]
            row[19] = role[3] << 8 | role[4]
            row[20] = role[1] << 8 | role[3]
            row[21] = own_role << 16 | role[1] << 8 | role[3]
            row[22] = own_role << 16 | role[0] << 8 | role[1]
            row[23] = own_role << 16 | role[3] << 8 | role[4]
            row[24] = ambiguity[1] * _MIX + role[0]
            row[25] = ambiguity[3] * _MIX + role[4]
            row[26] = suffix[1]
            row[27] = suffix[3]
            row[28] = left
            row[29] = left * _MIX + own_role
            row[30] = right * _MIX + own_role
            row[31] = (own_role << 8 | next_verb) << 8 | role[3]
            row[32] = verbs_before << 1 | verbs_after
            row[33] = (verbs_before << 1 | verbs_after) << 16 | role[1] << 8 | role[3]
            row[34] = (verbs_before << 1 | verbs_after) * _MIX + options
            row[35] = (capitals[2] << 16 | capitals[1] << 8 | role[1]) << 8 | role[0]
            row[36] = me * _MIX + capitals[2]
            row[37] = identity[1] * _MIX + capitals[2]
            for n in range(FEATURES):
                # The four pieces of evidence share their weights, whichever place they come in.
                salted = (row[n] + 1) * _MIX + n if n < 38 else np.int64(word.evidence[n - 38])
                row[n] = ((salted ^ salted >> 29) * _MIX >> 30) & (2**TAG_BITS - 1)
        if word.role == w.QUESTION or word.role == w.COLON:
            verbs_before = 0
        elif word.role == w.COMMA or word.role == w.CONJUNCTION:
            verbs_before = 2 if verbs_before else 0
        elif w.VERB <= word.role <= w.VERB_ED or w.MODAL <= word.role <= w.DO:
            verbs_before = 1


@kernel
def _emission(word: np.void, features: Array, weights: Array, kind: int) -> int:
    score = _UNUSUAL * (word["unusual"] >> kind & 1)
    for n in range(FEATURES):
        score += weights[features[n] + kind]
    return score


@kernel
def _find_verb(
    words: Array,
    ids: Array,
    allowed: Array,
    rows: Array,
    weights: Array,
    transitions: Array,
    kinds: Array,
    first: int,
    end: int,
) -> None:
    """A chain cannot see that "The dog barks." has no verb. Make one of a noun that agrees with the last."""
    lean = _DETERMINED * (w.DETERMINER <= words[ids[first]]["role"] <= w.POSSESSIVE)
    best, best_kind, least_cost = -1, 0, _CLAUSE if words[ids[end - 1]]["role"] == w.STOP else lean
    for i in range(first, end):
        old = kinds[i]
        if w.VERB <= old <= w.VERB_ED or old == w.AUXILIARY:
            return
        if i == first or old > w.PLURAL or kinds[i - 1] > w.NAME:
            continue
        new, word = w.VERB if kinds[i - 1] == w.PLURAL else w.VERB_S, words[ids[i]]
        if allowed[i] >> new & 1:
            cost = _emission(word, rows[i], weights, old) - _emission(word, rows[i], weights, new)
            cost += np.int64(transitions[kinds[i - 1], old]) - transitions[kinds[i - 1], new]
            if i + 1 < end:
                cost += np.int64(transitions[old, kinds[i + 1]]) - transitions[new, kinds[i + 1]]
            if old == w.PLURAL and i - first > 1 and words[ids[i - 2]]["identity"] in _SINGULAR:
                cost -= _CLAUSE  # "a dog barks" cannot be a noun phrase
            if cost < least_cost:
                best, best_kind, least_cost = i, new, cost
    if best >= 0:
        kinds[best] = best_kind


@kernel
def _decode(
    words: Array,
    ids: Array,
    sentence: Array,
    allowed: Array,
    rows: Array,
    weights: Array,
    transitions: Array,
    back: Array,
    scores: Array,
    kinds: Array,
) -> None:
    """Viterbi's algorithm over the allowed kinds, one sentence at a time."""
    first = 0
    for i in range(len(ids)):
        now, before = scores[i & 1], scores[~i & 1]
        best_kind, best_score = 0, -(2**62)
        for kind in range(w.KINDS):
            if not allowed[i] >> kind & 1:
                continue
            score = 0
            if i > first:
                score = -(2**62)
                for earlier in range(w.KINDS):
                    if allowed[i - 1] >> earlier & 1 and before[earlier] + transitions[earlier, kind] > score:
                        score = before[earlier] + transitions[earlier, kind]
                        back[i, kind] = earlier
            if allowed[i] & (allowed[i] - 1):
                score += _emission(words[ids[i]], rows[i], weights, kind)
            now[kind] = score
            if score > best_score:
                best_kind, best_score = kind, score
        if i + 1 == len(ids) or sentence[i + 1] != sentence[i]:
            for j in range(i, first - 1, -1):
                kinds[j] = best_kind
                best_kind = back[j, best_kind]
            _find_verb(words, ids, allowed, rows, weights, transitions, kinds, first, i + 1)
            first = i + 1
