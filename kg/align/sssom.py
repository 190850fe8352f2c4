"""Links as SSSOM/TSV, the Simple Standard for Sharing Ontological Mappings."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any
from urllib.parse import quote

from more_itertools import chunked

from kg import __version__
from kg.formats.rows import printable
from kg.formats.saving import replacing
from kg.formats.tables import csv_text
from kg.graph.export import read_sources

if TYPE_CHECKING:
    from kg.graph.connection import Graph

COLUMNS = (
    *("subject_id", "subject_label", "predicate_id", "predicate_modifier", "object_id", "object_label"),
    *("mapping_justification", "confidence", "comment"),
)
# SKOS names the object's side: a narrower subject has a *broad* match.
PREDICATES = {
    "exact": "skos:exactMatch",
    "narrower": "skos:broadMatch",
    "broader": "skos:narrowMatch",
    "related": "skos:relatedMatch",
}
_JUSTIFICATIONS = {
    "tfidf": "semapv:LexicalSimilarityThresholdMatching",
    "text": "semapv:LexicalSimilarityThresholdMatching",
    "graph": "semapv:CompositeMatching",
    "neural": "semapv:CompositeMatching",
}
_STANDARD_PREFIXES = {
    "semapv": "https://w3id.org/semapv/vocab/",
    "skos": "http://www.w3.org/2004/02/skos/core#",
}
_RESERVED = {*_STANDARD_PREFIXES, "owl", "rdf", "rdfs", "sssom", "xsd", "linkml"}


def _prefix(source: str) -> str:
    """A prefix is an XML name: it begins with a letter, and here it is kept to ASCII."""
    prefix = re.sub(r"[^\w.-]", lambda match: f"_{ord(match[0]):x}", source, flags=re.ASCII)
    return prefix if prefix[0].isalpha() and prefix not in _RESERVED else f"kg_{prefix}"


def _curie(source: str, id: str) -> str:
    return f"{_prefix(source)}:{quote(id.removeprefix(f'{source}:'), safe='')}"


def _header(graph: "Graph", used: list[str]) -> Iterator[str]:
    prefixes = {_prefix(id): f"urn:sensegraph:{quote(id)}:" for id in used} | _STANDARD_PREFIXES
    credits = (
        " ".join(
            filter(
                None,
                (f"{source.id}: {source.name}", source.version, source.licence and f"({source.licence})"),
            )
        )
        for source in read_sources(graph)
        if source.id in used
    )
    facts = {
        "mapping_set_id": f"urn:sensegraph:alignments:{'+'.join(map(quote, used))}",
        "license": "https://w3id.org/sssom/license/unspecified",
        "mapping_tool": "sensegraph",
        "mapping_tool_version": __version__,
        "comment": f"Labels quote these dictionaries, whose licences apply. {'; '.join(credits)}",
    }
    yield "# curie_map:\n"
    yield from (f"#   {json.dumps(prefix)}: {json.dumps(iri)}\n" for prefix, iri in prefixes.items())
    yield from (f"# {name}: {json.dumps(value)}\n" for name, value in facts.items())


def _row(link: Any) -> list[Any]:
    subject, other = ((_curie(*end[:2]), printable(f"{', '.join(end[2])}: {end[3]}")) for end in link["ends"])
    if link["rejected"]:
        predicate = "skos:exactMatch", "Not"
    else:
        predicate = PREDICATES.get(link["relation"], PREDICATES["exact"]), ""
    if link["decided"]:
        evidence = "semapv:ManualMappingCuration", 1.0
    else:
        evidence = _JUSTIFICATIONS.get(link["method"], "semapv:UnspecifiedMatching"), link["score"]
    return [*subject, *predicate, *other, *evidence, printable(link["note"] or "")]


def export_sssom(graph: "Graph", path: Path, source: str | None = None, target: str | None = None) -> int:
    """Write and count the links and rejections between live senses: all, or those of one pairing."""
    wanted = [id for id in (source, target) if id]
    [[used]] = graph.read("align/linked_sources", sources=wanted)
    count = 0
    with replacing(path) as file:
        file.write(("".join(_header(graph, sorted(used))) + "\t".join(COLUMNS) + "\n").encode())
        for links in chunked(graph.read("align/mappings", sources=wanted), 5_000):
            file.write(csv_text(map(_row, links), "\t").replace("\r\n", "\n").encode())
            count += len(links)
    return count
