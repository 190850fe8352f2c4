"""Telling that a disk is full, which the programs that meet one seldom say."""

import errno
import shutil
import tempfile
from contextlib import suppress
from pathlib import Path

from kg.errors import StoreError
from kg.settings import Settings

LEAST_FREE = 16 << 20
"""Bytes. With less, Neo4j may be unable to recover its store or even to log why."""


def is_full(folder: Path) -> bool:
    return shutil.disk_usage(folder).free < LEAST_FREE


def is_out_of_space(error: OSError) -> bool:
    return error.errno in (errno.ENOSPC, errno.EDQUOT)


def full_disk(place: object) -> StoreError:
    return StoreError(f"the disk that holds {place} is full; free some space and run the command again")


def out_of_space(error: OSError) -> StoreError:
    """A failed write names no file, and its draft is gone by now, so the likeliest place is named."""
    if error.filename:
        return full_disk(error.filename)
    settings, free = Settings.from_env(), {}
    for folder in settings.home, settings.cache, Path(tempfile.gettempdir()), Path.cwd():
        with suppress(OSError):
            free[folder] = shutil.disk_usage(folder).free
    tightest = min(free, key=free.__getitem__)
    return StoreError(
        f"a disk is full ({error.strerror}); free some space and run the command again. "
        f"Of the folders that kg uses, {tightest} has the least room, {free[tightest] >> 20:,} MB"
    )
