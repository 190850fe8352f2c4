"""Fit the shipped weights again, on SemCor: `python -m kg.evaluation.refit`."""

import json
import re
from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import click
import numpy as np

from kg.contents import Contents
from kg.evaluation.answers import blocks_of, given_batch, marks_of, right_candidates
from kg.evaluation.fitting import Lesson, fit_weights
from kg.graph.export import read_sources
from kg.neural.encoder import Encoder
from kg.pipeline import open_store
from kg.progress import track
from kg.records import Entry
from kg.settings import Settings
from kg.text.analyzer import Analyzer
from kg.wsd.compiling import compiled
from kg.wsd.inventory import Inventory
from kg.wsd.material import Material
from kg.wsd.methods import KINDS
from kg.wsd.model import WEIGHTS_FILE, shipped_weights
from kg.wsd.scorers.neural import NeuralScorer
from kg.wsd.tuning import Tuning

WEIGHED = ("ppr", "combined", "neural")
FOLDS = 5
FOLDS_USED = 2
ENCODER_HOLDS_OUT = 20
"""The encoder has trained on all but every 20th document, so its weight is fitted on those alone."""
FREQUENCY = ("prior: count", "prior: seen", "prior: rank", "prior: first")
FREQUENCY_TRUST = 0.8
"""With the encoder, this gets more rare senses at no cost on held-out SemCor and semeval2007; 0.6 costs."""


def _lesson(inventory: Inventory, analyzer: Analyzer, documents: Sequence[Entry]) -> Lesson:
    blocks = list(blocks_of(documents))
    batch = given_batch(inventory.table, analyzer, blocks)
    right = right_candidates(inventory.table, batch, marks_of(blocks))
    return Lesson(inventory, batch, inventory.feature_rows(batch), right)


def _fit_kind(
    whole: Material,
    analyzer: Analyzer,
    documents: Sequence[Entry],
    kind: str,
    methods: Sequence[str],
    encoder: Encoder,
) -> dict[str, Any]:
    """Each method's weights, from held-out documents scored by what was compiled without them."""
    lessons = defaultdict(list)
    for fold in range(FOLDS_USED):
        groups = compiled(whole.without(np.arange(fold, len(documents), FOLDS)).reduced(kind))
        for method in methods:
            if method != "neural":
                inventory = Inventory(whole.table, groups, method, None, Tuning())
                lessons[method].append(_lesson(inventory, analyzer, documents[fold::FOLDS]))
            elif fold == 0:
                inventory = Inventory(whole.table, groups, method, None, Tuning(), encoder)
                # Other dictionaries have no vectors that training tuned.
                inventory.scorers[method] = NeuralScorer(
                    whole.table, encoder, trained=kind in ("corpus", "counts")
                )
                lessons[method].append(_lesson(inventory, analyzer, documents[::ENCODER_HOLDS_OUT]))
    fitted = {method: fit_weights(found) for method, found in lessons.items()}
    for feature in FREQUENCY if "neural" in fitted else ():
        fitted["neural"][feature] = [round(FREQUENCY_TRUST * each, 4) for each in fitted["neural"][feature]]
    return fitted


def refit(contents: Contents, methods: Sequence[str], encoder: Encoder) -> dict[str, Any]:
    id = contents.hubs["en"]
    data = contents.material(id), contents.analyzer(id), contents.documents_for(id)
    fitted = {kind: _fit_kind(*data, kind, methods, encoder) for kind in track(KINDS, "Fitting", len(KINDS))}
    return {method: {kind: fitted[kind][method] for kind in KINDS} for method in methods}


def with_capitals(weights: dict[str, Any]) -> dict[str, Any]:
    """The encoder cannot see capitals, and its few documents hold too few cases, so it takes `combined`'s."""
    for kind in KINDS:
        for feature in "prior: missing capital", "prior: extra capital":
            weights["neural"][kind][feature] = weights["combined"][kind][feature]
    return weights


def save(weights: dict[str, Any]) -> None:
    """One feature a line, so that a diff can be read."""
    text = re.sub(r"\[[^]]*]", lambda row: json.dumps(json.loads(row[0])), json.dumps(weights, indent=1))
    WEIGHTS_FILE.write_text(text + "\n", "utf-8")


@click.command()
@click.argument("methods", nargs=-1, type=click.Choice(WEIGHED))
def main(methods: tuple[str, ...]) -> None:
    """Fit the weights of these methods, or of all, on SemCor."""
    settings = Settings.from_env()
    with open_store(settings) as graph:
        others = {source.id for source in read_sources(graph)} - {"wn30", "semcor"}
        contents = Contents.read(graph, without=others)
        save(with_capitals(shipped_weights() | refit(contents, methods or WEIGHED, Encoder(settings.model))))
    click.echo(f"Wrote {WEIGHTS_FILE}; 'kg build' puts the weights in a snapshot.")


if __name__ == "__main__":
    main()
