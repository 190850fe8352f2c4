"""From glosses as Wiktionary shows them to senses. Wikitext and wiktextract both end here."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from kg.records import Sense, Word

POS_OF_NAME = {
    "noun": "n", "proper noun": "n", "name": "n", "verb": "v",
    "adjective": "a", "adj": "a", "adverb": "r", "adv": "r",
}  # fmt: skip

_LEADING = re.compile(r"[\s:,;]*\(((?>(?:[^()]|\([^()]*\))*))\)(?=[\s:,;.(A-Z]|$)")
_SENTENCE_OPENING = re.compile(r"(?:an?|the|to|one's|someone|something)\b", re.I)
_USAGE = (
    r"(?:(?:also|often|chiefly|now|usually|especially|sometimes|originally) )?"
    r"(?:(?:un)?countable|(?:in|ambi|di)?transitive|reflexive|figurative(?:ly)?|by extension|obsolete|archaic"
    r"|dated|historical|rare|slang|informal|colloquial|derogatory|humorous|poetic|dialectal|vulgar)"
)
_INNER_LABEL = re.compile(rf" \(({_USAGE}(?:, {_USAGE})*)\)(?!\w)")
_NO_DEFINITION = re.compile(r"definition needed|this term needs a definition", re.I)
_TRAILING_NOTE = re.compile(
    r" \[(?:from|first attested|since|\d+(?:st|nd|rd|th))\b[^\[\]]*\]\.?$"
    r"|(?: :: Synonyms?:)? See [\w ]{,24}(?:Thesaurus|Category):.*"
)
_VARIANT = (
    r"(?:alternat(?:iv)?e|obsolete|archaic|dated|rare|uncommon|(?:non-?)?standard|informal|euphemistic"
    r"|deliberate|eye dialect|pronunciation|elongated|shortened|attributive|letter-case|(?:non-)?oxford"
    r"|british|american|canada|us|uk|(?:first|second|third)-person|simple|indicative|(?:in)?definite|and)"
)
_FORM = (
    r"(?:form|spelling|misspelling|plural|singular|past|present|tense|participle|gerund|comparative"
    r"|superlative|imperative|genitive|inflection|abbreviation|initialism|acronym|clipping|contraction"
    r"|ellipsis|misconstruction|eggcorn|diminutive)"
)
_FORM_OF = re.compile(
    rf"(?!forms? of|present of)(?:(?:{_VARIANT}|{_FORM}) )*(?:{_FORM} of|indicative of|short for) "
    r"(?!(?:an?|the) \w)(.+?)(?: [(\[—–]|[,;:]|\.(?: |$)|$)",
    re.I,
)
_NOT_EXAMPLE = re.compile(
    r"(?:syn|ant|hyp(?:er|o)|mer|hol)onyms?:|coordinate terms?:"
    r"|for (?:more )?quotations|(?:c\. )?\d{4}, [A-Z]",
    re.I,
)
_REGULAR_ENDINGS = ("s", "es", "d", "ed", "ing", "r", "er", "st", "est")


class Parent(NamedTuple):
    """What a gloss hands down. A line with only labels is no sense, so its sub-senses take them over."""

    position: int | None = None
    labels: tuple[str, ...] = ()


class SenseList:
    """The senses of one headword, in the page's order."""

    def __init__(self, title: str, skipped: Counter[str]) -> None:
        self.title = title
        self.skipped = skipped
        self.senses: list[Sense] = []
        self._ranks: dict[str, int] = {}

    def add(
        self,
        pos: str,
        gloss: str,
        parent: Parent,
        labels: Iterable[str] = (),
        examples: Iterable[str] = (),
        form_of: str | None = None,
        inflections: tuple[str, ...] = (),
    ) -> Parent:
        lifted, definition = split_labels(gloss)
        all_labels = tuple(dict.fromkeys((*parent.labels, *labels, *lifted)))
        if not definition.strip(" .:;,") or _NO_DEFINITION.match(definition):
            self.skipped["senses with no definition"] += 1
            return Parent(parent.position, all_labels)
        if form_of is None and (match := _FORM_OF.match(definition)):
            form_of = match[1]
        rank = self._ranks[pos] = self._ranks.get(pos, 0) + 1
        self.senses.append(
            Sense(
                pos,
                definition,
                (Word(self.title, rank, inflections=inflections),),
                examples=tuple(text for text in examples if text and not _NOT_EXAMPLE.match(text)),
                labels=all_labels,
                parent=parent.position,
                form_of=form_of,
            )
        )
        return Parent(len(self.senses) - 1)


def split_labels(gloss: str) -> tuple[list[str], str]:
    """`(law, dated) A claim.` gives its labels and `A claim.`; `(One's) bedroom.` has no label."""
    groups = []
    if "(" in gloss:
        while match := _LEADING.match(gloss):
            rest = gloss[match.end() :]
            if _SENTENCE_OPENING.match(match[1]) and rest.lstrip()[:1].islower():
                gloss = match[1] + rest
                break
            if not rest.strip(" .") and match[1].count(" ") > 2 and "," not in match[1]:
                gloss = match[1]  # a whole definition in brackets
                break
            groups.append(match[1])
            gloss = rest
        groups += _INNER_LABEL.findall(gloss)
        gloss = _INNER_LABEL.sub("", gloss)
    if "[" in gloss or ":" in gloss:
        gloss = _TRAILING_NOTE.sub("", gloss)
    labels = [label.strip() for group in groups for label in re.split(r",(?![^(]*\))", group)]
    return [label for label in labels if label], gloss.lstrip(" :,;").removeprefix(". ").rstrip(" ,;")


def irregular(title: str, forms: Sequence[str]) -> tuple[str, ...]:
    """The inflected forms that adding an ending does not give."""
    regular = {title, *(title + ending for ending in _REGULAR_ENDINGS)}
    return tuple(
        form
        for form in dict.fromkeys(forms)
        if form not in regular and form.count(" ") == title.count(" ") and re.fullmatch(r"\w[\w' -]*", form)
    )
