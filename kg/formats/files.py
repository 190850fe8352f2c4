"""Opening users' files, plain or compressed, within limits."""

import io
import json
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any, TextIO

from kg.errors import InputError, LimitError

StrPath = str | os.PathLike[str]
Advance = Callable[[float], None]

STDIN = "-"
COMPRESSED = (".gz", ".bz2", ".xz", ".zst")
CHUNK = 1 << 16
MAX_LINE = 64 << 20
# A file may expand to the larger of these two. Prose shrinks about four times, and markup twenty.
MAX_EXPANDED = 256 << 20
MAX_EXPANSION_RATIO = 100
_FAIR_PART = 8 << 20


def suffix(path: StrPath) -> str:
    """The extension that tells a file's format, in lower case: `.csv` for `News.CSV.gz`."""
    name = Path(Path(path).name.lower())
    return name.with_suffix("").suffix if name.suffix in COMPRESSED else name.suffix


def megabytes(size: int) -> str:
    return f"{size / (1 << 20):,.4g} MB"


def undecodable(path: StrPath, line: int, encoding: str = "utf-8") -> InputError:
    name = encoding.upper().removesuffix("-SIG")
    return InputError(f"{path}, line {line}: the encoding is not {name}; save the file as UTF-8 text")


def stdin_bytes() -> Any:
    """Standard input, able to `peek` even where a host program has replaced it."""
    if not hasattr(sys.stdin.buffer, "peek"):
        sys.stdin = io.TextIOWrapper(io.BufferedReader(sys.stdin.buffer))
    return sys.stdin.buffer


class _Metered(io.RawIOBase):
    """Passes bytes on as they arrive, counts lines, and refuses what is past a limit."""

    def __init__(
        self,
        path: StrPath,
        stream: Any,
        max_bytes: int | None,
        max_line: int | None,
        tick: Callable[[], None],
        is_expansion: bool,
    ) -> None:
        """`is_expansion`: `max_bytes` is the limit on compressed files, not one on this kind of file."""
        self.path, self.stream, self.tick, self.is_expansion = path, stream, tick, is_expansion
        self.max_bytes, self.max_line = max_bytes, max_line
        self.size = self.lines = self.line_size = 0

    def readable(self) -> bool:
        return True

    def fetch(self, method: Callable[[int], bytes], size: int) -> bytes:
        try:
            return method(size)
        except Exception as error:  # each decompressor has exceptions of its own
            raise InputError(f"{self.path} is damaged or cut short ({error}); get a whole copy") from error

    def readinto(self, buffer: Any) -> int:
        self.tick()
        data = self.fetch(self.stream.read1, len(buffer))
        self.size += len(data)
        if self.max_bytes is not None and self.size > self.max_bytes:
            limit = f"the limit of {megabytes(self.max_bytes)}"
            raise LimitError(
                f"{self.path} expands past {limit}; if it is genuine, decompress it first"
                if self.is_expansion
                else f"{self.path} is larger than {limit} for its kind; split it, or check its kind"
            )
        if self.max_line is not None:
            last_break = max(data.rfind(b"\n"), data.rfind(b"\r"))
            self.line_size = len(data) - last_break - 1 + (self.line_size if last_break < 0 else 0)
            if self.line_size > self.max_line:
                raise LimitError(
                    f"{self.path}, line {self.lines + 1}: longer than the limit of "
                    f"{megabytes(self.max_line)}; split it"
                )
        self.lines += data.count(b"\n")
        buffer[: len(data)] = data
        return len(data)


@contextmanager
def _metered(
    path: StrPath, max_bytes: int | None, max_line: int | None, advance: Advance | None
) -> Iterator[_Metered]:
    from xopen import xopen

    with ExitStack() as stack:
        try:
            file = stdin_bytes() if path == STDIN else stack.enter_context(Path(path).open("rb"))
        except OSError as error:
            raise InputError(f"cannot read {path}: {error.strerror}; check the path") from error
        on_disk = path != STDIN and Path(path).is_file()
        if is_expansion := max_bytes is None and on_disk:
            max_bytes = max(MAX_EXPANDED, MAX_EXPANSION_RATIO * Path(path).stat().st_size)
        reported = 0

        def tick() -> None:
            nonlocal reported
            if advance:
                position = file.tell() if on_disk else 0
                advance(position - reported)
                reported = position

        stream = xopen(file, "rb", threads=0)
        if stream is not file:
            stack.enter_context(stream)
        yield _Metered(path, stream, max_bytes, max_line, tick, is_expansion)


@contextmanager
def open_binary(
    path: StrPath,
    *,
    max_bytes: int | None = None,
    max_line: int | None = MAX_LINE,
    advance: Advance | None = None,
) -> Iterator[io.BufferedReader]:
    """The bytes of a file, or of standard input for `-`, with gzip, bzip2, xz or zstd undone.

    `max_bytes` replaces the limit on expansion. Before each read, which on a pipe may wait, `advance`
    is told of the bytes consumed on disk since the last.
    """
    with _metered(path, max_bytes, max_line, advance) as metered:
        yield io.BufferedReader(metered, CHUNK)


@contextmanager
def open_text(
    path: StrPath,
    *,
    encoding: str | None = None,
    errors: str = "strict",
    max_bytes: int | None = None,
    max_line: int | None = MAX_LINE,
    advance: Advance | None = None,
) -> Iterator[TextIO]:
    """Like `open_binary`, decoded from UTF-8, UTF-16 or UTF-32. Line ends are kept, so offsets hold."""
    with _metered(path, max_bytes, max_line, advance) as metered:
        encoding = encoding or json.detect_encoding(metered.fetch(metered.stream.peek, 4)[:4])
        text = io.TextIOWrapper(metered, encoding, errors, newline="")  # type: ignore[type-var]
        text._CHUNK_SIZE = CHUNK  # type: ignore[attr-defined]
        try:
            yield text
        except UnicodeDecodeError as error:
            line = metered.lines - error.object.count(b"\n", error.start) + 1
            raise undecodable(path, line, encoding) from error


@contextmanager
def only_limits() -> Iterator[None]:
    """For a check ahead of a reader, which will meet any damage itself, after the part that is sound."""
    try:
        yield
    except LimitError:
        raise
    except InputError:
        pass


def check_expansion(path: StrPath) -> None:
    """Refuse a file that expands too far now, for a reader too slow to meet the limit soon.

    The check ends once a fair part has expanded as ordinary text does, so a dump is not unpacked twice.
    """
    if Path(path).suffix.lower() not in COMPRESSED or not Path(path).is_file():
        return
    steps: list[float] = []
    with only_limits(), open_binary(path, max_line=None, advance=steps.append) as stream:
        packed = unpacked = 0.0
        while chunk := stream.read(_FAIR_PART):
            packed, unpacked = packed + sum(steps), unpacked + len(chunk)
            steps.clear()
            if unpacked < packed * MAX_EXPANSION_RATIO / 4:
                return
