"""The log-linear model that weighs the scorers' features.

A feature's weight depends on the word: there is one for each part of speech, plus a slope on how
often the corpus showed the word. A second pass then lets a block's first answers steer each other.
"""

import json
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from kg.errors import SnapshotError
from kg.jit import kernel
from kg.snapshot.arrays import Array
from kg.text.units import Units
from kg.wsd.batch import Choices

WEIGHTS_FILE = Path(__file__).with_name("weights.json")
GATES = ("noun", "verb", "adjective", "adverb", "familiarity")
FIRST_PASS = "first pass"
DISCOURSE = ("discourse: same word", "discourse: synonyms")


@cache
def shipped_weights() -> dict[str, Any]:
    """By method, then by kind of inventory, then by feature."""
    return json.loads(WEIGHTS_FILE.read_bytes())


def weights_for(method: str, kind: str) -> dict[str, list[float]] | None:
    """The encoder reads a small dictionary as well as a large one, so `neural` weighs both alike."""
    kinds = shipped_weights().get(method, {})
    return kinds.get(kind) or kinds.get(kind.removeprefix("small "))


def weight_matrix(weights: Mapping[str, list[float]], features: Sequence[str]) -> Array:
    if missing := set(features) - weights.keys():
        raise SnapshotError(f"the snapshot has no weight for '{min(missing)}'; make it again with 'kg build'")
    return np.array([weights[feature] for feature in features], np.float32)


@kernel
def logits(features: Array, weights: Array, at: Array, pos: Array, familiarity: Array) -> Array:
    out = np.zeros(len(features), np.float32)
    gated = np.empty(len(weights), np.float32)
    for target in range(len(pos)):
        for k in range(len(weights)):
            gated[k] = weights[k, pos[target] % 4] + weights[k, 4] * familiarity[target]
        for candidate in range(at[target], at[target + 1]):
            total = np.float32(0)
            for k in range(len(weights)):
                total += gated[k] * features[candidate, k]
            out[candidate] = total
    return out


@kernel
def softmax(scores: Array, at: Array) -> tuple[Array, Array]:
    """Probabilities within each target's candidates, and each target's best; the earliest wins a tie."""
    out, best = np.empty(len(scores), np.float32), at[:-1].copy()
    for target in range(len(best)):
        for candidate in range(at[target], at[target + 1]):
            if scores[candidate] > scores[best[target]]:
                best[target] = candidate
        total = 0.0
        for candidate in range(at[target], at[target + 1]):
            out[candidate] = np.exp(scores[candidate] - scores[best[target]])
            total += out[candidate]
        for candidate in range(at[target], at[target + 1]):
            out[candidate] /= total
    return out, best


@kernel
def discourse(units: Units, choices: Choices, first_pass: Array, chances: Array) -> Array:
    """The first pass, and how likely the sense is elsewhere in the block: in this word, and in synonyms."""
    out = np.zeros((len(chances), 3), np.float32)
    size = 64
    while size < 2 * len(chances):
        size *= 2
    senses, latest = np.full(size, -1, np.int32), np.full(size, -1, np.int32)
    earlier, rows = np.empty(len(chances), np.int32), np.empty(len(chances), np.int32)
    repeats = np.zeros(len(chances), np.float32)
    block = 0
    for target in range(len(choices.row)):
        row = choices.row[target]
        while units.bounds[block + 1] <= row:
            block += 1
        for this in range(choices.at[target], choices.at[target + 1]):
            slot = (choices.sense[this] * 40503) & (size - 1)
            while senses[slot] >= 0 and senses[slot] != choices.sense[this]:
                slot = (slot + 1) & (size - 1)
            other = earlier[this] = latest[slot]
            senses[slot], latest[slot], rows[this] = choices.sense[this], this, row
            for _ in range(12):
                if other < 0 or rows[other] < units.bounds[block]:
                    break
                same_word = choices.pair[other] == choices.pair[this]
                out[this, 2 - same_word] += chances[other]
                out[other, 2 - same_word] += chances[this]
                repeats[this] += same_word
                repeats[other] += same_word
                other = earlier[other]
    for this in range(len(chances)):
        out[this, 0] = first_pass[this]
        out[this, 1] /= repeats[this] + 1
        out[this, 2] /= out[this, 2] + 1
    return out
