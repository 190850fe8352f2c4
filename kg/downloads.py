"""Pinned downloads. A file under its final name is whole, and one that has been damaged is fetched again."""

import hashlib
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from kg.errors import DownloadError
from kg.locks import exclusive
from kg.progress import progress

if TYPE_CHECKING:
    from requests import Session

ATTEMPTS = 3
CONNECT_SECONDS = 5
READ_SECONDS = 120
THREADS = 8


class Download(NamedTuple):
    url: str
    path: Path
    sha256: str
    size: int


def is_intact(path: Path, sha256: str) -> bool:
    try:
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest() == sha256
    except FileNotFoundError:
        return False


def fetch(downloads: Sequence[Download], description: str, attempts: int = ATTEMPTS) -> None:
    """Fetch, in parallel, those of `downloads` that are missing or damaged."""
    with ThreadPoolExecutor(THREADS) as pool:
        intact = pool.map(lambda item: is_intact(item.path, item.sha256), downloads)
        missing = [item for item, whole in zip(downloads, intact, strict=True) if not whole]
        if not missing:
            return
        import requests

        with requests.Session() as session, progress(description, sum(m.size for m in missing)) as advance:
            list(pool.map(lambda item: _fetch_one(session, item, advance, attempts), missing))


def _fetch_one(session: "Session", item: Download, advance: Callable[[float], None], attempts: int) -> None:
    from requests import RequestException

    partial = item.path.with_name(f"{item.path.name}.part")
    with exclusive(item.path.parent / "locks" / item.path.name):
        if is_intact(item.path, item.sha256):
            return advance(item.size)
        for _ in range(attempts):
            try:
                _receive(session, item.url, partial, advance)
                if is_intact(partial, item.sha256):
                    partial.replace(item.path)
                    return None
                problem = "what arrived does not have the pinned SHA-256 sum"
            except RequestException as error:
                problem = (
                    type(error).__name__ if error.response is None else f"HTTP {error.response.status_code}"
                )
            finally:
                partial.unlink(missing_ok=True)
    raise DownloadError(
        f"cannot download {item.url}: {problem}; check the network or proxy and run the command again"
    )


def _receive(session: "Session", url: str, path: Path, advance: Callable[[float], None]) -> None:
    with session.get(url, stream=True, timeout=(CONNECT_SECONDS, READ_SECONDS)) as reply:
        reply.raise_for_status()
        with path.open("wb") as file:
            for chunk in reply.iter_content(1 << 18):
                advance(file.write(chunk))
