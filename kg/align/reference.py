"""Features from a large English dictionary's graph, through which glosses with no word in common can meet."""

import shutil
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from rapidfuzz import fuzz, process
from scipy import sparse

from kg import __version__
from kg.align.candidates import Candidates, Features, Reading
from kg.align.kernels import cosines, coverage, dense_dots, rank_matrix, unit
from kg.align.wording import tokens
from kg.errors import SnapshotError
from kg.progress import progress
from kg.rank.push import PushCache
from kg.records import POS_LETTERS
from kg.settings import Settings
from kg.snapshot.arrays import Array, Arrays, find, owners, unpack_all
from kg.snapshot.dictionary import Dictionary
from kg.snapshot.folder import Draft, Snapshot, digest
from kg.snapshot.table import SenseTable
from kg.text.analyzer import Analyzer
from kg.text.lexicon import Lexicon, is_english
from kg.text.terms import term
from kg.text.units import Tag
from kg.wsd.compilers.links import compile_links
from kg.wsd.compilers.topics import compile_topics
from kg.wsd.material import analyse
from kg.wsd.scorers.ppr import stored_adjacency

DAMPING = 0.85
TOLERANCE = 1e-3
TOP = 48
CACHED_WORDS = 50_000
SAME_DEFINITION = 90
_ABOVE = b"HYPERNYM", b"INSTANCE_HYPERNYM", b"SIMILAR_TO", b"TOPIC_DOMAIN", b"PERTAINYM"
_USUAL = {"target_share": -2.0, "target_rank": 1.0, "target_degree": 1.8, "target_synonyms": 0.5}


def can_be_reference(lexicon: Lexicon) -> bool:
    return is_english(lexicon.language) and not lexicon.is_glossary


def _compile(hub: Dictionary, draft: Draft) -> None:
    """From the hub's own text and relations, so that no earlier alignment or tagging feeds back."""
    material = analyse(replace(hub, meanings=hub.meanings[:0]), Analyzer([hub.lexicon]))
    draft.describe(hub.source.id)
    with progress(f"Preparing to align to {hub.source.id}"):
        draft.add(hub.source.id, "ppr", compile_links(material))
        draft.add(hub.source.id, "topics", compile_topics(material))
    draft.seal()


class _Bags(NamedTuple):
    """A row for each reading, weighted by rarity: its lemmas, and its words as nodes to restart from."""

    lemmas: sparse.csr_array
    words: sparse.csr_array


