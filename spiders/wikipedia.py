"""Wikipedia's first sentences, through the Action API."""

from collections import defaultdict
from collections.abc import AsyncIterator, Iterable
from functools import partial
from typing import NamedTuple

from kg.records import Entry
from kg.sources.wiki.pages import page_url
from kg.sources.wikipedia.articles import (
    DISAMBIGUATION_SUFFIX,
    DISAMBIGUATION_TEMPLATES,
    article_title,
    candidates,
    headword,
    is_list,
    parse_article,
    ranked_words,
)
from kg.text.terms import fold

from .mediawiki import WikiSpider, as_page


class Target(NamedTuple):
    """The page that a title leads to."""

    title: str
    revision: str
    is_disambiguation: bool


class WikipediaSpider(WikiSpider):
    """It asks for wikitext, not extracts: 50 pages a request instead of 20, and the dump reader's parser."""

    name = kind = "wikipedia"
    default_site = "https://en.wikipedia.org"

    async def items(self) -> AsyncIterator[Entry]:
        self.targets: dict[str, Target | None] = {}
        titles = await self._titles()
        covered = {fold(headword(title)) for title in titles}
        # An article that a covered word used to lead to is visited too, in case it no longer does.
        earlier = [
            title for title, entry in self.stored.items() if not covered.isdisjoint(map(fold, entry.words))
        ]
        await self._resolve({*titles, *self.recheck, *earlier})
        found = {headword(title) for title in titles if self.targets.get(title)}
        if missing := len(set(map(headword, titles)) - found):
            self.skipped["words with no page"] += missing

        links = [
            (headword(title), title, 1)
            for title, page in self.targets.items()
            if page and page.title != title
        ]
        choices = {
            title: page for title in titles if (page := self.targets.get(title)) and page.is_disambiguation
        }
        links += await self._listed(choices, earlier)
        await self._resolve(title for _, title, _ in links)
        async for entry in self._articles(self._aliases(links, covered)):
            yield entry

        # Last, so that a page is not taken as unchanged before all that it lists is in the graph.
        pages = {page.title: page.revision for page in choices.values()}
        self.skipped.update({"disambiguation pages": len(pages)} if pages else {})
        for title, revision in pages.items():
            if not self.is_current(title, revision):
                yield Entry(title, revision=revision, url=page_url(self.source.url, title))
        for title, page in self.targets.items():
            is_article = page and page.title == title and not page.is_disambiguation
            if not is_article and title not in pages and self.has_senses(title):
                yield Entry(title)

    async def _titles(self) -> set[str]:
        if self.everything:
            return {page["title"] async for page in self.all_pages()}
        titles = set(map(article_title, self.require_words()))
        return titles | {title + DISAMBIGUATION_SUFFIX for title in titles if title == headword(title)}

    async def _resolve(self, titles: Iterable[str]) -> None:
        """Only wikis with the Disambiguator extension set the page property, so templates count too."""
        async for batch in self.batches(
            (title for title in titles if title not in self.targets),
            "Looking up titles",
            redirects=1,
            prop="info|pageprops|templates",
            ppprop="disambiguation",
            tltemplates="|".join(f"Template:{name}" for name in DISAMBIGUATION_TEMPLATES),
            tllimit="max",
        ):
            for title in batch.titles:
                page = batch.page_for(title)
                if page is None or page.get("redirect"):
                    self.targets[title] = None
                    continue
                marked = "disambiguation" in page.get("pageprops", ()) or "templates" in page
                is_choice = marked or page["title"].endswith(DISAMBIGUATION_SUFFIX)
                self.targets[title] = Target(page["title"], str(page.get("lastrevid")), is_choice)

    async def _listed(self, choices: dict[str, Target], earlier: list[str]) -> list[tuple[str, str, int]]:
        """Word, title and rank for each candidate. The graph knows those of a page that has not changed."""
        known = defaultdict(list)
        for title in earlier:
            for form, rank in self.stored[title].words.items():
                if rank > 1:
                    known[fold(form)].append((title, rank))
        links: list[tuple[str, str, int]] = []
        outdated = defaultdict(list)
        for title, page in choices.items():
            word, stored = headword(title), self.stored.get(page.title)
            if stored and stored.revision == page.revision and fold(word) in known:
                links += [(word, listed, rank) for listed, rank in known[fold(word)]]
            else:
                outdated[page.title].append(word)
        async for batch in self.contents(outdated):
            for title, found in batch.pages.items():
                listing = list(enumerate(candidates(as_page(found).text), 2))
                links += [(word, listed, rank) for word in outdated[title] for rank, listed in listing]
        return links

    def _aliases(self, links: list[tuple[str, str, int]], covered: set[str]) -> dict[str, dict[str, int]]:
        """The words of each article: those found now, and stored ones that this crawl says nothing about."""
        aliases: dict[str, dict[str, int]] = {}
        for page in self.targets.values():
            if page and not page.is_disambiguation:
                kept = self.stored[page.title].words if page.title in self.stored else {}
                aliases[page.title] = {form: rank for form, rank in kept.items() if fold(form) not in covered}
        for word, title, rank in links:
            if (page := self.targets.get(title)) and page.title in aliases:
                aliases[page.title][word] = min(rank, aliases[page.title].get(word, rank))
        return aliases

    async def _articles(self, aliases: dict[str, dict[str, int]]) -> AsyncIterator[Entry]:
        revisions = {page.title: page.revision for page in self.targets.values() if page}
        outdated = []
        for title, words in aliases.items():
            stored = self.stored[title].words.items() if title in self.stored else ()
            has_new_words = stored and _folded(stored) != _folded(ranked_words(title, words))
            if is_list(title):
                self.skipped["lists"] += 1
            elif has_new_words or not self.is_current(title, revisions[title]):
                outdated.append(title)
        async for batch in self.contents(outdated, rvsection=0):
            for title in batch.titles:
                if (found := batch.page_for(title)) and not found.get("redirect"):
                    parse = partial(parse_article, as_page(found), self.source, aliases[title])
                    if entry := self.parsed(title, parse):
                        self.skipped["lists"] += not entry.senses
                        yield entry


def _folded(words: Iterable[tuple[str, int]]) -> set[tuple[str, int]]:
    return {(fold(form), rank) for form, rank in words}
