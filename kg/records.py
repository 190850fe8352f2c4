"""What every source yields and the graph stores. Nothing here knows a source by name."""

import re
from dataclasses import dataclass
from typing import Literal

POS_LETTERS = "nvarx"
"""Noun, verb, adjective, adverb, and `x` for unknown or other, which matches any."""

_LETTER_OF_TAG = {"NOUN": "n", "PROPN": "n", "VERB": "v", "ADJ": "a", "ADV": "r"}
_OFFSET = re.compile(r"^(?:wn:|(.+:))?(\d{8})-?([nvasr])$")


def pos_letter(tag: str) -> str:
    """The letter for a Universal Dependencies tag; `x` for all but content words."""
    return _LETTER_OF_TAG.get(tag.upper(), "x")


@dataclass(frozen=True, slots=True)
class Source:
    """A dictionary or corpus. `ordered` says that its senses are listed commonest first."""

    id: str
    name: str
    kind: str
    version: str = ""
    licence: str = ""
    url: str = ""
    language: str = "en"
    role: Literal["dictionary", "corpus"] = "dictionary"
    ordered: bool = True


@dataclass(frozen=True, slots=True)
class Word:
    """One word for a sense. `form` is spelt as the dictionary spells it, with spaces: `St. Louis`.

    `rank` counts from 1 among the word's senses of this part of speech. `key` is the dictionary's
    own id for the pair. `inflections` are irregular forms, such as `wolves`.
    """

    form: str
    rank: int
    count: int = 0
    key: str | None = None
    inflections: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Sense:
    """A sense as a source gives it. With no `local_id`, the sync mints one and keeps it across edits.

    `relations` are pairs of a relationship type and a local id. `parent` is the position, among the
    entry's senses, of the sense that this one refines. `form_of` marks an entry such as "plural of
    wolf". `category` is a coarse class (`noun.animal`); `frames` are WordNet's verb frame numbers.
    """

    pos: str
    definition: str
    words: tuple[Word, ...]
    local_id: str | None = None
    name: str | None = None
    examples: tuple[str, ...] = ()
    labels: tuple[str, ...] = ()
    relations: tuple[tuple[str, str], ...] = ()
    parent: int | None = None
    form_of: str | None = None
    category: str | None = None
    frames: tuple[int, ...] = ()
    ili: str | None = None


@dataclass(frozen=True, slots=True)
class Mark:
    """A token to be tagged, or whose sense is known. Any one of `keys` is right.

    A key is a sense key, a sense id, or the id that the dictionary itself gave the sense.
    """

    token: int
    id: str = ""
    keys: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Sentence:
    """Given tokens, with their offsets in `text`. A multiword is one token, with spaces.

    `lemmas` are lower case, with spaces, or empty where none was given. `tags` are Universal
    Dependencies parts of speech, or empty.
    """

    text: str
    starts: tuple[int, ...]
    tokens: tuple[str, ...]
    lemmas: tuple[str, ...]
    tags: tuple[str, ...]
    marks: tuple[Mark, ...] = ()


@dataclass(frozen=True, slots=True)
class Entry:
    """A dictionary page, or a corpus document: the unit of sync."""

    title: str
    senses: tuple[Sense, ...] = ()
    sentences: tuple[Sentence, ...] = ()
    revision: str | None = None
    url: str | None = None


def converse(relation: str) -> str:
    """An alignment's relation, read from the other end."""
    return {"broader": "narrower", "narrower": "broader"}.get(relation, relation)


def offset_id(name: str) -> str:
    """WordNet's own id for `02084071n`, `wn:02084071n` or a satellite's `-s`; any other name as it is."""
    return _OFFSET.sub(lambda found: f"{found[1] or ''}{found[2]}-{found[3].replace('s', 'a')}", name)
