"""Precision, recall and F1 as the standard all-words scorer has them, beside the first-sense baseline."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from more_itertools import chunked

from kg.errors import InputError
from kg.evaluation.answers import blocks_of
from kg.progress import track
from kg.records import Entry, pos_letter
from kg.snapshot.arrays import Array
from kg.snapshot.folder import Snapshot
from kg.spans import Block, Span
from kg.tagger import Tagger
from kg.wsd.engine import inventory_ids, open_table

BLOCKS_AT_ONCE = 20
_POS_NAMES = {"n": "noun", "v": "verb", "a": "adjective", "r": "adverb", "x": "other"}


class Target(NamedTuple):
    """A marked token: where it is in its block, and the ids of the senses that are right."""

    block: int
    start: int
    end: int
    subset: str
    pos: str
    right: frozenset[str]


class Outcomes(NamedTuple):
    """For each target. `confidence` is NaN where there was no answer."""

    right: Array
    confidence: Array

    def select(self, targets: Array) -> "Outcomes":
        return Outcomes(self.right[targets], self.confidence[targets])

    @property
    def answered(self) -> Array:
        return ~np.isnan(self.confidence)

    @property
    def precision(self) -> float:
        return _percent(self.right.sum(), self.answered.sum())

    @property
    def recall(self) -> float:
        return _percent(self.right.sum(), len(self.right))

    @property
    def f1(self) -> float:
        return _percent(2 * self.right.sum(), self.answered.sum() + len(self.right))

    @property
    def calibration_error(self) -> float:
        """The gap between confidence and accuracy, averaged over ten bins of equal width."""
        right, confidence = self.select(self.answered)
        gaps = np.bincount(np.minimum(confidence * 10, 9).astype(int), right - confidence)
        return round(float(np.abs(gaps).sum() / max(len(right), 1)), 3)


def _percent(part: float, whole: float) -> float:
    return round(float(100 * part / max(whole, 1)), 1)


def answer_keys(documents: Sequence[Entry]) -> list[str]:
    keys = [
        key for d in documents for sentence in d.sentences for mark in sentence.marks for key in mark.keys
    ]
    if not keys:
        raise InputError(
            "the data has no answers; name its key file after it, or add WSD= to its MISC column"
        )
    return keys


def fitting_inventory(snapshot: Snapshot, documents: Sequence[Entry]) -> str | None:
    """The dictionary that has most of the answers, if any has one."""
    keys = answer_keys(documents)[:5000]
    found = {id: (open_table(snapshot, id).pairs_named(keys) >= 0).sum() for id in snapshot.parts}
    best = max(found, key=found.__getitem__, default=None)
    return best if best and found[best] else None


class Exam:
    """Targets with no answer in the inventory cannot be scored, and are counted in `left_out`."""

    def __init__(self, snapshot: Snapshot, documents: Sequence[Entry], inventory: str | None = None) -> None:
        self.snapshot = snapshot
        self.inventory = inventory_ids(snapshot, inventory or fitting_inventory(snapshot, documents))
        keys = list(dict.fromkeys(answer_keys(documents)))
        ids: dict[str, str] = {}
        for table in (open_table(snapshot, id) for id in self.inventory):
            ids |= {
                key: table.record(s)[0]
                for key, s in zip(keys, table.senses_named(keys), strict=True)
                if s >= 0
            }
        self.blocks = list(blocks_of(documents))
        targets = list(_targets(self.blocks, ids))
        self.targets = [target for target in targets if target.right]
        self.left_out = len(targets) - len(self.targets)
        if not self.targets:
            raise InputError(
                f"no answer, such as '{keys[0]}', is a sense of {', '.join(self.inventory)}; "
                "load the dictionary with 'kg add', or use --folds to train on the data's own labels"
            )
        self.baseline = self.run(Tagger(snapshot, "first-sense", self.inventory))

    def run(self, tagger: Tagger, raw: bool = False) -> Outcomes:
        """With `raw`, only the text is given, and a target takes the span that overlaps it."""
        blocks = [block._replace(sentences=None) for block in self.blocks] if raw else self.blocks
        groups = track(
            chunked(blocks, BLOCKS_AT_ONCE), f"Scoring {tagger.method}", len(blocks) / BLOCKS_AT_ONCE
        )
        spans = [spans for group in groups for spans in tagger.tag_blocks(group)]
        answers = [_answer(spans[target.block], target) for target in self.targets]
        right = [
            bool(span and span.id in target.right) for span, target in zip(answers, self.targets, strict=True)
        ]
        return Outcomes(np.array(right), np.array([span.confidence if span else np.nan for span in answers]))

    def groups(self) -> Iterator[tuple[str, Array]]:
        """The whole, each subset if there are several, each part of speech, and the harder targets."""
        subsets, pos = (
            np.array([getattr(target, name) for target in self.targets]) for name in ("subset", "pos")
        )
        yield "ALL", np.ones(len(pos), bool)
        if len(set(subsets)) > 1:
            yield from ((name, subsets == name) for name in dict.fromkeys(subsets.tolist()))
        yield from ((name, pos == letter) for letter, name in _POS_NAMES.items() if letter in pos)
        yield "not the first sense", ~self.baseline.right

    def report(self, outcomes: Outcomes) -> Iterator[dict[str, Any]]:
        for name, chosen in self.groups():
            part = outcomes.select(chosen)
            yield {
                "set": name,
                "targets": int(chosen.sum()),
                "precision": part.precision,
                "recall": part.recall,
                "f1": part.f1,
                "first_sense_f1": self.baseline.select(chosen).f1,
                "calibration_error": part.calibration_error,
            }


def _targets(blocks: Sequence[Block], ids: dict[str, str]) -> Iterator[Target]:
    for number, block in enumerate(blocks):
        offset = 0
        for sentence in block.sentences or ():
            for mark in (mark for mark in sentence.marks if mark.keys):
                start = offset + sentence.starts[mark.token]
                # Joined sets put the set's name before the usual document, sentence and token.
                subset = mark.id.partition(".")[0] if mark.id.count(".") == 3 else ""
                pos = pos_letter(sentence.tags[mark.token]) if sentence.tags else "x"
                right = frozenset(ids[key] for key in mark.keys if key in ids)
                yield Target(number, start, start + len(sentence.tokens[mark.token]), subset, pos, right)
            offset += len(sentence.text) + 1


def _answer(spans: list[Span], target: Target) -> Span | None:
    at = bisect_right(spans, target.start, key=lambda span: span.end)
    return spans[at] if at < len(spans) and spans[at].start < target.end else None
