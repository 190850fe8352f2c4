"""What speaks for a sense before any context is read."""

import numpy as np

from kg.snapshot.arrays import Array
from kg.text.units import Tag
from kg.wsd.material import Material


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
    places = _places(material)
    ranks = places * ((word_counts > 0) | (material.order is not None))
    own_examples = material.glosses.is_example & ~material.glosses.is_lent

    def tally(of_senses: Array, weights: Array | None = None) -> Array:
        return np.bincount(of_senses, weights, minlength=table.sense_count)[senses]

    columns = [
        np.log(counts + 0.5),
        counts > 0,
        -np.log1p(ranks),
        ranks == 0,
        np.log1p(tally(senses, counts) - counts),
        np.log(tally(senses)),
        table.arrays["pair_is_head"],
        np.log1p(tally(material.relations[:, :2].ravel())),
        np.log1p(tally(material.glosses.sense[own_examples])),
    ]
    return {
        "features": np.column_stack([column.astype(np.float16) for column in columns]),
        "familiarity": np.log1p(word_counts).astype(np.float32),
        "places": places.astype(np.float32),
    }
