"""The compiled dictionary of `lesk`: `tf·isf` for each entry, without the terms whose `isf` is 0."""

import numpy as np
from scipy import sparse

from kg.snapshot.arrays import Array, find, group_pointers, owners
from kg.wsd.compilers.definitions import is_common
from kg.wsd.material import NO_DOCUMENT, Material, select
from kg.wsd.matrix import summed_matrix
from kg.wsd.scorers.lesk import LeskVariant

PAPER = LeskVariant()


def _term_counts(material: Material, variant: LeskVariant) -> tuple[sparse.csr_array, Array]:
    """Senses by terms. A block is a sense's examples and corpus sentences, and the glosses lent to it.

    A dictionary with no example or sentence of its own has only its definitions to offer.
    """
    usage, marks, glosses, mentions = material.usage, material.marks, material.glosses, material.mentions
    terms, counts = variant.terms(usage)
    is_lent = material.lent_marks
    defines = ~glosses.is_example & (glosses.is_lent | is_lent.all())
    mentions = select(mentions, defines[mentions.gloss] & mentions.is_content)
    vocabulary, columns = np.unique(np.append(terms[counts], mentions.lemma), return_inverse=True)
    used, defined = np.split(columns, [counts.sum()])
    senses, sentences = material.table.sense_count, len(usage.bounds) - 1
    by_sentence = summed_matrix(
        np.ones(len(used)), usage.sentence[counts], used, (sentences, len(vocabulary))
    )
    weights = np.where(marks.document == NO_DOCUMENT, marks.weight, 1)

    def blocks(lent: bool) -> sparse.csr_array:
        shows = summed_matrix(weights * (is_lent == lent), marks.sense, marks.sentence, (senses, sentences))
        weight = (glosses.weight * (glosses.is_lent == lent))[mentions.gloss]
        definitions = summed_matrix(weight, glosses.sense[mentions.gloss], defined, (senses, len(vocabulary)))
        return shows.minimum(1) @ by_sentence + definitions

    own = blocks(lent=False)
    if material.has_loans:
        own += _telling(material, own, blocks(lent=True), vocabulary)
    return own, vocabulary


def _telling(
    material: Material, own: sparse.csr_array, lent: sparse.csr_array, vocabulary: Array
) -> sparse.csr_array:
    """Loans, less common words and the sense's own headwords.

    Lesk has no prior, so one such word in a rare sense's short block would beat the first sense.
    """
    table = material.table
    lent.data[is_common(np.bincount((own + lent).indices), material)[lent.indices]] = 0
    terms = find(vocabulary, table.word_term[table.pair_word])
    return lent - lent.multiply(summed_matrix(terms >= 0, table.pair_sense, terms.clip(0), lent.shape).sign())


def compile_lesk(material: Material, variant: LeskVariant = PAPER) -> dict[str, Array]:
    table = material.table
    if material.lent_marks.all():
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
