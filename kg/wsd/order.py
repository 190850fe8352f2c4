"""Whether the order of a dictionary's senses means anything, judged from its own definitions.

Definitions mostly use a word in its common senses. So where those come first, context alone, with the
order hidden, favours early senses when the definitions themselves are tagged.
"""

from dataclasses import replace

import numpy as np

from kg.snapshot.arrays import owners
from kg.snapshot.dictionary import Dictionary
from kg.text.analyzer import Analyzer
from kg.wsd import model
from kg.wsd.batch import make_batch
from kg.wsd.compiling import compiled
from kg.wsd.inventory import Inventory
from kg.wsd.material import Material
from kg.wsd.tuning import Tuning

FEWEST_SENSES = 1_000
USUAL_LEAN = 1.2
"""The lean toward early senses, over how decisive context is: 1.1 in GCIDE, 1.6 in Wiktionary and WordNet."""
ODDS = 100
"""How much likelier the evidence must be under an arbitrary order than under a usual one."""


def is_arbitrary(dictionary: Dictionary, analyzer: Analyzer, material: Material) -> bool:
    table = dictionary.table
    if table.sense_count < FEWEST_SENSES:
        return False
    definitions = np.flatnonzero(~dictionary.gloss_is_example)
    texts = [dictionary.gloss_texts[gloss] for gloss in definitions.tolist()]
    units = analyzer.analyze(texts)
    batch = make_batch(table, texts, units, units.lexicon == 0)
    row, at, pair, sense = batch.choices
    sizes, target = np.diff(at), owners(at)
    defined = dictionary.gloss_sense[definitions][owners(units.bounds)[row]]
    counts = (sizes > 1) & (np.bincount(target, sense == defined[target], len(row)) == 0)
    if not counts.any():
        return False
    weights = model.weights_for("combined", "small glosses")
    blind = Inventory(table, compiled(replace(material, order=None)), "combined", weights, Tuning(prior=0))
    departure = blind.score(batch).chances - 1 / sizes[target]
    earliness = -np.log1p(material.ranks[pair])
    earliness -= (np.bincount(target, earliness) / sizes)[target]
    # The uses of one word err together, so each word is one observation, and a common one counts little more.
    word = table.pair_word[pair[at[:-1]]]
    weight = counts / np.sqrt(np.maximum(np.bincount(word, counts)[word], 1))
    scale = weight @ (np.bincount(target, earliness**2) / sizes)
    leans = np.bincount(word, weight * np.bincount(target, earliness * departure)) / scale
    usual = USUAL_LEAN * np.average(np.bincount(target, departure**2), weights=weight)
    return bool(usual * (usual / 2 - leans.sum()) > np.log(ODDS) * (leans @ leans))
