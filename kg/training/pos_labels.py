"""What SemCor and WordNet say about the analyzer's own tokens: for each, a set of kinds that may be right."""

import random
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np

from kg.records import POS_LETTERS, Entry, Mark, Sense, Sentence, pos_letter
from kg.sources.spacing import join_tokens
from kg.text import words as w
from kg.text.given import tag_of
from kg.text.lexicon import Headword, Lexicon
from kg.text.sentences import Tokens
from kg.text.terms import term
from kg.text.units import Tag

ANY_KIND = 2**w.KINDS - 1

_NAME, _NOUNS = 1 << w.NAME, w.KINDS_OF_TAG[Tag.NOUN]


def wordnet_lexicon(senses: Iterable[Sense], without: Iterable[Entry] = ()) -> Lexicon:
    """WordNet's counts come from SemCor, so those of the documents in hand are taken out again."""
    seen = Counter(key for entry in without for s in entry.sentences for mark in s.marks for key in mark.keys)
    return Lexicon.build(
        Headword(word.form, sense.pos, max(word.count - seen[word.key or ""], 0), 1, word.inflections)
        for sense in senses
        for word in sense.words
    )


def is_fully_tagged(document: Entry) -> bool:
    """The other documents have senses for verbs alone, and an automatic tagger's tags for the rest."""
    return any(s.tags[mark.token] == "ADJ" for s in document.sentences[:9] for mark in s.marks)


def restyle(sentence: Sentence, chance: random.Random) -> Sentence:
    """The sentence as a message, a headline or a title would have it, with the same offsets."""
    text = chance.choice((str.lower, str.lower, str.upper, _title))(sentence.text)
    return replace(sentence, text=text.rstrip(".")) if len(text) == len(sentence.text) else sentence


def _title(text: str) -> str:
    return " ".join(word[:1].upper() + word[1:] if len(word) > 3 else word for word in text.split(" "))


def fragments(sentence: Sentence, chance: random.Random) -> Iterator[Sentence]:
    """The sentence without its articles, as in a headline, and a noun phrase alone, as in a query."""
    rows = range(len(sentence.tokens))
    nouns = [n for n in rows if sentence.tags[n] == "NOUN" and sentence.tags[n + 1 : n + 2] != ("NOUN",)]
    if len(rows) < 14:
        yield _excerpt(
            sentence, [n for n in rows[:-1] if sentence.tokens[n].lower() not in ("the", "a", "an")]
        )
    if nouns:
        first = last = chance.choice(nouns)
        while first and sentence.tags[first - 1] in ("NOUN", "ADJ"):
            first -= 1
        yield _excerpt(sentence, rows[first : last + 1])


def _excerpt(sentence: Sentence, rows: Sequence[int]) -> Sentence:
    marked = {mark.token for mark in sentence.marks}
    return Sentence(
        *join_tokens(sentence.tokens[n] for n in rows),
        lemmas=tuple(sentence.lemmas[n] for n in rows),
        tags=tuple(sentence.tags[n] for n in rows),
        marks=tuple(Mark(at) for at, n in enumerate(rows) if n in marked),
    )


def glosses(senses: Sequence[Sense], chance: random.Random) -> Iterator[tuple[str, Sense, bool]]:
    """Short and imperative text, which SemCor lacks. The flag tells an example from a definition."""
    for sense in senses:
        texts = [(example, True) for example in sense.examples]
        if sense.pos == "v" or (sense.pos == "n" and not sense.definition.startswith(("a ", "an ", "the "))):
            texts.append((sense.definition, False))
        for text, is_example in texts:
            if text and chance.random() < 0.4:
                text = text[0].upper() + text[1:] + "." * text[-1].isalpha()
            yield text, sense, is_example


def gloss_labels(tokens: Tokens, texts: Sequence[tuple[str, Sense, bool]]) -> np.ndarray:
    """An example holds one of its sense's words. A verb's definition begins with a verb, unlike a noun's."""
    labels = np.full(len(tokens.ids), ANY_KIND, np.int32)
    lemmas = tokens.words["lemma"][tokens.ids]
    for (_, sense, is_example), first, end in zip(texts, tokens.bounds, tokens.bounds[1:], strict=False):
        if first == end:
            continue
        if not is_example:
            labels[first] = 1 << w.VERB if sense.pos == "v" else ANY_KIND & ~(1 << w.VERB | 1 << w.VERB_S)
            continue
        kinds = w.KINDS_OF_TAG[POS_LETTERS.index(sense.pos)]
        own = {term(word.form) for word in sense.words}
        hits = [
            (at, hit)
            for at, row in enumerate(lemmas[first:end].tolist(), first)
            if (hit := _kinds_with(row, own) & kinds & tokens.allowed[at])
        ]
        if len(hits) == 1:
            labels[hits[0][0]] = hits[0][1]
    return labels


