"""The work that is the same wherever it runs: pieces in, rendered bytes out."""

import gc
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Protocol

from more_itertools import constrained_batches

from kg.formats.documents import Piece
from kg.formats.writer import Style, Writer

if TYPE_CHECKING:
    from kg.tagger import Tagger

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

    def load(self, snapshot: str | Path | None) -> "Tagger":
        from kg.tagger import Tagger

        return Tagger.load(self.method, self.inventory, snapshot, self.min_confidence)


class Workers(Protocol):
    """`task_size` is the characters worth sending at once, and `window` the tasks to keep under way."""

    task_size: int

    @property
    def window(self) -> int: ...

    def submit(self, pieces: Sequence[Piece]) -> Result: ...


def weight(piece: Piece) -> int:
    """Characters, and a little for each piece, so that empty ones too fill a batch."""
    return len(piece.block.text) + 32


def render(tagger: "Tagger", writer: Writer, pieces: Iterable[Piece]) -> bytes:
    rendered = []
    for batch in constrained_batches(pieces, BATCH, get_len=weight, strict=False):
        for piece, spans in zip(batch, tagger.tag_blocks([piece.block for piece in batch]), strict=True):
            rendered.append(writer.render(piece, spans, tagger.analyzer.analyze))
    return b"".join(rendered)


def calm_collector() -> None:
    """For a process that only tags: spans die young, and scanning them costs more than making them."""
    gc.set_threshold(200_000, 20, 100)


@lru_cache(maxsize=2)
def _equipment(recipe: Recipe, snapshot: Path) -> tuple["Tagger", Writer]:
    return recipe.load(snapshot), recipe.style.writer()


def render_in_worker(recipe: Recipe, snapshot: Path, pieces: Sequence[Piece]) -> bytes:
    return render(*_equipment(recipe, snapshot), pieces)


class ThisProcess:
    task_size = BATCH
    window = 0

    def __init__(self, tagger: "Tagger", recipe: Recipe) -> None:
        self.tagger, self.writer = tagger, recipe.style.writer()

    def submit(self, pieces: Sequence[Piece]) -> Result:
        return lambda: render(self.tagger, self.writer, pieces)
