"""Latent semantic analysis: each sense is a document of its own and its neighbours' words."""

from typing import Any

import numpy as np
from scipy import linalg, sparse

from kg.snapshot.arrays import Array, Arrays, find, quantised, quantised_in_parts
from kg.text.units import Tag
from kg.wsd.compilers.links import symmetric
from kg.wsd.material import NO_DOCUMENT, Material, select
from kg.wsd.scorers.topics import NEAR

WIDTH = 192
POWER_STEPS = 4
SPREAD = 0.9
HEADWORD_WEIGHT = 0.7
EXAMPLE_WEIGHT = 0.5
LENT_WEIGHT = 0.7


def _corpus_contexts(material: Material) -> tuple[Array, Array, Array]:
    """Sense, term and weight of the words around each tagged one. A common sense's count for less."""
    usage, marks = material.usage, select(material.marks, material.marks.document != NO_DOCUMENT)
    steps = np.delete(np.arange(-NEAR, NEAR + 1), NEAR)
    rows = (marks.row[:, None] + steps).clip(0, len(usage.tag) - 1)
    mark, place = np.nonzero(
        (usage.tag[rows] <= Tag.UNKNOWN) & (usage.sentence[rows] == marks.sentence[:, None])
    )
    senses = marks.sense[mark]
    return senses, usage.lemma[rows[mark, place]], np.bincount(marks.sense)[senses] ** -0.6


def _documents(material: Material, vocabulary: Array | None) -> tuple[sparse.csr_array, Array]:
    """Senses by terms, and the terms: a sense's headwords, gloss words and corpus contexts."""
    table, glosses, mentions = material.table, material.glosses, material.mentions
    gloss = mentions.gloss[mentions.is_content]
    weights = (
        glosses.weight
        * np.where(glosses.is_example, EXAMPLE_WEIGHT, 1)
        * np.where(glosses.is_lent, LENT_WEIGHT, 1)
    )
    parts = [
        (glosses.sense[gloss], mentions.lemma[mentions.is_content], weights.astype(np.float32)[gloss]),
        (table.pair_sense, table.word_term[table.pair_word], HEADWORD_WEIGHT * np.sqrt(material.shares)),
        _corpus_contexts(material),
    ]
    if vocabulary is None:
        vocabulary = np.unique(np.concatenate([lemmas for _, lemmas, _ in parts]))
    documents = sparse.csr_array((table.sense_count, len(vocabulary)), dtype=np.float32)
    for senses, lemmas, counts in parts:
        terms = find(vocabulary, lemmas)
        found = terms >= 0
        documents += sparse.csr_array(
            (counts[found], (senses[found], terms[found])), documents.shape, np.float32
        )
    return documents.sqrt(), vocabulary


def _scaled_rows(matrix: sparse.csr_array, scales: Array) -> sparse.csr_array:
    return sparse.diags_array(scales.astype(np.float32)) @ matrix


def _unit(vectors: Array) -> Array:
    vectors /= np.maximum(np.sqrt(np.einsum("ij,ij->i", vectors, vectors)), 1e-9)[:, None]
    return vectors


def _neighbours(material: Material) -> sparse.csr_array:
    """A sense takes after its relations, and least after those that have very many."""
    related = symmetric(material.related())
    scales = 1 / np.sqrt(np.maximum(related.sum(axis=1), 1))
    return _scaled_rows(_scaled_rows(related, scales).T.tocsr(), SPREAD * scales)


def _spread(neighbours: sparse.csr_array, vectors: Any) -> Any:
    """Add what lies one and two relations away, to dense or sparse rows."""
    result = vectors
    for _ in range(2 if neighbours.nnz else 0):
        result = neighbours @ result
        result += vectors
    return result


def _term_space(documents: sparse.csr_array, neighbours: sparse.csr_array) -> tuple[Array, Array]:
    """A randomised truncated SVD (Halko, Martinsson and Tropp, 2011) of the spread tf-idf documents."""
    count, uses = documents.shape[0] + 1, np.bincount(documents.indices, minlength=documents.shape[1])
    idf = (np.log(count / (uses + 3)) / np.log(count)).clip(0.05).astype(np.float32)
    weighted = documents @ sparse.diags_array(idf)
    weighted = _scaled_rows(weighted, 1 / np.sqrt(weighted.power(2).sum(axis=1) + 1e-12))
    basis = np.random.default_rng(0).standard_normal((len(idf), WIDTH), np.float32)
    for _ in range(POWER_STEPS):
        basis = weighted.T @ _spread(neighbours, _spread(neighbours, weighted @ basis))
        values, axes = linalg.eigh((basis.T @ basis).astype(np.float64))
        basis = basis @ (axes / np.sqrt(np.maximum(values, values[-1] * 1e-6 + 1e-20))).astype(np.float32)
    terms, scales = quantised(_unit(basis))
    return terms, scales * idf**2


def compile_topics(material: Material, hub: Arrays | None = None) -> dict[str, Array]:
    """With the topics of a `hub`, senses are placed among its terms, so even a glossary has them."""
    documents, vocabulary = _documents(material, None if hub is None else hub["vocabulary"])
    neighbours = _neighbours(material)
    terms, term_scales = (
        _term_space(documents, neighbours) if hub is None else (hub["terms"], hub["term_scales"])
    )
    term_vectors = terms * term_scales[:, None]
    identity = sparse.eye_array(documents.shape[0], dtype=np.float32, format="csr")

    def sense_vectors(rows: slice) -> Array:
        reach = _spread(neighbours, identity[:, rows]).T.tocsr()
        reached = np.unique(reach.indices)
        return _unit(reach[:, reached] @ _unit(documents[reached] @ term_vectors))

    senses, sense_scales = quantised_in_parts(sense_vectors, documents.shape[0], WIDTH)
    arrays = {"terms": terms, "term_scales": term_scales, "senses": senses, "sense_scales": sense_scales}
    return {"vocabulary": vocabulary, **arrays}
