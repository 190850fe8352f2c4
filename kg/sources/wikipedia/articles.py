"""An article's first sentence as a sense, and the articles that a disambiguation page offers."""

import re
from collections.abc import Iterator, Mapping

from kg.records import Entry, Sense, Source, Word
from kg.sources.layout import UnreadableError
from kg.sources.wiki.markup import plain, visible
from kg.sources.wiki.pages import Page, page_url
from kg.sources.wikipedia.templates import expand
from kg.text.terms import fold

DISAMBIGUATION_SUFFIX = " (disambiguation)"
DISAMBIGUATION_TEMPLATES = (
    "Disambiguation", "Disambig", "Disamb", "Dab", "Geodis", "Hndis", "Numberdis", "Mathdab", "Schooldis",
    "Hospitaldis", "Roaddis", "Mil-unit-dis", "Letter-NumberCombDisambig", "Disambiguation cleanup",
    "Place name disambiguation", "Human name disambiguation", "Number disambiguation",
    "Mathematical disambiguation", "School disambiguation", "Species Latin name disambiguation",
    "Genus disambiguation", "Call sign disambiguation", "Airport disambiguation", "Biology disambiguation",
)  # fmt: skip

_DISAMBIGUATION = re.compile(
    rf"\{{\{{\s*(?:{'|'.join(DISAMBIGUATION_TEMPLATES)})\s*[|}}]|__DISAMBIG__", re.IGNORECASE
)
_LISTED = re.compile(
    r"""^[*#]+[ '"“]*(?:(?:The|An?) )?\[\[([^\[\]|#:]+)[|\]]|'''\[\[([^\[\]|#:]+)[|\]]""", re.M
)
_SEE_ALSO = re.compile(r"^=+ *(?:see also|references)", re.M | re.I)
_BRACKET = re.compile(r"\{\{|\}\}|\[\[|\]\]|^[ :]*\{\||^ *\|\}(?!\})|\n", re.M)
_SENTENCE_MARK = re.compile(r"""[()\[\]]|[.!?]["”’']?(?= ["“‘(]?[^\sa-z(]|$)""")
_ABBREVIATION = re.compile(
    r"(?:\b[A-Z]|\b(?:\w\.)+\w|\b(?:St|Mt|Ft|Mr|Mrs|Ms|Dr|Jr|Sr|Prof|Rev|Gen|Col|Lt|Capt|Sgt|Hon|Inc|Ltd|Co"
    r"|Corp|Bros|No|Op|Vol|Ph|ca?|b|d|r|fl|vs?|var|syn|lit|pl|abbr|approx|subsp|spp?|est|no))$"
)
_NEXT_SENTENCE = re.compile(r" (?:The|This|These|It|Its|He|His|She|Her|They|Their|In|An?) ")
_VERB = re.compile(r"\b(?:is|are|was|were|refers?|means)\b")
_ONLY_POINTS = re.compile(r"\b(?:may|can|might)(?: also)? (?:refer to|mean|stand for)(?: the following)?:?$")
_LIST_TITLE = re.compile(r"(?:Lists?|Index|Outline|Timeline|Glossary) of ")


def headword(title: str) -> str:
    """`Crane (bird)` is a sense of `Crane`."""
    return re.sub(r"(?<=\S) \([^()]*\)$", "", title)


def article_title(text: str) -> str:
    """A word or link target as Wikipedia spells a title: spaces, and a capital first."""
    title = " ".join(text.replace("_", " ").split())
    first = title[:1].upper()
    return first + title[1:] if len(first) == 1 else title


def is_list(title: str) -> bool:
    return _LIST_TITLE.match(title) is not None


def is_disambiguation(page: Page) -> bool:
    return page.title.endswith(DISAMBIGUATION_SUFFIX) or bool(_DISAMBIGUATION.search(visible(page.text)))


