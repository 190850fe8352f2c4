"""Sense-tagged corpora: the all-words evaluation XML with its key file, and CoNLL-U."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from itertools import groupby
from operator import itemgetter
from pathlib import Path

from kg.errors import InputError, LimitError
from kg.formats.conllu import read_conllu
from kg.formats.files import COMPRESSED, Advance, StrPath, open_text, suffix
from kg.formats.tokens import MAX_SENTENCE, Token, make_sentence
from kg.records import Entry, Mark, Sentence

CONLLU_SUFFIXES = (".conllu", ".conll", ".conllup")


def read_corpus(path: StrPath, gold: StrPath | None = None) -> Iterator[Entry]:
    """One entry a document. Each target is a `Mark`, whose keys are empty if no answer is known.

    Without `gold`, the keys of `X.data.xml` come from `X.gold.key.txt` beside it, if that exists.
    """
    sentences: Iterator[tuple[str, Sentence]]
    if _is_xml(path):
        gold = gold or find_gold(path)
        sentences = read_xml_sentences(path, read_keys(gold) if gold else {})
    elif gold:
        raise InputError(
            f"only evaluation XML has a key file, and {path} is not XML; give the XML first and its keys "
            f"second, or for CoNLL-U leave out {gold}"
        )
    else:
        sentences = ((doc, sentence) for doc, sentence, _ in read_conllu(path) if sentence.tokens)
    seen: Counter[str] = Counter()
    for doc, group in groupby(sentences, itemgetter(0)):
        seen[doc] += 1
        title = doc if seen[doc] == 1 else f"{doc} ({seen[doc]})"
        yield Entry(title, sentences=tuple(sentence for _, sentence in group))
    if not seen:
        raise InputError(f"{path} has no sentences; give all-words evaluation XML or CoNLL-U")


def _is_xml(path: StrPath) -> bool:
    if suffix(path) in (".xml", *CONLLU_SUFFIXES):
        return suffix(path) == ".xml"
    with open_text(path, errors="replace", max_line=None) as stream:
        return stream.read(1024).lstrip().startswith("<")


def find_gold(path: StrPath) -> Path | None:
    """The key file that lies beside evaluation XML under the usual name."""
    stem = re.sub(r"(\.data)?\.xml(\.\w+)?$", "", Path(path).name, flags=re.IGNORECASE)
    names = (stem + end + packed for end in (".gold.key.txt", ".key") for packed in ("", *COMPRESSED))
    return next(filter(Path.is_file, map(Path(path).with_name, names)), None)


def read_keys(path: StrPath) -> dict[str, tuple[str, ...]]:
    """Lines of an instance id and one or more sense keys."""
    keys: dict[str, tuple[str, ...]] = {}
    with open_text(path) as stream:
        for number, line in enumerate(stream, 1):
            match line.split():
                case [instance]:
                    raise InputError(f"{path}, line {number}: no sense key after {instance[:80]!r}; add one")
                case [instance, *answers]:
                    keys[instance] = tuple(dict.fromkeys((*keys.get(instance, ()), *answers)))
    return keys


def read_xml_sentences(
    path: StrPath, keys: Mapping[str, tuple[str, ...]], advance: Advance | None = None
) -> Iterator[tuple[str, Sentence]]:
    """Each `<sentence>` of `<wf>` and `<instance>` elements, with the id of its `<text>`."""
    from kg.formats.xml import iter_elements

    for element in iter_elements(path, "sentence", advance=advance):
        tokens: list[Token] = []
        marks = []
        for child in element.iter("{*}wf", "{*}instance"):
            lemma = child.get("lemma", "")
            if child.tag.endswith("instance"):
                if not (name := child.get("id")):
                    raise InputError(f"{path}, line {child.sourceline}: an <instance> has no id; give it one")
                marks.append(Mark(len(tokens), name, keys.get(name, ())))
            form = " ".join((child.text or lemma).replace("_", " ").split()) or "_"
            tokens.append(Token(form, lemma, child.get("pos", "")))
        if len(tokens) > MAX_SENTENCE:
            raise LimitError(
                f"{path}, line {element.sourceline}: a sentence past the limit of "
                f"{MAX_SENTENCE:,} tokens; split it"
            )
        if tokens:
            text = element.getparent()
            doc = None if text is None else text.get("id")
            yield doc or Path(path).name.partition(".")[0], make_sentence(tokens, marks)
