"""Time each command and each public Python call, on a small and a large input. About six minutes.

    python benchmarks/commands.py DATA

DATA holds wsd-eval/ and mwsa/. It works on a copy of KG_HOME, which must be built and have its server
stopped. Commands are whole processes, with the server running. Crawls, training, backups and the largest
loads have benchmarks of their own.
"""

import csv
import os
import pickle
import shutil
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

import click
from speed import SENTENCE, seconds

from kg import Client, Settings, Tagger
from kg.align.pairs import read_pairs
from kg.formats.corpus import read_corpus
from kg.formats.rows import print_rows
from kg.graph.connection import connect
from kg.spans import Span

EVERY_SENSE = "MATCH (s:Sense) RETURN s.id"


def commands(data, folder, text):
    small, large = (data / f"wsd-eval/{name}.data.xml" for name in ("semeval2007", "ALL"))
    return {
        "--help": (["--help"], None),
        "tag": (["tag", SENTENCE], ["tag", "-i", text]),
        "tag --explain": (["tag", "--explain", SENTENCE], ["tag", "--explain", "-i", text]),
        "tag --format html": (["tag", "--format", "html", SENTENCE], ["tag", "--format", "html", "-i", text]),
        "senses": (["senses", "dog.n.01"], ["senses", "break"]),
        "rank": (["rank", SENTENCE], ["rank", text.read_text("utf-8")[:30_000]]),
        "rank --write": (["rank", "--write", SENTENCE], None),
        "eval": (["eval", small], ["eval", large]),
        "align --pairs": tuple(
            ["align", "--pairs", data / f"mwsa/english_{n}.train.tsv"] for n in ("kd", "nuig")
        ),
        "query": (
            ["query", "senses", "word=dog"],
            ["query", EVERY_SENSE, "--format", "jsonl"],
        ),
        "build, after a write": (["build"], None),
        "build, nothing changed": (["build"], None),
        "status": (["status"], None),
        "db status": (["db", "status"], None),
        "schedule --dry-run": (
            ["schedule", "--contact", "a@example.org", "--dry-run", "@daily wiktionary"],
            None,
        ),
        "snapshot copy": (["snapshot", "copy", folder / "copy"], None),
        **{
            f"snapshot {action}": (["snapshot", action], None) for action in ("list", "pin", "unpin", "prune")
        },
    }


def changes(data, folder, rows):
    """One dictionary's whole life: the first `rows` of Webster's senses in the alignment data."""
    table, sheet = folder / f"{rows}.csv", folder / f"{rows}.xlsx"
    senses = dict.fromkeys(
        (r.word, r.pos, r.second) for r in read_pairs(data / "mwsa/english_nuig.train.tsv")
    )
    with table.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([("lemma", "pos", "definition"), *list(senses)[:rows]])
    return {
        "add table": ["add", "table", table, "--name", "webster"],
        "align --all": ["align", "webster", "--all"],
        "align --sssom": ["align", "--sssom", folder / f"{rows}.sssom.tsv"],
        "review export": ["review", "export", sheet, "--below", "1"],
        "review import --no-build": ["review", "import", sheet, "--no-build"],
        "remove": ["remove", "webster", "--force"],
    }


def calls(tagger, client, sentences):
    text, words = "\n".join(sentences), sorted({word for s in sentences for word in s.split()})[:1000]

    def of_each_span(ask):
        return tuple(lambda some=some: [ask(span) for span in tagger.tag(some)] for some in (SENTENCE, text))

    return {
        "Tagger.load": (Tagger.load, None),
        "Tagger.tag": (lambda: tagger.tag(SENTENCE), lambda: tagger.tag(text)),
        "Tagger.pipe": (lambda: list(tagger.pipe([SENTENCE])), lambda: list(tagger.pipe(sentences))),
        "Tagger.at": (lambda: tagger.at(SENTENCE, 27), lambda: tagger.at(text, len(text) - 5)),
        "Tagger.senses": (lambda: tagger.senses("dog"), lambda: [tagger.senses(word) for word in words]),
        "tag, then Span.to_dict": of_each_span(Span.to_dict),
        "tag, then Span.candidates": of_each_span(Span.candidates.fget),
        "tag, then Span.synset": of_each_span(Span.synset),
        "tag, then Span.explain": of_each_span(Span.explain),
        "pickle a Tagger and back": (lambda: pickle.loads(pickle.dumps(tagger)), None),
        "Client": (lambda: Client().close(), None),
        "Client.senses, lookup": (lambda: client.senses("dog"), lambda: client.lookup(words)),
        "Client.sense": (lambda: client.sense("dog.n.01"), None),
        "Client.rank": (lambda: client.rank(SENTENCE), lambda: client.rank(text[:30_000])),
        "Client.query": (lambda: client.query("RETURN 1"), lambda: client.query(EVERY_SENSE)),
        "Client.stream": (lambda: list(client.stream("RETURN 1")), lambda: list(client.stream(EVERY_SENSE))),
    }


def run(arguments):
    subprocess.run([sys.executable, "-m", "kg", *arguments], check=True, capture_output=True)


def measure(data, folder, client):
    sentences = [s.text for d in read_corpus(data / "wsd-eval/ALL.data.xml") for s in d.sentences]
    text = folder / "text.txt"
    text.write_text("\n".join(sentences), "utf-8")
    for name, sizes in commands(data, folder, text).items():
        yield f"kg {name}", *(each and seconds(partial(run, each), 1) for each in sizes)
    for name, (small, large) in calls(Tagger.load(), client, sentences).items():
        yield name, seconds(small, 5), large and seconds(large, 1)
    small, large = (
        {name: seconds(partial(run, each), 1) for name, each in changes(data, folder, rows).items()}
        for rows in (100, 1300)
    )
    yield from ((f"kg {name}", small[name], large[name]) for name in small)


@click.command(help=__doc__)
@click.argument("data", type=Path)
def main(data):
    with tempfile.TemporaryDirectory() as folder:
        shutil.copytree(Settings.from_env().home, Path(folder, "home"), symlinks=True)
        os.environ.update(KG_HOME=str(Path(folder, "home")), NEO4J_URI="")
        with connect(Settings.from_env()), Client() as client:
            for warm_up in ["build"], ["tag", "--explain", SENTENCE], ["rank", "--write", "warm caches"]:
                run(warm_up)
            rows = measure(data, Path(folder), client)
            print_rows(dict(zip(("call", "small, s", "large, s"), row, strict=True)) for row in rows)


if __name__ == "__main__":
    main()
