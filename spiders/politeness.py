"""Keeping a site's published limits, and waiting when it asks for that."""

import asyncio
import time
from dataclasses import dataclass
from email.utils import parsedate_to_datetime
from typing import Any, Self

from scrapy import Request, signals
from scrapy.crawler import Crawler
from scrapy.downloadermiddlewares.retry import get_retry_request
from scrapy.exceptions import IgnoreRequest
from scrapy.http import Response

MAX_WAIT = 3600


@dataclass(frozen=True)
class Limit:
    """Seconds: between requests, after a reply that took over a second, and after a bare 429."""

    interval: float
    after_slow_reply: float = 0
    after_refusal: float = 60


# 200 requests a minute for a client that gives its contact.
ACTION_API = Limit(0.3, after_slow_reply=5)
DUMPS = Limit(1)
# 80% of the hard limits, 30 and 600 a minute, as the Internet Archive asks.
WAYBACK_INDEX = Limit(2.5)
WAYBACK_CAPTURES = Limit(0.125)

_FIRST_BACKOFF = 2


class Politeness:
    """Spiders send one request at a time, so spacing them is all that a limit takes.

    A request names its limit in `meta["limit"]`. Retries and redirects pass here again.
    """

    def __init__(self, crawler: Crawler) -> None:
        self.crawler = crawler
        self.quiet_until = 0.0
        self.last_used: dict[Limit | None, float] = {}
        self.crawl_delay = 0.0
        self.robots_failure: str | None = None
        crawler.signals.connect(self.note_crawl_delay, signals.robots_parsed)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    @property
    def pace(self) -> float:
        """What the spider's own waits are multiplied by. A wait that the server names is never changed."""
        return getattr(self.crawler.spider, "pace", 1.0)

    def note_crawl_delay(self, robotparser: Any) -> None:
        self.crawl_delay = robotparser.crawl_delay(self.crawler.settings["ROBOTSTXT_USER_AGENT"]) or 0

    async def process_request(self, request: Request) -> None:
        # Scrapy takes an unreachable robots.txt for permission; RFC 9309 says the opposite.
        if self.robots_failure and not request.meta.get("dont_obey_robotstxt"):
            raise IgnoreRequest(f"robots.txt could not be read ({self.robots_failure})")
        limit: Limit | None = request.meta.get("limit")
        interval = max(limit.interval * self.pace if limit else 0, self.crawl_delay)
        wait = max(self.quiet_until, self.last_used.get(limit, -interval) + interval) - time.monotonic()
        if wait > MAX_WAIT:
            raise IgnoreRequest(f"the site asks for a pause of {wait / 3600:.1f} hours")
        await asyncio.sleep(max(0, wait))
        self.last_used[limit] = time.monotonic()

    def process_response(self, request: Request, response: Response) -> Request | Response:
        limit: Limit | None = request.meta.get("limit")
        failed = response.status in self.crawler.settings.getlist("RETRY_HTTP_CODES")
        if request.meta.get("is_robotstxt_request"):
            self.robots_failure = f"HTTP {response.status}" if failed or response.status > 500 else None
        if limit and time.monotonic() - self.last_used[limit] > 1:
            self._pause(limit.after_slow_reply * self.pace)
        # Counting from the reply keeps the interval as the server sees it, whatever the network does.
        self.last_used[limit] = time.monotonic()
        problem = (
            request.meta["busy"](response) if "busy" in request.meta and response.status == 200 else None
        )
        if not (failed or problem):
            return response
        asked = _retry_after(response)
        if asked is not None:
            self._pause(asked)
        elif response.status == 429:
            self._pause((limit or DUMPS).after_refusal * self.pace)
        else:
            self._back_off(request)
        if problem:
            assert self.crawler.spider is not None
            return get_retry_request(request, spider=self.crawler.spider, reason=problem) or response
        return response

    def process_exception(self, request: Request, exception: Exception) -> None:
        if request.meta.get("is_robotstxt_request"):
            self.robots_failure = describe(exception)
        if not isinstance(exception, IgnoreRequest):
            self._back_off(request)

    def _back_off(self, request: Request) -> None:
        self._pause(_FIRST_BACKOFF * 2 ** request.meta.get("retry_times", 0) * self.pace)

    def _pause(self, seconds: float) -> None:
        self.quiet_until = max(self.quiet_until, time.monotonic() + seconds)


def describe(exception: Exception) -> str:
    return str(exception) or type(exception).__name__


def _retry_after(response: Response) -> float | None:
    """The header gives seconds or a date."""
    value = (response.headers.get("Retry-After") or b"").decode("latin-1").strip()
    try:
        return float(value) if value[:1].isdigit() else parsedate_to_datetime(value).timestamp() - time.time()
    except ValueError:
        return None
