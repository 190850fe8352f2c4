"""Texts or given tokens in, `Units` out."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import chain
from typing import Any

import numpy as np

from kg.jit import kernel
from kg.records import Sentence
from kg.text import phrases, tagging
from kg.text import words as w
from kg.text.constraints import constrain
from kg.text.english import English
from kg.text.foreign import Foreign, lemmatise
from kg.text.given import Headwords, may_be_auxiliary, tag_of
from kg.text.lexicon import Lexicon, is_english
from kg.text.sentences import SPACE, Tokens, locate
from kg.text.terms import term
from kg.text.tokens import without_markup
from kg.text.units import Case, Tag, Units
from kg.text.vocabulary import Vocabulary
from kg.text.words import Array

_BATCH_CHARACTERS = 100_000
_CAPITAL, _SILENT, _FUNCTION = int(Case.CAPITAL), int(Case.SILENT), int(Tag.FUNCTION)
_FIELD_TYPES = (np.uint64, np.uint64, np.int8, np.int8)


class Analyzer:
    """Earlier lexicons are preferred. `background` informs tags and lemmas, but gives no word a sense.

    The first lexicon's language decides how text is read. One analyzer can serve many threads.
    """

    def __init__(self, lexicons: Sequence[Lexicon], background: Lexicon | None = None) -> None:
        self.lexicons = tuple(lexicons)
        self.background = background
        self.english = not self.lexicons or is_english(self.lexicons[0].language)
        if background in self.lexicons or (background and not is_english(background.language)):
            background = None
        self._vocabulary = Vocabulary(
            English(self.lexicons, background) if self.english else Foreign(self.lexicons)
        )
        self._headwords = Headwords(self.lexicons, self.english)

    def __reduce__(self) -> tuple[Any, ...]:
        return Analyzer, (self.lexicons, self.background)

    @cached_property
    def model(self) -> tagging.Model:
        return tagging.Model.load()

    def analyze(self, texts: Sequence[str]) -> Units:
        """Raw texts. Markup has no rows."""
        parts = [self._analyze(batch) for batch in _batches(texts)]
        return parts[0] if len(parts) == 1 else _concatenate(parts)

    def tokenize(self, texts: Sequence[str]) -> Tokens:
        """The first step of `analyze`: tokens, sentences, and the kinds that each token could have."""
        joined = " ".join(map(without_markup, texts))
        words, ids = self._vocabulary.of_chunks(joined.split())
        size = len(ids)
        tokens = Tokens(
            words,
            ids,
            bounds=np.empty(len(texts) + 1, np.int64),
            start=np.empty(size, np.int64),
            end=np.empty(size, np.int64),
            gap=np.empty(size, np.int8),
            sentence=np.empty(size, np.int32),
            case=np.empty(size, np.int8),
            allowed=np.empty(size, np.int32),
        )
        codes = np.frombuffer(joined.encode("utf-32-le", "surrogatepass"), "<u4")
        locate(codes, np.fromiter(map(len, texts), np.int64, len(texts)), *tokens[:7])
        constrain(words, ids, tokens.sentence, tokens.case, tokens.allowed)
        return tokens

    def _analyze(self, texts: Sequence[str]) -> Units:
        tokens = self.tokenize(texts)
        kinds = tagging.tag(tokens, self.model)
        found = phrases.candidates(tokens, kinds, self.lexicons, self.english)
        units, joined = _units(tokens, kinds, phrases.accepted(found, self.model.phrases))
        for row, text, start, end in joined.tolist():
            units.form[row] = term(texts[text][start:end])
        return units

    def given(self, blocks: Sequence[Sequence[Sentence]]) -> Units:
        """One row for each given token. Missing lemmas and tags are worked out; the others are kept."""
        sentences = list(chain.from_iterable(blocks))
        tokens = self._place(blocks, sentences)
        forms = [token for sentence in sentences for token in sentence.tokens]
        lemmas = [lemma for s in sentences for lemma in s.lemmas or [""] * len(s.tokens)]
        labels = [tag for s in sentences for tag in s.tags or [""] * len(s.tokens)]
        tags = np.fromiter(map(tag_of, labels), np.int8, len(labels))
        marked = np.zeros(len(forms), bool)
        first = 0
        for sentence in sentences:
            marked[[first + mark.token for mark in sentence.marks]] = True
            first += len(sentence.tokens)
        if self.english:
            self._release_auxiliaries(tokens, forms, labels, tags, marked)
        is_term = (tokens.allowed == 1 << w.NAME) & (tokens.words["flags"][tokens.ids] & w.SPELT > 0)
        suited = tokens.allowed & np.array([*w.KINDS_OF_TAG, -1], np.int32)[tags]
        np.copyto(tokens.allowed, suited, where=suited > 0)
        units, _ = _units(tokens, tagging.tag(tokens, self.model), phrases.NONE)
        guessed = zip(units.lemma.tolist(), units.tag.tolist(), units.lexicon.tolist(), strict=True)
        shapes = tokens.words["shape"][tokens.ids].tolist()
        known = zip(
            forms, lemmas, labels, tags.tolist(), shapes, marked.tolist(), is_term.tolist(), strict=True
        )
        rows = [self._settle(guess, *facts) for guess, facts in zip(guessed, known, strict=True)]
        if rows:
            units.lemma[:], units.tag[:], units.lexicon[:] = zip(*rows, strict=True)
        return units

    def _settle(
        self,
        guess: tuple[int, int, int],
        form: str,
        lemma: str,
        label: str,
        tag: int,
        shape: int,
        marked: bool,
        is_term: bool,
    ) -> tuple[int, int, int]:
        """One token's lemma, tag and lexicon, from what was given and what the tagger made of it."""
        if is_term and not marked:
            return guess
        if not lemma and tag in (-1, guess[1]) and (guess[2] >= 0 or not marked):
            return guess
        if not lemma and not self.english:
            lemma = lemmatise(form, self.lexicons[0].language)
        is_name = label == "PROPN" and shape == Case.CAPITAL
        if tag < 0:
            tag, marked = guess[1], marked or (guess[1] < Tag.UNKNOWN and guess[2] >= 0)
        found = self._headwords.find(lemma or form, tag, shape, is_name, marked)
        return guess if marked and found[2] < 0 <= guess[2] else found

    @staticmethod
    def _release_auxiliaries(
        tokens: Tokens,
        forms: list[str],
        labels: list[str],
        tags: Array,
        marked: Array,
    ) -> None:
        """The evaluation sets' tags call every auxiliary a verb, so there the tagger tells the two apart."""
        for first, end in zip(tokens.bounds[:-1].tolist(), tokens.bounds[1:].tolist(), strict=True):
            if marked[first:end].any() and "AUX" not in labels[first:end]:
                for row in (first + np.flatnonzero(tags[first:end] == Tag.VERB)).tolist():
                    if not marked[row] and may_be_auxiliary(forms[row]):
                        tags[row] = -1

    def _place(self, blocks: Sequence[Sequence[Sentence]], sentences: list[Sentence]) -> Tokens:
        words, ids = self._vocabulary.of_tokens(token for sentence in sentences for token in sentence.tokens)
        starts: list[int] = []
        bounds = [0]
        for block in blocks:
            offset = 0
            for sentence in block:
                starts += [offset + start for start in sentence.starts]
                offset += len(sentence.text) + 1
            bounds.append(len(starts))
        start = np.array(starts, np.int64)
        sizes = [len(sentence.tokens) for sentence in sentences if sentence.tokens]
        tokens = Tokens(
            words,
            ids,
            bounds=np.array(bounds, np.int64),
            start=start,
            end=start + words["length"][ids],
            gap=np.full(len(ids), SPACE, np.int8),
            sentence=np.repeat(np.arange(len(sizes), dtype=np.int32), sizes),
            case=np.empty(len(ids), np.int8),
            allowed=np.empty(len(ids), np.int32),
        )
        constrain(words, ids, tokens.sentence, tokens.case, tokens.allowed)
        return tokens


