"""`scrapy crawl`, with an exit status that says whether the crawl succeeded."""

from argparse import Namespace

from scrapy.commands import crawl
from scrapy.exceptions import UsageError

from kg.errors import KgError


class Command(crawl.Command):
    def run(self, args: list[str], opts: Namespace) -> None:
        assert self.crawler_process is not None
        if len(args) != 1:
            return super().run(args, opts)
        crawler = self.crawler_process.create_crawler(args[0])
        try:
            crawler.spidercls(**opts.spargs)  # once the crawl has begun, a bad argument gives a traceback
        except (KgError, TypeError, ValueError) as error:
            raise UsageError(str(error), print_help=False) from None
        self.crawler_process.crawl(crawler, **opts.spargs)
        self.crawler_process.start()
        self.exitcode = 0 if getattr(crawler.spider, "succeeded", False) else 1
