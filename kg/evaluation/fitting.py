"""Fit the model's weights on out-of-fold features of a tagged corpus."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from scipy import optimize

from kg.snapshot.arrays import Array, owners, pointers
from kg.wsd import model
from kg.wsd.batch import Batch
from kg.wsd.inventory import Inventory

PENALTY = 3.0
SHARING = 5.0


class Lesson(NamedTuple):
    """A batch that the inventory has not been trained on. `right` marks the candidates that are correct."""

    inventory: Inventory
    batch: Batch
    features: Array
    right: Array


def _fit(lessons: Sequence[Lesson], features: Iterable[Array]) -> Array:
    """Conditional logit. Each part of speech's weights are drawn toward the weights that all four share."""
    parts = []
    for lesson, rows in zip(lessons, features, strict=True):
        at = lesson.batch.choices.at
        sizes = np.diff(at)
        useful = (sizes > 1) & (np.add.reduceat(lesson.right, at[:-1]) > 0)
        candidates = useful[owners(at)]
        gates = lesson.inventory.gates(lesson.batch)
        parts.append(
            (rows[candidates], lesson.right[candidates], sizes[useful], *(gate[useful] for gate in gates))
        )
    rows, right, sizes, pos, familiarity = map(np.concatenate, zip(*parts, strict=True))
    at = pointers(sizes).astype(np.int32)
    target = owners(at)
    rows -= (np.add.reduceat(rows, at[:-1]) / sizes[:, None].astype(np.float32))[target]
    spread = rows.std(axis=0)
    scale = np.divide(1, spread, out=np.zeros_like(spread), where=spread > 1e-4)[:, None]
    gate_rows = np.column_stack([pos[:, None] % 4 == np.arange(4), familiarity]).astype(np.float32)[target]
    # Free parameters: one shared weight, four departures from it, and a slope about the mean familiarity.
    basis = np.zeros((6, 5))
    basis[0, :4], basis[1:5, :4] = 1, np.eye(4)
    basis[5] = np.array([*[-familiarity.mean()] * 4, 1]) / 2 * familiarity.any()
    penalty = PENALTY * np.array([1, *[SHARING] * 5]) * 10

    def weights_of(free: Array) -> Array:
        return (free.reshape(-1, 6) @ basis * scale).astype(np.float32)

    def loss(free: Array) -> tuple[float, Array]:
        chances, _ = model.softmax(model.logits(rows, weights_of(free), at, pos, familiarity), at)
        likelihood = np.add.reduceat(chances * right, at[:-1]) + np.float32(1e-12)
        errors = chances * (1 - right / likelihood[target])
        gradient = (rows.T @ (gate_rows * errors[:, None]) * scale) @ basis.T
        decay = penalty * free.reshape(-1, 6)
        value = -np.log(likelihood).sum(dtype=np.float64) + decay.ravel() @ free / 2
        return value / len(sizes), (gradient + decay).ravel() / len(sizes)

    start = np.zeros(rows.shape[1] * 6)
    return weights_of(optimize.minimize(loss, start, jac=True, method="L-BFGS-B", options={"ftol": 1e-6}).x)


def fit_weights(lessons: Sequence[Lesson]) -> dict[str, list[float]]:
    first = _fit(lessons, (lesson.features for lesson in lessons))

    def second_pass(lesson: Lesson) -> Array:
        inventory, batch = lesson.inventory, lesson.batch
        odds = model.logits(lesson.features, first, batch.choices.at, *inventory.gates(batch))
        return inventory.discourse_rows(batch, odds)

    weights = np.vstack([first, _fit(lessons, map(second_pass, lessons))])
    names = [*lessons[0].inventory.features, model.FIRST_PASS, *model.DISCOURSE]
    return dict(zip(names, weights.astype(float).round(4).tolist(), strict=True))
