"""The table of F1 at each stage, and what bootstrapping gets right. It reads the graph and changes nothing.

    python benchmarks/accuracy.py DATA      about fifteen minutes

DATA holds wsd-eval/ and gloss-tags/. Where the graph has other English dictionaries, the stages that
borrow from them follow.
"""

import gzip
import json
from dataclasses import replace
from itertools import islice
from pathlib import Path

import click
import numpy as np
from more_itertools import powerset

from kg import Settings, Tagger
from kg.bootstrapping import rounds
from kg.contents import Contents
from kg.evaluation.answers import given_batch, marks_of, right_candidates
from kg.evaluation.scoring import Exam, Outcomes
from kg.formats.corpus import read_corpus
from kg.formats.rows import print_rows
from kg.neural.encoder import Encoder
from kg.pipeline import open_store
from kg.snapshot.arrays import find
from kg.snapshot.links import Links
from kg.text.terms import fold
from kg.wsd.compiling import LENT, compiled, recompiled
from kg.wsd.inventory import Inventory
from kg.wsd.model import weights_for
from kg.wsd.tuning import Tuning

WORDNET = "wn30"
PARTS = ("definitions", "bootstrap", "stages", "borrowing")


class Table:
    def __init__(self, data, contents, settings):
        documents = list(read_corpus(data / "wsd-eval/ALL.data.xml"))
        self.exam = Exam(Tagger.load("first-sense", settings=settings).snapshot, documents, WORDNET)
        self.table, self.encoder = contents.dictionaries[WORDNET].table, Encoder(settings.model)
        self.batch = given_batch(self.table, contents.analyzer(WORDNET), self.exam.blocks)
        marks = marks_of(self.exam.blocks)
        self.right = right_candidates(self.table, self.batch, marks)
        self.targets = find(self.batch.choices.row, np.array([row for row, _ in marks]))
        self.rows = []

    def add(self, stage, method, groups, kind="corpus", **tuning):
        weights = weights_for(method, kind)
        inventory = Inventory(self.table, groups, method, weights, Tuning(**tuning), self.encoder)
        chances, best, *_ = inventory.score(self.batch)
        best, answered = best[self.targets], self.targets >= 0
        outcomes = Outcomes(self.right[best] & answered, np.where(answered, chances[best], np.nan))
        groups = dict(self.exam.groups())
        groups["no semeval2007"] = ~groups["semeval2007"]
        scores = {name: outcomes.select(chosen).f1 for name, chosen in groups.items()}
        self.rows.append({"stage": stage, **scores})
        click.echo(f"{stage}: {scores['ALL']}", err=True)
        return inventory


def manual_tags(data, dictionary):
    """For each gloss word that a person tagged: the sense defined, the word, and the right senses."""
    for path in sorted((data / "gloss-tags").glob("*.jsonl.gz")):
        with gzip.open(path, "rt", encoding="utf-8") as file:
            for synset in map(json.loads, file):
                (defined,) = dictionary.table.senses_named([f"{synset['id'][1:]}-{synset['id'][0]}"])
                for part in synset["parts"]:
                    for places, maker, keys in part["tags"]:
                        senses = set(dictionary.table.senses_named(keys).tolist()) - {-1}
                        if maker == "man" and senses and part["kind"] in ("def", "ex"):
                            word = fold(part["tokens"][places[0]])
                            yield (int(defined), part["kind"] == "ex", word), senses


def judge(found, dictionary, gold):
    chosen = {}
    for gloss, start, end, sense, _ in zip(*(column.tolist() for column in found), strict=True):
        word = fold(dictionary.gloss_texts[gloss][start:end]).split()[0]
        chosen[int(dictionary.gloss_sense[gloss]), bool(dictionary.gloss_is_example[gloss]), word] = sense
    right = [chosen[place] in senses for place, senses in gold if place in chosen]
    return {"precision": 100 * np.mean(right), "coverage": 100 * len(right) / len(gold)}


def bootstrap(table, data, contents):
    dictionary, rows = contents.dictionaries[WORDNET], []
    gold = list(manual_tags(data, dictionary))
    for number, (found, changed, groups) in enumerate(islice(rounds(contents, WORDNET), 3), 1):
        for method in "ppr", "combined":
            table.add(f"{method}, bootstrapped, round {number}", method, groups)
        rows.append(
            {
                "round": number,
                "tagged": len(found.gloss),
                "changed": changed,
                **judge(found, dictionary, gold),
            }
        )
    print_rows(rows)


def borrowing(table, contents, others, plain):
    for lenders in islice(powerset(others), 1, None):
        some = replace(contents, dictionaries={id: contents.dictionaries[id] for id in [WORDNET, *lenders]})
        material, name = some.material(WORDNET), " + ".join(lenders)
        groups = recompiled(plain, LENT, material)
        for method in "ppr", "lesk", "combined", "neural":
            table.add(f"{method} + {name}", method, groups)
    for policy in "leave", "normalise", "remove":
        table.add(
            f"ppr + {name}, {policy}", "ppr", recompiled(plain, ["ppr"], material, ppr={"policy": policy})
        )
    for tuning in [*({"damping": d} for d in (0.7, 0.95)), *({"tolerance": t} for t in (1e-3, 1e-5))]:
        table.add(f"ppr + {name}, {tuning}", "ppr", groups, **tuning)


@click.command(help=__doc__)
@click.argument("data", type=Path)
@click.option("--part", "parts", multiple=True, type=click.Choice(PARTS), default=PARTS)
def main(data, parts):
    settings = Settings.from_env()
    with open_store(settings) as graph:
        contents = Contents.read(graph)
        alone = replace(contents, dictionaries={WORDNET: contents.dictionaries[WORDNET]})
        alone.links = Links(alone.dictionaries, [])
        table, material = Table(data, alone, settings), alone.material(WORDNET)
        plain = compiled(material)
        table.add("first sense", "first-sense", plain)
        for drop in ("nothing", "function-words", "irrelevant") if "definitions" in parts else ():
            inventory = table.add(f"ppr-definitions, dropping {drop}", "ppr-definitions", plain, drop=drop)
            print(f"Definition graph, dropping {drop}: {inventory.scorers['definitions'].graph.nnz:,} edges")
        if "stages" in parts:
            for method in "ppr", "lesk", "combined", "neural":
                table.add(method, method, plain)
            table.add("combined, without SemCor", "combined", compiled(material.without_corpus()), "counts")
        if "bootstrap" in parts:
            bootstrap(table, data, alone)
        others = [id for id in contents.dictionaries if id != WORDNET and contents.hub_of(id) == WORDNET]
        if others and "borrowing" in parts:
            borrowing(table, contents, others, plain)
    print_rows(table.rows)


if __name__ == "__main__":
    main()
