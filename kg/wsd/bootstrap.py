"""Tag the words of the glosses themselves (François, 2015), so that the graph links senses, not guesses."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from more_itertools import sliced

from kg.snapshot.arrays import Array, owners, pointers, ranges
from kg.snapshot.dictionary import Dictionary
from kg.text.analyzer import Analyzer
from kg.text.units import Case, Tag, Units
from kg.wsd.batch import make_batch
from kg.wsd.inventory import Inventory

MARGIN = 0.4
GLOSSES_AT_ONCE = 4000


class Meanings(NamedTuple):
    """Words of glosses whose best sense leads the next by the margin."""

    gloss: Array
    start: Array
    end: Array
    sense: Array
    confidence: Array


def _with_headwords(dictionary: Dictionary, units: Units, senses: Array, words: Array) -> tuple[Units, Array, Array]:
    """Put before each gloss a word that is known to have the sense defined. Also gives each row's old one."""
    table, lengths = dictionary.table, np.diff(units.bounds)
    bounds = pointers(lengths + 1)
    old = np.full(bounds[-1], -1)
    old[ranges(bounds[:-1] + 1, lengths)] = np.arange(len(units.tag))
    # The headword is followed by no word of the gloss, so it must not pass for a neighbour.
    heads = {"lemma": table.word_term[words], "form": 0, "tag": Tag.UNKNOWN, "case": Case.SILENT, "lexicon": -1}
    columns = {name: np.append(column, column.dtype.type(0))[old] for name, column in list(units._asdict().items())[1:]}
    for name, value in heads.items():
        columns[name][bounds[:-1]] = value
    columns["sentence"] = owners(bounds)
    known = np.full(len(old), -1, np.int32)
    known[bounds[:-1]] = senses
    return Units(bounds, **columns), known, old


def tag_glosses(dictionary: Dictionary, analyzer: Analyzer, inventory: Inventory, margin: float = MARGIN) -> Iterator[Meanings]:
    """Words with a single sense are left out: the graph links to that sense already."""
    table = dictionary.table
    head_word = np.zeros(table.sense_count, np.int32)
    is_head = table.arrays["pair_is_head"]
    head_word[table.pair_sense[is_head]] = table.pair_word[is_head]
    for number, texts in enumerate(sliced(dictionary.gloss_texts, GLOSSES_AT_ONCE)):
        first = number * GLOSSES_AT_ONCE
        senses = dictionary.gloss_sense[first : first + len(texts)]
        units, known, _ = _with_headwords(dictionary, analyzer.analyze(texts), senses, head_word[senses])
        batch = make_batch(table, texts, units, units.lexicon == 0, known)
        row, at, _, sense = batch.choices
        gloss = owners(units.bounds)[row]
        target = owners(at)
        # In its own example, a word has the sense defined; in its own definition, it has another.
        is_own = sense == senses[gloss][target]
        offsets = is_own * np.where(dictionary.gloss_is_example[first + gloss], 20, -20)[target]
        chances, best, *_ = inventory.score(batch, offsets.astype(np.float32))
        confidence, rivals = chances[best], chances.copy()
        rivals[best] = 0
        if len(best):
            sure = (confidence - np.maximum.reduceat(rivals, at[:-1]) >= margin) & (np.diff(at) > 1)
            yield Meanings(first + gloss[sure], units.start[row[sure]], units.end[row[sure]], sense[best[sure]], confidence[sure])
