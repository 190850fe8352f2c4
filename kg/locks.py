"""Locks between processes. The operating system frees them when their holder dies, however it dies."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

PATIENCE_SECONDS = 2


@contextmanager
def exclusive(path: Path, waiting_for: str | None = None) -> Iterator[None]:
    """Hold `path`, after any other thread or process that does. The holding thread may enter again."""
    path.parent.mkdir(parents=True, exist_ok=True)
    lock = FileLock(path, is_singleton=True)
    try:
        lock.acquire(timeout=PATIENCE_SECONDS)
    except Timeout:
        if waiting_for:
            print(f"Waiting for {waiting_for} (Ctrl-C gives up).", file=sys.stderr)
        lock.acquire()
    try:
        yield
    finally:
        lock.release()


def is_held(path: Path) -> bool:
    try:
        with FileLock(path, blocking=False):
            return False
    except Timeout:
        return True
