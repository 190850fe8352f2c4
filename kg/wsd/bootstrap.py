"""Tag the words of the glosses (François, 2015), so that the graph links senses and not guesses."""

from typing import NamedTuple

import numpy as np
from more_itertools import sliced

from kg.progress import track
from kg.snapshot.arrays import Array, owners, pointers, ranges
from kg.snapshot.dictionary import Dictionary
from kg.snapshot.table import SenseTable
from kg.text.analyzer import Analyzer
from kg.text.units import Case, Tag, Units
from kg.wsd.batch import make_batch
from kg.wsd.inventory import Inventory

MARGIN = 0.5
GLOSSES_AT_ONCE = 2000
DECISIVE = 20.0


class Meanings(NamedTuple):
    """Words of glosses whose best sense leads the next by the margin, in order."""

    gloss: Array
    start: Array
    end: Array
    sense: Array
    confidence: Array


def _with_headwords(table: SenseTable, units: Units, senses: Array) -> tuple[Units, Array]:
    """Put before each gloss a unit that is known to have the sense defined. Gives the units and `known`."""
    heads = np.flatnonzero(table.arrays["pair_is_head"])
    words = table.pair_word[heads[np.argsort(table.pair_sense[heads])][senses]]
    lengths = np.diff(units.bounds)
    bounds = pointers(lengths + 1)
    columns = {name: np.zeros(bounds[-1], column.dtype) for name, column in list(units._asdict().items())[1:]}
    for name, column in columns.items():
        column[ranges(bounds[:-1] + 1, lengths)] = getattr(units, name)
    headword = {"lemma": table.word_term[words], "tag": Tag.UNKNOWN, "case": Case.SILENT, "lexicon": -1}
    for name, value in headword.items():
        columns[name][bounds[:-1]] = value
    known = np.full(bounds[-1], -1, np.int32)
    known[bounds[:-1]] = senses
    return Units(bounds, **{**columns, "sentence": owners(bounds)}), known


def tag_glosses(
    dictionary: Dictionary, analyzer: Analyzer, inventory: Inventory, margin: float = MARGIN
) -> Meanings:
    table, parts = dictionary.table, [Meanings(*np.empty((5, 0), np.int32))]
    chunks = list(sliced(range(len(dictionary.gloss_texts)), GLOSSES_AT_ONCE))
    for chunk in track(chunks, f"Tagging the glosses of {table.source}", len(chunks)):
        texts = dictionary.gloss_texts[chunk.start : chunk.stop]
        units, known = _with_headwords(table, analyzer.analyze(texts), dictionary.gloss_sense[chunk])
        batch = make_batch(table, texts, units, units.lexicon == 0, known)
        row, at, _, sense = batch.choices
        gloss = chunk.start + owners(units.bounds)[row]
        # In its own example a word has the sense defined; in its own definition it has another.
        own = np.where(dictionary.gloss_is_example[gloss], DECISIVE, -DECISIVE)[owners(at)]
        offsets = own * (sense == dictionary.gloss_sense[gloss][owners(at)])
        chances, best, *_ = inventory.score(batch, offsets.astype(np.float32))
        confidence = chances[best]
        chances[best] = 0
        sure = confidence - np.maximum.reduceat(chances, at[:-1]) >= margin
        row = row[sure]
        parts.append(
            Meanings(gloss[sure], units.start[row], units.end[row], sense[best[sure]], confidence[sure])
        )
    return Meanings(*map(np.concatenate, zip(*parts, strict=True)))
