"""What the client returns. Each value is whole: reading it never goes back to the server."""

from dataclasses import dataclass
from typing import Any

import neo4j
from neo4j.graph import Node, Path, Relationship

Row = dict[str, Any]


@dataclass(frozen=True, slots=True)
class Word:
    """A word as one sense's dictionary lists it. `rank` is the sense's place among the word's senses."""

    lemma: str
    form: str
    pos: str
    language: str
    rank: int | None
    count: int | None
    key: str | None


@dataclass(frozen=True, slots=True)
class Gloss:
    id: str
    kind: str
    text: str


@dataclass(frozen=True, slots=True)
class Alignment:
    """`relation` reads from the sense `start` to the sense `end`, both given by id."""

    start: str
    end: str
    relation: str | None
    score: float | None
    method: str | None
    reviewed: bool


@dataclass(frozen=True, slots=True)
class Sense:
    id: str
    name: str
    source: str
    pos: str
    definition: str
    pagerank: float | None
    ppr: float | None
    category: str | None
    ili: str | None
    url: str | None
    retired: bool
    words: tuple[Word, ...]
    glosses: tuple[Gloss, ...]
    alignments: tuple[Alignment, ...]

    @property
    def examples(self) -> tuple[str, ...]:
        return tuple(gloss.text for gloss in self.glosses if gloss.kind == "example")


def sense_from(record: neo4j.Record) -> Sense:
    """From a record of cypher/client/senses.cypher."""
    _, _, fields, words, glosses, alignments = record
    parts: tuple[Any, ...] = (
        tuple([Word(*word) for word in sorted(words, key=lambda word: word[0])]),
        tuple([Gloss(*gloss) for gloss in glosses]),
        tuple([Alignment(*link) for link in sorted(alignments, key=lambda link: link[:2])]),
    )
    return Sense(*fields, *parts)


def plain(value: Any) -> Any:
    """A driver's value as dicts, lists and standard types, which JSON and pandas take."""
    match value:
        case None | str() | int() | float():
            return value
        case Relationship():
            return {"type": value.type, **plain(dict(value))}
        case Node() | dict():
            return {name: plain(item) for name, item in value.items()}
        case Path():
            steps = zip(value.relationships, value.nodes[1:], strict=True)
            return plain([value.start_node, *(part for step in steps for part in step)])
        case neo4j.time.Duration():
            return value.iso_format()
        case list() | tuple():
            return [plain(item) for item in value]
        case neo4j.time.DateTime() | neo4j.time.Date() | neo4j.time.Time():
            return value.to_native()
    return value
