"""A user's own glossary: a row for each sense."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from kg.errors import InputError
from kg.formats.tables import Row, read_table
from kg.records import Entry, Sense, Source
from kg.sources import Request, check_entry_size
from kg.sources.listing import Ranks, pos_named, tidy
from kg.text.terms import fold

_REQUIRED = {"lemma": ["word", "term", "headword"], "definition": ["gloss", "meaning", "description"]}
_OPTIONAL = {
    "pos": ["part of speech", "upos", "word class"],
    "id": ["sense id"],
    "aliases": ["alias", "synonyms", "synonym"],
    "examples": ["example"],
    "labels": ["label"],
    "url": ["link"],
}


def read(request: Request) -> tuple[Source, Iterator[Entry]]:
    return replace(request.source, version=request.path.name), _entries(request)


def _entries(request: Request) -> Iterator[Entry]:
    ranks = Ranks()
    for row, forms in _distinct_rows(request):
        if request.wants(forms[0]):
            cell = row.values.get
            pos = pos_named(_text(cell("pos")))
            sense = Sense(
                pos,
                _text(cell("definition")),
                ranks.words(forms, pos),
                local_id=_text(cell("id")) or None,
                examples=_several(cell("examples"), r"[|\n]"),
                labels=_names(cell("labels")),
            )
            yield Entry(forms[0], (sense,), url=_text(cell("url")) or None)


def _distinct_rows(request: Request) -> list[tuple[Row, list[str]]]:
    """Each sense's row and words. Rows with one id and one definition list synonyms."""
    found: dict[Any, tuple[Row, dict[str, None]]] = {}
    sizes: dict[str, tuple[int, int]] = {}
    for row in read_table(request.path, _REQUIRED, _OPTIONAL):
        where = f"{request.path}, line {row.line}"
        for name in "lemma", "definition", "id":
            if isinstance(row.values.get(name), list | dict):
                raise InputError(f"{where}: the {name} is not a single text; give each sense its own line")
        lemma, definition, pos, sense_id = (
            _text(row.values.get(n)) for n in ("lemma", "definition", "pos", "id")
        )
        if not fold(lemma) or not definition:
            request.skipped[f"rows with no {'definition' if fold(lemma) else 'lemma'}"] += 1
            continue
        first, forms = found.setdefault(sense_id or (lemma, pos_named(pos), definition), (row, {}))
        if first is row and request.wants(lemma):  # the sync would tell only once every row is in memory
            senses, size = sizes.get(lemma, (0, 0))
            sizes[lemma] = senses + 1, size + len(definition)
            check_entry_size(lemma, *sizes[lemma])
        if _text(first.values["definition"]) != definition:
            raise InputError(
                f"{where}: the id {sense_id!r} is on line {first.line} too; give each sense its own"
            )
        request.skipped["repeated rows"] += lemma in forms
        forms |= dict.fromkeys((lemma, *_names(row.values.get("aliases"))))
    return [(row, list(forms)) for row, forms in found.values()]


def _text(cell: Any) -> str:
    return "" if cell is None else tidy(str(cell))


def _several(cell: Any, separator: str) -> tuple[str, ...]:
    parts = cell if isinstance(cell, list) else re.split(separator, "" if cell is None else str(cell))
    return tuple(filter(None, map(_text, parts)))


def _names(cell: Any) -> tuple[str, ...]:
    """A comma divides names only where nothing else does, and never inside a number (`2,4-D`)."""
    return _several(cell, r"[|;\n]" if re.search(r"[|;\n]", str(cell)) else r"(?<!\d),|,(?!\d)")
