"""Everything that a snapshot is made from, read out of Neo4j once."""

from collections.abc import Collection
from dataclasses import dataclass, field, replace
from functools import cached_property

import orjson
from xxhash import xxh3_64

from kg import __version__
from kg.errors import InputError
from kg.graph.connection import Graph
from kg.graph.export import read_alignments, read_documents, read_hubs, read_senses, read_sources
from kg.progress import track
from kg.records import Entry, Source
from kg.snapshot.dictionary import Dictionary
from kg.snapshot.links import Links, Loans
from kg.text.analyzer import Analyzer
from kg.wsd.material import Material, analyse
from kg.wsd.order import is_arbitrary


@dataclass
class Contents:
    graph: Graph
    sources: list[Source]
    hubs: dict[str, str]
    dictionaries: dict[str, Dictionary]
    documents: list[Entry]
    _hashes: dict[str, str] = field(default_factory=dict, init=False)
    _is_arbitrary: dict[str, bool] = field(default_factory=dict, init=False)

    @classmethod
    def read(cls, graph: Graph, without: Collection[str] = ()) -> "Contents":
        sources = read_sources(graph)
        if unknown := set(without) - {source.id for source in sources}:
            raise InputError(f"there is no source '{min(unknown)}'; 'kg status' lists them")
        sources = [source for source in sources if source.id not in without]
        dictionaries = {}
        documents: list[Entry] = []
        for source in sources:
            if source.role == "dictionary":
                senses = track(read_senses(graph, source.id), f"Exporting {source.id}")
                dictionary = Dictionary.gather(source, senses)
                if dictionary.table.sense_count:
                    dictionaries[source.id] = dictionary
            documents += track(read_documents(graph, source.id), f"Exporting {source.id}")
        return cls(graph, sources, read_hubs(graph, dictionaries), dictionaries, documents)

    @cached_property
    def links(self) -> Links:
        """Read on first use, so that alignment can run on `dictionaries` first."""
        return Links(self.dictionaries, read_alignments(self.graph))

    def hub_of(self, id: str) -> str:
        return self.hubs[self.dictionaries[id].source.language]

    def documents_for(self, id: str) -> list[Entry]:
        """The documents that are tagged with this dictionary's senses."""
        prefix = f"{id}:"
        return [
            document
            for document in self.documents
            if any(
                key.startswith(prefix) for s in document.sentences for mark in s.marks for key in mark.keys
            )
        ]

    def loans(self, id: str) -> Loans | None:
        return self.links.loans(id) if id == self.hub_of(id) else None

    def analyzer(self, id: str) -> Analyzer:
        return Analyzer([self.dictionaries[id].lexicon], self.dictionaries[self.hub_of(id)].lexicon)

    def material(self, id: str, edited: Dictionary | None = None) -> Material:
        dictionary, analyzer = edited or self.dictionaries[id], self.analyzer(id)
        material = analyse(dictionary, analyzer, self.documents_for(id), self.loans(id))
        if id not in self._is_arbitrary:
            # Any other kind has a hub or a corpus to overrule its order.
            is_doubtful = material.kind(id != self.hub_of(id)) == "small order"
            self._is_arbitrary[id] = is_doubtful and is_arbitrary(dictionary, analyzer, material)
        return replace(material, order=None) if self._is_arbitrary[id] else material

    def material_hash(self, id: str) -> str:
        """Changes whenever `material` would, loans aside, or the topics that it takes from its hub."""
        if id not in self._hashes:
            self._hashes[id] = self._hash(id)
        return self._hashes[id]

    def loans_hash(self, id: str) -> str:
        loans = orjson.dumps(self.loans(id), default=list, option=orjson.OPT_SERIALIZE_NUMPY)
        return xxh3_64(loans).hexdigest()

    def _hash(self, id: str) -> str:
        dictionary, hub = self.dictionaries[id], self.hub_of(id)
        source = dictionary.source
        content = xxh3_64(
            orjson.dumps([__version__, dictionary.content_hash, source.language, source.ordered])
        )
        for document in self.documents_for(id):
            content.update(orjson.dumps(document))
        if id != hub:
            content.update(self.material_hash(hub).encode())
        return content.hexdigest()
