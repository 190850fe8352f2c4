"""The sense annotation of the National Corpus of Polish: its texts, and the senses that they use.

Written from descriptions of the format. It has not met the real corpus.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from kg.errors import InputError
from kg.formats.tokens import Token, make_sentence
from kg.formats.xml import iter_elements
from kg.records import Entry, Mark, Sense, Sentence, Source, pos_letter
from kg.sources import Request
from kg.sources.listing import Ranks
from kg.sources.tei import XML_ID, text_of

_CLASSES = {
    "NOUN": "subst depr",
    "VERB": "fin bedzie praet impt imps inf pcon pant ger pact ppas winien pred",
    "ADJ": "adj adja adjp adjc",
    "ADV": "adv",
    "ADP": "prep",
    "AUX": "aglt",
    "CCONJ": "conj",
    "SCONJ": "comp",
    "INTJ": "interj",
    "NUM": "num numcol",
    "PART": "qub",
    "PRON": "ppron12 ppron3 siebie",
    "PUNCT": "interp",
    "X": "brev burk xxx ign",
}
_TAGS = {name: tag for tag, names in _CLASSES.items() for name in names.split()}
_READING = re.compile(rf"(.+?):({'|'.join(_TAGS)})(?::|$)")  # a lemma may hold a colon, or be one


def read(request: Request) -> tuple[Source, Iterator[Entry]]:
    folders = sorted(path.parent for path in request.path.rglob("ann_morphosyntax.xml"))
    if not folders:
        raise InputError(f"{request.path} has no ann_morphosyntax.xml; give NKJP's folder of texts")
    return replace(request.source, version=request.path.resolve().name), _entries(request, folders)


def _entries(request: Request, folders: list[Path]) -> Iterator[Entry]:
    uses: dict[str, Counter[tuple[str, str]]] = defaultdict(Counter)
    for folder in folders:
        title = (
            folder.relative_to(request.path).as_posix() if folder != request.path else folder.resolve().name
        )
        try:
            sentences = tuple(_sentences(folder, title))
        except InputError as error:
            request.skipped[f"broken file: {error}"] += 1
            request.unread.add(title)
            continue
        for sentence in sentences:
            for mark in sentence.marks:
                uses[mark.keys[0]][sentence.lemmas[mark.token], pos_letter(sentence.tags[mark.token])] += 1
        yield Entry(title, sentences=sentences)
    if not uses:
        broken = "".join(f" ({reason})" for reason in list(request.skipped)[:1])
        raise InputError(
            f"{request.path} has no readable ann_senses.xml{broken}; give the annotated subcorpus"
        )

    definitions, ranks = _definitions(request), Ranks()
    for sense_id, words in sorted(uses.items()):
        [((_, pos), _)] = words.most_common(1)
        lemmas = [lemma for (lemma, _), _ in words.most_common()]
        sense = Sense(pos, definitions.get(sense_id) or sense_id, ranks.words(lemmas, pos), sense_id)
        yield Entry(f"NKJP_WSI.xml#{sense_id}", (sense,))


def _definitions(request: Request) -> dict[str, str]:
    """The inventory's layout is a guess, and the senses do without it."""
    try:
        return {
            sense.get(XML_ID): "; ".join(map(text_of, sense.iterfind("{*}def")))
            for path in request.path.rglob("NKJP_WSI.xml")
            for entry in iter_elements(path, "entry")
            for sense in entry.iter("{*}sense")
        }
    except InputError as error:
        request.skipped[f"broken file: {error}"] += 1
        return {}


def _fragment(reference: str | None) -> str:
    return (reference or "").rpartition("#")[2]


def _sentences(folder: Path, title: str) -> Iterator[Sentence]:
    senses = {}
    if (folder / "ann_senses.xml").exists():
        for segment in iter_elements(folder / "ann_senses.xml", "seg"):
            feature = segment.find(".//{*}f[@name='sense']")
            if feature is not None and _fragment(feature.get("fVal")):
                senses[_fragment(segment.get("corresp"))] = _fragment(feature.get("fVal"))
    for element in iter_elements(folder / "ann_morphosyntax.xml", "s"):
        if (sentence := _sentence(element, senses, title)).tokens:
            yield sentence


def _sentence(element: Any, senses: Mapping[str, str], title: str) -> Sentence:
    tokens: list[Token] = []
    marks = []
    for segment in element.iter("{*}seg"):
        features = {feature.get("name"): feature for feature in segment.iter("{*}f")}
        if "orth" not in features or not (form := text_of(features["orth"])):
            continue
        if "nps" in features and tokens:
            tokens[-1] = tokens[-1]._replace(gap="")
        if (segment_id := _fragment(segment.get("corresp"))) and segment_id in senses:
            marks.append(Mark(len(tokens), f"{title}.{segment_id}", (senses[segment_id],)))
        reading = (
            _READING.match(text_of(features["interpretation"])) if "interpretation" in features else None
        )
        tokens.append(Token(form, reading[1], _TAGS[reading[2]]) if reading else Token(form, form, "X"))
    return make_sentence(tokens, marks)
