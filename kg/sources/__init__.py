"""Readers that turn dictionaries and corpora into records. None of them touches the graph."""

import re
from collections import Counter
from collections.abc import Container, Iterable
from dataclasses import dataclass, field, replace
from importlib import import_module
from pathlib import Path

from kg.errors import InputError
from kg.records import Entry, Source
from kg.settings import Settings
from kg.sources.kinds import KINDS, Kind

_SOURCE_ID = re.compile(r"\w[\w.-]{0,63}")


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


@dataclass(frozen=True)
class Reading:
    """`skipped` and `unread` fill up as `entries` is consumed."""

    source: Source
    entries: Iterable[Entry]
    skipped: Counter[str]
    unread: set[str]


def kind_named(name: str) -> Kind:
    if name.lower() not in KINDS:
        raise InputError(f"{name!r} is not a kind of source; choose one of {', '.join(KINDS)}")
    return KINDS[name.lower()]


def describe(kind: str, name: str | None = None, language: str | None = None) -> Source:
    """The kind's own description, under the name and language that the user chose."""
    source = kind_named(kind).source
    if name is not None and not _SOURCE_ID.fullmatch(name):
        raise InputError(f"{name!r} cannot name a source; use up to 64 letters, digits, '.', '_' and '-'")
    return replace(source, id=name or source.id, language=(language or source.language).lower())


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
    if path is None:
        if not kind_named(kind).built_in:
            raise InputError(f"{kind} needs a path: {kind_named(kind).reads}")
        from kg.sources.nltk_data import corpus_path

        path = corpus_path(settings, source.kind)
    elif not path.exists():
        raise InputError(f"{path} does not exist; check the path")
    request = Request(path, settings, source, words, gold)
    source, entries = import_module(f"kg.sources.{source.kind}").read(request)
    return Reading(source, entries, request.skipped, request.unread)
