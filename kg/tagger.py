"""The tagger: text in, spans with senses out."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import groupby, islice
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
from more_itertools import constrained_batches

from kg.errors import InputError
from kg.records import POS_LETTERS
from kg.settings import Settings
from kg.snapshot.folder import Snapshot
from kg.snapshot.store import SnapshotStore
from kg.spans import Block, Sense, Span, Tagged
from kg.text.blocks import split_text
from kg.text.units import Tag
from kg.wsd.engine import Engine, Known, Scored, inventory_ids
from kg.wsd.evidence import BlockEvidence
from kg.wsd.lookup import look_up
from kg.wsd.tuning import Tuning

CHARACTERS_AT_ONCE = 60_000
TEXTS_AT_ONCE = 500
T = TypeVar("T")


def open_snapshot(settings: Settings | None = None, which: str | Path | None = None) -> Snapshot:
    """The named snapshot, else the current one, which the first run makes if there is none yet."""
    settings = settings or Settings.from_env()
    store = SnapshotStore(settings)
    if which is None and store.current() is None:
        from kg.pipeline import ensure_built

        ensure_built(settings)
    return store.open(which)


class Tagger:
    """Keeps one snapshot for its whole life. It can be shared by threads, pickled and forked."""

    def __init__(
        self,
        snapshot: Snapshot,
        method: str | None = None,
        inventory: str | Sequence[str] | None = None,
        min_confidence: float = 0.0,
        tuning: Tuning | None = None,
    ) -> None:
        if not 0 <= min_confidence <= 1:
            raise InputError(f"the least confidence is {min_confidence}; give a number from 0 to 1")
        self.snapshot, self.min_confidence, self.tuning = snapshot, min_confidence, tuning or Tuning()
        self.inventory = inventory_ids(snapshot, inventory)
        self.engine = Engine(snapshot, method, self.inventory, self.tuning)
        self.method, self.analyzer = self.engine.method, self.engine.analyzer

    @classmethod
    def load(
        cls,
        method: str | None = None,
        inventory: str | Sequence[str] | None = None,
        snapshot: str | Path | None = None,
        min_confidence: float = 0.0,
        settings: Settings | None = None,
        tuning: Tuning | None = None,
    ) -> "Tagger":
        """By default, the best method that exists for WordNet. `snapshot` is a folder or a fingerprint."""
        return cls(open_snapshot(settings, snapshot), method, inventory, min_confidence, tuning)

    def __reduce__(self) -> tuple[Any, ...]:
        return _unpickled, (self.snapshot.path, self.method, self.inventory, self.min_confidence, self.tuning)

    def __repr__(self) -> str:
        return f"<Tagger {self.method} on {','.join(self.inventory)}, snapshot {self.snapshot.fingerprint}>"

    def tag(self, text: str, known: Known | None = None) -> Tagged:
        """`known` maps offsets to senses that are certain. They are kept, and steer the words around them."""
        for offset in known or ():
            _check_offset(text, offset)
        return self._tag_texts([(0, text)], known)[0]

    def pipe(self, texts: Iterable[str]) -> Iterator[Tagged]:
        """Tag many texts lazily and in order, several at a time. A span's `doc` is its text's position."""
        if isinstance(texts, str):
            raise InputError("pipe takes many texts, and was given one; call tag, or put the text in a list")
        for group in _grouped(enumerate(texts), lambda item: len(_checked(item[1]))):
            yield from self._tag_texts(group)

    def at(self, text: str, offset: int, known: Known | None = None) -> Span | None:
        """The span of the word or phrase at an offset, as `tag` would give it, or None."""
        _check_offset(text, offset)
        block = next(b for b in _blocks(0, text) if offset < b.offset + len(b.text))
        return next(
            (span for span in self.tag_blocks([block], known)[0] if span.start <= offset < span.end), None
        )

    def senses(self, word_or_id: str) -> list[Sense]:
        """Look up a word, or a sense's id, key or name."""
        return look_up([inventory.table for inventory in self.engine.inventories], self.analyzer, word_or_id)

    def tag_blocks(self, blocks: Sequence[Block], known: Known | None = None) -> list[list[Span]]:
        """The spans of each block. How blocks are batched changes no answer."""
        spans = []
        for _, alike in groupby(blocks, lambda block: block.sentences is None):
            spans += self._spans(list(alike), known)
        return spans

    def _tag_texts(self, texts: Sequence[tuple[int, str]], known: Known | None = None) -> list[Tagged]:
        results = {doc: Tagged(_checked(text)) for doc, text in texts}
        blocks = (block for doc, text in texts for block in _blocks(doc, text))
        for group in _grouped(blocks, lambda block: len(block.text)):
            for block, spans in zip(group, self._spans(group, known), strict=True):
                results[int(block.doc)] += spans
        return list(results.values())

    def _rescore(self, block: Block, known: Known | None) -> list[Scored]:
        return self.engine.score([block], known, every=True)

    def _spans(self, blocks: Sequence[Block], known: Known | None) -> list[list[Span]]:
        results: list[list[Span]] = [[] for _ in blocks]
        evidence = [BlockEvidence(self._rescore, block, known) for block in blocks]
        for number, (inventory, batch, scores, _) in enumerate(self.engine.score(blocks, known)):
            units, rows = batch.units, batch.choices.row
            confidence = scores.chances[scores.best].astype(float).round(4)
            kept = (confidence >= self.min_confidence) & (units.lexicon[rows] == number)
            rows, pairs = rows[kept], batch.choices.pair[scores.best[kept]]
            table, tags = inventory.table, units.tag[rows]
            tags = np.where(tags == int(Tag.UNKNOWN), table.word_pos[table.pair_word[pairs]], tags)
            columns = units.start[rows], units.end[rows], tags, pairs, confidence[kept], rows
            answers = zip(*(column.tolist() for column in columns), strict=True)
            counts, sense = np.diff(rows.searchsorted(units.bounds)).tolist(), table.sense
            for spans, (doc, at, text, _), first, count, why in zip(
                results, blocks, units.bounds.tolist(), counts, evidence, strict=False
            ):
                spans += [
                    Span(
                        doc,
                        at + start,
                        at + end,
                        text[start:end],
                        POS_LETTERS[tag],
                        sense(pair),
                        p,
                        row - first,
                        why,
                    )
                    for start, end, tag, pair, p, row in islice(answers, count)
                ]
                if number:
                    spans.sort(key=lambda span: span.unit)
        return results


def _blocks(doc: int, text: str) -> Iterator[Block]:
    return (Block(doc, offset, part) for offset, part in split_text([text]))


def _grouped(items: Iterable[T], size: Callable[[T], int]) -> Iterable[Sequence[T]]:
    return constrained_batches(items, CHARACTERS_AT_ONCE, TEXTS_AT_ONCE, size, strict=False)


def _checked(text: str) -> str:
    if not isinstance(text, str):
        raise InputError(f"a text must be a str, not {type(text).__name__}; decode or convert it first")
    return text


def _check_offset(text: str, offset: int) -> None:
    if not 0 <= offset < len(_checked(text)):
        raise InputError(
            f"offset {offset} lies outside the text, which has {len(text)} characters; count from 0"
        )


@lru_cache(maxsize=4)
def _unpickled(path: Path, *arguments: Any) -> Tagger:
    """A pool sends the tagger along with every task; each worker opens it once."""
    return Tagger(open_snapshot(which=path), *arguments)
