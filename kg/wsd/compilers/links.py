"""The undirected graph that `ppr` walks: relations, and links from glosses to their words."""

from typing import Literal

import numpy as np
from scipy import sparse

from kg.rank.push import PushCache
from kg.snapshot.arrays import Array, frozen, pack
from kg.wsd.material import Material, select
from kg.wsd.matrix import matrix_arrays, summed_matrix
from kg.wsd.scorers.ppr import TOP, stored_adjacency
from kg.wsd.tuning import Tuning

LendingPolicy = Literal["leave", "normalise", "remove"]

LIKELIEST = 3
GLOSS_WEIGHT = 0.35
EXAMPLE_WEIGHT = 0.5
LENT_WEIGHT = 0.5
WEAKEST_LINK = 0.03
STORED_WORDS = 16_000


def relevance(material: Material) -> Array:
    """For each word, from 0 to 1: its rarity in the glosses, so that "used" and "be" count little."""
    mentions = material.mentions
    own = (mentions.word >= 0) & ~material.glosses.is_lent[mentions.gloss]
    uses = np.bincount(mentions.word[own], minlength=len(material.table.word_term))
    senses = material.table.sense_count + 1
    return np.clip(np.log(senses / (uses + 1)) / np.log(senses), 0, 1).astype(np.float32)


def _word_senses(material: Material, weights: Array) -> sparse.csr_array:
    table = material.table
    shape = len(table.word_term), table.sense_count
    return summed_matrix(weights, table.pair_word, table.pair_sense, shape)


def _is_likely(material: Material) -> Array:
    """Where the order means nothing, senses that are equally likely are linked alike."""
    if material.order is None:
        return GLOSS_WEIGHT * material.shares >= WEAKEST_LINK
    return material.ranks < LIKELIEST


def _gloss_links(material: Material, lent: bool) -> sparse.csr_array:
    """Senses by senses: a gloss's word links to the sense it is known to have, else to its likeliest ones."""
    table, glosses, mentions = material.table, material.glosses, material.mentions
    mentions = select(mentions, (mentions.word >= 0) & (glosses.is_lent[mentions.gloss] == lent))
    senses = glosses.sense[mentions.gloss]
    gloss_weights = (glosses.weight * np.where(glosses.is_example, EXAMPLE_WEIGHT, 1)).astype(np.float32)
    weights = GLOSS_WEIGHT * gloss_weights[mentions.gloss] * relevance(material)[mentions.word]
    known, count = mentions.sense >= 0, table.sense_count
    shape = count, len(table.word_term)
    words = sparse.csr_array((weights[~known], (senses[~known], mentions.word[~known])), shape=shape)
    # A gloss that uses its own headword says nothing about that word's other senses.
    words -= words.multiply(_word_senses(material, np.ones(len(table.pair_word))).T)
    likeliest = _word_senses(material, np.where(_is_likely(material), material.shares, 0))
    exact = sparse.csr_array((weights[known], (senses[known], mentions.sense[known])), shape=(count, count))
    links = words @ likeliest + exact
    links.data = np.where(links.data < WEAKEST_LINK, 0, np.minimum(links.data, GLOSS_WEIGHT))
    links.eliminate_zeros()
    return links


def _with_loans(own: sparse.csr_array, lent: sparse.csr_array, policy: LendingPolicy) -> sparse.csr_array:
    """A sense that borrowed nothing has fewer edges. `normalise` gives each sense the total weight that it
    had before borrowing; `remove` drops the gloss links of those that found no match."""
    links = own + LENT_WEIGHT * lent
    if policy == "leave":
        return links
    scale = lent.sum(axis=1) > 0 if policy == "remove" else own.sum(axis=1) / (links.sum(axis=1) + 1e-9)
    return sparse.diags_array(scale.astype(np.float32)) @ links


def symmetric(links: sparse.csr_array) -> sparse.csr_array:
    links = links.maximum(links.T).tocsr()
    links -= sparse.diags_array(links.diagonal())
    return links


def compile_links(material: Material, policy: LendingPolicy = "normalise") -> dict[str, Array]:
    """`restarts` has a row for each word, by its senses' frequency, and then a row for each single sense."""
    links = _gloss_links(material, lent=False)
    if material.has_loans:
        links = _with_loans(links, _gloss_links(material, lent=True), policy)
    graph = symmetric(links.maximum(material.related()))
    single = sparse.eye_array(material.table.sense_count, dtype=np.float32, format="csr")
    return {
        **matrix_arrays("graph", graph),
        **matrix_arrays("restarts", sparse.vstack([_word_senses(material, material.shares), single], "csr")),
        **pack("relation_kinds", (kind.encode() for kind in material.relation_kinds)),
        "relations": material.relations,
    }


def compile_ppr(material: Material, policy: LendingPolicy = "normalise") -> dict[str, Array]:
    """The graph, and the ranks of the corpus's commonest words, which every worker would else compute."""
    links, tuning, table = frozen(compile_links(material, policy)), Tuning(), material.table
    graph, restarts = stored_adjacency(links, "graph"), stored_adjacency(links, "restarts")
    counts = np.bincount(table.pair_word, material.counts)
    words = np.argsort(-counts, kind="stable")[: min(STORED_WORDS, np.count_nonzero(counts))].astype(np.int32)
    slots = np.full(len(restarts.degree), -1, np.int32)
    slots[words] = np.arange(len(words))
    settings = tuning.damping, tuning.tolerance
    ranks = PushCache(graph, restarts, *settings, TOP, slots=1).fetch(words)
    return {**links, "stored_settings": np.array(settings), "stored_slot": slots, "stored_ranks": ranks}
