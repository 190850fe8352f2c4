"""What speaks for a sense before any context is read."""

import numpy as np

from kg.snapshot.arrays import Array
from kg.text.units import Tag
from kg.wsd.material import Material

WORDNET_SLOPE = 1.65
"""On held-out SemCor, the use of WordNet's senses falls with this power of their rank."""
USUAL_TRUST = 0.5
"""How steep that fall is elsewhere, as a share: Wiktionary's slope is 0.94, and GCIDE's 0.63."""
_DOUBT = 20.0


def order_trust(material: Material) -> float:
    """How much the order tells, as a share of what WordNet's does, where there is a sample to measure it."""
    if not material.has_sample:
        return 1.0
    if material.order is None:
        return 0.0
    from scipy.optimize import minimize_scalar  # slow to import, and few builds get this far

    counts, words = material.counts, material.table.pair_word
    steps = -WORDNET_SLOPE * np.log1p(material.ranks)

    def misfit(trust: float) -> float:
        totals = np.bincount(words, np.exp(trust * steps))[words]
        return _DOUBT * (trust - USUAL_TRUST) ** 2 - float(counts @ (trust * steps - np.log(totals)))

    return round(float(minimize_scalar(misfit, bounds=(0, 1), method="bounded").x), 2)


def _places(material: Material) -> Array:
    """Senses with no part of speech match any, but come after those of the same lemma that have one."""
    table = material.table
    lemmas = table.word_term.searchsorted(table.word_term)[table.pair_word]
    is_typed = table.word_pos[table.pair_word] != Tag.UNKNOWN
    return material.ranks + np.where(is_typed, 0, np.bincount(lemmas, is_typed)[lemmas])


def compile_prior(material: Material) -> dict[str, Array]:
    """Columns follow `PriorScorer.features`."""
    table, counts = material.table, material.counts
    senses, words = table.pair_sense, table.pair_word
    word_counts = np.bincount(words, counts)[words]
    places, trust = _places(material), order_trust(material)
    ranks = places * ((word_counts > 0) | (material.order is not None))

    def tally(of_senses: Array, weights: Array | None = None) -> Array:
        return np.bincount(of_senses, weights, minlength=table.sense_count)[senses]

    columns = [
        np.log(counts + 0.5),
        counts > 0,
        -trust * np.log1p(ranks),
        trust * (ranks == 0),
        np.log1p(tally(senses, counts) - counts),
        np.log(tally(senses)),
        table.arrays["pair_is_head"],
        np.log1p(tally(material.relations[:, :2].ravel())),
        np.log1p(tally(material.glosses.sense[material.glosses.is_example])),
    ]
    return {
        "features": np.column_stack([column.astype(np.float16) for column in columns]),
        "familiarity": np.log1p(word_counts).astype(np.float32),
        "places": places.astype(np.float32),
    }
