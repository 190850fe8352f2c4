"""Wiktionary's wikitext, through the Action API."""

from collections.abc import AsyncIterator
from functools import partial

from kg.records import Entry
from kg.sources.wiktionary.wikitext import parse_page

from .mediawiki import PAGES_PER_LISTING, TITLES_PER_REQUEST, WikiSpider, as_page


class WiktionarySpider(WikiSpider):
    name = kind = "wiktionary"
    default_site = "https://en.wiktionary.org"

    async def items(self) -> AsyncIterator[Entry]:
        async for batch in self.contents(await self._outdated_titles()):
            for title in batch.titles:
                if (found := batch.page_for(title)) is None:
                    self.skipped["words with no page"] += 1
                    if self.has_senses(title) and "missing" in batch.pages.get(title, ()):
                        yield Entry(title)
                    continue
                page = as_page(found)
                if entry := self.parsed(page.title, partial(parse_page, page, self.source, self.skipped)):
                    yield entry

    async def _outdated_titles(self) -> list[str]:
        """The titles whose page is new, changed or gone, found in as few requests as may be."""
        wanted = {*self.recheck, *(() if self.everything else self.require_words())}
        if self.everything or await self._is_quicker_to_list(len(wanted)):
            revisions = {
                page["title"]: str(page.get("lastrevid"))
                async for page in self.all_pages()
                if self.everything or page["title"] in wanted
            }
            if unlisted := len(wanted - revisions.keys() - self.stored.keys()):
                self.skipped["words with no page"] += unlisted
            wanted = revisions.keys() | (wanted & self.stored.keys())
        else:
            revisions = {}
            dated = [title for title in wanted if title in self.stored and self.stored[title].revision]
            async for batch in self.batches(dated, "Comparing revisions", prop="info"):
                revisions |= {title: str(page.get("lastrevid")) for title, page in batch.pages.items()}
        return [title for title in wanted if not self.is_current(title, revisions.get(title, ""))]

    async def _is_quicker_to_list(self, titles: int) -> bool:
        if titles <= PAGES_PER_LISTING:
            return False
        replies = [reply async for reply in self.query(meta="siteinfo", siprop="statistics")]
        pages = replies[0].get("statistics", {}).get("pages")
        return pages is not None and pages / PAGES_PER_LISTING < titles / TITLES_PER_REQUEST
