"""WordNet 3.0 from the database files in NLTK's data, one entry for each lexicographer file.

NLTK's own reader gives the same senses and names, which a test checks, but is several times slower.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from kg.errors import InputError
from kg.records import Entry, Sense, Source, Word
from kg.sources import Request
from kg.sources.relations import OneWay

_FILES = {"n": "noun", "v": "verb", "a": "adj", "r": "adv"}
POS_OF_KEY_DIGIT = {"1": "n", "2": "v", "3": "a", "4": "r", "5": "a"}

# The files mirror each pointer that is missing here (hyponyms, meronyms, members of a domain).
_POINTERS = {
    "@": "HYPERNYM",
    "@i": "INSTANCE_HYPERNYM",
    "#m": "MEMBER_HOLONYM",
    "#p": "PART_HOLONYM",
    "#s": "SUBSTANCE_HOLONYM",
    ";c": "TOPIC_DOMAIN",
    ";r": "REGION_DOMAIN",
    ";u": "USAGE_DOMAIN",
    "*": "ENTAILMENT",
    ">": "CAUSE",
    "\\": "PERTAINYM",
    "<": "PARTICIPLE",
    "=": "ATTRIBUTE",
    "&": "SIMILAR_TO",
    "^": "ALSO_SEE",
    "$": "VERB_GROUP",
    "!": "ANTONYM",
    "+": "DERIVATION",
}

_BRACKETS_OR_FIRST_EXAMPLE = re.compile(
    r'\([^()]*\)|([;:]\s*(?:e\.g\.,? )?"|(?<=[,)]) "(?=[^"]*"\s*(?:;|$)))'
)
_QUOTED = re.compile(r'"([^"]*)"')


class _Listing(NamedTuple):
    key: str
    rank: int
    uses: int


def read(request: Request) -> tuple[Source, Iterator[Entry]]:
    if not (request.path / "index.sense").is_file():
        raise InputError(f"{request.path} is not WordNet's database folder; leave out the path to use NLTK's")
    return request.source, _entries(request.path)


def sense_index(folder: Path) -> Iterator[list[str]]:
    """Rows of sense key, synset offset, sense number and corpus count."""
    return _rows(folder / "index.sense")


def split_gloss(gloss: str) -> tuple[str, tuple[str, ...]]:
    """The definition and the examples. Quotations within the definition stay in it."""
    if '"' in gloss:
        for match in _BRACKETS_OR_FIRST_EXAMPLE.finditer(gloss):
            if match[1]:
                quoted = gloss[match.end() - 1 :]
                # A few dozen glosses have lost a quotation mark.
                parts = quoted.split(";") if quoted.count('"') % 2 else _QUOTED.findall(quoted)
                examples = (part.replace('"', "").strip() for part in parts)
                return gloss[: match.start()].strip(";:, \n"), tuple(filter(None, examples))
    return gloss.strip("; \n"), ()


def _rows(path: Path) -> Iterator[list[str]]:
    return map(str.split, path.read_text("utf-8").splitlines())


def _entries(folder: Path) -> Iterator[Entry]:
    categories = {row[0]: row[1] for row in _rows(folder / "lexnames")}
    listings: dict[tuple[str, str], dict[str, _Listing]] = defaultdict(dict)
    for key, offset, rank, count in sense_index(folder):
        lemma, _, rest = key.partition("%")
        listings[lemma, POS_OF_KEY_DIGIT[rest[0]]][offset] = _Listing(key, int(rank), int(count))
    one_way = OneWay()
    for pos, name in _FILES.items():
        inflections: dict[str, tuple[str, ...]] = {}
        for form, *lemmas in _rows(folder / f"{name}.exc"):
            for lemma in lemmas:
                if form != lemma:
                    inflections[lemma] = (*inflections.get(lemma, ()), form.replace("_", " "))
        with (folder / f"data.{name}").open(encoding="utf-8") as lines:
            synsets = (line for line in lines if not line.startswith(" "))
            for number, group in groupby(synsets, key=lambda line: line[9:11]):
                category = categories[number]
                senses = (_sense(line, pos, category, listings, inflections, one_way) for line in group)
                yield Entry(category, tuple(senses), revision="3.0")


def _sense(
    line: str,
    pos: str,
    category: str,
    listings: dict[tuple[str, str], dict[str, _Listing]],
    inflections: dict[str, tuple[str, ...]],
    one_way: OneWay,
) -> Sense:
    columns, _, gloss = line.partition("|")
    fields = columns.split()
    offset, synset_type = fields[0], fields[2]
    local_id = f"{offset}-{pos}"
    pointers_at = 4 + 2 * int(fields[3], 16)
    frames_at = pointers_at + 1 + 4 * int(fields[pointers_at])

    forms: dict[str, str] = {}
    for form in fields[4:pointers_at:2]:
        form = form.partition("(")[0]
        lemma = form.lower()
        # "Earth" and "earth" in one synset share a key; the lower-case spelling matches both.
        if lemma not in forms or form == lemma:
            forms[lemma] = form
    words = []
    for lemma, form in forms.items():
        key, rank, count = listings[lemma, pos][offset]
        words.append(Word(form.replace("_", " "), rank, count, key, inflections.get(lemma, ())))

    head, number = next(iter(forms)), words[0].rank
    if synset_type == "s":  # NLTK numbers satellites among themselves
        number = sum("%5" in other.key and other.rank <= number for other in listings[head, pos].values())

    pointers = [
        (_POINTERS[fields[at]], f"{fields[at + 1]}-{fields[at + 2]}".replace("-s", "-a"))
        for at in range(pointers_at + 1, frames_at, 4)
        if fields[at] in _POINTERS
    ]
    definition, examples = split_gloss(gloss)
    return Sense(
        pos,
        definition,
        tuple(words),
        local_id,
        f"{head}.{synset_type}.{number:02d}",
        examples,
        relations=one_way.keep(local_id, pointers),
        category=category,
        frames=tuple(sorted(set(map(int, fields[frames_at + 2 :: 3])))),
    )
