"""Refit the English part-of-speech and multiword weights: `python -m kg.training.pos`.

The tagger is a conditional random field, fitted to sets of kinds, so a token whose tag is only partly
known still teaches what it can. The multiword model is a logistic regression.
"""

import random
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import click
import numpy as np

from kg import sources
from kg.jit import kernel
from kg.records import Entry, Sense, Sentence
from kg.settings import Settings
from kg.text import phrases, tagging
from kg.text import words as w
from kg.text.analyzer import Analyzer
from kg.text.lexicon import Lexicon
from kg.text.sentences import Tokens
from kg.text.tagging import Model
from kg.text.units import Tag
from kg.text.words import Array
from kg.training import pos_labels

SEED = 7
FOLDS = 5
EPOCHS = 5
RATE = 0.06
DROPOUT = 0.45
PHRASE_RATE = 0.08

_FULLY_TAGGED, _VERBS_TAGGED, _GLOSSES = range(3)
_PECULIAR = 2**20


class Lessons(NamedTuple):
    """Labelled sentences. `features` has rows only for the tokens that allow several kinds."""

    sizes: Array
    allowed: Array
    labels: Array
    features: Array


def held_out(documents: Sequence[Entry]) -> list[Entry]:
    """Every tenth fully tagged document."""
    return [document for document in documents if pos_labels.is_fully_tagged(document)][::10]


def fit(senses: Sequence[Sense], documents: Sequence[Entry]) -> Array:
    """The weights, as they are stored."""
    chance = random.Random(SEED)
    folds = [documents[n::FOLDS] for n in range(FOLDS)]
    analyzers = [Analyzer([pos_labels.wordnet_lexicon(senses, without=fold)]) for fold in folds]
    lessons = list(_lessons(senses, folds, analyzers, chance))
    weights = _fit_tags(Lessons(*map(np.concatenate, zip(*lessons, strict=True))))
    _fit_phrases(folds, analyzers, Model.of(_stored(weights)), Model.of(weights).phrases, chance)
    return _stored(weights)


def _stored(weights: Array) -> Array:
    stored = np.rint(weights * tagging.SCALE).clip(-127, 127).astype(np.int8)
    stored.flags.writeable = False
    return stored


