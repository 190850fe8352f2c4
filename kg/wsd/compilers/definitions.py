"""François's definition graph, kept as its two factors: senses to lemmas, and lemmas to senses."""

import numpy as np
from scipy import sparse

from kg.snapshot.arrays import Array, find
from kg.wsd.material import Material, select
from kg.wsd.matrix import matrix_arrays
from kg.wsd.scorers.definitions import FUNCTION_WORD, IRRELEVANT, RELEVANT

COMMONEST = 0.002


def is_common(senses_using: Array, material: Material) -> Array:
    """A word used by more than that share of the senses, and by over 20, says little about any of them."""
    return senses_using > max(20, COMMONEST * material.table.sense_count)


def compile_definitions(material: Material) -> dict[str, Array]:
    """A lemma's column is that of its first word. The weight of an entry says what kind of word it is."""
    table, glosses = material.table, material.glosses
    mentions = select(material.mentions, ~glosses.is_example[material.mentions.gloss])
    lemmas = find(table.word_term, mentions.lemma)
    mentions, lemmas = select(mentions, lemmas >= 0), lemmas[lemmas >= 0]
    shape = table.sense_count, len(table.word_term)
    senses = glosses.sense[mentions.gloss]
    uses = sparse.csr_array((mentions.is_content + np.float32(1e-3), (senses, lemmas)), shape=shape)
    common = is_common(np.bincount(uses.indices), material)[uses.indices]
    uses.data = np.where(uses.data < 1, FUNCTION_WORD, np.where(common, IRRELEVANT, RELEVANT))
    return matrix_arrays("uses", uses)
