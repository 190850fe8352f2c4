"""All that a token's spelling says, before any context, as one fixed-size record for the kernels."""

import struct
from collections.abc import Sequence
from typing import NamedTuple, Protocol

import numpy as np

from kg.text.keys import digest, key, shift
from kg.text.units import Case, Tag

Array = np.ndarray

SMALL, CAPITALISED, ALL_CAPS, SILENT = map(int, Case)
"""`Case` as plain numbers, which kernels can compare with an array's."""

# Kinds: parts of speech split by inflection, so that choosing a kind also chooses the lemma.
NOUN, PLURAL, NAME, VERB, VERB_S, VERB_ED, VERB_ING, ADJ, ADJ_ER, ADV, ADV_ER = range(11)
FUNCTION, AUXILIARY, NUMBER, PUNCT, UNKNOWN = range(11, 16)
KINDS = 16
TAG_OF_KIND = np.array(
    [Tag.NOUN] * 3
    + [Tag.VERB] * 4
    + [Tag.ADJ] * 2
    + [Tag.ADV] * 2
    + [Tag.FUNCTION, Tag.FUNCTION, Tag.NUMBER, Tag.PUNCT, Tag.UNKNOWN],
    np.int8,
)
KINDS_OF_TAG = tuple(sum(1 << kind for kind in range(KINDS) if TAG_OF_KIND[kind] == tag) for tag in Tag)
VERB_KINDS = KINDS_OF_TAG[Tag.VERB]

# Roles: a function word's or a mark's group. An ordinary word's role is its likeliest kind.
DETERMINER, POSSESSIVE, PRONOUN, PREPOSITION, CONJUNCTION, MODAL, BE, HAVE, DO, TO = range(16, 26)
NEGATION, QUESTION, CLITIC, OTHER, STOP, COMMA, COLON, QUOTE, OPENER, CLOSER, HYPHEN, DASH = range(26, 38)
SUBJECT, EDGE = 38, 39

# Flags.
SPELT = 1
"""A glossary's term, spelt just so: `IT`, `C++`. It is a name, whatever else the letters could be."""
ACRONYM = 2
"""A dictionary's acronym that is also a pronoun: `US`, `WHO`. It is a name only inside a sentence."""
COMMON = 4
"""Capitalised here, but known only in lower case."""
ABBREVIATION, TITLE, PARTICLE, TIME, OPAQUE, PERIOD = 8, 16, 32, 64, 128, 256
MOSTLY_PREPOSITION, STANDS_ALONE, DATE = 512, 1024, 2048
PLURAL_OR_NAME = 4096
"""An ordinary plural that is also somebody's name: `Bridges`."""
COMPARATIVE = 8192
"""Regularly formed from an adjective, whether or not it has an entry of its own: `older`."""

SLOTS = FUNCTION + 1
"""A word has a lemma and a lexicon for each open kind, and one more for all the other kinds."""

WORD = np.dtype(
    [
        ("form", "u8"),
        ("key", "u8"),
        ("shift", "u8"),
        ("noun_key", "u8"),
        ("verb_key", "u8"),
        ("lemma", "u8", SLOTS),
        ("lexicon", "i1", SLOTS),
        ("length", "i4"),
        ("identity", "i4"),
        ("ambiguity", "i4"),
        ("suffix2", "i4"),
        ("suffix3", "i4"),
        ("evidence", "i2", 4),
        ("allowed", "u2"),
        ("unusual", "u2"),
        ("flags", "u2"),
        ("shape", "u1"),
        ("role", "u1"),
    ]
)
_RECORD = struct.Struct(f"={5 + SLOTS}Q{SLOTS}b5i4h3H2B")

_ROLE_OF_MARK = {
    mark: role
    for role, marks in {
        STOP: ".!?…。！？।؟",
        COMMA: ",，、",
        COLON: ":;",
        QUOTE: "\"'`",
        OPENER: "([{“‘«„¿¡",
        CLOSER: ")]}”»",
        DASH: "-–—•*#|",
    }.items()
    for mark in marks
}


class Word(NamedTuple):
    """`allowed` and `unusual` are bit sets of kinds; only a lesser lexicon offers an unusual kind.

    `senses` gives the lemma and the lexicon for each slot that has one. `noun_key` and `verb_key` are what
    else the token may stand for in a phrase. `evidence` codes how likely the likeliest kinds are.
    """

    allowed: int
    role: int
    senses: dict[int, tuple[int, int]]
    flags: int = 0
    unusual: int = 0
    noun_key: int = 0
    verb_key: int = 0
    evidence: Sequence[int] = ()


class Reader(Protocol):
    """A language's knowledge of single tokens."""

    def split(self, chunk: str) -> list[str]: ...

    def read(self, token: str, folded: str) -> Word: ...


def shape(token: str) -> int:
    """A token's own capitals, as a `Case`. `CPUs` counts as upper case."""
    if token.islower() or token == token.lower():
        return SMALL
    stem = token.removesuffix("s")
    return ALL_CAPS if len(stem) > 1 and stem.isupper() else CAPITALISED


def identity(folded: str) -> int:
    """A short hash, which features are made of."""
    return digest(folded) >> 33


def non_word(token: str) -> Word | None:
    """A number or a mark, in any language; None for a token with letters."""
    if any(map(str.isalpha, token)):
        return None
    if any(map(str.isalnum, token)):
        is_year = len(token) == 4 and "1500" <= token <= "2099"
        return Word(1 << NUMBER, NUMBER, {}, DATE * is_year)
    role = HYPHEN if token == "-" else _ROLE_OF_MARK.get(token[:1], PUNCT)
    return Word(1 << PUNCT, role, {}, PERIOD * (token == "."))


def pack(token: str, folded: str, word: Word) -> bytes:
    """The `WORD` record."""
    form = digest(folded)
    lemmas, lexicons = [form] * SLOTS, [-1] * SLOTS
    for slot, sense in word.senses.items():
        lemmas[slot], lexicons[slot] = sense
    own = NUMBER if word.role == NUMBER else form >> 33
    return _RECORD.pack(
        form,
        key(folded),
        shift(folded),
        word.noun_key,
        word.verb_key,
        *lemmas,
        *lexicons,
        len(token),
        own,
        own if word.role >= DETERMINER else (word.allowed & ~word.unusual) << 8 | word.role,
        identity(folded[-2:]),
        identity(folded[-3:]),
        *(*word.evidence, 0, 0, 0, 0)[:4],
        word.allowed,
        word.unusual,
        word.flags,
        shape(token),
        word.role,
    )
