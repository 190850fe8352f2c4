"""The work that is the same wherever it runs: pieces in, rendered bytes out."""

import gc
import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache, partial
from pathlib import Path
from typing import Protocol

from more_itertools import constrained_batches

from kg.formats.documents import Piece
from kg.formats.writer import Style

BATCH = 1 << 16
"""Characters for one call of the tagger: about twenty blocks."""

Result = Callable[[], bytes]


@dataclass(frozen=True)
class Recipe:
    """All that settles the output, besides the input and the snapshot."""

    style: Style
    method: str | None = None
    inventory: str | None = None
    min_confidence: float = 0.0
    known: tuple[tuple[int, str], ...] = ()


class Workers(Protocol):
    """`task_size` is the characters worth sending at once, and `window` the tasks to keep under way."""

    task_size: int

    @property
    def window(self) -> int: ...

    def submit(self, pieces: Sequence[Piece]) -> Result: ...


def weight(piece: Piece) -> int:
    """Characters, and a little for each piece, so that empty ones too fill a batch."""
    return len(piece.block.text) + 32


class ThisProcess:
    task_size = BATCH
    window = 0

    def __init__(self, recipe: Recipe, snapshot: str | Path | None) -> None:
        from kg.tagger import Tagger

        self.tagger = Tagger.load(recipe.method, recipe.inventory, snapshot, recipe.min_confidence)
        self.writer, self.known = recipe.style.writer(), dict(recipe.known) or None

    def submit(self, pieces: Sequence[Piece]) -> Result:
        return partial(self.render, pieces)

    def render(self, pieces: Sequence[Piece]) -> bytes:
        rendered = []
        for batch in constrained_batches(pieces, BATCH, get_len=weight, strict=False):
            tagged = self.tagger.tag_blocks([piece.block for piece in batch], self.known)
            for piece, spans in zip(batch, tagged, strict=True):
                rendered.append(self.writer.render(piece, spans, self.tagger.analyzer.analyze))
        return b"".join(rendered)


_equipped = lru_cache(maxsize=2)(ThisProcess)
_equipping = threading.Lock()  # the threads of a Dask worker share one tagger


def render_in_worker(recipe: Recipe, snapshot: Path, pieces: Sequence[Piece]) -> bytes:
    with _equipping:
        worker = _equipped(recipe, snapshot)
    return worker.render(pieces)


def calm_collector() -> None:
    """For a process that only tags: spans die young, and scanning them costs more than making them."""
    gc.set_threshold(200_000, 20, 100)
