"""The senses on one page of the English Wiktionary."""

import re
from collections import Counter
from collections.abc import Iterator

from more_itertools import split_before

from kg.records import Entry, Source
from kg.sources.layout import UnreadableError
from kg.sources.wiki.markup import Template, plain, visible
from kg.sources.wiki.pages import Page, page_url
from kg.sources.wiktionary.senses import POS_OF_NAME, Parent, SenseList, irregular
from kg.sources.wiktionary.templates import LineExpander

_LANGUAGE_HEADING = re.compile(r"^==([^=\n]+)==[ \t\r]*$", re.M)
_HEADING = re.compile(r"^={3,6}([^=\n][^\n]*?)={3,6}[ \t\r]*$", re.M)
_LIST_ITEM = re.compile(r"(#+)([:*]*)(.*)", re.S)
_OTHER_PARTS_OF_SPEECH = re.compile(
    r"abbreviation|acronym|initialism|article|conjunction|contraction|determiner|interjection|letter|number"
    r"|(?:\w+ )?(?:numeral|number|phrase|mark)|particle|participle|\w+position|\w+fix|pronoun|proverb|idiom"
    r"|symbol|ligature|classifier|combining form"
)
_ENDING_CODES = {"s", "es", "ies", "er", "more", "most", "further"}


def parse_page(page: Page, source: Source, skipped: Counter[str]) -> Entry:
    """A page with no section in the source's language has no senses.

    Raises `UnreadableError` where no language, or no definition in this language, can be made out.
    """
    senses = SenseList(page.title, skipped)
    section = None if page.redirect is not None else _language_section(page.text, source.language)
    if section is None:
        skipped["pages in other languages" if page.redirect is None else "redirects"] += 1
    elif "{{no entry" in section and "\n#" not in section:
        skipped["pages marked as having no entry"] += 1
    else:
        parts = _HEADING.split(section)
        for heading, body in zip(parts[1::2], parts[2::2], strict=True):
            if pos := _part_of_speech(heading):
                _add_senses(senses, pos, body, source.language)
        if not senses.senses:
            raise UnreadableError("no definitions")
    url = page_url(source.url, page.title)
    return Entry(page.title, tuple(senses.senses), revision=page.revision, url=url)


def _language_section(text: str, language: str) -> str | None:
    parts = _LANGUAGE_HEADING.split(visible(text))
    sections = dict(zip((name.strip(" []").lower() for name in parts[1::2]), parts[2::2], strict=True))
    if language == "en" and "english" in sections:
        return sections["english"]
    # Headings give a language's name; its code is in the template that shows the headword.
    code = re.escape(language)
    headword = re.compile(rf"^\{{\{{(?:head\|{code}\||{code}-(?:noun|verb|adj|adv|proper))", re.M)
    found = next((section for section in sections.values() if headword.search(section)), None)
    if found is None and not any(name.replace(" ", "")[:3].isalpha() for name in sections):
        raise UnreadableError("no language heading")
    return found


def _part_of_speech(heading: str) -> str | None:
    """Old pages number their headings, or use a template such as `{{abbreviation-old|en}}`."""
    name = heading.partition("|")[0].strip(" {}[]0123456789").lower().removesuffix("-old")
    return POS_OF_NAME.get(name) or ("x" if _OTHER_PARTS_OF_SPEECH.fullmatch(name) else None)


def _add_senses(senses: SenseList, pos: str, body: str, language: str) -> None:
    lines = list(_logical_lines(body))
    head = next((line for line in lines if line.startswith(("{{head|", f"{{{{{language}-"))), "")
    shared_labels, forms = _read_head(head, language)
    inflections = irregular(senses.title, forms)
    items = [match.groups() for match in map(_LIST_ITEM.match, lines) if match]
    parents = [(0, Parent(None, shared_labels))]
    for (hashes, kind, text), *below in split_before(items, lambda item: not item[1]):
        if kind:
            continue
        while parents[-1][0] >= len(hashes):
            parents.pop()
        if quotations := sum(mark == "*" for _, mark, _ in below):
            senses.skipped["quotations"] += quotations
        examples = [plain(line, LineExpander(language)) for _, mark, line in below if mark == ":"]
        expander = LineExpander(language)
        gloss = plain(text, expander)
        parent = senses.add(
            pos, gloss, parents[-1][1], expander.labels, examples, expander.form_of, inflections
        )
        parents.append((len(hashes), parent))


def _logical_lines(body: str) -> Iterator[str]:
    """A template may go on over several lines. One that is never closed ends at the next list item."""
    pending: list[str] = []
    depth = 0
    for line in body.split("\n"):
        if pending and (depth <= 0 or line.startswith("#")):
            yield " ".join(pending)
            pending, depth = [], 0
        pending.append(line)
        depth += line.count("{{") - line.count("}}")
    yield " ".join(pending)


def _read_head(line: str, language: str) -> tuple[tuple[str, ...], list[str]]:
    """The labels that hold for every sense, and the inflected forms that are spelt out."""
    expander = LineExpander(language)
    forms: list[str] = []

    def collect(template: Template) -> str:
        if template.name in ("en-noun", "en-adj", "en-adv"):
            forms.extend(arg for arg in template.args if arg not in _ENDING_CODES)
        elif template.name == "en-verb" and len(template.args) > 2 and len(template.arg(1)) > 3:
            forms.extend(template.args)
            forms.extend(form for key, form in template.named.items() if re.fullmatch(r"past(_ptc)?\d", key))
        return expander(template)

    if "|" in line:
        plain(line, collect)
    return tuple(expander.labels), forms
