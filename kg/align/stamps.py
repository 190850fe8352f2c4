"""Which senses need aligning again.

A sense's stamp is a hash of all that its links follow from, plus a hash of the links that it has. The
stamps of finished senses are kept in a file. Whatever became of the graph since, be it a recrawl, a
restore or a kill, a sense whose stamp is not in that file is simply done again.
"""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np
import orjson
from xxhash import xxh3_64_intdigest

from kg.align.headwords import Listing, SharedWords
from kg.formats.saving import replacing
from kg.settings import Settings
from kg.snapshot.arrays import Array, owners, unpack


def stamp(*values: Any) -> int:
    return xxh3_64_intdigest(orjson.dumps(values))


def _of_words(listing: Listing) -> Array:
    arrays, labels = listing.dictionary.table.arrays, listing.dictionary.labels
    contents = (
        unpack(arrays, "sense", sense) + unpack(arrays, "pair", pair) + orjson.dumps(labels.get(sense))
        for pair, sense in zip(listing.pair.tolist(), listing.senses.tolist(), strict=True)
    )
    return summed(owners(listing.at), map(xxh3_64_intdigest, contents), len(listing.at) - 1)


def summed(groups: Array, hashes: Iterable[int], count: int) -> Array:
    """A hash for each group, whatever the order of its members."""
    sums = np.zeros(count, np.uint64)
    np.add.at(sums, groups, np.fromiter(hashes, np.uint64, len(groups)))
    return sums


def of_inputs(words: SharedWords, recipe: int) -> Array:
    """For each sense of the source: a hash of it, its rivals and its candidates, under all its words."""
    sides = zip(
        _of_words(words.source).tolist(),
        _of_words(words.target).tolist(),
        words.partial.tolist(),
        strict=True,
    )
    of_word = [stamp(recipe, *both) for both in sides]
    senses, table = words.source.senses, words.source.dictionary.table
    listed = zip(owners(words.source.at).tolist(), words.source.pair.tolist(), strict=True)
    hashes = (stamp(of_word[word], pair - int(table.word_at[table.pair_word[pair]])) for word, pair in listed)
    return summed(senses, hashes, table.sense_count)


class StampFile:
    """The stamp of a whole alignment, then those of its senses. A lost or damaged file only costs time."""

    def __init__(self, settings: Settings, source: str, target: str) -> None:
        self.path = Path(settings.home, "alignments", f"{stamp(source, target):016x}.stamps")

    def read(self) -> Array:
        try:
            return np.fromfile(self.path, "<u8")
        except OSError:
            return np.zeros(0, np.uint64)

    def write(self, whole: int, senses: Array) -> None:
        self.path.parent.mkdir(parents=True, exist_ok=True)
        with replacing(self.path) as file:
            file.write(np.append(np.uint64(whole), senses).astype("<u8").tobytes())

    def forget(self) -> None:
        self.path.unlink(missing_ok=True)
