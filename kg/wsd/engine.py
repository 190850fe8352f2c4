"""Blocks in, scored candidates out, for one or several inventories of a snapshot."""

from collections.abc import Mapping, Sequence
from functools import cache, partial
from typing import NamedTuple

import numpy as np

from kg.errors import InputError, SnapshotError
from kg.snapshot.arrays import Array
from kg.snapshot.folder import Snapshot
from kg.snapshot.table import SenseTable
from kg.spans import Block
from kg.text.analyzer import Analyzer
from kg.text.lexicon import Lexicon, is_english
from kg.text.units import Tag, Units
from kg.wsd.batch import Batch, make_batch
from kg.wsd.bridge import bridged_odds
from kg.wsd.inventory import Inventory, Scores
from kg.wsd.methods import METHODS
from kg.wsd.tuning import Tuning

Known = Mapping[int, str]
"""Senses that the caller is sure of: an offset in the document, and a sense's id, key or name."""


class Scored(NamedTuple):
    """`offsets` is what the hub said about each candidate, if this inventory is not the hub."""

    inventory: Inventory
    batch: Batch
    scores: Scores
    offsets: Array | None


def open_table(snapshot: Snapshot, source: str) -> SenseTable:
    return SenseTable(source, snapshot.group(source, "table"), snapshot.group(source, "links"))


def open_analyzer(snapshot: Snapshot, ids: Sequence[str]) -> Analyzer:
    """The hub's words inform parts of speech and lemmas, even where it is no inventory."""
    hub, language = (snapshot.parts[ids[0]][name] for name in ("hub", "language"))
    lexicons = {id: Lexicon(snapshot.group(id, "lexicon"), language) for id in {*ids, hub}}
    return Analyzer([lexicons[id] for id in ids], None if hub in ids else lexicons[hub])


def _id_of(snapshot: Snapshot, name: str) -> str:
    """A dictionary also answers to its name or kind, in any letter case, if no other does."""
    alike = [
        source["id"]
        for source in snapshot.manifest["sources"]
        if source["id"] in snapshot.parts
        and name.casefold() in (source[field].casefold() for field in ("id", "name", "kind"))
    ]
    return alike[0] if len(alike) == 1 and name not in snapshot.parts else name


def inventory_ids(snapshot: Snapshot, inventory: str | Sequence[str] | None) -> tuple[str, ...]:
    """By default the English hub, or that of the only other language."""
    parts = snapshot.parts
    if not parts:
        raise SnapshotError("the graph holds no dictionary; load one with 'kg add', such as 'kg add wordnet'")
    if not inventory:
        hubs = sorted(parts, key=lambda id: not is_english(parts[id]["language"]))
        return (parts[hubs[0]]["hub"],)
    names = inventory.split(",") if isinstance(inventory, str) else inventory
    ids = tuple(dict.fromkeys(_id_of(snapshot, name.strip()) for name in names))
    for id in ids:
        if id not in parts:
            raise InputError(
                f"there is no inventory '{id}'; choose from {', '.join(parts)}, or load it with 'kg add'"
            )
    if len({parts[id]["language"] for id in ids}) > 1:
        raise InputError(
            f"the inventories {', '.join(ids)} differ in language; tag with one language at a time"
        )
    return ids


class Engine:
    def __init__(self, snapshot: Snapshot, method: str | None, ids: tuple[str, ...], tuning: Tuning) -> None:
        parts = snapshot.parts
        hub = parts[ids[0]]["hub"]
        has_encoder = bool(snapshot.manifest["encoder"]) and is_english(parts[hub]["language"])
        self.method = method or ("neural" if has_encoder else "combined")
        if self.method not in METHODS:
            raise InputError(f"there is no method '{method}'; choose from {', '.join(METHODS)}")
        if self.method == "neural" and not has_encoder:
            raise InputError(
                "'neural' needs an English inventory and a snapshot with SemCor in it; use 'combined'"
            )
        encoder = None
        if self.method == "neural":
            from kg.neural.encoder import Encoder

            encoder = Encoder(snapshot.encoder_folder())

        @cache
        def inventory(id: str) -> Inventory:
            weights = parts[id]["weights"].get(self.method)
            return Inventory(
                open_table(snapshot, id), partial(snapshot.group, id), self.method, weights, tuning, encoder
            )

        self.inventories = [inventory(id) for id in ids]
        self.analyzer = open_analyzer(snapshot, ids)
        is_bridged = self.method in parts[hub]["weights"] and any(parts[id]["bridges"] for id in ids)
        self._hub = inventory(hub) if is_bridged else None

    def analyse(self, blocks: Sequence[Block]) -> Units:
        if blocks and blocks[0].sentences is not None:
            return self.analyzer.given([block.sentences or () for block in blocks])
        return self.analyzer.analyze([block.text for block in blocks])

    def score(self, blocks: Sequence[Block], known: Known | None = None, every: bool = False) -> list[Scored]:
        """Each inventory scores the units that it answers for or, with `every`, all that it has."""
        units, texts = self.analyse(blocks), [block.text for block in blocks]
        fixed = self._fix(blocks, units, known or {})
        doubt = self.method in ("combined", "neural") and all(block.sentences is None for block in blocks)
        taggable = units.lexicon >= 0
        from_hub = None
        if self._hub is not None:
            hub_known = fixed[self.inventories.index(self._hub)] if self._hub in self.inventories else None
            batch = make_batch(self._hub.table, texts, units, units.tag <= int(Tag.UNKNOWN), hub_known, doubt)
            from_hub = Scored(self._hub, batch, self._hub.score(batch), None)
        results = []
        for number, inventory in enumerate(self.inventories):
            if from_hub and inventory is self._hub:
                results.append(from_hub)
                continue
            wanted = taggable if every else units.lexicon == number
            batch = make_batch(inventory.table, texts, units, wanted, fixed[number], doubt)
            offsets = None
            if from_hub:
                batch = batch._replace(memo=from_hub.batch.memo)
                links = inventory.table.links or {}
                offsets = bridged_odds(batch.choices, links, from_hub.batch.choices, from_hub.scores.chances)
            results.append(Scored(inventory, batch, inventory.score(batch, offsets), offsets))
        return results

    def _fix(self, blocks: Sequence[Block], units: Units, known: Known) -> Array:
        """Each inventory's known sense for each unit. A known sense also settles lemma and part of speech."""
        fixed = np.full((len(self.inventories), len(units.tag)), -1, np.int32)
        for number, block in enumerate(blocks if known else ()):
            first, last = units.bounds[number : number + 2]
            for offset, name in known.items():
                if not 0 <= offset - block.offset < len(block.text):
                    continue
                row = first + units.end[first:last].searchsorted(offset - block.offset, "right")
                if row == last or units.start[row] > offset - block.offset:
                    raise InputError(
                        f"no word stands at offset {offset}, where '{name}' was given; count from 0"
                    )
                place, pair = self._identify(name)
                table = self.inventories[place].table
                fixed[place, row] = sense = table.pair_sense[pair]
                own = (p for p in table.pairs_of_lemma(units.lemma[row]) if table.pair_sense[p] == sense)
                word = table.pair_word[next(own, pair)]
                units.lemma[row], units.tag[row], units.lexicon[row] = (
                    table.word_term[word],
                    table.word_pos[word],
                    place,
                )
        return fixed

    def _identify(self, name: str) -> tuple[int, int]:
        for place, inventory in enumerate(self.inventories):
            if (pair := inventory.table.identify(name)) is not None:
                return place, pair
        raise InputError(f"'{name}' is no sense of this inventory; find its id with 'kg senses WORD'")
