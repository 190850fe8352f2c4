r"""GCIDE's layout: `Bank \Bank\, n. [etymology]`, senses `1.`, sub-senses `(a)`, then `{phrases}`."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from kg.records import Entry, Sense
from kg.sources.dictd.escapes import unescape
from kg.sources.listing import Ranks, pos_named, tidy

_BRACKETS = r"\[(?>(?:[^\[\]]|\[[^\[\]]*\])*)\]"
_PARENTHESES = r"\((?>(?:[^()]|\([^()]*\))*)\)"
_HEADWORD = re.compile(r"([^\s\\\[\](){},;][^\\\[\](){};]{0,80}?) ?\\[^\\]{1,200}\\")
_HEAD_PART = re.compile(
    rf"(?P<brackets>{_BRACKETS})|(?P<parentheses>(?!\([a-z]\) ){_PARENTHESES})"
    r"|(?:[A-Z][a-z]{0,3}\. )?(?:pl|sing)\.,? (?P<plural>\{[^{}]*\})"
    r"|(?P<grammar>(?:n|v|t|i|a|p|pr|vb|pl|adj|adv|prep|conj|interj|pron|prop|imp|sing|fem|masc|pref|suff"
    r"|compar|superl|phr|obs|pres|pers)(?:\.|(?=[,;]| \[| \(|$)))"
    r"|[\s,;.&]+|or\b|\d+\)|[EL]\. (?=\{)|\{[^{}]*\}(?=[,.] (?:[EL]\. |\[)| \()"
)
_CREDIT = re.compile(
    r"\[(?:1913 Webster|Webster 1913|WordNet|Century Dict|\+? ?PJC)[^\[\]]*\]"
    r"|\[(?:AS|RDH|RHUD|MW10|MI11|CM|JG|GG|RP)(?: ?\+[^\[\]]*)?\]|\[?\bPJC\]?"
)
_SENSE_START = re.compile(r" {0,4}\d{1,2}\. | {3,8}\([a-z]\) | {3}(?:Note|Syn|Usage):")
_MARKER = re.compile(
    r"(?P<number>\d{1,2}\.(?: |$))?(?P<field>\([A-Z][^()]{0,40}\)\.? ?)?(?P<letter>\([a-z]\) )?"
)
_PHRASES = re.compile(r"(?:\{[^{}]+\}(?:,? (?:or|and) |, (?=\{))?)+")
_LINK = re.compile(r"\{([^{}]*)\}")
_LABEL = re.compile(rf" ?({_BRACKETS})")
_FIELD = re.compile(r"\(([A-Z][^()]{0,40})\)[.,]? ?")
_OPENING_LABEL = re.compile(rf"{_FIELD.pattern}|1 (?=[a-z])|(Fig\.|pl\.(?! of)|sing\.(?! of))[:,]? ")
_PRONUNCIATION = re.compile(r' ?\([^() ]*\w["*`][^() ]*\)')
_AUTHOR = re.compile(r" ?--(?=[A-Z1-9])(?:[^\s\"]+ ?){1,8}?(?=$|\"|\[|See |Also |-- )")
_QUOTATION = re.compile(r'(?<=[.;?!\]]) "([^"]{1,400})"')
_EXAMPLES = re.compile(r"[;:,] (?:-- )?as, ")
_ETYMOLOGY = re.compile(r"\[(?:From|Cf|See|Gr|[A-Z]{0,2}L|O?[EF]|AS|G|It|Sp)\b")
_FORM_OF = re.compile(
    r"(?:(?:(?:obs|imp|p|pr|pl|vb|n|sing|pres|pers)\.|&) ){0,12}of \{([^{}]+)\}", re.IGNORECASE
)
_QUOTATION_INDENT = 9


@dataclass
class _Heading:
    """A headword or phrase, and the senses that have been read under it."""

    forms: list[str]
    pos: str = "x"
    inflections: list[str] = field(default_factory=list)
    labels: tuple[str, ...] = ()
    senses: list[Sense] = field(default_factory=list)
    ranks: Ranks = field(default_factory=Ranks)
    parent: int | None = None
    parent_labels: tuple[str, ...] = ()

    def add(self, text: str) -> None:
        marker = _MARKER.match(text)
        assert marker
        is_sub_sense = bool(marker["letter"])
        definition, labels, examples = _parts((marker["field"] or "") + text[marker.end() :])
        if marker["number"] or not is_sub_sense:
            self.parent = len(self.senses) if definition and not is_sub_sense else None
            self.parent_labels = labels if is_sub_sense or not definition else ()
        if definition:
            form_of = _FORM_OF.match(text, marker.end())
            sense = Sense(
                self.pos,
                definition,
                self.ranks.words(self.forms, self.pos, self.inflections),
                examples=examples,
                labels=tuple(dict.fromkeys((*self.labels, *self.parent_labels, *labels))),
                parent=self.parent if is_sub_sense else None,
                form_of=_lower(form_of[1]) if form_of else None,
            )
            self.senses.append(sense)

    def add_example(self, text: str) -> None:
        example = tidy(_LINK.sub(r"\1", _AUTHOR.sub("", text)).replace("[", "").replace("]", ""))
        if self.senses and " " in example:
            self.senses[-1] = replace(self.senses[-1], examples=(*self.senses[-1].examples, example))


def has_layout(text: str) -> bool:
    return _HEADWORD.match(unescape(text[:300]).lstrip()) is not None


def parse(text: str, skipped: Counter[str]) -> Iterator[Entry]:
    """The entry, and one for each phrase that is defined under it."""
    paragraphs = _paragraphs(unescape(text))
    heading, rest = _heading(next(paragraphs, (0, ""))[1])
    headings = [heading]
    heading.add(rest)
    in_note = False
    for indent, paragraph in paragraphs:
        is_lettered = re.match(r"\([a-z]\) ", paragraph)
        if re.match(r"\d{1,2}\.( |$)", paragraph) and indent <= 4:
            heading, in_note = headings[0], False
            heading.add(paragraph)
        elif indent <= 4 and (phrases := _PHRASES.match(paragraph)):
            heading, in_note = _phrase(_LINK.findall(phrases[0])), False
            headings.append(heading)
            heading.add(paragraph[phrases.end() :].lstrip(",.;: "))
        elif paragraph.startswith(("Note:", "Syn:", "Syn.", "Usage:", "--")):
            in_note = True
        elif in_note:
            continue
        elif is_lettered or (not heading.senses and 0 < indent < _QUOTATION_INDENT):
            heading.add(paragraph)
        elif indent >= _QUOTATION_INDENT:
            heading.add_example(paragraph)
    for heading in headings:
        if heading.senses and heading.senses[0].words:
            yield Entry(heading.senses[0].words[0].form, tuple(heading.senses))
        else:
            skipped["entries and phrases with no definition"] += 1


def _paragraphs(text: str) -> Iterator[tuple[int, str]]:
    """Each one's indent and text. A credit such as `[1913 Webster]` ends one, and is dropped."""
    lines: list[str] = []
    for line in [*text.split("\n"), ""]:
        credit = _CREDIT.search(line) if "[" in line or "PJC" in line else None
        if credit:
            line = line[: credit.start()]
        if lines and _SENSE_START.match(line) and not ("(" in line[:9] and _in_brackets(lines[-1])):
            yield _joined(lines)
            lines = []
        if line.strip():
            lines.append(line)
        if lines and (credit or not line.strip()):
            yield _joined(lines)
            lines = []


