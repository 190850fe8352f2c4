"""Files of sense pairs, in the four columns of the Monolingual Word Sense Alignment task."""

import sys
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from kg.align.candidates import LONGEST_DEFINITION, Candidates, Reading
from kg.align.reference import Reference
from kg.align.relations import ENGLISH_METHODS, NO_RELATION, RELATIONS
from kg.align.scorer import Scorer, rarity_in
from kg.align.wording import Rarity, tokens
from kg.errors import InputError
from kg.formats.files import StrPath
from kg.formats.tables import column_key, read_rows
from kg.progress import progress
from kg.records import converse
from kg.snapshot.arrays import Array
from kg.snapshot.folder import Snapshot
from kg.sources.listing import pos_named
from kg.text.lexicon import is_english
from kg.text.terms import fold

PAIRS_AT_ONCE = 10_000
FEW_WORDS = 20
_POS_HEADINGS = "pos", "partofspeech"
_ENGLISH_WORDS = frozenset(
    {"the", "of", "or", "and", "that", "with", "which", "to", "a", "an", "in", "is", "for"}
)
_ONLY_ENGLISH_WORDS = frozenset({"the", "or", "and", "that", "with", "which", "who", "from", "something"})


class Row(NamedTuple):
    word: str
    pos: str
    first: str
    second: str


class Batch(NamedTuple):
    """Pair `pair[i]` of the candidates is row `row[i]` of the file. `swapped`: the first is the target."""

    candidates: Candidates
    row: Array
    pair: Array
    anchored: bool
    swapped: bool


def read_lines(path: StrPath) -> Iterator[tuple[int, list[str]]]:
    """The number and cells of each line below any title and header."""
    lines = list(read_rows(path))
    headers = [
        n for n, (_, cells) in enumerate(lines[:5]) if cells[1:] and column_key(cells[1]) in _POS_HEADINGS
    ]
    below_title = next((n for n, (_, cells) in enumerate(lines) if "".join(cells[1:]).strip()), 0)
    for line, cells in lines[headers[0] + 1 if headers else below_title :]:
        if len(cells) < 4 or any(cell.strip() for cell in cells[5:]):
            raise InputError(
                f"{path}, line {line}: {len(cells)} columns; give the headword, the part of speech and "
                "two definitions, separated by tabs"
            )
        yield line, cells


def read_pairs(path: StrPath) -> list[Row]:
    """A fifth column is left unread."""
    return [Row(*cells[:4]) for _, cells in read_lines(path)]


