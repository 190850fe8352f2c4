"""MediaWiki's XML dumps, streamed."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace

from kg.errors import InputError
from kg.formats.xml import iter_elements
from kg.progress import progress
from kg.records import Entry, Source
from kg.sources import Request
from kg.sources.layout import UnreadableError, require_mostly_read
from kg.sources.wiki.pages import Page

_WIKIS = ("wikipedia", "wiktionary")


def dated(request: Request) -> Source:
    """The source, with the date in the file's name as its version, or else that name."""
    date = re.search(r"(?<!\d)20\d\d(?:-?\d\d-?\d\d)?(?!\d)", request.path.name)
    return replace(request.source, version=date[0] if date else request.path.name)


def read_pages(request: Request, wanted: Callable[[str], bool], skipped: Counter[str]) -> Iterator[Page]:
    """The newest revision of each wanted page of the main namespace. The text of others is not touched."""
    path, found = request.path, False
    with progress(f"Reading {path.name}", path.stat().st_size) as advance:
        for element in iter_elements(path, "page", "siteinfo", advance=advance):
            found = True
            title = element.findtext("{*}title")
            if title is None:
                site = element.findtext("{*}sitename", "").lower()
                if site in _WIKIS and site != request.source.kind:
                    raise InputError(f"{path} is a dump of {site.title()}; load it with 'kg add {site}'")
            elif element.findtext("{*}ns", "0") != "0":
                skipped["pages outside the main namespace"] += 1
            elif not wanted(title):
                skipped["pages for other words"] += 1
            else:
                revision = (element.findall("{*}revision") or [element])[-1]
                redirect = element.find("{*}redirect")
                target = None if redirect is None else redirect.get("title", "")
                yield Page(title, revision.findtext("{*}id", ""), revision.findtext("{*}text", ""), target)
    if not found:
        raise InputError(f"{path} is not a MediaWiki dump; give a pages-articles XML file")


def parse_pages(request: Request, pages: Iterable[Page], parse: Callable[[Page], Entry]) -> Iterator[Entry]:
    """The entries that have senses. A file that is mostly unreadable is an error."""
    read = 0
    for page in pages:
        try:
            entry = parse(page)
        except UnreadableError as reason:
            request.skipped[f"pages with {reason}"] += 1
            request.unread.add(page.title)
            continue
        if entry.senses:
            read += 1
            yield entry
    require_mostly_read(request, read)
