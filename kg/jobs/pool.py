"""Worker processes on this machine. Each maps the same snapshot, so the system holds it once."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Iterator, Sequence
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from contextlib import contextmanager
from pathlib import Path

from kg.errors import KgError
from kg.formats.documents import Piece
from kg.jobs.work import BATCH, Recipe, Result, calm_collector, render_in_worker


class _Pool:
    task_size = BATCH

    def __init__(self, executor: ProcessPoolExecutor, size: int, recipe: Recipe, snapshot: Path) -> None:
        self.executor, self.recipe, self.snapshot = executor, recipe, snapshot
        self.window = 4 * size

    def submit(self, pieces: Sequence[Piece]) -> Result:
        return self.executor.submit(render_in_worker, self.recipe, self.snapshot, pieces).result


@contextmanager
def local_pool(size: int, recipe: Recipe, snapshot: Path) -> Iterator[_Pool]:
    executor = ProcessPoolExecutor(size, multiprocessing.get_context("spawn"), _start_worker)
    try:
        yield _Pool(executor, size, recipe, snapshot)
    except BrokenExecutor as error:
        raise KgError("a worker process died, perhaps for lack of memory; try fewer --jobs") from error
    finally:
        executor.shutdown(cancel_futures=True)


def _start_worker() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent to handle
    calm_collector()
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