def _kinds_with(lemmas: list[int], wanted: set[int]) -> int:
    return 0 if wanted.isdisjoint(lemmas) else sum(1 << k for k in range(w.FUNCTION) if lemmas[k] in wanted)


def _is_determined(sentence: Sentence, n: int) -> bool:
    while n and sentence.tags[n - 1] in ("ADJ", "PROPN"):
        n -= 1
    return n > 0 and sentence.tokens[n - 1].lower() in ("the", "a", "an", "this", "its", "our", "their", "'s")


def corpus_labels(tokens: Tokens, sentences: Sequence[Sentence], fully_tagged: bool) -> np.ndarray:
    """Where only verbs were tagged by people, the other words are only known not to be verbs."""
    labels = np.full(len(tokens.ids), ANY_KIND, np.int32)
    words = tokens.words[tokens.ids]
    roles, flags, shapes = words["role"].tolist(), words["flags"].tolist(), words["shape"].tolist()
    starts, bounds = tokens.start.tolist(), tokens.bounds.tolist()
    ambiguous = (tokens.allowed & (tokens.allowed - 1)).tolist()
    for sentence, low, high in zip(sentences, bounds, bounds[1:], strict=False):
        marked = {mark.token for mark in sentence.marks}
        for n, (start, form, label) in enumerate(
            zip(sentence.starts, sentence.tokens, sentence.tags, strict=True)
        ):
            first = bisect_left(starts, start, low, high)
            end = bisect_left(starts, start + len(form), first, high)
            if not any(ambiguous[first:end]):
                continue
            tag, lemma = tag_of(label), sentence.lemmas[n]
            if label == "PROPN" and n not in marked:
                # "the Security Committee" is made of ordinary words; "Mr. Baker" is not.
                described = _is_determined(sentence, n)
                for at in range(first, end):
                    if shapes[at] and roles[at] < w.DETERMINER:
                        labels[at] = (
                            ANY_KIND & ~_NAME & ~(1 << w.VERB)
                            if described and flags[at] & w.COMMON
                            else _NAME
                        )
                    elif end - first == 1:
                        labels[at] = _NOUNS
            elif end - first > 1:
                if tag == Tag.VERB:
                    labels[first] = w.VERB_KINDS
                elif tag == Tag.NOUN:
                    labels[first] = ANY_KIND & ~(1 << w.VERB | 1 << w.VERB_S)
                    labels[end - 1] = _NOUNS
            elif label == "AUX":
                # A main verb within an idiom has no sense either, and the reader calls it an auxiliary too.
                is_sure = roles[first] == w.MODAL or not {"VERB", "AUX"}.isdisjoint(
                    sentence.tags[n + 1 : n + 5]
                )
                labels[first] = 1 << w.AUXILIARY if is_sure else ANY_KIND
            elif tag > Tag.UNKNOWN or (fully_tagged and not lemma and form.lower() == "so"):
                labels[first] = 1 << w.FUNCTION
            elif not fully_tagged and tag != Tag.VERB:
                labels[first] = ANY_KIND & ~w.VERB_KINDS & ~(1 << w.AUXILIARY)
            elif tag >= 0 and (lemma or roles[first] < w.DETERMINER):
                kinds = w.KINDS_OF_TAG[tag] & ~(_NAME if flags[first] & w.COMMON else 0)
                exact = _kinds_with(words["lemma"][first].tolist(), {term(lemma)}) if lemma else 0
                labels[first] = kinds & exact & tokens.allowed[first] or kinds
    return labels


def marked_words(sentence: Sentence) -> Mapping[int, tuple[int, int]]:
    """The lemma and tag of each token that has a sense, by its offset."""
    return {
        sentence.starts[mark.token]: (
            term(sentence.lemmas[mark.token]),
            POS_LETTERS.index(pos_letter(sentence.tags[mark.token])),
        )
        for mark in sentence.marks
    }
