"""From features to a probability and a relation, by three logistic regressions in a row.

The first weighs a pair's own features into a *likeness*. The second sets that against the pair's
rivals and gives the probability of a link. The third names the relation.
"""

import json
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.special import expit

from kg.align.candidates import Features
from kg.align.relations import RELATIONS
from kg.snapshot.arrays import Array

WEIGHTS_FILE = Path(__file__).with_name("weights.json")
BIAS = "bias"
PARTIAL_THRESHOLD = 0.5
"""Where a match is not to be expected, a link must be likelier than not."""

_BALANCING_STEPS = 10

Weights = Mapping[str, float]


def weigh(weights: Weights, features: Features) -> Array:
    """Feature by feature, so that a pair's result does not depend on what it is batched with."""
    return np.asarray(
        sum(weight * (1 if name == BIAS else features[name]) for name, weight in weights.items())
    )


def _totals(values: Array, groups: Array) -> Array:
    return np.bincount(groups, values)[groups]


def crowding(source: Array, target: Array) -> Features:
    """A pair's chances depend on how many senses each side has to choose from."""
    targets, sources = np.bincount(source)[source], np.bincount(target)[target]
    return {
        "log_sources": np.log(sources),
        "log_targets": np.log(targets),
        "log_fewer": np.log(np.minimum(sources, targets)),
        "per_source": 1 / sources,
        "per_target": 1 / targets,
        "per_pair": 1 / (sources * targets),
    }


def rivals_of(weights: Weights, own: Features, source: Array, target: Array) -> Features:
    """Each pair's likeness, and its margins over the other pairs of its source, its target, and both."""
    crowds = crowding(source, target)
    likeness = weigh(weights, {**own, **crowds})
    odds = np.exp(likeness.clip(-30, 30))
    features = {"likeness": likeness, **crowds}
    for side, groups in ("source", source), ("target", target):
        best = np.zeros(groups.max() + 1)
        np.maximum.at(best, groups, odds)
        share = odds / _totals(odds, groups)
        features |= {f"share_of_{side}": share, f"log_share_of_{side}": np.log(share)}
        features[f"best_of_{side}"] = odds / best[groups]
    # Sinkhorn's balancing, with the choice of no partner: a sense that is spoken for frees its rivals.
    for_source = np.ones(len(odds))
    for _ in range(_BALANCING_STEPS):
        for_target = 1 / (1 + _totals(odds * for_source, target))
        for_source = 1 / (1 + _totals(odds * for_target, source))
    matched = odds * for_source * for_target
    return features | {"matched": matched, "log_matched": np.log(matched)}


def fanning(score: Array, source: Array, target: Array) -> Features:
    """A sense that is linked to several is likely to be broader than each."""
    return {
        "score": score,
        "other_links_of_source": np.sqrt(np.maximum(_totals(score, source) - score, 0)),
        "other_links_of_target": np.sqrt(np.maximum(_totals(score, target) - score, 0)),
    }


class Verdicts(NamedTuple):
    """For each pair: the probability of a link, whether to make one, and its place in `RELATIONS`."""

    score: Array
    linked: Array
    relation: Array


class Model(NamedTuple):
    """`general` is for two dictionaries that both try to cover a word; `partial` for one that does not."""

    likeness: Weights
    general: Weights
    partial: Weights
    relations: Mapping[str, Weights]
    threshold: float

    def scores(self, features: Features, source: Array, target: Array, partial: Array | bool) -> Array:
        rivals = rivals_of(self.likeness, features, source, target)
        return expit(np.where(partial, weigh(self.partial, rivals), weigh(self.general, rivals)))

    def judge(self, features: Features, source: Array, target: Array, partial: Array | bool) -> Verdicts:
        score = self.scores(features, source, target, partial)
        features = {**features, **fanning(score, source, target)}
        relation = np.argmax([weigh(self.relations[name], features) for name in RELATIONS], axis=0)
        return Verdicts(score, score >= np.where(partial, PARTIAL_THRESHOLD, self.threshold), relation)


@cache
def shipped_models() -> dict[str, Model]:
    return {name: Model(**parts) for name, parts in json.loads(WEIGHTS_FILE.read_bytes()).items()}
