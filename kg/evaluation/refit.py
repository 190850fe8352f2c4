"""Fit the shipped weights again, on SemCor: `python -m kg.evaluation.refit`."""

import json
import re
from collections import defaultdict
from collections.abc import Sequence
from copy import deepcopy
from typing import Any

import click

from kg.contents import Contents
from kg.evaluation.answers import blocks_of, given_batch, marks_of, right_candidates
from kg.evaluation.fitting import Lesson, fit_weights
from kg.evaluation.stand_ins import Whole, stand_ins
from kg.graph.export import read_sources
from kg.neural.encoder import Encoder
from kg.pipeline import open_store
from kg.progress import track
from kg.records import Entry
from kg.settings import Settings
from kg.text.analyzer import Analyzer
from kg.wsd.compilers.prior import USUAL_TRUST
from kg.wsd.compiling import compiled
from kg.wsd.inventory import ORDER, Inventory
from kg.wsd.methods import KINDS
from kg.wsd.model import WEIGHTS_FILE, shipped_weights
from kg.wsd.scorers.neural import NeuralScorer
from kg.wsd.tuning import Tuning

WEIGHED = ("ppr", "combined", "neural")
ENCODER_HOLDS_OUT = 20
"""The encoder has trained on all but every 20th document, so its weight is fitted on those alone."""
CAPITALS = "prior: missing capital", "prior: extra capital"
FREQUENCY = "prior: count", "prior: seen", *ORDER
FREQUENCY_TRUST = 0.8
"""With the encoder, this gets more rare senses at no cost on held-out SemCor and semeval2007; 0.6 costs."""
TRAINED_KINDS = "corpus", "counts"
UNSEEN_FREQUENCY, UNSEEN_CONTEXT = 1.37, 0.91
"""The encoder trained on WordNet's glosses. On held-out SemCor, the weights change by this much when aligned
definitions from Wiktionary and GCIDE take their place."""


def _lesson(inventory: Inventory, analyzer: Analyzer, documents: Sequence[Entry]) -> Lesson:
    blocks = list(blocks_of(documents))
    batch = given_batch(inventory.table, analyzer, blocks)
    right = right_candidates(inventory.table, batch, marks_of(blocks))
    return Lesson(inventory, batch, inventory.feature_rows(batch), right)


def _fit_kind(whole: Whole, kind: str, methods: Sequence[str], encoder: Encoder) -> dict[str, Any]:
    """Each method's weights, from held-out documents scored by what was compiled without them."""
    lessons = defaultdict(list)
    for number, (material, analyzer, held_out) in enumerate(stand_ins(whole, kind)):
        groups = compiled(material)
        for method in methods:
            if method != "neural":
                inventory = Inventory(material.table, groups, method, None, Tuning())
                lessons[method].append(_lesson(inventory, analyzer, held_out))
            elif number == 0 and not kind.startswith("small"):
                inventory = Inventory(material.table, groups, method, None, Tuning(), encoder)
                # Other dictionaries have no vectors that training tuned.
                inventory.scorers[method] = NeuralScorer(material.table, encoder, kind in TRAINED_KINDS)
                lessons[method].append(_lesson(inventory, analyzer, whole.documents[::ENCODER_HOLDS_OUT]))
    fitted = {method: fit_weights(found) for method, found in lessons.items()}
    for method, weights in fitted.items():
        if method == "neural" and kind in TRAINED_KINDS:
            _scale(weights, FREQUENCY, FREQUENCY_TRUST)
        elif method == "neural":
            _scale(weights, FREQUENCY, UNSEEN_FREQUENCY)
            _scale(weights, ["neural: context"], UNSEEN_CONTEXT)
        if kind.endswith("order"):
            _scale(weights, ORDER, USUAL_TRUST)
    return fitted


def _scale(weights: dict[str, list[float]], features: Sequence[str], factor: float) -> None:
    for feature in features:
        weights[feature] = [round(factor * each, 4) for each in weights[feature]]


def refit(
    contents: Contents, methods: Sequence[str], kinds: Sequence[str], encoder: Encoder
) -> dict[str, Any]:
    """The shipped weights, with those of these methods and kinds fitted anew."""
    hub = contents.dictionaries[id := contents.hubs["en"]]
    whole = Whole(hub.source, hub.lexicon, contents.material(id), contents.documents_for(id))
    weights = deepcopy(shipped_weights())
    for kind in track(kinds, "Fitting", len(kinds)):
        for method, fitted in _fit_kind(whole, kind, methods, encoder).items():
            weights[method][kind] = fitted
    # The encoder cannot see capitals, and its few documents hold too few cases, so it takes `combined`'s.
    for kind, fitted in weights["neural"].items():
        fitted |= {feature: weights["combined"][kind][feature] for feature in CAPITALS}
    return weights


def save(weights: dict[str, Any]) -> None:
    """One feature a line, so that a diff can be read."""
    text = re.sub(r"\[[^]]*]", lambda row: json.dumps(json.loads(row[0])), json.dumps(weights, indent=1))
    WEIGHTS_FILE.write_text(text + "\n", "utf-8")


@click.command()
@click.argument("methods", nargs=-1, type=click.Choice(WEIGHED))
@click.option("--kind", "kinds", multiple=True, type=click.Choice(KINDS), default=KINDS)
def main(methods: tuple[str, ...], kinds: tuple[str, ...]) -> None:
    """Fit the weights of these methods, or of all, on SemCor."""
    settings = Settings.from_env()
    with open_store(settings) as graph:
        others = {source.id for source in read_sources(graph)} - {"wn30", "semcor"}
        contents = Contents.read(graph, without=others)
        save(refit(contents, methods or WEIGHED, kinds, Encoder(settings.model)))
    click.echo(f"Wrote {WEIGHTS_FILE}; 'kg build' puts the weights in a snapshot.")


if __name__ == "__main__":
    main()
