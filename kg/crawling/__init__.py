"""One crawl, from asking the graph what it has to writing back what changed."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from kg import sources
from kg.crawling.running import Fetched
from kg.errors import CrawlError, InputError, KgError
from kg.graph.connection import Graph, writer_lock
from kg.graph.sync import Report, check_kind, stored_source, sync
from kg.graph.sync.report import recorded
from kg.locks import exclusive
from kg.records import Source
from kg.settings import Settings
from kg.spiders.base import Stored, check_site, user_agent
from kg.text.terms import fold

CRAWLABLE = ("wiktionary", "wikipedia", "macmillan")
# Fewer emptied pages than this are taken for ordinary edits.
MIN_SUSPICIOUS = 3


@dataclass(frozen=True)
class Crawl:
    """What to crawl. With neither `words` nor `everything`, it covers the words that the graph has.

    `site` replaces the real site's address. `pace` multiplies the crawler's own waits.
    """

    kind: str
    name: str | None = None
    language: str | None = None
    words: Collection[str] | None = None
    everything: bool = False
    dump: bool = False
    contact: str | None = None
    site: str | None = None
    pace: float = 1
    force: bool = False
    dry_run: bool = False

    def __post_init__(self) -> None:
        if self.kind not in CRAWLABLE:
            raise InputError(f"{self.kind!r} cannot be crawled; choose one of {', '.join(CRAWLABLE)}")
        if self.dump and self.kind == "macmillan":
            raise InputError("macmillan has no dumps; leave out --dump")
        if self.everything and self.words is not None:
            raise InputError("--all and --words contradict each other; give one of them")
        sources.describe(self.kind, self.name)
        user_agent(self.contact)
        check_site(self.site or sources.describe(self.kind).url, self.pace)

    @property
    def source_id(self) -> str:
        return sources.describe(self.kind, self.name).id


def crawl(graph: Graph, settings: Settings, job: Crawl) -> Report:
    """Fetch, then sync. Other writers wait only for the sync. The run is recorded, failed or not.

    The sites count their limits across crawls, so crawls take turns.
    """
    folder = settings.home / "crawls"
    journal = folder / f"{job.source_id}.sqlite"
    with exclusive(folder / "crawl.lock", "another crawl"), Fetched(journal) as fetched:
        source = _source(graph, job)
        failed = Report(source.id, "crawl", dry_run=job.dry_run)
        with _recorded_if_failed(graph, failed):
            stored = _stored_entries(graph, source)
            words = _words(graph, source, job, stored)
            arguments = {"contact": job.contact, "site": job.site, "pace": job.pace}
            if job.dump:
                fetched.run(f"{job.kind}-dump", folder=settings.cache / "dumps", **arguments)
            else:
                recheck = stored.keys() if job.words is None else ()
                scope = {"words": words, "all": job.everything, "stored": stored, "recheck": recheck}
                fetched.run(job.kind, language=source.language, **scope, **arguments)
            failed.skipped, failed.errors = fetched.spider.skipped, list(fetched.spider.errors)
            fetched.require_finished()
            if not (job.dump or job.force):
                _require_few_emptied(fetched)
        with writer_lock(settings):
            if job.dump:
                # An article's title is often no word of the graph, and would lead to further articles.
                own = stored.keys() if job.words is None and (job.kind != "wikipedia" or not words) else ()
                covered = None if words is None else {*map(fold, words), *map(fold, own)}
                return _load_dump(graph, settings, job, source, Path(next(iter(fetched))["path"]), covered)
            return _load_pages(graph, job, source, fetched)


@contextmanager
def _recorded_if_failed(graph: Graph, report: Report) -> Iterator[None]:
    """The sync records the run, but only if the crawl gets that far."""
    try:
        yield
    except (KgError, OSError):
        with recorded(graph, report):
            raise


def _source(graph: Graph, job: Crawl) -> Source:
    """What the user said of the source when it was loaded still holds."""
    source = sources.describe(job.kind, job.name, job.language)
    stored = stored_source(graph, source.id) or {}
    check_kind(stored, source)
    kept: dict[str, Any] = {key: stored[key] for key in ("licence", "ordered") if key in stored}
    return replace(source, language=(job.language or stored.get("language", source.language)).lower(), **kept)


def _stored_entries(graph: Graph, source: Source) -> dict[str, Stored]:
    rows = graph.read("crawl/entries", source=source.id)
    return {title: Stored(revision, dict(words)) for title, revision, words in rows}


def _words(graph: Graph, source: Source, job: Crawl, stored: dict[str, Stored]) -> Collection[str] | None:
    if job.everything or job.words is not None:
        return job.words
    words = {form for (form,) in graph.read("crawl/words", source=source.id, language=source.language)}
    if not words and not stored:
        raise InputError(
            f"the graph has no words in {source.language!r} to look up; give --words FILE or --all"
        )
    return words


def _require_few_emptied(fetched: Fetched) -> None:
    """When a layout changes, pages still come, and lose their senses. A deleted page has no revision."""
    spider = fetched.spider
    reread = [
        (entry.title, bool(entry.senses))
        for entry in fetched
        if entry.revision and spider.has_senses(entry.title)
    ]
    emptied = [title for title, has_senses in reread if not has_senses]
    if len(emptied) >= MIN_SUSPICIOUS and 2 * len(emptied) > len(reread):
        raise CrawlError(
            f"{len(emptied):,} of the {len(reread):,} changed pages, such as {emptied[0]!r}, now have "
            "no senses, so the layout may have changed; nothing was removed. If that is right, give --force"
        )


def _load_pages(graph: Graph, job: Crawl, source: Source, fetched: Fetched) -> Report:
    """After errors only new entries are written, since they cannot remove anything."""
    spider = fetched.spider
    errors = list(spider.errors)
    return sync(
        graph,
        replace(source, url=spider.source.url, version=f"crawled {datetime.now(UTC):%Y-%m-%d}"),
        (entry for entry in fetched if not (errors and spider.has_senses(entry.title))),
        complete=False,
        action="crawl",
        skipped=spider.skipped,
        unread=spider.unread,
        errors=errors,
        force=job.force,
        dry_run=job.dry_run,
    )


def _load_dump(
    graph: Graph, settings: Settings, job: Crawl, source: Source, path: Path, words: set[str] | None
) -> Report:
    reading = sources.read(job.kind, path, settings, name=job.name, language=source.language, words=words)
    try:
        return sync(
            graph,
            replace(source, version=reading.source.version),
            reading.entries,
            scope=words,
            action="crawl",
            skipped=reading.skipped,
            unread=reading.unread,
            force=job.force,
            dry_run=job.dry_run,
        )
    except InputError as error:
        raise CrawlError(f"{error} (to download the dump again, delete {path})") from error