def _in_brackets(line: str) -> bool:
    return line.rfind("[") > line.rfind("]")


def _joined(lines: list[str]) -> tuple[int, str]:
    return len(lines[0]) - len(lines[0].lstrip()), tidy(" ".join(lines))


def _lower(form: str) -> str:
    """Nearly every headword is printed with a capital, whatever the word's own spelling."""
    return form.lower() if form[1:].islower() or len(form) == 1 else form


def _heading(text: str) -> tuple[_Heading, str]:
    """The headwords and their grammar, and the text that follows them."""
    forms: list[str] = []
    grammar, inflections, labels = [], [], []
    at = form_of_start = 0
    while True:
        if part := _HEAD_PART.match(text, at) if forms else None:
            if part["grammar"]:
                grammar.append(part["grammar"].rstrip("."))
                if not form_of_start and _FORM_OF.match(text, at):
                    form_of_start = at
            elif part["plural"] or re.match(r"\[(imp|p|Compar|superl|pl)\b", part[0]):
                inflections += _LINK.findall(part[0])
            elif named := _FIELD.fullmatch(part[0]) or re.fullmatch(
                r"\[((?:Obs|R|Colloq|Prov|Scot)\.[^{]*)\]", part[0]
            ):
                labels.append(named[1])
            at = part.end()
        elif (headword := _HEADWORD.match(text, at)) and (not grammar or headword[1].count(" ") < 4):
            if not grammar or headword[1].startswith("Also "):  # any other is a derived word
                forms.append(headword[1].removeprefix("Also ").strip("|, "))
            at = headword.end()
        else:
            break
    rest = "" if text.startswith("[", at) else text[form_of_start or at :]  # an etymology that never closes
    letters = (pos_named(name) if name not in ("imp", "p") else "v" for name in grammar if name != "pr")
    pos = "a" if grammar[:2] == ["p", "a"] else next((letter for letter in letters if letter != "x"), "x")
    spell = str if "prop" in grammar else _lower
    inflected = [spell(re.sub(r'[*"`]', "", form)) for form in inflections if not form.startswith("-")]
    return _Heading(list(map(spell, forms)), pos, inflected, tuple(labels)), rest


