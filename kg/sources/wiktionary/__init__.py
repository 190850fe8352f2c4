"""English Wiktionary, from an XML dump or from wiktextract's JSON Lines."""

from collections.abc import Iterable

from kg.formats.files import open_text
from kg.records import Entry, Source
from kg.sources import Request
from kg.sources.wiki.dump import dated, parse_pages, read_pages
from kg.sources.wiktionary.wikitext import parse_page
from kg.sources.wiktionary.wiktextract import read_entries
from kg.text.terms import fold


def read(request: Request) -> tuple[Source, Iterable[Entry]]:
    with open_text(request.path) as file:
        is_xml = file.read(1000).lstrip().startswith("<")
    if not is_xml:
        return dated(request), read_entries(request)
    words = request.words
    pages = read_pages(request, lambda title: words is None or fold(title) in words, request.skipped)
    entries = parse_pages(request, pages, lambda page: parse_page(page, request.source, request.skipped))
    return dated(request), entries
