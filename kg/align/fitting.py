"""Fit the alignment models to labelled pair files, and cross-validate them.

`python -m kg.align.fitting FILE...` renews the shipped weights.
"""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import click
import numpy as np
from scipy import optimize
from scipy.special import log_softmax

from kg.align import model
from kg.align.candidates import Features
from kg.align.model import Model, Weights
from kg.align.pairs import Batch, Row, batches, read_lines, scorer_for, seems_english
from kg.align.reference import Reference
from kg.align.relations import ENGLISH_METHODS, METHODS, NO_RELATION, RELATIONS
from kg.align.scorer import Scorer, model_name
from kg.errors import InputError
from kg.records import converse
from kg.settings import Settings
from kg.snapshot.arrays import Array
from kg.snapshot.store import SnapshotStore
from kg.text.terms import term

LABELS = *RELATIONS, NO_RELATION
NONE, UNKNOWN = len(RELATIONS), -1
LIKENESS_PENALTY, RIVALRY_PENALTY, RELATION_PENALTY = 30.0, 3.0, 10.0
THINNINGS = 12
THINNED_WEIGHT = 0.05
"""Training files have few words with one sense a side, so the general model sees some thinned words too."""

_CONVERSE = np.array([*(LABELS.index(converse(label)) for label in LABELS), UNKNOWN])


class Labelled(NamedTuple):
    name: str
    rows: list[Row]
    labels: Array
    is_english: bool

    @classmethod
    def read(cls, path: Path) -> "Labelled":
        rows, labels = [], []
        for line, cells in read_lines(path):
            if (label := "".join(cells[4:]).strip().lower()) not in LABELS:
                raise InputError(f"{path}, line {line}: the fifth column must be one of {', '.join(LABELS)}")
            rows.append(Row(*cells[:4]))
            labels.append(LABELS.index(label))
        return cls(path.name, rows, np.array(labels), seems_english(rows))


class Lesson(NamedTuple):
    """Pairs with their features and labels. `word` is a hash of the headword."""

    features: Features
    source: Array
    target: Array
    label: Array
    word: Array
    weight: float

    def only(self, kept: Array) -> "Lesson":
        features = {name: values[kept] for name, values in self.features.items()}
        return Lesson(
            features, self.source[kept], self.target[kept], self.label[kept], self.word[kept], self.weight
        )

    def thinned(self, random: np.random.Generator, weight: float) -> "Lesson":
        """As if the source had few of a word's senses, and the target often lacked its match."""
        sources, targets = np.bincount(self.target)[self.target], np.bincount(self.source)[self.source]
        word = np.unique(self.word, return_inverse=True)[1]

        def kept(senses: Array, count: Array, shares: list[float]) -> Array:
            chance = np.maximum(random.choice(shares, word.max() + 1)[word], 1 / count)
            return random.random(senses.max() + 1)[senses] < chance

        both = kept(self.source, sources, [0, 0, 0.5]) & kept(self.target, targets, [0.3, 0.6, 1])
        # Words that had one sense a side all along nearly always match, which is the habit to unlearn.
        return self.only(both & (sources * targets > 1))._replace(weight=self.weight * weight)


def _lesson(batch: Batch, labels: Array, scorer: Scorer, weight: float) -> Lesson:
    pairs = batch.candidates
    label = np.full(len(pairs.source), UNKNOWN)
    label[batch.pair] = _CONVERSE[labels[batch.row]] if batch.swapped else labels[batch.row]
    word = np.array([term(reading.word) for reading in pairs.sources], np.uint64)[pairs.source]
    return Lesson(scorer.features(pairs, batch.anchored), pairs.source, pairs.target, label, word, weight)


def lessons(files: Sequence[Labelled], method: str, reference: Reference | None) -> dict[str, list[Lesson]]:
    """For each of the method's models. Those that favour neither side see each file both ways round."""
    found: dict[str, list[Lesson]] = {}
    for file in files:
        if method in ENGLISH_METHODS and not file.is_english:
            continue
        scorer = scorer_for(file.rows, method, reference)
        for batch in batches(file.rows, scorer.reference) if scorer.reference else ():
            if batch.anchored:
                found.setdefault(model_name(method, True), []).append(_lesson(batch, file.labels, scorer, 1))
        # No one pair of dictionaries should set the habits of a model that is meant for all.
        weight = min(1, 2500 / len(file.rows)) / 2
        for batch in batches(file.rows, None):
            for way in batch, batch._replace(candidates=batch.candidates.swapped(), swapped=True):
                found.setdefault(method, []).append(_lesson(way, file.labels, scorer, weight))
    return found


def _regress(parts: Sequence[tuple[Features, Array, float]], classes: int, penalty: float) -> list[Weights]:
    """Multinomial logistic regression on features, labels and weights. A negative label is left out."""
    names = list(parts[0][0])
    rows = np.concatenate([np.column_stack([part[name] for name in names])[y >= 0] for part, y, _ in parts])
    labels = np.concatenate([y[y >= 0] for _, y, _ in parts])
    weights = np.concatenate([np.full((y >= 0).sum(), weight) for _, y, weight in parts])
    mean, spread = rows.mean(axis=0), rows.std(axis=0) + 1e-6
    columns = np.vstack([((rows - mean) / spread).T, np.ones(len(rows))])
    wanted = (np.arange(classes)[:, None] == labels) * weights
    penalties = np.append(np.full(len(names), 2 * penalty), 1e-3)

    def loss(flat: Array) -> tuple[float, Array]:
        free = flat.reshape(classes, -1)
        logs = log_softmax(free @ columns, axis=0)
        gradient = (np.exp(logs) * weights - wanted) @ columns.T + penalties * free
        return (penalties * free**2).sum() / 2 - (logs * wanted).sum(), gradient.ravel()

    # Were the likeness free to count against a link, twin definitions would score below merely similar ones.
    rising = [(0, None) if name == "likeness" else (None, None) for name in [*names, model.BIAS]]
    bounds = [(None, low) for low, _ in rising] + rising * (classes - 1)
    free = optimize.minimize(loss, np.zeros(len(bounds)), jac=True, method="L-BFGS-B", bounds=bounds).x
    free = free.reshape(classes, -1) - free[: len(columns)]
    slopes = free[:, :-1] / spread
    table = np.column_stack([slopes, free[:, -1] - slopes @ mean]).round(4)
    return [dict(zip([*names, model.BIAS], row, strict=True)) for row in table.tolist()]


