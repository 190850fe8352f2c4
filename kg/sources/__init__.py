"""Readers that turn dictionaries and corpora into records. None of them touches the graph."""

import re
from collections import Counter
from collections.abc import Container, Iterable
from dataclasses import dataclass, field, replace
from importlib import import_module
from pathlib import Path

from kg.errors import InputError, LimitError
from kg.formats.files import check_expansion
from kg.records import Entry, Source
from kg.settings import Settings
from kg.sources.kinds import KINDS, Kind
from kg.text.terms import fold

_SOURCE_ID = re.compile(r"\w[\w.-]{0,63}")
MAX_ENTRY_ITEMS = 20_000  # an entry is one transaction
MAX_ENTRY_BYTES = 32 << 20


@dataclass(frozen=True)
class Request:
    """What a reader is given. It returns `source`, refined from the file, and a lazy stream of entries.

    `words` are folded headwords to keep, or None for all. The reader counts what it leaves out in
    `skipped`, by reason, and raises a `KgError` if the file is cut short. `unread` takes the titles of
    entries that are there but could not be read, so that the sync keeps what it has of them.
    """

    path: Path
    settings: Settings
    source: Source
    words: Container[str] | None = None
    gold: Path | None = None
    skipped: Counter[str] = field(default_factory=Counter)
    unread: set[str] = field(default_factory=set)

    def wants(self, headword: str) -> bool:
        return self.words is None or fold(headword) in self.words


@dataclass(frozen=True)
class Reading:
    """`skipped` and `unread` fill up as `entries` is consumed."""

    source: Source
    entries: Iterable[Entry]
    skipped: Counter[str]
    unread: set[str]


def check_entry_size(title: str, items: int, size: int) -> None:
    if items > MAX_ENTRY_ITEMS or size > MAX_ENTRY_BYTES:
        raise LimitError(
            f"the entry {title[:80]!r} is past the limit of {MAX_ENTRY_ITEMS:,} senses or sentences "
            f"and {MAX_ENTRY_BYTES >> 20} MB; split it"
        )


def kind_named(name: str) -> Kind:
    if name.lower() not in KINDS:
        raise InputError(
            f"{name!r} is not a kind of source; choose one of {', '.join(KINDS)}, "
            "as in 'kg add table glossary.csv'"
        )
    return KINDS[name.lower()]


def describe(kind: str, name: str | None = None, language: str | None = None) -> Source:
    """The kind's own description, under the name and language that the user chose."""
    source = kind_named(kind).source
    if name is not None and not _SOURCE_ID.fullmatch(name):
        raise InputError(f"{name!r} cannot name a source; use up to 64 letters, digits, '.', '_' and '-'")
    if language and not language_code(language):
        raise InputError(f"{language!r} is not a language code; give one such as en, sl or pl")
    source_id = name or source.id
    language = language_code(language or source.language)
    return replace(source, id=source_id, name=source.name or source_id, language=language)


def language_code(tag: str) -> str:
    """`en` for `en-GB`, so that words are shared; empty if it is no language tag."""
    match = re.fullmatch(r"([a-z]{2,3})(?:[-_].*)?", tag.strip().lower())
    return match[1] if match else ""


def check_request(kind: str, path: Path | None, has_words: bool = False, has_gold: bool = False) -> None:
    """Refuse what cannot work, before a server is started for it."""
    found = kind_named(kind)
    if path is None and not found.built_in:
        raise InputError(f"{kind} needs a path: {found.reads}")
    if path is not None and not path.exists() and not Path(f"{path}{found.suffix}").exists():
        raise InputError(f"{path} does not exist; check the path")
    if has_words and not found.by_headword:
        raise InputError(f"a {kind} source is loaded whole; leave out --words")
    if has_gold and found.source.kind != "corpus":
        raise InputError(f"a {kind} source has no key file; leave out --gold")


def read(
    kind: str,
    path: Path | None,
    settings: Settings,
    *,
    name: str | None = None,
    language: str | None = None,
    words: Container[str] | None = None,
    gold: Path | None = None,
) -> Reading:
    source = describe(kind, name, language)
    check_request(kind, path, words is not None, gold is not None)
    if path is None:
        from kg.sources.nltk_data import corpus_path

        path = corpus_path(settings, source.kind)
    check_expansion(path)
    request = Request(path, settings, source, words, gold)
    source, entries = import_module(f"kg.sources.{source.kind}").read(request)
    return Reading(source, entries, request.skipped, request.unread)
