"""Fit the shipped weights again, on SemCor: `python -m kg.evaluation.refit`."""

import json
import re
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from kg.contents import Contents
from kg.evaluation.answers import blocks_of, given_batch, marks_of, right_candidates
from kg.evaluation.fitting import Lesson, fit_weights
from kg.graph.export import read_sources
from kg.neural.encoder import Encoder
from kg.pipeline import open_store
from kg.records import Entry
from kg.settings import Settings
from kg.text.analyzer import Analyzer
from kg.wsd.compiling import compiled
from kg.wsd.inventory import Inventory
from kg.wsd.material import Material
from kg.wsd.methods import KINDS
from kg.wsd.model import WEIGHTS_FILE
from kg.wsd.scorers.neural import NeuralScorer
from kg.wsd.tuning import Tuning

FOLDS = 5
FOLDS_USED = 2
ENCODER_HOLDS_OUT = 20
"""The encoder has trained on all but every 20th document, so its weight is fitted on those alone."""


def _lesson(
    inventory: Inventory, analyzer: Analyzer, documents: Sequence[Entry], memo: dict[str, Any]
) -> Lesson:
    blocks = list(blocks_of(documents))
    batch = given_batch(inventory.table, analyzer, blocks)._replace(memo=memo)
    right = right_candidates(inventory.table, batch, marks_of(blocks))
    return Lesson(inventory, batch, inventory.feature_rows(batch), right)


def lessons(
    whole: Material, analyzer: Analyzer, documents: Sequence[Entry], encoder: Encoder
) -> Iterator[tuple[str, str, Lesson]]:
    """For each method and kind of inventory, held-out documents scored by what was compiled without them."""
    contexts: dict[str, Any] = {}
    for kind in KINDS:
        for fold in range(FOLDS_USED):
            groups = compiled(whole.without(np.arange(fold, len(documents), FOLDS)).reduced(kind))
            for method in "ppr", "combined":
                inventory = Inventory(whole.table, groups, method, None, Tuning())
                yield method, kind, _lesson(inventory, analyzer, documents[fold::FOLDS], {})
            if fold == 0:
                inventory = Inventory(whole.table, groups, "neural", None, Tuning(), encoder)
                inventory.scorers["neural"] = NeuralScorer(whole.table, encoder, trained=kind == "corpus")
                yield "neural", kind, _lesson(inventory, analyzer, documents[::ENCODER_HOLDS_OUT], contexts)


def refit(contents: Contents, encoder: Encoder) -> dict[str, Any]:
    id = contents.hubs["en"]
    gathered: dict[str, dict[str, list[Lesson]]] = {}
    for method, kind, lesson in lessons(
        contents.material(id), contents.analyzer(id), contents.documents_for(id), encoder
    ):
        gathered.setdefault(method, {}).setdefault(kind, []).append(lesson)
    return {
        method: {kind: fit_weights(found) for kind, found in kinds.items()}
        for method, kinds in gathered.items()
    }


def main() -> None:
    settings = Settings.from_env()
    with open_store(settings) as graph:
        others = {source.id for source in read_sources(graph)} - {"wn30", "semcor"}
        weights = refit(Contents.read(graph, without=others), Encoder(settings.model))
    one_feature_a_line = re.sub(
        r"\[[^]]*]", lambda row: json.dumps(json.loads(row[0])), json.dumps(weights, indent=1)
    )
    WEIGHTS_FILE.write_text(one_feature_a_line + "\n", "utf-8")
    print(f"Wrote {WEIGHTS_FILE}; 'kg build' puts the weights in a snapshot.")


if __name__ == "__main__":
    main()
