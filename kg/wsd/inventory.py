"""One dictionary under one method: from a batch of candidates to their probabilities."""

from collections.abc import Callable, Mapping
from functools import cache
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from kg.errors import InputError
from kg.snapshot.arrays import Array, Arrays, owners
from kg.snapshot.table import SenseTable
from kg.wsd import model
from kg.wsd.batch import Batch, Scorer
from kg.wsd.methods import BORROWING, SCORERS
from kg.wsd.tuning import Tuning

if TYPE_CHECKING:
    from kg.neural.encoder import Encoder

WHOLE_CONTEXT = ("neural", "definitions")
ORDER = "prior: rank", "prior: first"
ORDER_BESIDE_HUB = np.float32(0.5)
"""What the order counts for where the hub, which has a prior of its own, speaks about the word."""
Groups = Callable[[str], Arrays]


class Scores(NamedTuple):
    """`best` has a candidate for each target; the others have a row for each candidate."""

    chances: Array
    best: Array
    features: Array
    discourse: Array | None = None


class _Blend:
    """Two fits of one scorer. Their errors partly cancel, so together they count for a bit more than one."""

    SHARE = np.float32(0.57)

    def __init__(self, own: Scorer, lent: Scorer) -> None:
        self._own, self._lent, self.features = own, lent, own.features

    def score(self, batch: Batch) -> Array:
        return self.SHARE * (self._own.score(batch) + self._lent.score(batch))


def _scorer(
    name: str, groups: Groups, table: SenseTable, tuning: Tuning, encoder: "Encoder | None"
) -> Scorer:
    """Imports are late because some are slow, and a method needs only its own."""
    match name:
        case "prior":
            from kg.wsd.scorers.prior import PriorScorer

            return PriorScorer(groups(name), table)
        case "order":
            from kg.wsd.scorers.prior import OrderScorer

            return OrderScorer(groups("prior"))
        case "ppr":
            from kg.wsd.scorers.ppr import PprScorer

            return PprScorer(groups(name), tuning)
        case "lesk":
            from kg.wsd.scorers.lesk import LeskScorer

            return LeskScorer(groups(name), table)
        case "topics":
            from kg.wsd.scorers.topics import TopicScorer

            return TopicScorer(groups(name))
        case "collocations":
            from kg.wsd.scorers.collocations import CollocationScorer

            return CollocationScorer(groups(name))
        case "definitions":
            from kg.wsd.scorers.definitions import DefinitionScorer

            return DefinitionScorer(groups(name), table, tuning)
        case "neural" if encoder:
            from kg.wsd.scorers.neural import NeuralScorer

            return NeuralScorer(table, encoder)
    raise InputError(f"there is no scorer '{name}'")


class Inventory:
    """`weights` go by feature name. A method with a single scorer needs none: its scores are the answer."""

    def __init__(
        self,
        table: SenseTable,
        groups: Groups,
        method: str,
        weights: Mapping[str, Any] | None,
        tuning: Tuning,
        encoder: "Encoder | None" = None,
    ) -> None:
        self.table, self.groups = table, cache(groups)
        self.scorers = {name: _scorer(name, self.groups, table, tuning, encoder) for name in SCORERS[method]}
        for name in self.scorers.keys() & BORROWING:
            if lent := self.groups(f"lent {name}"):
                borrower = _scorer(name, {name: lent}.__getitem__, table, tuning, encoder)
                self.scorers[name] = _Blend(self.scorers[name], borrower)
        self.features = [
            f"{name}: {feature}" for name, scorer in self.scorers.items() for feature in scorer.features
        ]
        self.scorer_of = np.array([feature.partition(":")[0] for feature in self.features])
        self._is_order = np.isin(self.features, ORDER)
        self._familiarity = self.groups("prior")["familiarity"]
        self._weights = None
        if weights:
            first = model.weight_matrix(weights, self.features)
            first[self.scorer_of == "prior"] *= tuning.prior
            self._weights = first, model.weight_matrix(weights, (model.FIRST_PASS, *model.DISCOURSE))

    def gates(self, batch: Batch) -> tuple[Array, Array]:
        """What the weights depend on, for each target: its part of speech, and how familiar the word is."""
        first = batch.choices.pair[batch.choices.at[:-1]]
        return self.table.word_pos[self.table.pair_word[first]], self._familiarity[first]

    def feature_rows(self, batch: Batch) -> Array:
        return np.concatenate([scorer.score(batch) for scorer in self.scorers.values()], axis=1)

    def word_features(self, batch: Batch) -> Array:
        """`feature_rows`, with zeros from the scorers that cannot take a context apart word by word."""
        silent = np.zeros((len(batch.choices.pair), 1), np.float32)
        columns = [
            silent if name in WHOLE_CONTEXT else scorer.score(batch) for name, scorer in self.scorers.items()
        ]
        return np.concatenate(columns, axis=1)

    def score(self, batch: Batch, offsets: Array | None = None) -> Scores:
        """`offsets` are added to the candidates' log odds: what other dictionaries have to say."""
        features, at = self.feature_rows(batch), batch.choices.at
        if offsets is not None:
            target = owners(at)
            is_heard = np.bincount(target, offsets != 0)[target] > 0
            features[np.ix_(is_heard, self._is_order)] *= ORDER_BESIDE_HUB
        offsets = _with_known(batch, np.zeros(len(features), np.float32) if offsets is None else offsets)
        if self._weights is None:
            return Scores(*model.softmax(np.log(features[:, 0] + np.float32(1e-12)) + offsets, at), features)
        gates = self.gates(batch)
        first = model.logits(features, self._weights[0], at, *gates)
        discourse = self.discourse_rows(batch, first, offsets)
        second = model.logits(discourse, self._weights[1], at, *gates)
        return Scores(*model.softmax(second + offsets, at), features, discourse)

    def discourse_rows(self, batch: Batch, first_pass: Array, offsets: Array | int = 0) -> Array:
        chances, _ = model.softmax(first_pass + offsets, batch.choices.at)
        return model.discourse(batch.units, batch.choices, first_pass, chances)

    def weighed(
        self, batch: Batch, target: int, features: Array, discourse: Array | None = None
    ) -> dict[str, Array]:
        """Rows of features as each scorer's log odds, under one target's weights."""
        if self._weights is None:
            return dict.fromkeys(self.scorers, features[..., 0])
        pos, familiarity = (gate[target] for gate in self.gates(batch))
        first, second = (weights[:, pos % 4] + weights[:, 4] * familiarity for weights in self._weights)
        terms = features * first * second[0]
        odds = {name: terms[..., self.scorer_of == name].sum(axis=-1) for name in self.scorers}
        if discourse is not None:
            odds["discourse"] = discourse[..., 1:] @ second[1:]
        return odds


def _with_known(batch: Batch, offsets: Array) -> Array:
    """Rule out every rival of a sense that the caller fixed."""
    if batch.known.max(initial=-1) < 0:
        return offsets
    known = batch.known[batch.choices.row][owners(batch.choices.at)]
    return offsets + np.where((known >= 0) & (known != batch.choices.sense), np.float32(-1e4), np.float32(0))
