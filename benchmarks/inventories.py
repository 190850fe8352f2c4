"""How well the tagger answers in other English dictionaries' senses. It reads the graph and changes nothing.

    python benchmarks/inventories.py MWSA_ENGLISH_NUIG.tsv      about seven minutes

A snapshot is compiled without some of each dictionary's examples and without every 20th SemCor document.
Those examples are then tagged. So are those documents, in GCIDE's senses, wherever the MWSA annotators
linked the tagged WordNet sense to one of Webster's.
"""

from collections import defaultdict
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import click
import numpy as np
from rapidfuzz import fuzz, process, utils

from kg import Settings
from kg.align.pairs import read_lines
from kg.contents import Contents
from kg.evaluation.answers import blocks_of, marks_of, right_candidates
from kg.evaluation.refit import ENCODER_HOLDS_OUT
from kg.formats.rows import print_rows
from kg.neural.folder import SHIPPED
from kg.pipeline import open_store
from kg.publishing import fill
from kg.records import Mark
from kg.snapshot.arrays import find
from kg.snapshot.store import SnapshotStore
from kg.spans import Block
from kg.text.terms import term
from kg.wsd.engine import Engine
from kg.wsd.material import analyse
from kg.wsd.tuning import Tuning

WORDNET, WEBSTER = "wn30", "gcide"
EXAMPLES = 8000


def with_glosses(dictionary, kept):
    return replace(
        dictionary,
        gloss_texts=[dictionary.gloss_texts[gloss] for gloss in kept.tolist()],
        gloss_sense=dictionary.gloss_sense[kept],
        gloss_is_example=dictionary.gloss_is_example[kept],
        meanings=dictionary.meanings[:0],
    )


def hold_out_examples(contents, id):
    """Blocks, and for each the offset of the word that it illustrates and that word's sense."""
    dictionary = contents.dictionaries[id]
    examples = np.random.default_rng(0).permutation(np.flatnonzero(dictionary.gloss_is_example))
    held = np.sort(examples[: min(EXAMPLES, len(examples) // 10)])
    sample = with_glosses(dictionary, held)
    contents.dictionaries[id] = with_glosses(
        dictionary, np.delete(np.arange(len(dictionary.gloss_sense)), held)
    )
    material = analyse(sample, contents.analyzer(id))
    found = np.flatnonzero(material.marks.row >= 0)
    blocks = [Block(n, 0, sample.gloss_texts[n]) for n in found.tolist()]
    senses = [dictionary.table.record(sense)[0] for sense in sample.gloss_sense[found]]
    return blocks, list(zip(material.usage.start[material.marks.row[found]], senses, strict=True))


def example_marks(units, answers):
    return [
        (first + units.end[first:last].searchsorted(offset, "right"), Mark(0, keys=(sense,)))
        for first, last, (offset, sense) in zip(units.bounds[:-1], units.bounds[1:], answers, strict=True)
    ]


def sense_defined(table, lemma, definition):
    records = [table.record(table.pair_sense[pair]) for pair in table.pairs_of_lemma(term(lemma))]
    definitions = {record[0]: record[3] for record in records}
    best = process.extractOne(
        definition, definitions, scorer=fuzz.ratio, processor=utils.default_process, score_cutoff=80
    )
    return best and best[2]


def annotators_links(path, wordnet, webster):
    links = defaultdict(set)
    for _, (lemma, _, ours, theirs, relation) in read_lines(path):
        if relation not in ("none", "related"):
            links[sense_defined(wordnet, lemma, ours)].add(sense_defined(webster, lemma, theirs))
    return {sense: linked - {None} for sense, linked in links.items() if sense}


def translated(marks, wordnet, links):
    def counterparts(mark):
        senses = (wordnet.record(sense)[0] for sense in wordnet.senses_named(mark.keys) if sense >= 0)
        return tuple(sorted({other for sense in senses for other in links.get(sense, ())}))

    return [(row, Mark(0, keys=keys)) for row, mark in marks if (keys := counterparts(mark))]


def questions(scored, marks):
    """The right candidates, and the marked targets that have both a right candidate and a wrong one."""
    at = scored.batch.choices.at
    right = right_candidates(scored.inventory.table, scored.batch, marks)
    targets = find(scored.batch.choices.row, np.array([row for row, _ in marks]))
    rights = np.add.reduceat(right.astype(int), at[:-1])
    return right, np.intersect1d(targets, np.flatnonzero((rights > 0) & (rights < np.diff(at))))


def accuracy(snapshot, id, blocks, marks_in):
    row = {}
    for method in "first-sense", "combined", "neural":
        [scored] = Engine(snapshot, method, (id,), Tuning()).score(blocks)
        right, targets = questions(scored, marks_in(scored.batch.units))
        row |= {"words": len(targets), method: 100 * right[scored.scores.best[targets]].mean()}
        if scored.offsets is not None:
            alone = scored.inventory.score(scored.batch)
            row[f"{method}, no links"] = 100 * right[alone.best[targets]].mean()
    return row


@click.command(help=__doc__)
@click.argument("mwsa", type=Path)
def main(mwsa):
    settings, rows = Settings.from_env(), []
    with open_store(settings) as graph, TemporaryDirectory(dir=settings.home) as home:
        contents = Contents.read(graph)
        others = [id for id in contents.dictionaries if id != WORDNET and contents.hub_of(id) == WORDNET]
        examples = {id: hold_out_examples(contents, id) for id in others}
        held = contents.documents[::ENCODER_HOLDS_OUT]
        del contents.documents[::ENCODER_HOLDS_OUT]
        with SnapshotStore(replace(settings, home=Path(home))).draft() as draft:
            snapshot = fill(draft, contents, None, (), SHIPPED)
            for id, (blocks, answers) in examples.items():
                if blocks:
                    found = accuracy(snapshot, id, blocks, lambda units, a=answers: example_marks(units, a))
                    rows.append({"inventory": id, "text": "its examples", **found})
            if WEBSTER in others:
                wordnet, webster = (contents.dictionaries[id].table for id in (WORDNET, WEBSTER))
                blocks = list(blocks_of(held))
                marks = translated(marks_of(blocks), wordnet, annotators_links(mwsa, wordnet, webster))
                found = accuracy(snapshot, WEBSTER, blocks, lambda units: marks)
                rows.append({"inventory": WEBSTER, "text": "SemCor", **found})
    print_rows(rows)


if __name__ == "__main__":
    main()
