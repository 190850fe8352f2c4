"""Latent semantic analysis of the dictionary: each sense is a document of its own and its neighbours' words."""

import numpy as np
from scipy import linalg, sparse

from kg.snapshot.arrays import Array, Arrays, find, quantised
from kg.wsd.compilers.links import symmetric
from kg.wsd.material import Material

WIDTH = 192
POWER_STEPS = 1
SPREAD = 0.7
HOPS = 2
EXPONENT = 0.0
ROWS_AT_ONCE = 50_000


def _unit_rows(matrix: sparse.csr_array) -> sparse.csr_array:
    lengths = np.sqrt(matrix.multiply(matrix).sum(axis=1))
    return sparse.diags_array(1 / np.maximum(lengths, 1e-9), dtype=np.float32) @ matrix


def _unit(vectors: Array) -> Array:
    vectors /= np.maximum(np.sqrt(np.einsum("ij,ij->i", vectors, vectors)), 1e-9)[:, None]
    return vectors


def _documents(material: Material, vocabulary: Array | None) -> tuple[sparse.csr_array, Array]:
    """Senses by terms, and the terms: a sense's headwords and the words of its glosses."""
    table, glosses, mentions = material.table, material.glosses, material.mentions
    gloss = mentions.gloss[mentions.is_content]
    lemmas = np.append(mentions.lemma[mentions.is_content], table.word_term[table.pair_word])
    senses = np.append(glosses.sense[gloss], table.pair_sense)
    gloss_weights = glosses.weight * np.where(glosses.is_example, 0.5, 1) * np.where(glosses.is_lent, 0.7, 1)
    weights = np.append(gloss_weights[gloss], 2 * np.sqrt(material.shares)).astype(np.float32)
    if vocabulary is None:
        vocabulary = np.unique(lemmas)
    terms = find(vocabulary, lemmas)
    found = terms >= 0
    shape = table.sense_count, len(vocabulary)
    return sparse.csr_array((weights[found], (senses[found], terms[found])), shape=shape).sqrt(), vocabulary


def _neighbours(material: Material) -> sparse.csr_array:
    """A sense takes after its relations, and least after those that have very many."""
    related = symmetric(material.related())
    scale = sparse.diags_array(1 / np.sqrt(np.maximum(related.sum(axis=1), 1)), dtype=np.float32)
    return SPREAD * (scale @ related @ scale)


def _spread(neighbours: sparse.csr_array, vectors: Array) -> Array:
    result = vectors
    for _ in range(HOPS):
        result = neighbours @ result
        result += vectors
    return result


def _term_vectors(documents: sparse.csr_array, neighbours: sparse.csr_array) -> Array:
    """A randomised truncated SVD (Halko, Martinsson and Tropp, 2011) of the documents after spreading."""
    basis = np.random.default_rng(0).standard_normal((documents.shape[1], WIDTH), np.float32)
    for _ in range(POWER_STEPS + 1):
        basis = documents.T @ _spread(neighbours, _spread(neighbours, documents @ basis))
        values, axes = linalg.eigh((basis.T @ basis).astype(np.float64))
        values = np.maximum(values, values[-1] * 1e-6 + 1e-20)
        basis = basis @ (axes / np.sqrt(values)).astype(np.float32)
    return basis * (values**EXPONENT).astype(np.float32)


def compile_topics(material: Material, base: Arrays | None = None) -> dict[str, Array]:
    """With the topics of a `base` dictionary, senses are placed among its terms, so a small glossary gains them."""
    documents, vocabulary = _documents(material, None if base is None else base["vocabulary"])
    neighbours = _neighbours(material)
    if base is None:
        uses = np.bincount(documents.indices, minlength=len(vocabulary))
        idf = (np.log((documents.shape[0] + 1) / (uses + 3)) / np.log(documents.shape[0] + 1)).clip(0.05)
        weighted = _unit_rows(documents @ sparse.diags_array(idf, dtype=np.float32))
        damped = weighted @ sparse.diags_array((uses + 3.0) ** -0.25, dtype=np.float32)
        terms, scales = quantised(_unit(_term_vectors(damped, neighbours)))
        base = {"vocabulary": vocabulary, "terms": terms, "term_scales": (scales * idf**2).astype(np.float32)}
    vectors = _unit(documents @ (base["terms"] * base["term_scales"][:, None]))
    senses, scales = quantised(_unit(_spread(neighbours, vectors)))
    return {**base, "senses": senses, "sense_scales": scales}
