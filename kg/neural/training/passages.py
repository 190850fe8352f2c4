"""Training text: tagged corpora, a dictionary's examples, and the words of its definitions."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from kg.neural.pieces import Vocabulary
from kg.neural.training.inventory import Inventory
from kg.records import Entry, Word
from kg.text.terms import fold

_LONGEST_GLOSS = 40
_WORD = re.compile(r"\w+")
_ENDINGS = {"n": ("s", "es"), "v": ("s", "es", "ed", "ing"), "a": ("er", "est")}


class Target(NamedTuple):
    """A span of a `word` whose sense is `right`, or else `also_right`.

    In `natural` text senses come as often as they do in a corpus. In examples each comes about once.
    """

    start: int
    end: int
    word: int
    right: int
    also_right: int
    natural: bool


class Passage(NamedTuple):
    """Pieces of running text. `targets` has the columns of `Target`, with spans counted in pieces."""

    ids: np.ndarray
    targets: np.ndarray
    sentence_starts: np.ndarray

    def part(self, start: int, end: int) -> "Passage":
        """Of a document, whose targets are in order."""
        starts = self.targets[:, 0]
        targets = self.targets[bisect_left(starts, start) : bisect_left(starts, end)]
        targets = targets[targets[:, 1] <= end]
        targets[:, :2] -= start
        return Passage(self.ids[start:end], targets, self.sentence_starts[:0])


def _passage(text: str, targets: list[Target], starts: list[int], vocabulary: Vocabulary) -> Passage:
    pieces = vocabulary.split(text)
    table = np.array(targets, np.int64).reshape(-1, len(Target._fields))
    table[:, 0], table[:, 1] = pieces.covering(table[:, 0], table[:, 1])
    return Passage(pieces.ids, table[table[:, 0] < table[:, 1]], pieces.starts.searchsorted(starts))


def from_document(document: Entry, inventory: Inventory, vocabulary: Vocabulary) -> Passage:
    """Marks whose keys name no sense of the dictionary are left out."""
    targets, starts, offset = [], [], 0
    for sentence in document.sentences:
        for mark in sorted(sentence.marks, key=lambda mark: mark.token):
            if senses := [inventory.numbers[key] for key in mark.keys if key in inventory.numbers]:
                sense, token = inventory.senses[senses[0]], sentence.tokens[mark.token]
                lemmas = [fold(word.form) for word in sense.words]
                keyed = [lemma for lemma, w in zip(lemmas, sense.words, strict=True) if w.key in mark.keys]
                given = sentence.lemmas[mark.token] if sentence.lemmas else ""
                lemma = next((one for one in (*keyed, given, fold(token)) if one in lemmas), lemmas[0])
                start, word = offset + sentence.starts[mark.token], inventory.words[lemma, sense.pos]
                targets.append(Target(start, start + len(token), word, senses[0], senses[-1], True))
        starts.append(offset)
        offset += len(sentence.text) + 1
    return _passage(" ".join(sentence.text for sentence in document.sentences), targets, starts, vocabulary)


def from_examples(inventory: Inventory, vocabulary: Vocabulary) -> Iterator[Passage]:
    """Each example is a use of its own sense."""
    for number, sense in enumerate(inventory.senses):
        for example in sense.examples:
            targets = _uses(example, [number], inventory, natural=False)
            yield from _if_useful(example, targets, inventory, vocabulary)


def from_definitions(inventory: Inventory, vocabulary: Vocabulary) -> Iterator[Passage]:
    """In `word: definition`, the word has that sense, and a word of a related sense is taken to have it."""
    above = inventory.above
    related = (above + above @ above + inventory.beside).tocsr()
    for number, sense in enumerate(inventory.senses):
        words = [(inventory.words[fold(word.form), sense.pos], word.form) for word in sense.words]
        word, form = max(words, key=lambda pair: len(inventory.candidates[pair[0]]))
        text = f"{form}: {sense.definition}"
        relatives = related.indices[related.indptr[number] : related.indptr[number + 1]]
        uses = [use for use in _uses(text, relatives[:30], inventory, natural=True) if use.start > len(form)]
        yield from _if_useful(
            text, [Target(0, len(form), word, number, number, False), *uses], inventory, vocabulary
        )


def _if_useful(
    text: str, targets: list[Target], inventory: Inventory, vocabulary: Vocabulary
) -> list[Passage]:
    if all(len(inventory.candidates[target.word]) == 1 for target in targets):
        return []
    ids, table, starts = _passage(text, targets, [], vocabulary)
    table = table[table[:, 1] <= _LONGEST_GLOSS]
    return [Passage(ids[:_LONGEST_GLOSS], table, starts)] if len(table) else []


def _uses(text: str, senses: Iterable[int], inventory: Inventory, natural: bool) -> list[Target]:
    """The places where the text has a word of exactly one of these senses."""
    lower = text.lower()
    if len(lower) != len(text):
        return []
    tokens, spaced = set(_WORD.findall(lower)), f" {re.sub(r'[^a-z0-9]', ' ', lower)} "
    found: dict[int, list[Target]] = {}
    for number in senses:
        pos = inventory.senses[number].pos
        for word in inventory.senses[number].words:
            for form in _forms(word, pos):
                if form.partition(" ")[0] in tokens and (start := spaced.find(f" {form} ")) >= 0:
                    listed = inventory.words[fold(word.form), pos]
                    target = Target(start, start + len(form), listed, number, number, natural)
                    found.setdefault(start, []).append(target)
    return [
        max(rivals, key=lambda target: target.end)
        for rivals in found.values()
        if len({target.right for target in rivals}) == 1
    ]


def _forms(word: Word, pos: str) -> list[str]:
    """A generous guess at a word's inflections. Forms that do not exist are simply never found."""
    lemma = " ".join(_WORD.findall(word.form.lower()))
    head, space, rest = lemma.partition(" ") if pos == "v" else (lemma, "", "")
    stem = head[:-1] + {"e": "", "y": "i"}.get(head[-1:], head[-1:])
    regular = [base + ending + space + rest for ending in _ENDINGS.get(pos, ()) for base in (head, stem)]
    return [lemma, *word.inflections, *regular]