def candidates(wikitext: str) -> list[str]:
    """The articles that head a list item, or are set in bold. Other links only explain them."""
    listing = _SEE_ALSO.split(visible(wikitext), maxsplit=1)[0]
    titles = (article_title(listed or bold) for listed, bold in _LISTED.findall(listing))
    return [title for title in dict.fromkeys(titles) if title and not title.endswith(DISAMBIGUATION_SUFFIX)]


def parse_article(page: Page, source: Source, aliases: Mapping[str, int]) -> Entry:
    """`aliases` are the words that lead here, each with this article's rank among that word's.

    A list of namesakes, which opens with "may refer to:", has no sense.
    """
    lead = visible(page.text).partition("\n==")[0]
    words = tuple(Word(_as_in_prose(form, lead), rank) for form, rank in ranked_words(page.title, aliases))
    sense = Sense("n", first_sentence(lead), words, local_id=page.title.replace(" ", "_"))
    senses = () if _ONLY_POINTS.search(sense.definition) else (sense,)
    return Entry(page.title, senses, revision=page.revision, url=page_url(source.url, page.title))


def ranked_words(title: str, aliases: Mapping[str, int]) -> list[tuple[str, int]]:
    """The title's own word first, and one spelling of each alias."""
    own = headword(title)
    words = {fold(own): (own, 1 if own == title else aliases.get(own, 2))}
    for form, rank in sorted(aliases.items()):
        words.setdefault(fold(form), (form, rank))
    return list(words.values())


def _as_in_prose(form: str, lead: str) -> str:
    """Every title has a capital, so only the text can tell `aardwolf` from `Angola`."""
    lower = form[:1].lower() + form[1:]
    return lower if re.search(rf"(?<=[ '\[]){re.escape(lower)}(?![\w.]\w)", lead) else form


def first_sentence(wikitext: str) -> str:
    for paragraph in _paragraphs(wikitext):
        text = plain(paragraph, expand)
        if text.count(" ") >= 2:
            return _cut(text)
    raise UnreadableError("no opening sentence")


def _paragraphs(wikitext: str) -> Iterator[str]:
    """The prose above the first heading, without the boxes, tables and pictures that stand by themselves."""
    paragraph: list[str] = []
    for line in _lines(wikitext):
        if line.startswith("="):
            break
        if line.strip() and not line.startswith((":", "*", "#", ";", "|", "!", "__")):
            paragraph.append(line)
        elif paragraph:
            yield " ".join(paragraph)
            paragraph = []
    yield " ".join(paragraph)


def _lines(wikitext: str) -> Iterator[str]:
    """Lines, where a template, table or link counts as part of the line on which it opens.

    Those that span lines are boxes and are cut out here, so that they are never parsed.
    """
    depth = kept = opened = 0
    line = ""
    for mark in _BRACKET.finditer(wikitext):
        token = mark[0].lstrip(" :")
        if token in ("{{", "[[", "{|"):
            opened = opened if depth else mark.start()
            depth += 1
        elif token != "\n" and depth:
            depth -= 1
            if not depth and wikitext.find("\n", opened, mark.end()) >= 0:
                line, kept = line + wikitext[kept:opened], mark.end()
        elif token == "\n" and not depth:
            yield line + wikitext[kept : mark.start()]
            line, kept = "", mark.end()
    yield line + wikitext[kept : opened if depth else None]


def _cut(text: str) -> str:
    """Up to the first full stop that is neither in brackets, nor an abbreviation's, nor part of the name."""
    depth = 0
    verb = _VERB.search(text, 0, 80)
    for mark in _SENTENCE_MARK.finditer(text):
        if mark[0] in "([":
            depth += 1
        elif mark[0] in ")]":
            depth = max(0, depth - 1)
        elif not depth:
            in_name = verb is not None and mark.start() < min(verb.start(), 30)
            is_short = _ABBREVIATION.search(text, max(0, mark.start() - 12), mark.start())
            if not in_name and (not is_short or _NEXT_SENTENCE.match(text, mark.end())):
                return text[: mark.end()]
    return text
