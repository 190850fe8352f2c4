"""The compiled dictionary of `lesk`: `tf·isf` for each entry, without the terms whose `isf` is 0."""

import numpy as np
from scipy import sparse

from kg.snapshot.arrays import Array, group_pointers, owners
from kg.wsd.material import Material
from kg.wsd.scorers.lesk import LeskVariant

PAPER = LeskVariant()


def _term_counts(material: Material, variant: LeskVariant) -> tuple[sparse.csr_array, Array]:
    """Senses by terms. A block is a sense's examples and corpus sentences, and the definitions lent to it.

    A dictionary with no example or sentence at all has only its definitions to offer.
    """
    usage, marks, glosses, mentions = material.usage, material.marks, material.glosses, material.mentions
    terms, counts = variant.terms(usage)
    defines = ~glosses.is_example & (glosses.is_lent | (len(marks.sense) == 0))
    chosen = defines[mentions.gloss] & mentions.is_content
    vocabulary, columns = np.unique(np.append(terms[counts], mentions.lemma[chosen]), return_inverse=True)
    used, defined = np.split(columns, [counts.sum()])
    senses, sentences = material.table.sense_count, len(usage.bounds) - 1
    by_sentence = sparse.csr_array(
        (np.ones(len(used), np.float32), (usage.sentence[counts], used)), shape=(sentences, len(vocabulary))
    )
    weights = np.where(marks.document < 0, marks.weight, 1).astype(np.float32)
    shows = sparse.csr_array((weights, (marks.sense, marks.sentence)), shape=(senses, sentences)).minimum(1)
    gloss = mentions.gloss[chosen]
    definitions = sparse.csr_array(
        (glosses.weight[gloss].astype(np.float32), (glosses.sense[gloss], defined)),
        shape=(senses, len(vocabulary)),
    )
    return shows @ by_sentence + definitions, vocabulary


def compile_lesk(material: Material, variant: LeskVariant = PAPER) -> dict[str, Array]:
    table = material.table
    if not len(material.marks.sense):
        variant = variant._replace(lemmas=True)  # a definition seldom has a word in the text's own form
    counts, vocabulary = _term_counts(material, variant)
    sizes = np.diff(table.word_at)
    pairs = np.flatnonzero(sizes[table.pair_word] > 1)
    blocks = counts[table.pair_sense[pairs]]
    pair = pairs[owners(blocks.indptr)]
    keys = table.pair_word[pair].astype(np.int64) << 32 | blocks.indices
    order = np.argsort(keys, kind="stable")
    keys, pair = keys[order], pair[order]
    word = table.pair_word[pair]
    blocks_with_term = np.diff(np.flatnonzero(np.diff(keys, prepend=-1, append=-1)))
    weight = blocks.data[order] * np.log(sizes[word] / blocks_with_term.repeat(blocks_with_term))
    kept = weight > 0
    keys, pair, word, weight = keys[kept], pair[kept], word[kept], weight[kept]
    return {
        "variant": np.array(variant),
        "vocabulary": vocabulary,
        "at": group_pointers(word, len(sizes)),
        "term": keys.astype(np.int32),
        "place": (pair - table.word_at[word]).astype(np.int32),
        "weight": (weight / np.sqrt(np.bincount(pair, weight**2))[pair]).astype(np.float32),
    }
