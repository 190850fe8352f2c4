"""Running a spider in this process, so that nothing outlives a killed `kg`."""

import asyncio
import logging
import pickle
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any, Self

from scrapy import signals
from scrapy.crawler import AsyncCrawlerRunner
from scrapy.settings import Settings as ScrapySettings

from kg.errors import CrawlError, ServerError
from kg.spiders.base import FetchError, SourceSpider
from kg.spiders.journal import discard


class Fetched:
    """A spider's items, kept on disk. The journal stays if the crawl is cut short before they are stored."""

    spider: SourceSpider

    def __init__(self, journal: Path) -> None:
        self._journal = journal
        self._file = TemporaryFile()  # noqa: SIM115 - closed on exit
        self._count = 0
        self._failure: BaseException | None = None
        self._finished = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        self._file.close()
        if self._finished and not isinstance(error, KeyboardInterrupt | OSError | ServerError):
            discard(self._journal)

    def __iter__(self) -> Iterator[Any]:
        self._file.seek(0)
        return (pickle.load(self._file) for _ in range(self._count))

    def run(self, name: str, **arguments: Any) -> None:
        # What goes wrong is reported from the spider's own account, without Scrapy's tracebacks.
        for logger in map(logging.getLogger, ("scrapy", name)):
            if not logger.handlers:
                logger.addHandler(logging.NullHandler())
        asyncio.run(self._run(name, arguments))
        self._finished = self.spider.finished

    async def _run(self, name: str, arguments: dict[str, Any]) -> None:
        settings = ScrapySettings()
        settings.setmodule("kg.spiders.settings", priority="project")
        runner = AsyncCrawlerRunner(settings)
        crawler = runner.create_crawler(name)
        crawler.signals.connect(self._keep, signals.item_scraped)
        crawler.signals.connect(self._note_crash, signals.spider_error)
        await runner.crawl(crawler, journal=self._journal, **arguments)
        self.spider = crawler.spider

    def _keep(self, item: Any) -> None:
        try:
            pickle.dump(item, self._file)
            self._count += 1
        except OSError as error:  # Scrapy would only log it
            self._failure = error

    def _note_crash(self, failure: Any) -> None:
        discard(self._journal)
        self._failure = CrawlError(
            f"the crawl stopped at a reply that it does not understand ({failure.value!r}); "
            "nothing was changed. Check the site's address"
        )

    def require_finished(self) -> None:
        failure = self._failure or self.spider.failure
        if isinstance(failure, FetchError):
            raise CrawlError(f"{failure}; nothing was changed. Run the crawl again, and it goes on from here")
        if failure or not self._finished:
            raise failure or CrawlError("the crawl was stopped; run it again, and it goes on from here")