def _link_weights(taught: Sequence[Lesson], features: Sequence[Features], penalty: float) -> Weights:
    links = (np.where(lesson.label == UNKNOWN, UNKNOWN, lesson.label != NONE) for lesson in taught)
    return _regress(
        list(zip(features, links, (lesson.weight for lesson in taught), strict=True)), 2, penalty
    )[1]


def _threshold(scores: Array, weights: Array) -> float:
    """The cut with the highest F1 that the probabilities themselves predict, which no single label sways."""
    order = np.argsort(-scores)
    found = np.cumsum((scores * weights)[order])
    return round(float(scores[order][np.argmax(found / (np.cumsum(weights[order]) + found[-1]))]), 2)


def fit(taught: Sequence[Lesson]) -> Model:
    taught = [lesson for lesson in taught if len(lesson.label)]
    if is_baseline := len(taught[0].features) == 1:
        own = [lesson.features for lesson in taught]
    else:
        own = [{**lesson.features, **model.crowding(lesson.source, lesson.target)} for lesson in taught]
    likeness = _link_weights(taught, own, LIKENESS_PENALTY)

    def against_rivals(some: Sequence[Lesson]) -> Weights:
        some = [lesson for lesson in some if len(lesson.label)]
        if is_baseline:
            return {"likeness": 1.0}
        return _link_weights(
            some, [model.rivals_of(likeness, *lesson[:3]) for lesson in some], RIVALRY_PENALTY
        )

    random = np.random.default_rng(0)
    thinned = [lesson.thinned(random, 1 / THINNINGS) for lesson in taught for _ in range(THINNINGS)]
    lighter = [lesson._replace(weight=lesson.weight * THINNED_WEIGHT) for lesson in thinned]
    linking = Model(likeness, against_rivals([*taught, *lighter]), against_rivals(thinned), {}, 0)
    scores = [linking.scores(*lesson[:3], False) for lesson in taught]
    linked = [
        (
            {**features, **model.fanning(score, source, target)},
            np.where(label == NONE, UNKNOWN, label),
            weight,
        )
        for (features, source, target, label, _, weight), score in zip(taught, scores, strict=True)
    ]
    relations = dict(zip(RELATIONS, _regress(linked, len(RELATIONS), RELATION_PENALTY), strict=True))
    weights = np.concatenate([(lesson.label != UNKNOWN) * lesson.weight for lesson in taught])
    return linking._replace(relations=relations, threshold=_threshold(np.concatenate(scores), weights + 1e-9))


def cross_validate(
    file: Labelled, taught: dict[str, list[Lesson]], scorer: Scorer, folds: int = 5
) -> tuple[Array, Array]:
    """Each row's label and score, from models that met its headword in no file."""
    labels, scores = np.full(len(file.rows), NONE), np.zeros(len(file.rows))
    fitted: dict[tuple[str, int], Model] = {}
    for batch in batches(file.rows, scorer.reference):
        name, lesson = model_name(scorer.method, batch.anchored), _lesson(batch, file.labels, scorer, 1)
        for fold in range(folds):
            if (name, fold) not in fitted:
                fitted[name, fold] = fit([other.only(other.word % folds != fold) for other in taught[name]])
            verdicts = fitted[name, fold].judge(*lesson[:3], False)
            held_out = lesson.word[batch.pair] % folds == fold
            rows, pairs = batch.row[held_out], batch.pair[held_out]
            answers = np.where(verdicts.linked, verdicts.relation, NONE)[pairs]
            labels[rows], scores[rows] = (
                _CONVERSE[answers] if batch.swapped else answers,
                verdicts.score[pairs],
            )
    return labels, scores


def link_figures(answers: Array, labels: Array) -> dict[str, float]:
    """Precision, recall and F1 of any relation against none, and accuracy over all five labels."""
    given, wanted = answers != NONE, labels != NONE
    right = (given & wanted).sum()
    return {
        "precision": right / max(given.sum(), 1),
        "recall": right / max(wanted.sum(), 1),
        "f1": 2 * right / max(given.sum() + wanted.sum(), 1),
        "accuracy": (answers == labels).mean(),
    }


@click.command()
@click.argument("paths", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
@click.option("--output", type=click.Path(path_type=Path), default=model.WEIGHTS_FILE)
def main(paths: tuple[Path, ...], output: Path) -> None:
    """Fit every method's weights to pair files of five columns. One must quote WordNet's definitions."""
    files = [Labelled.read(path) for path in sorted(paths)]
    reference = Reference.published(SnapshotStore(Settings.from_env()).open())
    if reference is None:
        raise click.ClickException("the snapshot has no WordNet; load it with 'kg add wordnet'")
    models = {
        name: fit(taught)._asdict()
        for method in METHODS
        for name, taught in lessons(files, method, reference).items()
    }
    output.write_text(json.dumps(models, indent=1) + "\n", "utf-8")
    click.echo(f"Wrote {output}; 'kg build' aligns with the new weights.")


if __name__ == "__main__":
    main()