class Reference:
    """`links` and `topics` are what the tagger's compilers of those names give."""

    def __init__(self, table: SenseTable, lexicon: Lexicon, links: Arrays, topics: Arrays) -> None:
        self.table, self._topics, self._degree = table, topics, links["graph_degree"]
        self._analyzer = Analyzer([lexicon])
        graph, restarts = stored_adjacency(links, "graph"), stored_adjacency(links, "restarts")
        self._ranks = PushCache(graph, restarts, DAMPING, TOLERANCE, TOP, CACHED_WORDS)
        # A sense comes up once or twice, and would only push common words out of their cache.
        self._sense_ranks = PushCache(graph, restarts, DAMPING, TOLERANCE, TOP, 1)
        self._vocabulary = topics["vocabulary"]
        # A term's vector is as long as the square of its inverse document frequency.
        self._term_lengths = np.sqrt(np.einsum("ij,ij->i", *[topics["terms"]] * 2, dtype=np.float32)) + 1e-9
        self._rarity = np.sqrt(self._term_lengths * topics["term_scales"]).astype(np.float64)
        self._names = self._lemma_rows(table.pair_sense, table.word_term[table.pair_word], table.sense_count)
        relations, kinds = links["relations"], np.array(unpack_all(links, "relation_kinds"), "S")
        above = relations[np.isin(kinds, _ABOVE)[relations[:, 2]]]
        around = relations[(kinds != b"ANTONYM")[relations[:, 2]]]
        self._above = _incidence(above[:, 0], above[:, 1], (table.sense_count,) * 2)
        self._around = _incidence(around[:, 0], around[:, 1], (table.sense_count,) * 2)
        self._around += self._around.T
        counts = table.arrays["pair_count"] + 1.0
        self._shares = counts / np.bincount(table.pair_word, counts)[table.pair_word]

    @classmethod
    def of_hub(cls, hub: Dictionary, settings: Settings) -> "Reference":
        """Compiling takes some seconds, so the result is kept until the hub changes."""
        id = hub.source.id
        folder = settings.home / "alignments" / "reference" / digest([__version__, id, hub.content_hash])

        def stored() -> "Reference":
            kept = Snapshot(folder)
            return cls(hub.table, hub.lexicon, kept.group(id, "ppr"), kept.group(id, "topics"))

        with suppress(SnapshotError):
            return stored()
        shutil.rmtree(folder.parent, ignore_errors=True)
        folder.mkdir(parents=True, exist_ok=True)
        _compile(hub, Draft(folder))
        return stored()

    @classmethod
    def published(cls, snapshot: Snapshot) -> "Reference | None":
        """The snapshot's English hub, if it has one that is large enough."""
        for id, part in snapshot.parts.items():
            if part["hub"] == id:
                lexicon = Lexicon(snapshot.group(id, "lexicon"), part["language"])
                if can_be_reference(lexicon):
                    table = SenseTable(id, snapshot.group(id, "table"))
                    return cls(table, lexicon, snapshot.group(id, "ppr"), snapshot.group(id, "topics"))
        return None

    def readings(self, word: str, pos: str) -> list[Reading]:
        table = self.table
        return [
            Reading.of(table, pair, word)
            for pair in table.pairs_of_lemma(term(word))
            if pos in ("x", POS_LETTERS[table.word_pos[table.pair_word[pair]]])
        ]

    @staticmethod
    def recognise(reading: Reading, known: list[Reading]) -> Reading | None:
        """The one of `known` that has this reading's definition, give or take a correction."""
        found = process.extractOne(
            reading.definition,
            [other.definition for other in known],
            scorer=fuzz.ratio,
            processor=lambda text: " ".join(tokens(text)),
            score_cutoff=SAME_DEFINITION,
        )
        return known[found[2]] if found else None

    def features(self, pairs: Candidates, anchored: bool) -> Features:
        """With `anchored`, the targets are this dictionary's own senses, and their places in it count too."""
        source, target = self._bags(pairs.sources), self._bags(pairs.targets)
        source_ranks, target_ranks = self._walked(source.words), self._walked(target.words)
        source_topic, target_topic = self._topic(source.lemmas), self._topic(target.lemmas)
        features = {
            "lemmas": np.sqrt(cosines(source.lemmas, target.lemmas, pairs)),
            "ppr": np.sqrt(cosines(source_ranks, target_ranks, pairs)),
            "topic": dense_dots(source_topic, target_topic, pairs),
        }
        if not anchored:
            return features
        own = np.array([reading.pair for reading in pairs.targets], np.int64)
        placed = self._features_of_place(pairs, np.maximum(own, 0), source.lemmas, source_ranks, source_topic)
        # A pair file may quote another edition, with a few senses that this one lacks.
        is_known = own[pairs.target] >= 0
        for name, values in placed.items():
            stand_in = features.get(name.partition("_of_")[0], _USUAL.get(name, 0))
            features[name] = np.where(is_known, values, stand_in)
        return features

    def _features_of_place(
        self, pairs: Candidates, own: Array, lemmas: sparse.csr_array, ranks: sparse.csr_array, topic: Array
    ) -> Features:
        """Of the targets' places in the graph, given the sources' lemmas, ranks and topics."""
        table = self.table
        senses = table.pair_sense[own].astype(np.int64)
        synonyms, above = self._names[senses], self._above[senses] @ self._names
        examples = self._read(
            [" ".join(reading.examples[:4]) for reading in pairs.targets], pairs.targets
        ).lemmas
        surroundings = (self._around[senses] @ self._names).sign() @ sparse.diags_array(
            self._rarity
        ) + examples
        sense_ranks = rank_matrix(self._sense_ranks.fetch(senses + len(table.word_term)), table.sense_count)
        sense_topic = unit(self._topics["senses"][senses].astype(np.float32))
        return {
            "synonyms": np.sqrt(coverage(lemmas, synonyms, pairs)),
            "hypernyms": np.sqrt(coverage(lemmas, above, pairs)),
            "surroundings": np.sqrt(coverage(lemmas, surroundings, pairs)),
            "ppr_of_sense": np.sqrt(cosines(ranks, sense_ranks, pairs)),
            "topic_of_sense": dense_dots(topic, sense_topic, pairs),
            "topic_of_surroundings": dense_dots(topic, self._topic(surroundings), pairs),
            "target_share": np.log(self._shares[own])[pairs.target],
            "target_rank": np.log1p(own - table.word_at[table.pair_word[own]])[pairs.target],
            "target_degree": np.log1p(self._degree[senses])[pairs.target],
            "target_synonyms": np.log(np.maximum(synonyms.sum(axis=1), 1))[pairs.target],
        }

    def _bags(self, readings: list[Reading]) -> _Bags:
        return self._read(["; ".join((reading.text, *reading.synonyms)) for reading in readings], readings)

    def _read(self, texts: list[str], readings: list[Reading]) -> _Bags:
        units = self._analyzer.analyze(texts)
        rows, words = owners(units.bounds), self.table.words_of(units)
        headwords = np.array([term(reading.word) for reading in readings], np.uint64)
        content = (units.tag <= Tag.UNKNOWN) & (units.lemma != headwords[rows])
        lemmas = self._lemma_rows(rows[content], units.lemma[content], len(texts))
        lemmas.data *= self._rarity[lemmas.indices]
        known = content & (words >= 0)
        restarts = _incidence(rows[known], words[known], (len(texts), len(self.table.word_term)))
        restarts.data *= self._rarity[find(self._vocabulary, self.table.word_term[restarts.indices])]
        return _Bags(lemmas, restarts)

    def _lemma_rows(self, rows: Array, lemmas: Array, count: int) -> sparse.csr_array:
        columns = find(self._vocabulary, lemmas)
        return _incidence(rows[columns >= 0], columns[columns >= 0], (count, len(self._vocabulary)))

    def _walked(self, words: sparse.csr_array) -> sparse.csr_array:
        """Each gloss's Personalized PageRank, as the sum of its words' own."""
        used = np.unique(words.indices).astype(np.int64)
        return words[:, used] @ rank_matrix(self._ranks.fetch(used), self.table.sense_count)

    def _topic(self, lemmas: sparse.csr_array) -> Array:
        used = np.unique(lemmas.indices)
        vectors = self._topics["terms"][used] / self._term_lengths[used, None]
        return unit(lemmas[:, used].astype(np.float32) @ vectors)


def _incidence(rows: Array, columns: Array, shape: tuple[int, ...]) -> sparse.csr_array:
    return sparse.csr_array((np.ones(len(rows)), (rows, columns)), shape=shape).sign()
