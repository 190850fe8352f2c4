"""dictd databases: a `.index` of headwords, and a `.dict.dz` of entries laid out for people to read."""

import re
import string
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from kg.errors import InputError
from kg.formats.files import open_binary, open_text
from kg.records import Entry, Source
from kg.sources import Request
from kg.sources.dictd import gcide, plain
from kg.sources.listing import tidy

MAX_BYTES = 1 << 30
MAX_ENTRY_BYTES = 256 << 10  # ten times the longest in Debian's databases
_DIGITS = {c: n for n, c in enumerate(string.ascii_uppercase + string.ascii_lowercase + string.digits + "+/")}
_INDEX_LINE = re.compile(r"([^\t]*)\t([A-Za-z0-9+/]{1,8})\t([A-Za-z0-9+/]{1,8})\s*(?:\t(.*))?")
_ABOUT = re.compile(r"00-?(?:database|gcide|web1913)-?(.*)")
_LICENCES = {
    "GNU Free Documentation License": "GFDL",
    "GNU General Public License": "GPL",
    "public domain": "public domain",
}

Index = dict[tuple[int, int], list[str]]


def read(request: Request) -> tuple[Source, Iterator[Entry]]:
    index_path, data_path = _files(request.path)
    index, about = _index(index_path)
    with open_binary(data_path, max_bytes=MAX_BYTES, max_line=None) as stream:
        data = stream.read()
    _check_offsets([*index, *about.values()], data, index_path, data_path)

    def text(start: int, size: int) -> str:
        return data[start : start + size].decode("utf-8", "replace").replace("\r\n", "\n")

    notes = {name: tidy(re.sub(r"(?m)^00-?database.*", "", text(*span))) for name, span in about.items()}
    title, small_print = notes.get("short", ""), " ".join(notes.values())
    version = re.search(r"\((?:version )?([^()]*\d[^()]*)\)|\bv\.?\s?(\d[\d.]*)", title)
    source = replace(
        request.source,
        name=(title[: version.start()].strip() if version else title) or request.source.name,
        version=(version[1] or version[2]) if version else index_path.name,
        licence=next((short for phrase, short in _LICENCES.items() if phrase in small_print), ""),
        url=notes.get("url", ""),
    )
    spans = [span for span in sorted(index) if span[1] <= MAX_ENTRY_BYTES]
    request.skipped["entries of more than 256 kB"] += len(index) - len(spans)
    sample = spans[:: len(spans) // 50 + 1]
    entries: Iterator[Entry]
    if 2 * sum(gcide.has_layout(text(*span)) for span in sample) > len(sample):
        entries = (entry for span in spans for entry in gcide.parse(text(*span), request.skipped))
    else:
        entries = plain.parse_all(((index[span], text(*span)) for span in spans), request.skipped)
    return source, (entry for entry in entries if request.wants(entry.title))


def _check_offsets(spans: list[tuple[int, int]], data: bytes, index_path: Path, data_path: Path) -> None:
    """The index counts bytes, so an edit or a change of line ends would cut every later entry wrongly."""
    end = max((start + size for start, size in spans), default=0)
    if end > len(data):
        raise InputError(f"{data_path} is shorter than {index_path} says; get a whole copy of both")
    if end < len(data) and any(start and data[start - 1] != ord("\n") for start, _ in spans):
        raise InputError(
            f"{data_path} was edited or saved anew after {index_path.name} was made, so its entries have "
            "moved; get the original of both, or index it again with dictfmt"
        )


def _files(path: Path) -> tuple[Path, Path]:
    if path.is_dir():
        indexes = sorted(path.glob("*.index"))
        if len(indexes) != 1:
            names = ", ".join(index.name for index in indexes) or "no .index file"
            raise InputError(f"{path} has {names}; give the one database's .index file")
        [path] = indexes
    stem = re.sub(r"\.(index|dict|dict\.dz)$", "", str(path))
    index, data = Path(f"{stem}.index"), [Path(stem + end) for end in (".dict.dz", ".dict")]
    if not index.exists() or not any(map(Path.exists, data)):
        raise InputError(f"a dictd database is {index} with {data[0].name} beside it; put both there")
    return index, next(filter(Path.exists, data))


def _index(path: Path) -> tuple[Index, dict[str, tuple[int, int]]]:
    """The headwords of each span of bytes, and the spans in which the database describes itself."""
    index: Index = defaultdict(list)
    about = {}
    with open_text(path, errors="replace") as lines:
        for number, line in enumerate(lines, 1):
            if not line.strip():
                continue
            if not (row := _INDEX_LINE.fullmatch(line.rstrip("\r\n"))):
                raise InputError(
                    f"{path}, line {number}: not a headword, offset and length; get a whole copy"
                )
            span = _number(row[2]), _number(row[3])
            if note := _ABOUT.match(row[1]):
                about[note[1]] = span
            else:
                index[span].append(row[4] or row[1])
    return index, about


def _number(digits: str) -> int:
    value = 0
    for digit in digits:
        value = value * 64 + _DIGITS[digit]
    return value
