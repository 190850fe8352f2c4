"""Time each command and each public Python call, on a small and a large input. About three minutes.

    python benchmarks/commands.py DATA

DATA holds wsd-eval/ and mwsa/. Commands are whole processes, with the server running. Those that load,
crawl, train or back up have benchmarks of their own.
"""

import pickle
import subprocess
import sys
import tempfile
from pathlib import Path

import click
from speed import SENTENCE, seconds

from kg import Client, Settings, Tagger
from kg.formats.corpus import read_corpus
from kg.formats.rows import print_rows
from kg.graph.connection import connect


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
            ["query", "MATCH (s:Sense) RETURN s.id", "--format", "jsonl"],
        ),
        "build, nothing changed": (["build"], None),
        "status": (["status"], None),
        "review export": (["review", "export", folder / "review.xlsx"], None),
        "snapshot copy": (["snapshot", "copy", folder / "copy"], None),
    }


def calls(tagger, client, sentences):
    text, words = "\n".join(sentences), sorted({word for s in sentences for word in s.split()})[:1000]
    return {
        "Tagger.load": (Tagger.load, None),
        "Tagger.tag": (lambda: tagger.tag(SENTENCE), lambda: tagger.tag(text)),
        "Tagger.pipe": (lambda: list(tagger.pipe([SENTENCE])), lambda: list(tagger.pipe(sentences))),
        "Tagger.at": (lambda: tagger.at(SENTENCE, 27), lambda: tagger.at(text, len(text) - 5)),
        "Tagger.senses": (lambda: tagger.senses("dog"), lambda: [tagger.senses(word) for word in words]),
        "tag, then Span.explain": (lambda: [span.explain() for span in tagger.tag(SENTENCE)], None),
        "pickle a Tagger and back": (lambda: pickle.loads(pickle.dumps(tagger)), None),
        "Client.senses, lookup": (lambda: client.senses("dog"), lambda: client.lookup(words)),
    }


def run(arguments):
    subprocess.run([sys.executable, "-m", "kg", *arguments], check=True, capture_output=True)


@click.command(help=__doc__)
@click.argument("data", type=Path)
def main(data):
    sentences = [s.text for d in read_corpus(data / "wsd-eval/ALL.data.xml") for s in d.sentences]
    tagger, rows = Tagger.load(), []
    with tempfile.TemporaryDirectory() as folder, connect(Settings.from_env()), Client() as client:
        text = Path(folder, "text.txt")
        text.write_text("\n".join(sentences), "utf-8")
        for name, sizes in commands(data, Path(folder), text).items():
            small, large = (each and seconds(lambda each=each: run(each), 1) for each in sizes)
            rows.append({"call": f"kg {name}", "small, s": small, "large, s": large})
        for name, (small, large) in calls(tagger, client, sentences).items():
            rows.append(
                {"call": name, "small, s": seconds(small, 5), "large, s": large and seconds(large, 1)}
            )
    print_rows(rows)


if __name__ == "__main__":
    main()
