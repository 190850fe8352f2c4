"""Wiktextract's JSON Lines: one record for each word, etymology and part of speech."""

import sqlite3
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import closing
from itertools import groupby
from operator import itemgetter
from typing import Any

import orjson

from kg.errors import InputError
from kg.formats.files import open_text
from kg.progress import progress
from kg.records import Entry
from kg.sources import Request
from kg.sources.layout import UnreadableError, require_mostly_read
from kg.sources.wiki.markup import plain
from kg.sources.wiki.pages import page_url
from kg.sources.wiktionary.senses import POS_OF_NAME, Parent, SenseList, irregular, split_labels
from kg.text.terms import fold

_INFLECTION_TAGS = {"plural", "past", "participle", "third-person", "comparative", "superlative"}
_STRUCTURAL_TAGS = {"alt-of", "form-of", "no-gloss"}


def read_entries(request: Request) -> Iterator[Entry]:
    """A word's records may lie anywhere in the file, so they are gathered in a temporary table first."""
    read = 0
    with closing(sqlite3.connect("")) as table:
        table.execute("CREATE TABLE records (word TEXT, record BLOB)")
        table.executemany("INSERT INTO records VALUES (?, ?)", _wanted_records(request))
        rows = table.execute("SELECT word, record FROM records ORDER BY word, rowid")
        for word, group in groupby(rows, itemgetter(0)):
            senses = SenseList(word, request.skipped)
            try:
                for _, record in group:
                    add_record(senses, orjson.loads(record))
            except (UnreadableError, AttributeError, LookupError, TypeError):
                request.skipped["unreadable entries"] += 1
                senses.senses.clear()
            if senses.senses:
                read += 1
                yield Entry(word, tuple(senses.senses), url=page_url(request.source.url, word))
            else:
                request.unread.add(word)
    require_mostly_read(request, read)


def _wanted_records(request: Request) -> Iterator[tuple[str, bytes]]:
    language = request.source.language
    with (
        progress(f"Reading {request.path.name}", request.path.stat().st_size) as advance,
        open_text(request.path, advance=advance) as lines,
    ):
        for number, line in enumerate(lines, 1):
            if line.isspace():
                continue
            try:
                record = orjson.loads(line)
                word = record.get("word")
            except (orjson.JSONDecodeError, AttributeError):
                raise InputError(
                    f"{request.path}, line {number}: not a wiktextract record; "
                    "if the file was cut short, download it again"
                ) from None
            if not isinstance(word, str) or not word.strip():
                request.skipped["redirects" if "redirect" in record else "records with no word"] += 1
            elif str(record.get("lang_code") or language).strip().lower() != language:
                request.skipped["records in other languages"] += 1
            elif request.words is not None and fold(word) not in request.words:
                request.skipped["records for other words"] += 1
            else:
                yield word, orjson.dumps({key: record.get(key) for key in ("pos", "senses", "forms")})


def add_record(senses: SenseList, record: dict[str, Any]) -> None:
    """A sub-sense lists its parents' glosses before its own. They need not be listed by themselves."""
    pos = POS_OF_NAME.get((record.get("pos") or "").strip().lower(), "x")
    inflections = irregular(senses.title, _inflected(record["forms"])) if record.get("forms") else ()
    parents: dict[tuple[str, ...], Parent] = {(): Parent()}
    for sense in record.get("senses") or ():
        glosses = sense.get("glosses") or [""]
        *above, gloss = [glosses] if isinstance(glosses, str) else glosses
        path: tuple[str, ...] = ()
        for heading in above:
            parent, path = parents[path], (*path, heading)
            if path not in parents:
                labels = _labels(sense, heading)
                parents[path] = senses.add(pos, _text(heading), parent, labels, inflections=inflections)
        tags = (tag.strip() for tag in sense.get("tags") or () if tag not in _STRUCTURAL_TAGS)
        base = sense.get("form_of") or sense.get("alt_of")
        parents[(*path, gloss)] = senses.add(
            pos,
            _text(gloss),
            parents[path],
            _labels(sense, gloss) or tags,
            _examples(sense.get("examples") or (), senses.skipped),
            base[0]["word"].strip() if base else None,
            inflections,
        )


def _labels(sense: dict[str, Any], gloss: str) -> list[str]:
    raw = next((raw for raw in sense.get("raw_glosses") or () if gloss and raw.endswith(gloss)), None)
    return split_labels(plain(raw.removesuffix(gloss)) + " -")[0] if raw else []


def _text(gloss: str) -> str:
    # Some converters leave a template's name or language argument in front of its text.
    return plain(gloss.removeprefix('"en"\n\n- ').removeprefix("non-gloss definition|"))


def _examples(examples: Iterable[dict[str, Any]], skipped: Counter[str]) -> Iterator[str]:
    for example in examples:
        if "ref" in example or example.get("type") in ("quotation", "quote"):
            skipped["quotations"] += 1
        else:
            yield _text(example.get("text") or "")


def _inflected(forms: Iterable[dict[str, Any]]) -> list[str]:
    return [
        form["form"]
        for form in forms
        if "source" not in form and _INFLECTION_TAGS.intersection(form.get("tags", ()))
    ]