def _phrase(forms: list[str]) -> _Heading:
    forms = [re.sub(r'[*"`]', "", form) for form in forms]
    if forms[0].startswith("To "):
        return _Heading([form.removeprefix("To ").removeprefix("to ") for form in forms], "v")
    return _Heading(list(map(_lower, forms)))


def _parts(text: str) -> tuple[str, tuple[str, ...], tuple[str, ...]]:
    """A definition, without its labels, examples and authorities; then the labels and the examples."""
    labels, examples = list[str](), list[str]()
    if "-- {" in text:  # derived words that are only listed
        text = re.sub(r"(?<=[.\]]) -- \{.*", "", text)
    if "--" in text:
        text = _AUTHOR.sub(" ", text).replace("  ", " ")
    if '"' in text:
        examples += _QUOTATION.findall(text)
        text = _QUOTATION.sub("", text)
    if "[" in text:
        found = (bracket for bracket in _LABEL.findall(text) if not _ETYMOLOGY.match(bracket))
        labels += (bracket[1:-1] for bracket in found if len(bracket) < 32 and "{" not in bracket)
        text = _LABEL.sub("", text)
    text = tidy(re.sub(r"[{}\[\]]", "", _PRONUNCIATION.sub("", text))).lstrip(".,;: ")
    while named := _OPENING_LABEL.match(text):
        labels += filter(None, named.groups())
        text = text[named.end() :]
    definition, *uses = _EXAMPLES.split(text, maxsplit=1)
    if uses:
        examples = [*re.split(r"\. (?=See |Cf\. )", uses[0])[0].rstrip(".").split(";"), *examples]
    cleaned = (tidy(re.sub(r"[{}\[\]]", "", example)) for example in examples)
    has_words = re.search(r"[^\W\d]{2}", definition) and definition not in ("or", "and", "adv.", "adj.")
    return definition.rstrip(";:, -") if has_words else "", tuple(labels), tuple(filter(None, cleaned))
