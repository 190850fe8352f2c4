"""TEI Lex-0 dictionaries. Nested entries are entries of their own; nested senses are sub-senses."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any, NamedTuple

from kg.formats.xml import iter_elements
from kg.records import Entry, Sense, Source
from kg.sources import Request, language_code
from kg.sources.listing import Ranks, pos_named, tidy

XML_ID = "{http://www.w3.org/XML/1998/namespace}id"
_XML_LANG = "{http://www.w3.org/XML/1998/namespace}lang"
_TRANSLATIONS = ("translationEquivalent", "translation", "trans")


class _Head(NamedTuple):
    forms: tuple[str, ...] = ()
    inflections: tuple[str, ...] = ()
    pos: str = "x"
    labels: tuple[str, ...] = ()


def text_of(element: Any) -> str:
    return tidy("".join(element.itertext()))


def read(request: Request) -> tuple[Source, Iterator[Entry]]:
    source = replace(request.source, version=request.path.name)
    for element in iter_elements(request.path, "teiHeader", "entry"):
        if element.tag.endswith("entry"):
            tags = (found.get(_XML_LANG) for found in (element, *element.iterancestors()))
            source = replace(source, language=source.language or language_code(next(filter(None, tags), "")))
            break
        source = _described(source, element)
    return replace(source, language=source.language or "en"), _entries(request)


def _described(source: Source, header: Any) -> Source:
    def first(path: str) -> str:
        return next(filter(None, map(text_of, header.iterfind(path))), "")

    link = next(filter(None, (licence.get("target") for licence in header.iter("{*}licence"))), "")
    return replace(
        source,
        name=first(".//{*}titleStmt/{*}title") or source.name,
        version=first(".//{*}editionStmt/{*}edition") or source.version,
        licence=first(".//{*}licence") or link or first(".//{*}availability"),
    )


def _entries(request: Request) -> Iterator[Entry]:
    for element in iter_elements(request.path, "teiHeader", "entry"):
        if element.tag.endswith("entry"):
            yield from _entry(element, _Head(), request)


def _entry(element: Any, outer: _Head, request: Request) -> Iterator[Entry]:
    head = _head(element, outer)
    nested = [inner for inner in element.iter("{*}entry") if _owner(inner) is element]
    senses: list[Sense] = []
    if not head.forms:
        request.skipped["entries with no headword"] += 1
    elif request.wants(head.forms[0]):
        ranks = Ranks()
        for sense in _children(element, "sense") or ([] if nested else [element]):
            _add_senses(sense, head, None, senses, ranks, request)
    if senses:
        yield Entry(head.forms[0], tuple(senses))
    for inner in nested:
        yield from _entry(inner, head, request)


def _owner(element: Any) -> Any:
    return next(element.iterancestors("{*}entry"), None)


def _children(element: Any, tag: str) -> list[Any]:
    """Older TEI puts a `hom` between an entry and its senses."""
    return element.findall(f"{{*}}{tag}") + element.findall(f"{{*}}hom/{{*}}{tag}")


def _head(element: Any, outer: _Head) -> _Head:
    """What the element says of its words, with the rest taken from the one around it."""
    forms, inflections = list[str](), list[str]()
    for orth in element.iterfind("{*}form//{*}orth"):
        inflected = any(
            form.get("type") in ("inflected", "paradigm") for form in orth.iterancestors("{*}form")
        )
        if orth.get("extent", "full") == "full" and (text := text_of(orth)):
            (inflections if inflected else forms).append(text)
    if forms and not element.tag.endswith("sense"):
        outer = _Head()
    grammar = [*element.iterfind("{*}gramGrp//*"), *element.iterfind("{*}form/{*}gramGrp//*")]
    names = (
        name
        for gram in grammar
        if gram.get("type") == "pos" or gram.tag.rpartition("}")[2] == "pos"
        for name in (gram.get("norm", ""), gram.get("expand", ""), text_of(gram))
    )
    return _Head(
        (*outer.forms, *forms),
        (*outer.inflections, *inflections),
        next((pos for pos in map(pos_named, names) if pos != "x"), outer.pos),
        tuple(dict.fromkeys((*outer.labels, *filter(None, map(text_of, element.iterfind("{*}usg")))))),
    )


def _quotes(element: Any, types: tuple[str, ...]) -> list[str]:
    cited = (cit for cit in element.iterfind("{*}cit") if cit.get("type") in types)
    texts = (
        text_of(part) for cit in cited for part in cit.findall("{*}quote") + cit.findall("{*}form/{*}orth")
    )
    return list(filter(None, texts))


def _add_senses(
    element: Any, head: _Head, parent: int | None, senses: list[Sense], ranks: Ranks, request: Request
) -> None:
    if element.getparent().tag.rpartition("}")[2] == "hom":
        head = _head(element.getparent(), head)
    head = _head(element, head)
    inner = element.findall("{*}sense")
    definitions = list(filter(None, map(text_of, element.iterfind("{*}def"))))
    if definition := "; ".join(definitions or _quotes(element, _TRANSLATIONS)):
        words = ranks.words(head.forms, head.pos, head.inflections)
        examples = tuple(_quotes(element, ("example",)))
        senses.append(
            Sense(
                head.pos, definition, words, element.get(XML_ID), None, examples, head.labels, parent=parent
            )
        )
        parent = len(senses) - 1
    elif not inner:
        request.skipped["senses with no definition"] += 1
    for sense in inner:
        _add_senses(sense, head, parent, senses, ranks, request)
