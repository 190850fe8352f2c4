"""Tagged documents as blocks for the tagger, with the answers that they hold."""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from kg.records import Entry, Mark
from kg.snapshot.arrays import Array, find, owners
from kg.snapshot.table import SenseTable
from kg.spans import Block
from kg.text.analyzer import Analyzer
from kg.text.blocks import split_sentences
from kg.wsd.batch import Batch, make_batch


def blocks_of(documents: Iterable[Entry]) -> Iterator[Block]:
    for document in documents:
        for sentences in split_sentences(document.sentences):
            yield Block(document.title, 0, "\n".join(sentence.text for sentence in sentences), sentences)


def marks_of(blocks: Iterable[Block]) -> list[tuple[int, Mark]]:
    """Each mark that has an answer, with its token's row in the units of these blocks."""
    marks, row = [], 0
    for block in blocks:
        for sentence in block.sentences or ():
            marks += [(row + mark.token, mark) for mark in sentence.marks if mark.keys]
            row += len(sentence.tokens)
    return marks


def given_batch(table: SenseTable, analyzer: Analyzer, blocks: Sequence[Block]) -> Batch:
    units = analyzer.given([block.sentences or () for block in blocks])
    return make_batch(table, [block.text for block in blocks], units, units.lexicon == 0)


def right_candidates(table: SenseTable, batch: Batch, marks: Sequence[tuple[int, Mark]]) -> Array:
    rows = np.array([row for row, mark in marks for _ in mark.keys], np.int64)
    senses = table.senses_named([key for _, mark in marks for key in mark.keys])
    choices = batch.choices
    candidates = choices.row[owners(choices.at)].astype(np.int64) << 32 | choices.sense
    return find(np.sort(rows << 32 | senses), candidates) >= 0