def _batches(texts: Sequence[str]) -> Iterator[Sequence[str]]:
    """Runs of texts whose working arrays stay in the processor's cache. There is always one."""
    first = size = 0
    for at, text in enumerate(texts):
        if size > _BATCH_CHARACTERS:
            yield texts[first:at]
            first, size = at, 0
        size += len(text) + 1
    yield texts[first:]


def _concatenate(parts: list[Units]) -> Units:
    bounds, rows, sentences = [np.zeros(1, np.int64)], 0, 0
    for part in parts:
        bounds.append(part.bounds[1:] + rows)
        rows += len(part.start)
        if len(part.start):
            np.add(part.sentence, sentences, out=part.sentence)
            sentences = int(part.sentence[-1]) + 1
    return Units(
        np.concatenate(bounds), *(np.concatenate(column) for column in list(zip(*parts, strict=True))[1:])
    )


def _units(tokens: Tokens, kinds: Array, found: Array) -> tuple[Units, Array]:
    """The rows, which reuse the tokens' arrays, and the row, text, start and end of each joined phrase."""
    size = len(kinds)
    form, lemma, tag, lexicon = (np.empty(size, dtype) for dtype in _FIELD_TYPES)
    columns: list[Array] = [tokens.start, tokens.end, tokens.sentence, form, lemma, tag, tokens.case, lexicon]
    joined = np.empty((len(found), 4), np.int64)
    owner = np.full(size, -1, np.int64)
    rows, count = _merge(tokens.words, tokens.ids, kinds, found, owner, joined, tokens.bounds, *columns)
    return Units(tokens.bounds, *(column[:rows] for column in columns)), joined[:count]


