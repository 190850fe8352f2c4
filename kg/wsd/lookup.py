"""Find senses by word, id, key or name."""

from collections.abc import Sequence

import numpy as np

from kg.snapshot.folder import Snapshot
from kg.snapshot.table import SenseTable
from kg.spans import Sense
from kg.text.analyzer import Analyzer
from kg.text.terms import term
from kg.wsd.engine import inventory_ids, open_analyzer, open_table

# Frames that bring out each part of speech, and with it each lemma that a form can have.
_FRAMES = ("", "they ", "it ", "they have ", "they are ", "the ", "it is much ", "they go ")
_LONGEST_WORD = 200


def pairs_of_word(table: SenseTable, analyzer: Analyzer, word: str) -> list[int]:
    """A word's senses in the dictionary's order, then those of the words that it may be an inflection of."""
    pairs = list(table.pairs_of_lemma(term(word)))
    if word and len(word) <= _LONGEST_WORD:
        units = analyzer.analyze([frame + word for frame in _FRAMES])
        starts = np.repeat([len(frame) for frame in _FRAMES], np.diff(units.bounds))
        whole = (units.start == starts) & (units.end == starts + len(word))
        for found in table.words_of(units)[whole]:
            pairs += range(*table.word_at[found : found + 2]) if found >= 0 else ()
    return list(dict.fromkeys(pairs))


def look_up(tables: Sequence[SenseTable], analyzer: Analyzer, query: str) -> list[Sense]:
    """The senses of a word. Anything else is tried as the id, key or name of one sense."""
    query = query.strip()
    named = [(table, pair) for table in tables if (pair := table.identify(query)) is not None]
    if named and not any(table.pairs_of_lemma(term(query)) for table in tables):
        return [table.sense(pair) for table, pair in named]
    return [table.sense(pair) for table in tables for pair in pairs_of_word(table, analyzer, query)]


def look_up_everywhere(snapshot: Snapshot, query: str, inventory: str | None = None) -> list[Sense]:
    """In the inventories named, else in every dictionary, the default one first."""
    ids = inventory_ids(snapshot, inventory)
    return [
        sense
        for id in (ids if inventory else dict.fromkeys([*ids, *snapshot.parts]))
        for sense in look_up([open_table(snapshot, id)], open_analyzer(snapshot, [id]), query)
    ]
