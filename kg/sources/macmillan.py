"""Pages of the Macmillan Dictionary, in its layouts of 2018 and of 2020 to 2023. Its text is proprietary."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from urllib.parse import unquote

from parsel import Selector

from kg.errors import InputError
from kg.formats.files import open_text, suffix
from kg.progress import track
from kg.records import Entry, Sense, Source, Word
from kg.sources import Request
from kg.sources.layout import UnreadableError, require_mostly_read
from kg.text.terms import fold

MAX_PAGE = 8 << 20

_POS_OF_WORD = {"noun": "n", "verb": "v", "adjective": "a", "adverb": "r"}
_SENSE = ".SENSE-BODY, .SUB-SENSE-BODY"
_LABELS = ".SYNTAX-CODING, .STYLE-LEVEL, .DIALECT, .RESTRICTION-CLASS, .GRAMMAR-TEXT, .SUBJECT-AREA"
_NOT_THE_ENTRY = "script, style, .THES, .PHR-XREF, #relatedentries, .related-entries-item, span.zwsp"


def slug(word: str) -> str:
    """The site's spelling of a word in an address: `I'd love to` gives `i-d-love-to`."""
    letters = "".join(c for c in unicodedata.normalize("NFKD", word.lower()) if not unicodedata.combining(c))
    return "-".join(re.findall(r"[^\W_]+", letters))


def page_name(url: str) -> str:
    """`love_1`, for a British entry; `american/love_1` for an American one."""
    path = re.sub(r"(?s)^(\w+:)?//[^/?#]*|[?#].*", "", url.strip())  # urlsplit would refuse a garbled host
    *_, edition, name = ["", *unquote(path).lower().rstrip("/").split("/")]
    return f"{edition}/{name}" if edition == "american" else name


def parse_page(html: str, name: str, skipped: Counter[str]) -> Entry | None:
    """The entry, under the page's canonical name if it has one; None for a "no search result" page."""
    page = Selector(text=html, type="html")
    canonical = page.css("link[rel=canonical]::attr(href)").get("").strip()
    if not page.css("#entryContent") and (
        page.css("#search-results, #didyoumean") or "/spellcheck/" in canonical
    ):
        skipped['"not found" pages'] += 1
        return None
    page.css(_NOT_THE_ENTRY).drop()
    headword = _text(page.css("h1 .BASE, .big-title .BASE")[:1])
    bodies = page.css("#entryContent").css(_SENSE)
    if not headword or not bodies:
        raise UnreadableError("no entry")
    names = _text(page.css("#headbar, .entry-pron-head, .entry-labels").css(".PART-OF-SPEECH")[:1])
    letters = [_POS_OF_WORD[word] for word in re.findall(r"\w+", names.lower()) if word in _POS_OF_WORD]
    parts = [_own_part(body) for body in bodies]
    senses: list[Sense] = []
    for pos in dict.fromkeys(letters or "x"):
        _add_senses(senses, headword, pos, parts, skipped)
    if not senses:
        if not page.css("#entryContent .GREF-ENTRY"):
            raise UnreadableError("no definitions")
        return None
    return Entry(page_name(canonical) or name, tuple(senses), url=canonical or None)


def _own_part(body: Selector) -> tuple[bool, Selector]:
    """Whether it is a sub-sense, and a copy without the sub-senses inside it."""
    copy = Selector(text=body.get(), type="html").css("body > *")[0]
    copy.xpath("./*").css(".SUB-SENSES, .SUB-SENSE-BODY").drop()
    return "SUB-SENSE-BODY" in body.attrib["class"].split(), copy


def _add_senses(
    senses: list[Sense], headword: str, pos: str, parts: list[tuple[bool, Selector]], skipped: Counter[str]
) -> None:
    first, parent = len(senses), None
    for is_sub_sense, body in parts:
        parent = parent if is_sub_sense else None
        labels = [label for node in body.css(_LABELS) if (label := _text([node]).strip("[]() ,"))]
        definitions = body.css(".DEFINITION") or body.css(".SAMEAS") or body.css(".QUICK-DEFINITION")
        definition = _text(definitions[:1], without=_LABELS).strip(" :")
        if not definition:
            skipped["senses with no definition"] += 1
            continue
        examples = tuple(filter(None, (_text([node]) for node in body.css("p.EXAMPLE"))))
        word = Word(headword, len(senses) - first + 1)
        senses.append(Sense(pos, definition, (word,), examples=examples, labels=tuple(labels), parent=parent))
        parent = parent if is_sub_sense else len(senses) - 1


def _text(nodes: Iterable[Selector], without: str | None = None) -> str:
    texts = []
    for node in nodes:
        if without:
            node = Selector(text=node.get(), type="html")
            node.css(without).drop()
        texts.append(node.xpath("string()").get(""))
    return " ".join("".join(texts).replace("\u200b", "").split())


def read(request: Request) -> tuple[Source, Iterable[Entry]]:
    folder = request.path
    files = [folder] if folder.is_file() else sorted(filter(_is_page, folder.rglob("*")))
    if not files:
        raise InputError(f"{folder} holds no saved pages; give a folder of .html files")
    return replace(request.source, version="saved pages"), _entries(request, files)


def _is_page(path: Path) -> bool:
    """Mirroring tools save a page under its address, with no extension. Browsers add a folder of parts."""
    is_part = path.name.startswith(".") or path.parent.name.endswith("_files")
    return path.is_file() and not is_part and suffix(path) in (".html", ".htm", ".xhtml", "")


def _entries(request: Request, files: list[Path]) -> Iterator[Entry]:
    seen: set[str] = set()
    for path in track(files, "Reading pages", len(files)):
        name = path.name.partition(".")[0].lower()
        with open_text(path, max_bytes=MAX_PAGE) as file:
            html = file.read()
        try:
            entry = parse_page(html, name, request.skipped)
        except UnreadableError as reason:
            request.skipped[f"pages with {reason}"] += 1
            request.unread.add(_canonical_name(html) or name)
            continue
        if entry is None:
            continue
        if entry.title in seen:
            request.skipped["pages saved twice"] += 1
        elif request.words is not None and fold(entry.senses[0].words[0].form) not in request.words:
            request.skipped["pages for other words"] += 1
        else:
            seen.add(entry.title)
            yield entry
    require_mostly_read(request, len(seen))


def _canonical_name(html: str) -> str:
    return page_name(Selector(text=html, type="html").css("link[rel=canonical]::attr(href)").get(""))
