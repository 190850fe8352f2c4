"""What all spiders share: their arguments, one careful way to fetch, and an account of the crawl."""

import ipaddress
import os
import re
import sqlite3
from collections import Counter
from collections.abc import AsyncIterator, Callable, Collection, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, ClassVar, NamedTuple, Self
from urllib.parse import urlsplit

import scrapy
from scrapy.crawler import Crawler
from scrapy.exceptions import CloseSpider
from scrapy.http import Response

from kg import __version__
from kg.errors import CrawlError, InputError, KgError
from kg.records import Entry
from kg.settings import Settings
from kg.sources import describe as describe_source
from kg.sources.layout import UnreadableError
from kg.sources.words import read_words

from .journal import Journal, discard
from .politeness import describe

_CONTACT = re.compile(r"[\w.+-]@[\w-]+\.\w|https?://[\w-]+\.\w")


class Stored(NamedTuple):
    """An entry that the graph has: its revision, and the words of its senses with their best rank."""

    revision: str | None
    words: Mapping[str, int]


class FetchError(CrawlError):
    """A request failed for good. What was fetched before it is kept for the next crawl."""

    def __init__(self, url: str, reason: str, status: int | None = None) -> None:
        super().__init__(f"{url.partition('?')[0]}: {reason}")
        self.status = status


def user_agent(contact: str | None) -> str:
    contact = (contact or os.environ.get("KG_CONTACT", "")).strip()
    if not (_CONTACT.search(contact) and contact.isascii() and contact.isprintable()):
        given = f"{contact!r} is no e-mail address or URL" if contact else "no contact is set"
        raise InputError(
            f"{given}, and the sites require one of whoever runs a crawl; "
            "set KG_CONTACT to your e-mail address or web page, or give --contact (to Scrapy, -a contact=)"
        )
    return f"sensegraph/{__version__} ({contact}) Scrapy/{scrapy.__version__}"


def check_site(site: str, pace: float) -> None:
    try:
        address = urlsplit(site)
        host, _ = address.hostname, address.port
    except ValueError:
        host = None
    if not host or address.scheme not in ("http", "https"):
        raise InputError(f"{site!r} is not a site's address; give one such as https://en.wiktionary.org")
    if not pace >= (0 if _is_loopback(host) else 1):
        raise InputError(f"a pace of {pace:g} would break the limits of {host}; use 1 or more")


def _is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


class SourceSpider(scrapy.Spider):
    """Subclasses write `items` as straight-line code that awaits `fetch`, one request at a time.

    `scrapy crawl -a` gives `words` (a file) or `all=1`, and `contact`, `site`, `pace` and `language`.
    `kg crawl` also gives `stored`, the entries to compare revisions with; `recheck`, the stored titles to
    visit besides the words; and a `journal`, which it discards itself once the graph has the result.
    """

    kind: ClassVar[str]
    default_site: ClassVar[str]

    def __init__(
        self,
        words: Collection[str] | str | None = None,
        all: str | bool = False,
        contact: str | None = None,
        site: str | None = None,
        pace: str | float = 1,
        language: str | None = None,
        stored: Mapping[str, Stored] | None = None,
        recheck: Collection[str] = (),
        journal: Path | None = None,
    ) -> None:
        super().__init__()
        self.agent = user_agent(contact)
        self.site, self.pace = (site or self.default_site).rstrip("/"), float(pace)
        check_site(self.site, self.pace)
        self.everything = str(all).lower() in ("1", "true", "yes")
        self.words = read_words(Path(words)) if isinstance(words, str) else words
        self.stored, self.recheck = stored or {}, recheck
        self.source = replace(describe_source(self.kind, None, language), url=self.home_page())
        self.keeps_journal = journal is not None
        self.journal_path = journal or Settings.from_env().home / "crawls" / f"scrapy.{self.name}.sqlite"

        self.skipped: Counter[str] = Counter()
        self.unread: set[str] = set()
        self.errors: list[str] = []
        self.failure: KgError | None = None
        self.finished = False
        self.read = self.unchanged = 0

    @classmethod
    def from_crawler(cls, crawler: Crawler, *args: Any, **kwargs: Any) -> Self:
        spider = super().from_crawler(crawler, *args, **kwargs)
        crawler.settings.set("USER_AGENT", spider.agent, priority="cmdline")
        return spider

    def home_page(self) -> str:
        return self.site

    @property
    def succeeded(self) -> bool:
        return self.finished and not self.errors

    def items(self) -> AsyncIterator[Any]:
        raise NotImplementedError

    async def start(self) -> AsyncIterator[Any]:
        try:
            self.journal = Journal(self.journal_path)
            try:
                async for item in self.items():
                    yield item
            finally:
                self.journal.close()
            self._require_known_layout()
            self.finished = True
        except KgError as error:
            self.failure = error
        except (OSError, sqlite3.Error) as error:
            self.failure = FetchError(self.site, f"what was fetched could not be saved ({error})")
        if self.failure:
            self.logger.error("%s: %s", self.failure.code, self.failure)
        for reason, count in self.skipped.items():
            self.crawler.stats.set_value(f"skipped/{reason}", count)
        resumable = isinstance(self.failure, FetchError) or (self.finished and self.keeps_journal)
        if not resumable:
            discard(self.journal_path)
        # Left to itself, Scrapy may notice the end only at its next heartbeat, five seconds on.
        raise CloseSpider("finished")

    def require_words(self) -> Collection[str]:
        if self.words is None:
            raise InputError("say what to fetch, with -a words=FILE or -a all=1")
        return self.words

    async def download(self, request: scrapy.Request) -> Response:
        try:
            response = await self.crawler.engine.download_async(request)
        except Exception as error:  # each layer of the network has exceptions of its own
            raise FetchError(request.url, describe(error)) from error
        if response.status not in (200, 206):
            raise FetchError(request.url, f"HTTP {response.status}", response.status)
        return response

    async def fetch(self, request: scrapy.Request) -> tuple[str, bytes]:
        """The final address and the body, from the journal if an interrupted crawl got that far.

        `meta["busy"]` may name a function that says why a reply with status 200 must be asked for again.
        """
        fingerprint = self.crawler.request_fingerprinter.fingerprint(request)
        if reply := self.journal.get(fingerprint):
            return reply
        response = await self.download(request)
        if "busy" in request.meta and (problem := request.meta["busy"](response)):
            raise FetchError(request.url, problem)
        self.journal.put(fingerprint, response.url, response.body)
        return response.url, response.body

    def parsed(self, title: str, parse: Callable[[], Entry | None]) -> Entry | None:
        """What `parse` gives, or None for a page that it cannot read, whose senses then stay as they are."""
        try:
            entry = parse()
        except UnreadableError as reason:
            self.skipped[f"pages with {reason}"] += 1
            self.unread.add(title)
            return None
        self.read += bool(entry and entry.senses)
        return entry

    def is_current(self, title: str, revision: str) -> bool:
        current = title in self.stored and self.stored[title].revision == revision
        self.unchanged += current
        return current

    def has_senses(self, title: str) -> bool:
        return title in self.stored and bool(self.stored[title].words)

    def _require_known_layout(self) -> None:
        if len(self.unread) > self.read + self.unchanged:
            raise CrawlError(
                f"{self.site}: no definition could be read in {len(self.unread):,} of "
                f"{len(self.unread) + self.read:,} pages, such as {min(self.unread)!r}, so the layout "
                "may have changed; nothing was removed. Check the site's address, or upgrade sensegraph"
            )
