"""The layout of FOLDOC and the Jargon File: headword lines, then paragraphs, numbered if there are several.

A sense's definition is its first paragraph.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace

from kg.records import Entry, Sense
from kg.sources.listing import Ranks, pos_named, tidy
from kg.text.terms import fold

_NUMBER = re.compile(r"(\d{1,2})\.(?:\s+|$)")
_FIRST_OF_SEVERAL = re.compile(r"(?<=\n\n) {3}1\. <")
_OPENING = re.compile(
    r"(?:<(?P<subjects>[^<>@{}]{1,200})[>}<]|\[(?P<label>[^\[\]]{1,400})\]|/[^/]{0,60}/(?=[\s,;.]|$)"
    r"|(?P<pos>n|v|vt|vi|adj|adv|interj|excl|prep|pref|suff|abbrev|imp|obs)\.(?:/\w+\.)?"
    r"|\((?:[A-Z][^()\s]{0,20}|alt\.:[^()]{1,80})\)\.?)[\s,;]*"
)
_SUBJECTS = re.compile(r"(?<!\S)<([a-z][a-z ,/-]{2,80})>(?!\S)")
_LINK = re.compile(r"\{([^{}]*)\}")
_ADDRESS = re.compile(r"\s?\((?:https?|ftp|news|gopher|rfc|img|file|telnet|mailto):[^\s()]*\)+")
_EMAIL = re.compile(r"\s?<[^<>\s@]+@[^<>\s]+>")
_DATE = re.compile(r"\(\d{4}-\d\d-\d\d\)\.?")
_ONLY_A_REFERENCE = re.compile(r"(?:(?:See|Syn\.|Synonym for|Same as) )?\{([^{}]+)\}\.?")


def parse_all(articles: Iterable[tuple[list[str], str]], skipped: Counter[str]) -> Iterator[Entry]:
    """A sense that only refers to another entry gets that entry's definition, which says what it means."""
    entries = [entry for indexed, text in articles if (entry := parse(indexed, text, skipped))]
    defined: dict[str, Sense] = {}
    for sense in (sense for entry in entries for sense in entry.senses if not sense.form_of):
        for word in sense.words:
            defined.setdefault(fold(word.form), sense)

    def expanded(sense: Sense) -> Sense:
        if target := defined.get(fold(sense.form_of or "")):
            sense = replace(sense, definition=f"{sense.form_of}: {target.definition}")
        return replace(sense, form_of=None, labels=sense.labels or (target.labels if target else ()))

    return (replace(entry, senses=tuple(map(expanded, entry.senses))) for entry in entries)


def parse(indexed: list[str], text: str, skipped: Counter[str]) -> Entry | None:
    """`indexed` are the index's headwords, which may have lost their capitals and punctuation."""
    lines = text.strip("\n").split("\n")
    known = {_letters(headword) for headword in indexed}
    forms: list[str] = []
    for line in lines:
        if not line.strip() or line[0].isspace() or _letters(line) not in known:
            break
        forms.append(tidy(line))
    has_heading = not forms and len(lines) > 1 and _letters(lines[0]).startswith(tuple(known))
    body = "\n".join(lines[len(forms) + has_heading :])
    forms = list(filter(fold, forms or indexed))

    if first_sense := _FIRST_OF_SEVERAL.search(body):
        body = body[first_sense.start() :]  # what comes before is a remark on the word, not a sense
    senses, ranks = [], Ranks()
    shared = ""  # what stands before the first sense, such as its part of speech, holds for all
    waiting, number = True, 0
    for paragraph in map(tidy, re.split(r"\n\s*\n", body)):
        numbered = _NUMBER.search(paragraph, 0, 100)
        if numbered and (waiting or number) and int(numbered[1]) == number + 1:
            before = paragraph[: numbered.start()]
            if not _opening(before)[2].strip():
                paragraph, waiting, number = before + paragraph[numbered.end() :], True, number + 1
        if not waiting:
            continue
        pos, labels, rest = _opening(paragraph)
        if not any(map(str.isalnum, definition := _clean(rest))):
            shared = shared or pos
            continue
        pos = pos or shared or "x"
        reference = _ONLY_A_REFERENCE.fullmatch(rest)
        target = reference[1] if reference else None
        senses.append(Sense(pos, definition, ranks.words(forms, pos), labels=labels, form_of=target))
        waiting = False
    if not senses or not forms:
        skipped["entries with no definition"] += 1
        return None
    return Entry(forms[0], tuple(senses))


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text)).lower() or text.strip()


def _opening(paragraph: str) -> tuple[str, tuple[str, ...], str]:
    """The part of speech, the labels, and the text after them and any pronunciation."""
    pos, labels, at = "", list[str](), 0
    while found := _OPENING.match(paragraph, at):
        at = found.end()
        pos = pos or pos_named(found["pos"] or "").strip("x")
        labels += (found["subjects"] or "").split(",")
        if found["label"] and len(found["label"]) < 30 and "{" not in found["label"]:
            labels.append(found["label"])
    labels += (label for subjects in _SUBJECTS.findall(paragraph, at) for label in subjects.split(","))
    return pos, tuple(dict.fromkeys(filter(None, map(tidy, labels)))), _SUBJECTS.sub("", paragraph[at:])


def _clean(text: str) -> str:
    text = _LINK.sub(lambda link: _ADDRESS.sub("", link[1]), text)
    return tidy(_DATE.sub("", _EMAIL.sub("", text)))
