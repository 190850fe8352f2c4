"""The replies of an unfinished crawl, so that the next one goes on where it stopped.

Scrapy's own JOBDIR survives only a clean shutdown. SQLite survives a kill.
"""

import sqlite3
import time
import zlib
from pathlib import Path

MAX_IDLE_SECONDS = 3 * 24 * 3600


class Journal:
    """One that is damaged, or was last written to long ago, is started afresh."""

    def __init__(self, path: Path) -> None:
        self.path = path
        path.parent.mkdir(parents=True, exist_ok=True)
        if path.exists() and time.time() - path.stat().st_mtime > MAX_IDLE_SECONDS:
            discard(path)
        try:
            self._open()
        except sqlite3.DatabaseError:
            self.close()
            discard(path)
            self._open()

    def _open(self) -> None:
        self._replies = sqlite3.connect(self.path, isolation_level=None)
        self._replies.execute("CREATE TABLE IF NOT EXISTS replies (request BLOB PRIMARY KEY, url, body)")
        if self._replies.execute("PRAGMA quick_check").fetchone() != ("ok",):
            raise sqlite3.DatabaseError

    def get(self, fingerprint: bytes) -> tuple[str, bytes] | None:
        """The final address and the body."""
        row = self._replies.execute(
            "SELECT url, body FROM replies WHERE request = ?", [fingerprint]
        ).fetchone()
        try:
            return row and (row[0], zlib.decompress(row[1]))
        except zlib.error:
            return None

    def put(self, fingerprint: bytes, url: str, body: bytes) -> None:
        row = fingerprint, url, zlib.compress(body, 1)
        self._replies.execute("INSERT OR REPLACE INTO replies VALUES (?, ?, ?)", row)

    def close(self) -> None:
        self._replies.close()


def discard(path: Path) -> None:
    path.with_name(f"{path.name}-journal").unlink(missing_ok=True)
    path.unlink(missing_ok=True)
