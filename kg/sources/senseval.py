"""NLTK's Senseval-2 lexical sample (hard, interest, line, serve), with that corpus's own sense labels."""

from collections.abc import Iterator
from operator import attrgetter
from pathlib import Path
from typing import Any

from xxhash import xxh3_64_intdigest

from kg.formats.xml import iter_elements
from kg.records import Entry, Mark, Sentence
from kg.sources.penn import universal_tag
from kg.sources.spacing import join_tokens

_TAGS = {"n": "NOUN", "v": "VERB", "a": "ADJ"}


def read_instances(folder: Path) -> Iterator[Entry]:
    """A document for each instance. The files are sorted by sense, so they are shuffled, in a fixed way."""
    entries = [
        _entry(found) for path in sorted(folder.glob("*.pos")) for found in iter_elements(path, "instance")
    ]
    entries.sort(key=attrgetter("title"))
    return iter(sorted(entries, key=lambda entry: xxh3_64_intdigest(entry.title.encode())))


def _entry(instance: Any) -> Entry:
    lemma, _, pos = instance.getparent().get("item").rpartition("-")
    keys = tuple(answer.get("senseid") for answer in instance.iter("answer"))
    forms: list[str] = []
    lemmas, tags, marks = [], [], list[Mark]()
    for word in instance.iter("wf"):
        form = (word.text or "").strip()
        is_target = word.getparent().tag == "head" and not marks
        if is_target:
            marks.append(Mark(len(forms), instance.get("id"), keys))
        if form or is_target:
            forms.append(form or lemma)
            lemmas.append(lemma if is_target else "")
            tags.append(_TAGS[pos] if is_target else universal_tag(word.get("pos", ""), form))
    sentence = Sentence(*join_tokens(forms), tuple(lemmas), tuple(tags), tuple(marks))
    return Entry(instance.get("id"), sentences=(sentence,))