@kernel
def _merge(
    words: Array,
    ids: Array,
    kinds: Array,
    found: Array,
    owner: Array,
    joined: Array,
    bounds: Array,
    start: Array,
    end: Array,
    sentence: Array,
    form: Array,
    lemma: Array,
    tag: Array,
    case: Array,
    lexicon: Array,
) -> tuple[int, int]:
    for n in range(len(found)):
        first, last = found[n, phrases.FIRST], found[n, phrases.LAST]
        step = last - first if found[n, phrases.SEPARATED] else 1
        is_free = True
        for i in range(first, last + 1, step):
            is_free = is_free and owner[i] < 0
        if is_free:
            for i in range(first, last + 1, step):
                owner[i] = n
    rows = count = text = i = 0
    while True:
        while text < len(bounds) and bounds[text] == i:
            bounds[text] = rows
            text += 1
        if i == len(ids):
            return rows, count
        word, slot, last = words[ids[i]], min(kinds[i], w.FUNCTION), i
        form[rows], lemma[rows], lexicon[rows] = word.form, word.lemma[slot], word.lexicon[slot]
        tag[rows], case[rows] = w.TAG_OF_KIND[kinds[i]], case[i]
        if owner[i] >= 0:
            phrase = found[owner[i]]
            if i == phrase[phrases.FIRST]:
                lemma[rows], tag[rows] = np.uint64(phrase[phrases.LEMMA]), phrase[phrases.TAG]
                lexicon[rows] = phrase[phrases.LEXICON]
            else:
                lemma[rows], tag[rows], lexicon[rows] = word.form, _FUNCTION, -1
            if not phrase[phrases.SEPARATED]:
                last = phrase[phrases.LAST]
                if case[i] == _SILENT and case[last] == _CAPITAL:
                    case[rows] = _CAPITAL
                joined[count, 0], joined[count, 1] = rows, text - 1
                joined[count, 2], joined[count, 3] = start[i], end[last]
                count += 1
        start[rows], end[rows], sentence[rows] = start[i], end[last], sentence[i]
        rows += 1
        i = last + 1
