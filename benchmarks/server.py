"""Time the local server's start, stop, backup and restore, on the store of KG_HOME. About a minute.

The store is only read; stop its server first. The baseline is a start with Java's own defaults.
"""

import os
import tempfile
import time
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any
from unittest.mock import patch

import psutil

from kg.formats.rows import print_rows
from kg.graph import class_archive, distribution
from kg.graph.backup import backup, restore
from kg.graph.server import LocalServer
from kg.settings import Settings


def cpu_seconds() -> float:
    return sum(os.times()[:4]) + sum(sum(child.cpu_times()[:2]) for child in psutil.Process().children())


def timed(step: str, call: Callable[[], Any]) -> dict[str, Any]:
    start, used = time.perf_counter(), cpu_seconds()
    call()
    return {"step": step, "seconds": time.perf_counter() - start, "CPU seconds": cpu_seconds() - used}


def main() -> None:
    settings = Settings.from_env()
    with tempfile.TemporaryDirectory() as folder:
        dump, copy = Path(folder, "store.dump"), replace(settings, home=Path(folder, "home"))
        server = LocalServer(copy)
        rows = [
            timed("backup", lambda: backup(settings, dump)),
            timed("restore", lambda: restore(copy, dump)),
        ]
        try:
            rows += timed("start", server.keep_running), timed("stop", server.stop)
            untuned = tuple(option for option in distribution.JAVA_OPTIONS if not option.startswith("-X"))
            with (
                patch.object(distribution, "JAVA_OPTIONS", untuned),
                patch.object(class_archive, "use", lambda _: []),
            ):
                rows.append(timed("start, Java's defaults", server.keep_running))
        finally:
            server.stop()
        print_rows(rows)
        print(f"backup: {dump.stat().st_size / 1e6:.0f} MB")


if __name__ == "__main__":
    main()