def seems_english(rows: Sequence[Row]) -> bool:
    words = [word for row in rows[:: len(rows) // 1000 + 1] for word in tokens(f"{row.first} {row.second}")]
    common, sure = (sum(word in some for word in words) for some in (_ENGLISH_WORDS, _ONLY_ENGLISH_WORDS))
    # Dutch, Danish and Portuguese have several of English's commonest words, but hardly the rest.
    return common > 0.1 * len(words) and (sure > 0.02 * len(words) or common > 0.25 * len(words))


def scorer_for(rows: Sequence[Row], method: str, reference: Reference | None) -> Scorer:
    if reference and method in ENGLISH_METHODS:
        return Scorer(method, rarity_in(reference.table), reference)
    return Scorer(method, Rarity({text for row in rows for text in (row.first, row.second)}))


def choose_scorer(
    rows: Sequence[Row],
    snapshot: Callable[[], Snapshot],
    method: str | None = None,
    language: str | None = None,
) -> Scorer:
    """English pairs are scored with the snapshot's WordNet; no others need it opened."""
    english = is_english(language) if language else method in ENGLISH_METHODS or seems_english(rows)
    method, is_default = method or "neural", method is None
    reference = Reference.published(snapshot()) if english and method in ENGLISH_METHODS else None
    if method in ENGLISH_METHODS and reference is None:
        if not is_default:
            raise InputError(f"--method {method} needs English pairs and WordNet in the snapshot; use text")
        if english:
            print("The snapshot has no WordNet, so only the wording is compared.", file=sys.stderr)
        method = "text"
    return scorer_for(rows, method, reference)


class _Gathered:
    """The words that are scored with one model and in one direction."""

    def __init__(self) -> None:
        self.sources: list[Reading] = []
        self.targets: list[Reading] = []
        self.pairs: dict[tuple[int, int], int] = {}
        self.rows: list[tuple[int, int]] = []

    def add(self, rows: dict[int, tuple[Reading, Reading]], rivals: list[Reading]) -> None:
        """`rivals` are targets that the file leaves out, but that the reference knows the word to have."""
        sources, targets = (dict.fromkeys(side) for side in zip(*rows.values(), strict=True))
        source_at = {reading: at for at, reading in enumerate(sources, len(self.sources))}
        target_at = {reading: at for at, reading in enumerate([*targets, *rivals], len(self.targets))}
        self.sources += source_at
        self.targets += target_at
        for row, (source, target) in rows.items():
            self.rows.append(
                (row, self.pairs.setdefault((source_at[source], target_at[target]), len(self.pairs)))
            )
        for source in sources:
            for rival in rivals:
                self.pairs[source_at[source], target_at[rival]] = len(self.pairs)

    def batch(self, anchored: bool, swapped: bool) -> Batch:
        candidates = Candidates(self.sources, self.targets, *np.array(list(self.pairs), np.int64).T.copy())
        return Batch(candidates, *np.array(self.rows).T, anchored, swapped)  # type: ignore[call-arg]


def _by_word(rows: Sequence[Row]) -> list[dict[int, tuple[Reading, Reading]]]:
    words: dict[tuple[str, str], dict[int, tuple[Reading, Reading]]] = defaultdict(dict)
    for number, row in enumerate(rows):
        word, pos = fold(row.word), fold(row.pos)
        letter = pos_named(pos)
        first, second = (
            Reading(word, letter, " ".join(text.split())[:LONGEST_DEFINITION]) for text in row[2:]
        )
        words[word, pos][number] = first, second
    return list(words.values())


def _anchor(
    rows: dict[int, tuple[Reading, Reading]], side: int, reference: Reference
) -> tuple[dict[int, tuple[Reading, Reading]], list[Reading]] | None:
    """The rows with one side as the reference's own senses, if most of that side's definitions are its."""
    readings = dict.fromkeys(pair[side] for pair in rows.values())
    known = reference.readings(*next(iter(readings))[:2])
    found = {reading: reference.recognise(reading, known) for reading in readings}
    if 2 * sum(map(bool, found.values())) <= len(found):
        return None
    placed = {reading: own or reading for reading, own in found.items()}
    rivals = [reading for reading in known if reading not in found.values()]
    return {row: (pair[1 - side], placed[pair[side]]) for row, pair in rows.items()}, rivals


def batches(rows: Sequence[Row], reference: Reference | None) -> Iterator[Batch]:
    """Whole words at a time. With a reference, the side that quotes its definitions becomes the target."""
    waiting: dict[tuple[bool, bool], _Gathered] = defaultdict(_Gathered)
    for word in _by_word(rows):
        kind, placed = (False, False), (word, list[Reading]())
        for side in (0, 1) if reference else ():
            if reference and (anchored := _anchor(word, side, reference)):
                kind, placed = (True, side == 0), anchored
                break
        waiting[kind].add(*placed)
        if len(waiting[kind].pairs) >= PAIRS_AT_ONCE:
            yield waiting.pop(kind).batch(*kind)
    for kind, gathered in waiting.items():
        yield gathered.batch(*kind)


def _is_excerpt(rows: Sequence[Row], scorer: Scorer) -> bool:
    """Whole entries of two dictionaries mostly match. A handful of words, or of lone pairs, promises less."""
    sizes = Counter((fold(row.word), fold(row.pos)) for row in set(rows))
    # With a reference, the evidence needs no help from the rest of the file.
    is_few = len(sizes) < FEW_WORDS and scorer.reference is None
    return is_few or 2 * sum(size == 1 for size in sizes.values()) > sizes.total()


def align_pairs(rows: Sequence[Row], scorer: Scorer) -> list[tuple[str, float]]:
    """For each row, its first sense's relation to its second, or `none`, and the probability of a link."""
    answers, partial = [(NO_RELATION, 0.0)] * len(rows), _is_excerpt(rows, scorer)
    with progress("Aligning", len(rows)) as advance:
        for batch in batches(rows, scorer.reference):
            verdicts = scorer.judge(batch.candidates, batch.anchored, partial)
            for row, pair in zip(batch.row.tolist(), batch.pair.tolist(), strict=True):
                relation = RELATIONS[verdicts.relation[pair]] if verdicts.linked[pair] else NO_RELATION
                answers[row] = converse(relation) if batch.swapped else relation, float(verdicts.score[pair])
            advance(len(batch.row))
    return answers
