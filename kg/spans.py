"""What the tagger returns."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Protocol

from kg.records import Sentence


class Block(NamedTuple):
    """A stretch of a document that is tagged on its own; `offset` is where its text begins there.

    With `sentences`, their tokens, lemmas and tags are used as given, and `text` is their texts
    joined by newlines.
    """

    doc: str | int
    offset: int
    text: str
    sentences: tuple[Sentence, ...] | None = None


@dataclass(frozen=True, slots=True)
class Counterpart:
    """The same meaning in another dictionary."""

    id: str
    relation: str
    score: float
    url: str | None


@dataclass(frozen=True, slots=True)
class Sense:
    """One sense of one word. `key` is the dictionary's own id for the pair: WordNet's sense key."""

    id: str
    name: str
    key: str
    lemma: str
    pos: str
    definition: str
    source: str
    rank: int
    count: int
    category: str | None = None
    ili: str | None = None
    url: str | None = None
    synonyms: tuple[str, ...] = ()
    examples: tuple[str, ...] = ()
    aligned: tuple[Counterpart, ...] = ()


class Candidate(NamedTuple):
    """A sense that a span could have, and the probability that it does."""

    sense: Sense
    score: float


@dataclass(frozen=True, slots=True)
class Clue:
    """A context word that spoke for the chosen sense, and the method that heard it."""

    text: str
    start: int
    end: int
    weight: float
    method: str


@dataclass(frozen=True, slots=True)
class Step:
    """A sense on a path through the graph; `relation` links it to the step before."""

    id: str
    name: str
    definition: str
    relation: str | None


@dataclass(frozen=True, slots=True)
class Explanation:
    """`shares` split the chosen sense's lead over its closest rival, in log odds, among the methods.

    `clues` come strongest first, and `path` runs from the strongest to the chosen sense.
    """

    shares: dict[str, float]
    clues: tuple[Clue, ...]
    path: tuple[Step, ...]

    def to_dict(self) -> dict[str, Any]:
        """What `dataclasses.asdict` gives, in a tenth of its time."""
        clues, path = (
            tuple({name: getattr(part, name) for name in part.__slots__} for part in parts)
            for parts in (self.clues, self.path)
        )
        return {"shares": dict(self.shares), "clues": clues, "path": path}


class Evidence(Protocol):
    """The scored block behind a span. It is consulted only when a caller asks for more than the answer."""

    def candidates(self, unit: int) -> list[Candidate]: ...

    def explain(self, unit: int) -> Explanation: ...


@dataclass(slots=True)
class Span:
    """A tagged word or phrase. `start` and `end` count code points in the untouched text.

    For given tokens, `unit` is the token's position in its block.
    """

    doc: str | int
    start: int
    end: int
    text: str
    pos: str
    sense: Sense
    confidence: float
    unit: int = field(repr=False, compare=False)
    evidence: Evidence = field(repr=False, compare=False)

    @property
    def lemma(self) -> str:
        return self.sense.lemma

    @property
    def id(self) -> str:
        return self.sense.id

    @property
    def name(self) -> str:
        return self.sense.name

    @property
    def key(self) -> str:
        return self.sense.key

    @property
    def definition(self) -> str:
        return self.sense.definition

    @property
    def category(self) -> str | None:
        return self.sense.category

    @property
    def ili(self) -> str | None:
        return self.sense.ili

    @property
    def aligned(self) -> tuple[Counterpart, ...]:
        return self.sense.aligned

    @property
    def candidates(self) -> list[Candidate]:
        """Every sense that was considered, likeliest first."""
        return self.evidence.candidates(self.unit)

    def explain(self) -> Explanation:
        return self.evidence.explain(self.unit)

    def synset(self) -> Any:
        """This span's sense as an NLTK synset."""
        from kg.interop.nltk import to_synset

        return to_synset(self.sense)

    def to_dict(self, explain: bool = False) -> dict[str, Any]:
        """The object that `--format jsonl` prints."""
        sense = self.sense
        row: dict[str, Any] = {
            "doc": self.doc,
            "start": self.start,
            "end": self.end,
            "text": self.text,
            "lemma": sense.lemma,
            "pos": self.pos,
            "id": sense.id,
            "name": sense.name,
            "key": sense.key,
            "definition": sense.definition,
            "confidence": self.confidence,
            "category": sense.category,
            "ili": sense.ili,
            "aligned": [
                {"id": other.id, "relation": other.relation, "score": other.score, "url": other.url}
                for other in sense.aligned
            ],
        }
        if explain:
            row["candidates"] = [
                {"id": c.sense.id, "name": c.sense.name, "definition": c.sense.definition, "score": c.score}
                for c in self.candidates
            ]
            row["explanation"] = self.explain().to_dict()
        return row


class Tagged(list[Span]):
    """The spans of one text, in order. It shows itself as a page in Jupyter."""

    def __init__(self, text: str, spans: Iterable[Span] = ()) -> None:
        super().__init__(spans)
        self.text = text

    def _repr_html_(self) -> str:
        from kg.formats.html import notebook_view

        return notebook_view(self)
