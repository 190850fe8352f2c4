"""A client for MediaWiki's Action API, under Wikimedia's rules for one."""

import re
from collections.abc import AsyncIterator, Iterable
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import urlencode

import orjson
from more_itertools import chunked
from scrapy import Request
from scrapy.http import Response

from kg.errors import CrawlError
from kg.progress import progress
from kg.sources.wiki.pages import Page

from .base import SourceSpider
from .politeness import ACTION_API

TITLES_PER_REQUEST = 50
PAGES_PER_LISTING = 500
MAX_URL = 7000

_PASSING_ERRORS = ("maxlag", "ratelimited", "readonly", "internal_api_error")
_NOT_IN_TITLES = re.compile(r"[|#<>\[\]{}\x00-\x1f]")


@dataclass
class Batch:
    """The replies for up to 50 titles, merged. `renamed` has normalised titles and redirects."""

    titles: list[str]
    pages: dict[str, dict[str, Any]] = field(default_factory=dict)
    renamed: dict[str, str | None] = field(default_factory=dict)

    def page_for(self, title: str) -> dict[str, Any] | None:
        """The article that a title leads to, if there is one and the title means the whole of it."""
        target: str | None = title
        for _ in self.renamed:  # no more steps than there are, since redirects can loop
            if target not in self.renamed:
                break
            target = self.renamed[target]
        page = self.pages.get(target or "")
        return page if page and page.get("ns") == 0 and "missing" not in page else None


def as_page(page: dict[str, Any]) -> Page:
    revision = (page.get("revisions") or [{}])[0]
    text = revision.get("slots", {}).get("main", {}).get("content", "")
    return Page(page["title"], str(revision.get("revid", "")), text, "" if page.get("redirect") else None)


class WikiSpider(SourceSpider):
    def home_page(self) -> str:
        return re.sub(r"(?:/w)?/api\.php$", "", self.site)

    async def query(self, **parameters: str | int) -> AsyncIterator[dict[str, Any]]:
        """The `query` part of each reply, for as long as the wiki says that there is more."""
        fixed = {"action": "query", "format": "json", "formatversion": 2, "maxlag": 5, **parameters}
        more: dict[str, Any] = {}
        while True:
            _, body = await self.fetch(self._request(urlencode({**fixed, **more})))
            reply = orjson.loads(body)
            if "error" in reply or (more and reply.get("continue") == more):
                reason = reply.get("error", {}).get("info", "it repeats its reply")
                raise CrawlError(f"{self.site} refused a query ({reason}); nothing was changed")
            yield reply.get("query", {})
            if not (more := reply.get("continue", {})):
                return

    def _request(self, query: str) -> Request:
        api = self.site if self.site.endswith("api.php") else f"{self.site}/w/api.php"
        # robots.txt bars /w/ to crawlers of pages. The API has rules of its own, which the limit keeps.
        meta = {"dont_obey_robotstxt": True, "limit": ACTION_API, "busy": _why_busy}
        if len(query) < MAX_URL:
            return Request(f"{api}?{query}", meta=meta)
        form = {"Content-Type": "application/x-www-form-urlencoded"}
        return Request(api, method="POST", body=query, headers=form, meta=meta)

    async def batches(
        self, titles: Iterable[str], doing: str, **parameters: str | int
    ) -> AsyncIterator[Batch]:
        asked = sorted(set(titles))
        valid = [title for title in asked if not _NOT_IN_TITLES.search(title)]
        if len(valid) < len(asked):
            self.skipped["words that cannot be titles"] += len(asked) - len(valid)
        with progress(doing, len(valid)) as advance:
            for chunk in chunked(valid, TITLES_PER_REQUEST):
                batch = Batch(chunk)
                async for reply in self.query(titles="|".join(chunk), **parameters):
                    for page in reply.get("pages", ()):
                        batch.pages.setdefault(page.get("title", ""), {}).update(page)
                    for step in (*reply.get("normalized", ()), *reply.get("redirects", ())):
                        batch.renamed[step["from"]] = None if "tofragment" in step else step["to"]
                    batch.renamed.update((link["title"], None) for link in reply.get("interwiki", ()))
                if not batch.pages and not batch.renamed:
                    raise CrawlError(f"{self.site} says nothing about the pages asked for; check its address")
                yield batch
                advance(len(chunk))

    def contents(self, titles: Iterable[str], **parameters: str | int) -> AsyncIterator[Batch]:
        return self.batches(
            titles,
            "Fetching pages",
            prop="info|revisions",
            rvprop="ids|content",
            rvslots="main",
            **parameters,
        )

    async def all_pages(self) -> AsyncIterator[dict[str, Any]]:
        with progress("Listing pages") as advance:
            async for reply in self.query(generator="allpages", gaplimit=PAGES_PER_LISTING, prop="info"):
                for page in reply.get("pages", ()):
                    yield page
                advance(1)


def _why_busy(response: Response) -> str | None:
    """The API reports its errors with status 200."""
    try:
        reply = orjson.loads(response.body)
        code = reply.get("error", {}).get("code", "")
    except (orjson.JSONDecodeError, AttributeError):
        return "the reply is not the Action API's JSON"
    return f"the wiki is busy ({code})" if code.startswith(_PASSING_ERRORS) else None
