"""Rounds of gloss tagging, each on the graph that the one before improved, and their MEANS edges."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cache
from itertools import groupby
from typing import Any

import numpy as np

from kg.contents import Contents
from kg.neural.encoder import Encoder
from kg.snapshot.arrays import Arrays
from kg.snapshot.dictionary import Dictionary
from kg.text.lexicon import is_english
from kg.wsd.bootstrap import Meanings, tag_glosses
from kg.wsd.compiling import compiled, recompiled
from kg.wsd.inventory import Groups, Inventory
from kg.wsd.model import weights_for
from kg.wsd.tuning import Tuning

SETTLED = 0.02
"""Stop once a round changes a smaller share of the tags."""


def rounds(
    contents: Contents, id: str, encoder: Encoder | None = None, hub_topics: Arrays | None = None
) -> Iterator[tuple[Meanings, float, Groups]]:
    """Endless rounds: each one's tags, the share of them that changed, and the groups that they improve.

    Words that a user has tagged keep that sense.
    """
    dictionary, analyzer = contents.dictionaries[id], contents.analyzer(id)
    material = contents.material(id)
    groups = plain = compiled(material, topics={"hub": hub_topics})
    method = "neural" if encoder else "combined"
    weights = weights_for(method, material.kind(leans=hub_topics is not None))
    own = dictionary.meanings.astype(np.int64)
    before = np.empty(0, np.int64)
    while True:
        inventory = Inventory(dictionary.table, groups, method, weights, Tuning(), encoder)
        found = tag_glosses(dictionary, analyzer, inventory)
        places = found.gloss.astype(np.int64) << 32 | found.start
        found = Meanings(*(column[~np.isin(places, own[:, 0] << 32 | own[:, 1])] for column in found))
        tags = (found.gloss.astype(np.int64) << 36) ^ (found.start << 24) ^ found.sense
        changed, before = len(np.setxor1d(tags, before)) / max(len(np.union1d(tags, before)), 1), tags
        meanings = np.vstack([own, np.column_stack([found.gloss, found.start, found.sense])])
        # Only the graph is built from MEANS edges.
        groups = recompiled(plain, ["ppr"], contents.material(id, replace(dictionary, meanings=meanings)))
        yield found, changed, groups


def _rows(dictionary: Dictionary, found: Meanings) -> Iterator[list[Any]]:
    ids, written = dictionary.table.ids(), set()
    tags = zip(*(column.tolist() for column in found), strict=True)
    for gloss, spans in groupby(tags, key=lambda tag: tag[0]):
        place = ids[dictionary.gloss_sense[gloss]], dictionary.gloss_texts[gloss]
        if place not in written:
            written.add(place)
            yield [
                *place,
                [[start, end, ids[sense], round(chance, 3)] for _, start, end, sense, chance in spans],
            ]


def bootstrap(
    contents: Contents, most_rounds: int, encoder: Encoder | None, report: Callable[[str], None]
) -> None:
    """`contents` must have been read with no bootstrapped edge in the graph, which makes this repeatable."""
    topics = cache(lambda hub: compiled(contents.material(hub))("topics"))
    for id, dictionary in contents.dictionaries.items():
        hub, english = contents.hub_of(id), is_english(dictionary.source.language)
        attempts = rounds(contents, id, encoder if english else None, None if id == hub else topics(hub))
        for number, (found, changed, _) in enumerate(attempts, 1):
            report(f"{id}, round {number}: {len(found.gloss):,} words tagged, {changed:.1%} changed.")
            if changed < SETTLED or number == most_rounds:
                contents.graph.write_batches("bootstrap/write", _rows(dictionary, found))
                break