def _lessons(
    senses: Sequence[Sense], folds: list[Sequence[Entry]], analyzers: list[Analyzer], chance: random.Random
) -> Iterator[Lessons]:
    no_dictionary = Analyzer([Lexicon.build([])])
    for n, (fold, analyzer) in enumerate(zip(folds, analyzers, strict=True)):
        for origin in (_FULLY_TAGGED, _VERBS_TAGGED):
            sentences = _sentences(fold, origin)
            restyled = [pos_labels.restyle(s, chance) for s in chance.sample(sentences, len(sentences) // 3)]
            pieces = [piece for s in sentences[1::3] for piece in pos_labels.fragments(s, chance)]
            for reader, batch in ((analyzer, sentences + restyled + pieces), (no_dictionary, sentences[::4])):
                tokens = reader.tokenize([sentence.text for sentence in batch])
                yield _lesson(
                    tokens, pos_labels.corpus_labels(tokens, batch, origin == _FULLY_TAGGED), origin
                )
        glosses = list(pos_labels.glosses(senses[n::FOLDS], chance))
        tokens = analyzer.tokenize([text for text, _, _ in glosses])
        yield _lesson(tokens, pos_labels.gloss_labels(tokens, glosses), _GLOSSES)


def _sentences(documents: Sequence[Entry], origin: int) -> list[Sentence]:
    chosen = [each for each in documents if pos_labels.is_fully_tagged(each) == (origin == _FULLY_TAGGED)]
    return [sentence for document in chosen for sentence in document.sentences]


def _lesson(tokens: Tokens, labels: Array, origin: int) -> Lessons:
    """A label that the lexicon rules out says nothing, and sentences that say nothing are left out.

    Further features, whose weights are not kept, soak up what is peculiar to lesser material: the
    automatic tagger's habits, and the glosses' taste for rare uses.
    """
    allowed = tokens.allowed
    labels = np.where(labels & allowed, labels & allowed, allowed)
    useful = np.bincount(tokens.sentence, labels != allowed) > 0
    kept = useful[tokens.sentence]
    rows = kept & (allowed & (allowed - 1) > 0)
    words = tokens.words[tokens.ids[rows]]
    traits = np.column_stack([words["identity"], words["ambiguity"], *words["evidence"].T[:2]]).astype(
        np.int64
    )
    peculiar = tagging.SIZE + (traits * 4 + origin) * 2654435761 % (_PECULIAR - w.KINDS)
    features = np.hstack([tagging.features(tokens)[rows], peculiar if origin else np.full_like(peculiar, -1)])
    return Lessons(
        np.bincount(tokens.sentence)[useful], allowed[kept], labels[kept], features.astype(np.int32)
    )


def _fit_tags(lessons: Lessons) -> Array:
    weights = np.zeros(tagging.SIZE + _PECULIAR, np.float32)
    transitions = Model.of(weights).transitions
    bounds = np.concatenate([[0], np.cumsum(lessons.sizes)])
    is_ambiguous = lessons.allowed & (lessons.allowed - 1) > 0
    row_of = np.where(is_ambiguous, np.cumsum(is_ambiguous) - 1, -1)
    squares = (np.full_like(weights, 0.3), np.full_like(transitions, 0.3))
    chance = np.random.default_rng(SEED)
    for epoch in range(EPOCHS):
        order = chance.permutation(len(lessons.sizes))
        _epoch(order, bounds, row_of, *lessons[1:], weights, transitions, *squares, SEED + epoch)
    return weights[: tagging.SIZE]


@kernel
def _expect(kinds: Array, emissions: Array, steps: Array, singles: Array, pairs: Array, sign: float) -> None:
    """Add `sign` times the marginals of the paths that stay within `kinds`, by forward-backward."""
    size = len(kinds)
    forward = np.zeros((size, w.KINDS))
    backward = np.zeros((size, w.KINDS))
    for i in range(size):
        for kind in range(w.KINDS):
            if kinds[i] >> kind & 1:
                reach = 0.0 if i else 1.0
                for earlier in range(w.KINDS if i else 0):
                    reach += forward[i - 1, earlier] * steps[earlier, kind]
                forward[i, kind] = reach * emissions[i, kind]
        forward[i] /= forward[i].sum()
    backward[size - 1] = forward[size - 1]
    for i in range(size - 1, -1, -1):
        for kind in range(w.KINDS):
            if backward[i, kind] > 0:
                singles[i, kind] += sign * backward[i, kind]
                reach = 0.0
                for earlier in range(w.KINDS if i else 0):
                    reach += forward[i - 1, earlier] * steps[earlier, kind]
                for earlier in range(w.KINDS if i else 0):
                    share = backward[i, kind] * forward[i - 1, earlier] * steps[earlier, kind] / reach
                    backward[i - 1, earlier] += share
                    pairs[earlier, kind] += sign * share


@kernel
def _epoch(
    order: Array,
    bounds: Array,
    row_of: Array,
    allowed: Array,
    labels: Array,
    features: Array,
    weights: Array,
    transitions: Array,
    squares: Array,
    step_squares: Array,
    seed: int,
) -> None:
    """One pass of AdaGrad. Hiding features at random keeps the general ones strong beside the specific."""
    np.random.seed(seed)
    for sentence in order:
        first, end = bounds[sentence], bounds[sentence + 1]
        emissions = np.zeros((end - first, w.KINDS))
        shown = np.random.random((end - first, features.shape[1])) > DROPOUT
        for i in range(first, end):
            for kind in range(w.KINDS):
                if row_of[i] >= 0 and allowed[i] >> kind & 1:
                    for n in range(features.shape[1]):
                        if shown[i - first, n] and features[row_of[i], n] >= 0:
                            emissions[i - first, kind] += weights[features[row_of[i], n] + kind] / (
                                1 - DROPOUT
                            )
        emissions, steps = np.exp(emissions), np.exp(transitions)
        singles, pairs = np.zeros((end - first, w.KINDS)), np.zeros((w.KINDS, w.KINDS))
        _expect(labels[first:end], emissions, steps, singles, pairs, 1.0)
        _expect(allowed[first:end], emissions, steps, singles, pairs, -1.0)
        for i in range(first, end):
            for kind in range(w.KINDS):
                slope = singles[i - first, kind]
                if row_of[i] >= 0 and abs(slope) > 1e-3:
                    for n in range(features.shape[1]):
                        if shown[i - first, n] and features[row_of[i], n] >= 0:
                            at = features[row_of[i], n] + kind
                            squares[at] += slope * slope
                            weights[at] += RATE * slope / np.sqrt(squares[at])
        step_squares += pairs * pairs
        transitions += RATE * pairs / np.sqrt(step_squares)


def _phrase_lessons(
    analyzer: Analyzer, model: Model, sentences: Sequence[Sentence], verbs_only: bool
) -> tuple[Array, Array]:
    tokens = analyzer.tokenize([sentence.text for sentence in sentences])
    found = phrases.candidates(tokens, tagging.tag(tokens, model), analyzer.lexicons, english=True)
    found = found[
        (found[:, phrases.SEPARATED] == 0) & ((found[:, phrases.TAG] == Tag.VERB) | (not verbs_only))
    ]
    marked = [pos_labels.marked_words(sentence) for sentence in sentences]
    kept, truths = [], []
    texts = np.searchsorted(tokens.bounds, found[:, phrases.FIRST], side="right") - 1
    for n, (text, (first, last, lemma, tag)) in enumerate(zip(texts, found[:, :4].tolist(), strict=True)):
        sentence, start = sentences[text], tokens.start[first]
        truth = marked[text].get(start) == (lemma % 2**64, tag)
        holder = np.searchsorted(sentence.starts, start, side="right") - 1
        is_inside = tokens.end[last] <= sentence.starts[holder] + len(sentence.tokens[holder])
        # Part of a name or of a longer multiword is neither right nor wrong.
        is_rival = start in marked[text] and tokens.end[last] - start == len(sentence.tokens[holder])
        if truth or not is_inside or is_rival:
            kept.append(n)
            truths.append(truth)
    return found[kept, phrases.FEATURES :], np.array(truths, bool)


def _fit_phrases(
    folds: list[Sequence[Entry]],
    analyzers: list[Analyzer],
    model: Model,
    weights: Array,
    chance: random.Random,
) -> None:
    lessons = []
    for fold, analyzer in zip(folds, analyzers, strict=True):
        for origin in (_FULLY_TAGGED, _VERBS_TAGGED):
            sentences = _sentences(fold, origin)
            restyled = [pos_labels.restyle(sentence, chance) for sentence in sentences[::4]]
            lessons.append(_phrase_lessons(analyzer, model, sentences + restyled, origin == _VERBS_TAGGED))
    features, truths = map(np.concatenate, zip(*lessons, strict=True))
    squares = np.full_like(weights, 0.1)
    shuffler = np.random.default_rng(SEED)
    for _ in range(EPOCHS):
        for n in shuffler.permutation(len(truths)):
            row = features[n]
            slope = truths[n] - 1 / (1 + np.exp(-weights[row].sum()))
            squares[row] += slope * slope
            weights[row] += PHRASE_RATE * slope / np.sqrt(squares[row])


def read_training_data(settings: Settings) -> tuple[list[Sense], list[Entry]]:
    """WordNet's senses and SemCor's documents."""
    senses = [sense for entry in sources.read("wordnet", None, settings).entries for sense in entry.senses]
    return senses, list(sources.read("semcor", None, settings).entries)


@click.command()
@click.option("-o", "--output", type=click.Path(path_type=Path), default=tagging.WEIGHTS_FILE)
@click.option("--hold-out", is_flag=True, help="Leave out a tenth of the fully tagged documents, to test on.")
def main(output: Path, hold_out: bool) -> None:
    """Refit the English part-of-speech and multiword weights on SemCor and WordNet's glosses."""
    senses, documents = read_training_data(Settings.from_env())
    if hold_out:
        titles = {document.title for document in held_out(documents)}
        documents = [document for document in documents if document.title not in titles]
    # A new file, because running taggers have the old one mapped.
    fresh = output.with_suffix(".new.npy")
    np.save(fresh, fit(senses, documents))
    fresh.replace(output)
    click.echo(f"Wrote {output}.", err=True)


if __name__ == "__main__":
    main()
