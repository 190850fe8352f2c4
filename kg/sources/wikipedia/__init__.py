"""Wikipedia's first sentences, from an XML dump.

An article is one sense of its title, of the titles that redirect to it, and of each word whose
disambiguation page lists it. Those may come anywhere in the dump, so it is read twice.
"""

import re
import sqlite3
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import closing

from kg.records import Entry, Source
from kg.sources import Request
from kg.sources.wiki.dump import dated, parse_pages, read_pages
from kg.sources.wiki.pages import Page
from kg.sources.wikipedia.articles import candidates, headword, is_disambiguation, is_list, parse_article
from kg.text.terms import fold

_TO_SECTION = re.compile(r"[^\[]*\[\[[^\[\]#]*#")


def read(request: Request) -> tuple[Source, Iterable[Entry]]:
    return dated(request), _entries(request)


def _entries(request: Request) -> Iterator[Entry]:
    with closing(sqlite3.connect("")) as links:
        _gather_links(request, links)

        def aliases(title: str) -> dict[str, int]:
            return dict(
                links.execute("SELECT word, min(rank) FROM aliases WHERE title = ? GROUP BY word", [title])
            )

        def parse(page: Page) -> Entry:
            if page.redirect is not None:
                request.skipped["redirects"] += 1
            elif is_disambiguation(page):
                request.skipped["disambiguation pages"] += 1
            elif is_list(page.title):
                request.skipped["lists"] += 1
            elif (entry := parse_article(page, request.source, aliases(page.title))).senses:
                return entry
            else:
                request.skipped["lists"] += 1
            return Entry(page.title)

        pages = read_pages(
            request, lambda title: _covers(request, title) or bool(aliases(title)), request.skipped
        )
        yield from parse_pages(request, pages, parse)


def _covers(request: Request, title: str) -> bool:
    return request.words is None or fold(headword(title)) in request.words


def _gather_links(request: Request, links: sqlite3.Connection) -> None:
    """Fill the table `aliases`. It is on disk, because the English Wikipedia has ten million redirects."""
    links.execute("CREATE TABLE redirects (title TEXT PRIMARY KEY, target TEXT) WITHOUT ROWID")
    links.execute("CREATE TABLE aliases (title TEXT, word TEXT, rank INTEGER)")
    for page in read_pages(request, lambda title: True, Counter()):
        titles: Iterable[tuple[int, str]] = ()
        if page.redirect is not None:
            # An article's first sentence does not define a word that leads to one of its sections.
            if not _TO_SECTION.match(page.text):
                links.execute("INSERT OR REPLACE INTO redirects VALUES (?, ?)", [page.title, page.redirect])
                titles = [(1, page.redirect)] if _covers(request, page.title) else ()
        elif _covers(request, page.title) and is_disambiguation(page):
            titles = enumerate(candidates(page.text), 2)
        word = headword(page.title)
        links.executemany(
            "INSERT INTO aliases VALUES (?, ?, ?)", [(title, word, rank) for rank, title in titles]
        )
    links.execute(
        "UPDATE aliases SET title = (SELECT target FROM redirects WHERE title = aliases.title) "
        "WHERE title IN (SELECT title FROM redirects)"
    )
    links.execute("CREATE INDEX aliases_by_title ON aliases (title)")
