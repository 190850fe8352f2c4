"""Keep the graph's `ALIGNED_WITH` links up to date with its dictionaries."""

import sys
from collections.abc import Callable, Iterator, Mapping
from functools import cache, partial
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from kg import __version__
from kg.align import plan, stamps
from kg.align.headwords import SharedWords
from kg.align.model import WEIGHTS_FILE
from kg.align.reference import Reference, can_be_reference
from kg.align.relations import ENGLISH_METHODS, RELATIONS
from kg.align.scorer import Scorer, rarity_in
from kg.progress import progress, track
from kg.settings import Settings
from kg.snapshot.arrays import Array, owners
from kg.snapshot.dictionary import Dictionary

if TYPE_CHECKING:
    from kg.graph.connection import Graph

PAIRS_AT_ONCE = 12_000
ENCODED_UP_TO = 20_000
"""Senses under shared words, on both sides together. Beyond that the encoder would take minutes."""
CROWDED_PAIRS, CROWDED_SENSES = 200, 200
"""It still reads a word of that many pairs, on which wording splits the vote, up to that many senses."""

_Ends = tuple[str, str]


class _Link(NamedTuple):
    score: float
    relation: str
    method: str


def realign(
    graph: "Graph", settings: Settings, dictionaries: Mapping[str, Dictionary], hubs: Mapping[str, str]
) -> int:
    """Align the words that changed since the last time, and return how many links were written."""
    hub_of = {id: hubs[dictionary.source.language] for id, dictionary in dictionaries.items()}
    reference_of = cache(lambda hub: Reference.of_hub(dictionaries[hub], settings))
    written = 0
    for pairing in plan.settle(graph, settings, hub_of):
        source, target, hub = (dictionaries[id] for id in (*pairing[:2], hub_of[pairing.source]))
        alignment = _Alignment(graph, source, target, hub, pairing.method)
        file = stamps.StampFile(settings, pairing.source, pairing.target)
        written += alignment.update(file, partial(reference_of, hub.source.id))
    [[flagged]] = graph.write("align/flag_decisions")
    if flagged:
        print(
            f"{flagged:,} reviewed alignments have a changed definition; see 'kg review export'",
            file=sys.stderr,
        )
    return written


class _Alignment:
    def __init__(
        self, graph: "Graph", source: Dictionary, target: Dictionary, hub: Dictionary, method: str | None
    ) -> None:
        self.graph, self.source, self.target, self.hub, self.asked = graph, source, target, hub, method
        self.names = {"source": source.source.id, "target": target.source.id}
        self.release = stamps.stamp(
            __version__, WEIGHTS_FILE.read_text("utf-8"), CROWDED_PAIRS, hub.source.id
        )

    def update(self, file: stamps.StampFile, reference: Callable[[], Reference]) -> int:
        finished = file.read()
        if finished[:1].tolist() == [self._whole_stamp()]:
            return 0
        words = SharedWords.of(self.source, self.target)
        method = self._method(words)
        inputs = stamps.of_inputs(words, stamps.stamp(self.release, method, self._encodes_crowds(method)))
        links, decided = self._stored()
        stale = ~np.isin(inputs + self._link_stamps(links, decided), finished)
        settled = np.append(~stale & (inputs != 0), False)
        starts = self.source.table.senses_named([start for start, _ in links])
        wanted = {
            ends: link for (ends, link), keep in zip(links.items(), settled[starts], strict=True) if keep
        }
        changed = np.unique(owners(words.source.at)[stale[words.source.senses]])
        rarity = cache(partial(rarity_in, self.target.table))
        for some, name in self._by_method(words.only(changed), method):
            scorer = Scorer(name, rarity(), reference() if name in ENGLISH_METHODS else None)
            for ends, link in self._links(some, stale, scorer):
                # Two senses may share several words. The best evidence under any one of them stands.
                if ends not in decided:
                    wanted[ends] = max(link, wanted.get(ends, link))
        file.write(0, finished[1:])  # until the last link is written, the whole is unfinished
        written = self._write(links, wanted)
        file.write(self._whole_stamp(), (inputs + self._link_stamps(wanted, decided))[inputs != 0])
        return written

    def _whole_stamp(self) -> int:
        links = [list(row) for row in self.graph.read("align/link_totals", **self.names)]
        contents = [dictionary.content_hash for dictionary in (self.source, self.target)]
        return stamps.stamp(self.release, self.asked, contents, links)

    def _method(self, words: SharedWords) -> str:
        is_small = len(words.source.pair) + len(words.target.pair) <= ENCODED_UP_TO
        method = self.asked or ("neural" if is_small else "graph")
        if method not in ENGLISH_METHODS or can_be_reference(self.hub.lexicon):
            return method
        if self.asked:
            print(f"The method {method} needs WordNet, so only the wording is compared.", file=sys.stderr)
        return "text"

    def _encodes_crowds(self, method: str) -> bool:
        return method == "graph" and not self.asked

    def _by_method(self, words: SharedWords, method: str) -> Iterator[tuple[SharedWords, str]]:
        sources, targets = np.diff(words.source.at), np.diff(words.target.at)
        is_crowded = (sources * targets >= CROWDED_PAIRS) & (sources + targets <= CROWDED_SENSES)
        is_crowded &= self._encodes_crowds(method)
        for chosen, name in (~is_crowded, method), (is_crowded, "neural"):
            if chosen.any():
                yield words.only(np.flatnonzero(chosen)), name

    def _stored(self) -> tuple[dict[_Ends, _Link], set[_Ends]]:
        """The links that were made here, and the pairs that a person has linked or rejected."""
        links, decided = {}, set()
        for start, end, is_ours, score, relation, method in self.graph.read("align/links", **self.names):
            if is_ours:
                links[start, end] = _Link(score, sys.intern(relation), sys.intern(method))
            else:
                decided.add((start, end))
        return links, decided

    def _link_stamps(self, links: Mapping[_Ends, _Link], decided: set[_Ends]) -> Array:
        table = self.source.table
        senses = table.senses_named([start for start, _ in (*links, *decided)])
        hashes = [stamps.stamp(ends, *link) for ends, link in links.items()] + list(
            map(stamps.stamp, decided)
        )
        return stamps.summed(senses, hashes, table.sense_count + 1)[:-1]

    def _links(self, words: SharedWords, stale: Array, scorer: Scorer) -> Iterator[tuple[_Ends, _Link]]:
        source, target = self.source.table, self.target.table
        chunks = words.chunks(PAIRS_AT_ONCE)
        for chunk in track(chunks, "Aligning {source} to {target}".format(**self.names), len(chunks)):
            pairs, is_partial = chunk.candidates()
            verdicts = scorer.judge(pairs, self.target is self.hub, is_partial)
            starts, ends = chunk.source.senses[pairs.source], chunk.target.senses[pairs.target]
            kept = verdicts.linked & stale[starts]
            columns = starts, ends, verdicts.score.round(3), verdicts.relation
            for start, end, score, relation in zip(
                *(column[kept].tolist() for column in columns), strict=True
            ):
                link = _Link(score, RELATIONS[relation], scorer.method)
                yield (source.record(start)[0], target.record(end)[0]), link

    def _write(self, stored: Mapping[_Ends, _Link], wanted: Mapping[_Ends, _Link]) -> int:
        rows = sorted((*ends, *link) for ends, link in wanted.items() if stored.get(ends) != link)
        self.graph.write_batches("align/delete_links", stored.keys() - wanted.keys())
        with progress("Writing links"):
            return sum(count for (count,) in self.graph.write_batches("align/put_links", rows))
