"""SemCor 3.0: 352 Brown Corpus documents tagged with WordNet senses, 166 of them for verbs only."""

import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from lxml import etree

from kg.errors import InputError
from kg.records import Entry, Mark, Sentence, Source
from kg.sources import Request
from kg.sources.nltk_data import corpus_path
from kg.sources.penn import universal_tag
from kg.sources.spacing import join_tokens
from kg.sources.wordnet import sense_index
from kg.text.terms import fold

_TAG_OF_KEY_DIGIT = {"1": "NOUN", "2": "VERB", "3": "ADJ", "4": "ADV", "5": "ADJ"}
_ADJECTIVE_POSITION = re.compile(r"\((?:a|p|ip)\)")
_AUXILIARIES = {
    form: lemma
    for lemma, forms in {
        "be": "be am is are was were been being 'm 's 're",
        "have": "have has had having 've 'd",
        "do": "do does did",
    }.items()
    for form in forms.split()
}


def read(request: Request) -> tuple[Source, Iterator[Entry]]:
    files = sorted(request.path.glob("brown*/tagfiles/*.xml"), key=lambda path: path.stem)
    if not files:
        raise InputError(
            f"{request.path} has no brown*/tagfiles/*.xml; leave out the path to use NLTK's SemCor"
        )
    return request.source, _documents(files, request)


def _documents(files: list[Path], request: Request) -> Iterator[Entry]:
    keys = {row[0] for row in sense_index(corpus_path(request.settings, "wordnet"))}
    for path in files:
        root = etree.fromstring(path.read_bytes(), etree.XMLParser(resolve_entities=False))
        sentences = (
            _sentence(element, f"{path.stem}.s{n:03d}", keys, request.skipped)
            for n, element in enumerate(root.iter("s"))
            if len(element)
        )
        yield Entry(path.stem, sentences=tuple(sentences))


def _sentence(element: etree._Element, sentence_id: str, keys: set[str], skipped: Counter[str]) -> Sentence:
    forms, lemmas, tags, marks = [], [], [], []
    for n, token in enumerate(element):
        get = token.get
        form = (token.text or "").replace("_", " ").strip() or "_"
        lemma, tails = get("lemma", ""), get("lexsn")
        tag = universal_tag(get("pos", ""), form)
        if get("pn"):
            # A name is tagged as "person", "group" or "location", which is no sense of its own words.
            lemma, tag = form, "PROPN"
            skipped["names tagged only as person, group or location"] += bool(tails)
        elif tails:
            tag = "PROPN" if tag == "PROPN" and tails[0] == "1" else _TAG_OF_KEY_DIGIT[tails[0]]
            given = (f"{lemma}%{tail}" for tail in _ADJECTIVE_POSITION.sub("", tails).split(";"))
            if found := tuple(key for key in given if key in keys):
                marks.append(Mark(n, f"{sentence_id}.t{n:03d}", found))
            else:
                skipped["senses that WordNet 3.0 dropped"] += 1
        elif tag != "PART" and tag != "PRON" and form.lower() in _AUXILIARIES:
            lemma, tag = _AUXILIARIES[form.lower()], "AUX"
        forms.append(form)
        lemmas.append(lemma and fold(lemma))
        tags.append(tag)
    for n, form in enumerate(forms[:-1]):
        if form in ("to", "To") and tags[n + 1] not in ("VERB", "AUX", "ADV"):
            tags[n] = "ADP"
    text, starts, tokens = join_tokens(forms)
    return Sentence(text, starts, tokens, tuple(lemmas), tuple(tags), tuple(marks))
