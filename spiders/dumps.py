"""The latest XML dump of a wiki, fetched in ranges, so that memory stays small and a kill loses little."""

from collections.abc import AsyncIterator
from email.utils import parsedate_to_datetime
from pathlib import Path
from typing import Any

from scrapy import Request
from scrapy.http import Response
from xxhash import xxh3_64_hexdigest

from kg.progress import progress
from kg.settings import Settings

from .base import FetchError, SourceSpider
from .politeness import DUMPS

RANGE_BYTES = 16 << 20


class WiktionaryDumpSpider(SourceSpider):
    """Its one item is the `path` of the dump, for `kg add`. Only the newest of each wiki is kept."""

    name, kind, database = "wiktionary-dump", "wiktionary", "enwiktionary"
    default_site = "https://dumps.wikimedia.org"

    def __init__(self, folder: str | Path | None = None, **arguments: Any) -> None:
        super().__init__(**arguments)
        self.folder = Path(folder or Settings.from_env().cache / "dumps")

    async def items(self) -> AsyncIterator[dict[str, str]]:
        url = f"{self.site}/{self.database}/latest/{self.database}-latest-pages-articles.xml.bz2"
        head = await self.download(Request(url, method="HEAD", meta={"limit": DUMPS, "download_maxsize": 0}))
        size, modified = _header(head, "Content-Length"), _header(head, "Last-Modified")
        try:
            date, total = f"{parsedate_to_datetime(modified):%Y%m%d}", int(size)
        except ValueError:
            raise FetchError(url, "the server does not give the dump's size and date") from None
        edition = xxh3_64_hexdigest(f"{self.site} {size} {modified}".encode())[:8]
        path = self.folder / f"{self.database}-{date}-pages-articles-{edition}.xml.bz2"
        if not path.exists() or path.stat().st_size != total:
            partial = path.with_suffix(".partial")
            await self._complete(partial, url, total, modified)
            partial.replace(path)
        for older in self.folder.glob(f"{self.database}-*-pages-articles-????????.xml.*"):
            if older != path:
                older.unlink()
        yield {"path": str(path)}

    async def _complete(self, partial: Path, url: str, total: int, modified: str) -> None:
        self.folder.mkdir(parents=True, exist_ok=True)
        with partial.open("ab") as file, progress("Downloading the dump", total) as advance:
            advance(file.tell())
            while (start := file.tell()) < total:
                end = min(start + RANGE_BYTES, total) - 1
                headers = {
                    "Range": f"bytes={start}-{end}",
                    "If-Range": modified,
                    "Accept-Encoding": "identity",
                }
                meta = {"limit": DUMPS, "download_timeout": 600}
                response = await self.download(Request(url, headers=headers, meta=meta))
                # A server that knows no ranges sends the whole file.
                body = response.body[start:] if response.status == 200 else response.body
                if (
                    _header(response, "Last-Modified") not in ("", modified)
                    or not 0 < len(body) <= total - start
                ):
                    raise FetchError(url, "the dump was replaced while it was being fetched")
                file.write(body)
                file.flush()
                advance(len(body))


class WikipediaDumpSpider(WiktionaryDumpSpider):
    name, kind, database = "wikipedia-dump", "wikipedia", "enwiki"


def _header(response: Response, name: str) -> str:
    return (response.headers.get(name) or b"").decode("latin-1")
