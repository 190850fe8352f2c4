"""Replacing a file whole or not at all."""

import os
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any, BinaryIO

from kg.disk import full_disk, is_full, is_out_of_space
from kg.errors import InputError
from kg.formats.files import COMPRESSED, StrPath


@contextmanager
def replacing(path: StrPath, instead: Callable[[], Path | None] = lambda: None) -> Iterator[BinaryIO]:
    """Write a file that takes the place of `path` only if the body finishes. `.gz` and the like compress.

    At the end, `instead` may name another place for it.
    """
    named = Path(path)
    if named.exists() and not named.is_file():  # a device or a pipe must not be renamed over
        with named.open("wb") as file:
            yield file
        return
    target = named.resolve()
    draft = target.with_name(f".{target.name[:100]}.{os.urandom(4).hex()}.partial")
    try:
        with _created(draft, named) as file:
            if target.exists():
                shutil.copymode(target, draft)
            with _compressing(file, named.suffix.lower()) as stream:
                yield stream
            file.flush()
            os.fsync(file.fileno())
        draft.replace(instead() or target)
    except OSError as error:
        if is_out_of_space(error) and is_full(target.parent):
            raise full_disk(named) from error
        raise
    finally:
        draft.unlink(missing_ok=True)


def _created(draft: Path, named: Path) -> IO[bytes]:
    try:
        return draft.open("xb")
    except OSError as error:
        raise InputError(f"cannot write {named}: {error.strerror}; choose another place") from error


@contextmanager
def _compressing(file: Any, extension: str) -> Iterator[BinaryIO]:
    if extension not in COMPRESSED:
        yield file
        return
    from xopen import xopen

    with xopen(file, "wb", threads=0, format=extension[1:]) as stream:
        yield stream
