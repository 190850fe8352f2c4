"""A method's features and its model, together."""

import os
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING

from kg.align.candidates import Candidates, Features
from kg.align.encoding import encoder_features
from kg.align.model import Verdicts, shipped_models
from kg.align.reference import Reference
from kg.align.relations import ENGLISH_METHODS
from kg.align.wording import Rarity, wording_features
from kg.snapshot.arrays import Array
from kg.snapshot.table import SenseTable

if TYPE_CHECKING:
    from kg.neural.encoder import Encoder


_SAMPLED_DEFINITIONS = 30_000


@cache
def shipped_encoder() -> "Encoder":
    from kg.neural.encoder import Encoder

    return Encoder(threads=min(os.cpu_count() or 1, 8))


def rarity_in(table: SenseTable) -> Rarity:
    senses = range(0, table.sense_count, table.sense_count // _SAMPLED_DEFINITIONS + 1)
    return Rarity([table.record(sense)[3] for sense in senses])


def model_name(method: str, anchored: bool) -> str:
    return f"{method}, anchored" if anchored and method in ENGLISH_METHODS else method


@dataclass(frozen=True)
class Scorer:
    """The English methods need a `reference`. `anchored` says that the targets are its own senses."""

    method: str
    rarity: Rarity
    reference: Reference | None = None

    def features(self, pairs: Candidates, anchored: bool) -> Features:
        features = dict(wording_features(pairs, self.rarity))
        if self.method == "tfidf":
            return {"tfidf": features["tfidf"]}
        if self.reference and self.method in ENGLISH_METHODS:
            features |= self.reference.features(pairs, anchored)
        if self.method == "neural":
            features |= encoder_features(pairs, shipped_encoder())
        return features

    def judge(self, pairs: Candidates, anchored: bool, partial: Array | bool = False) -> Verdicts:
        model = shipped_models()[model_name(self.method, anchored)]
        return model.judge(self.features(pairs, anchored), pairs.source, pairs.target, partial)
