"""The Macmillan Dictionary, which closed in 2023, from the Wayback Machine's captures."""

import re
from collections.abc import AsyncIterator, Collection
from dataclasses import replace
from functools import partial
from typing import NamedTuple
from urllib.parse import urlencode

from scrapy import Request
from scrapy.http import Response

from kg.errors import CrawlError
from kg.progress import progress, track
from kg.records import Entry
from kg.sources import describe
from kg.sources.macmillan import page_name, parse_page, slug

from .base import FetchError, SourceSpider
from .politeness import WAYBACK_CAPTURES, WAYBACK_INDEX

ENTRIES = "www.macmillandictionary.com/dictionary/british/"
LAST_DAY = "20230630235959"
ROWS_PER_QUERY = 10_000
# With more words than this, one listing of the whole site takes fewer queries than one for each word.
MAX_WORD_QUERIES = 300
MAX_FAILURES_IN_A_ROW = 3

_ROW = re.compile(r"\S+ (\d{14}) (\S+) \S+ (\S+) \S+ \S+")
_ENTRY_URL = re.compile(r"https?://[^/]+/dictionary/british/[^/?#]+/?", re.I)


class Capture(NamedTuple):
    timestamp: str
    url: str


class MacmillanSpider(SourceSpider):
    """The index names every page of a word, one for each part of speech: `love_1`, `love_2`."""

    name = kind = "macmillan"
    default_site = "https://web.archive.org"

    def home_page(self) -> str:
        return describe(self.kind).url

    async def items(self) -> AsyncIterator[Entry]:
        captures = await self._newest_captures()
        seen: set[str] = set()
        failures = 0
        for name, capture in track(sorted(captures.items()), "Fetching pages", len(captures)):
            # Plain `love` shows the page whose canonical name is `love_1`.
            first = f"{name}_1"
            if first in captures or self.is_current(
                first if first in self.stored else name, capture.timestamp
            ):
                continue
            try:
                entry = await self._entry(name, capture)
                failures = 0
            except FetchError as error:
                failures += 1
                if failures == MAX_FAILURES_IN_A_ROW:
                    raise
                self.logger.error("%s", error)
                self.errors.append(str(error))
                continue
            # A page that only redirects to another is left to that one's own, newest capture.
            if entry and entry.title not in seen and (entry.title == name or entry.title not in captures):
                seen.add(entry.title)
                yield entry

    async def _entry(self, name: str, capture: Capture) -> Entry | None:
        address = f"{self.site}/web/{capture.timestamp}id_/{capture.url}"
        try:
            final, body = await self.fetch(Request(address, meta={"limit": WAYBACK_CAPTURES}))
        except FetchError as error:
            if error.status != 404:
                raise
            self.skipped["captures that the archive has lost"] += 1
            return None
        served = re.search(r"/web/(\d{14})", final)
        if served is None or served[1] > LAST_DAY:
            self.skipped["captures from after the site closed"] += 1
            return None
        entry = self.parsed(name, partial(parse_page, body.decode(errors="replace"), name, self.skipped))
        return entry and replace(entry, revision=capture.timestamp, url=final.replace("id_/", "/", 1))

    async def _newest_captures(self) -> dict[str, Capture]:
        slugs = None
        if not self.everything:
            slugs = {*map(slug, self.require_words()), *map(_without_number, self.recheck)} - {""}
        prefixes: Collection[str] = (
            sorted(slugs) if slugs is not None and len(slugs) <= MAX_WORD_QUERIES else [""]
        )
        captures: dict[str, Capture] = {}
        for prefix in prefixes:
            async for capture in self._index(ENTRIES + prefix):
                name = page_name(capture.url)
                if slugs is None or _without_number(name) in slugs:
                    captures[name] = max(capture, captures.get(name, capture))
        if missing := len((slugs or set()) - set(map(_without_number, captures))):
            self.skipped["words with no page"] += missing
        return captures

    async def _index(self, prefix: str) -> AsyncIterator[Capture]:
        query = {
            "url": prefix,
            "matchType": "prefix",
            "to": LAST_DAY,
            "filter": "statuscode:200",
            "limit": ROWS_PER_QUERY,
            "showResumeKey": "true",
        }
        meta = {"limit": WAYBACK_INDEX, "busy": _why_not_an_index}
        with progress("Listing captures") as advance:
            while True:
                _, body = await self.fetch(
                    Request(f"{self.site}/cdx/search/cdx?{urlencode(query)}", meta=meta)
                )
                rows, key = split_index(body.decode(errors="replace"))
                for timestamp, url, status in rows:
                    if status == "200" and timestamp <= LAST_DAY and _ENTRY_URL.fullmatch(url):
                        yield Capture(timestamp, url)
                if not key:
                    return
                if key == query.get("resumeKey"):
                    raise CrawlError(f"{self.site} repeats a page of its index; try again later")
                query["resumeKey"] = key
                advance(1)


def split_index(reply: str) -> tuple[list[tuple[str, ...]], str]:
    """Timestamp, address and status of each row; and the key, after a blank line, for the rows to come."""
    rows, _, key = reply.replace("\r", "").partition("\n\n")
    return [row.groups() for row in map(_ROW.fullmatch, rows.splitlines()) if row], key.strip()


def _why_not_an_index(response: Response) -> str | None:
    reply = response.body.decode(errors="replace")
    return "the reply is not the archive's index" if reply.strip() and not split_index(reply)[0] else None


def _without_number(name: str) -> str:
    return re.sub(r"_\d+$", "", name)
