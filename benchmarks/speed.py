"""Tagging speed through each interface, beside nltk.wsd.lesk and UKB, on one core. About five minutes.

    python benchmarks/speed.py DATA/wsd-eval/ALL.data.xml --plot docs/images/accuracy-speed.png \\
        --ukb "ukb_wsd --ppr_w2w -K wn30.bin -D wn30.dict {}"

The large input is SemCor's text. Peers are given lemmas and parts of speech; `kg` starts from raw text.
"""

import shlex
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import click
import psutil
from scale import measure, write_text

from kg import Settings, Tagger
from kg.evaluation.scoring import Exam
from kg.formats.corpus import read_corpus
from kg.formats.rows import print_rows
from kg.records import pos_letter

METHODS = ("first-sense", "lesk", "ppr", "combined", "neural")
SENTENCE = "She cashed a check at the bank and then fished from the muddy bank of the river."
UKB_SENTENCES = 40


def seconds(action, repeats):
    times = []
    for _ in range(repeats):
        began = time.perf_counter()
        action()
        times.append(time.perf_counter() - began)
    return statistics.median(times)


def time_method(method, exam, text, words):
    tagger = Tagger(exam.snapshot, method)
    f1 = exam.run(tagger).f1
    command = [sys.executable, "-m", "kg", "tag", SENTENCE, "--method", method]
    start_up = seconds(lambda: subprocess.run(command, check=True, capture_output=True), 5)
    warm = seconds(lambda: tagger.tag(SENTENCE), 300)
    large = measure(method, text, words, "--method", method, "--format", "jsonl")
    return {
        "method": method,
        "f1": f1,
        "senses a second": round(large["lines"] / large["seconds"]),
        "words a second": large["words a second"],
        "peak MB": large["peak MB"],
        "one sentence, s": round(start_up, 2),
        "warm, ms": round(warm * 1000, 2),
    }


def time_nltk(sentences):
    from nltk.wsd import lesk

    targets = [
        (
            sentence.tokens,
            sentence.lemmas[mark.token].replace(" ", "_"),
            pos_letter(sentence.tags[mark.token]),
            mark.keys,
        )
        for sentence in sentences
        for mark in sentence.marks
    ]
    lesk(*targets[0][:3])
    began = time.perf_counter()
    answers = [lesk(*target[:3]) for target in targets]
    elapsed = time.perf_counter() - began
    right = sum(
        bool(synset) and any(lemma.key() in target[3] for lemma in synset.lemmas())
        for synset, target in zip(answers, targets, strict=True)
    )
    f1 = 200 * right / (len(targets) + sum(map(bool, answers)))
    return {"method": "nltk.wsd.lesk", "f1": round(f1, 1), "senses a second": round(len(targets) / elapsed)}


def time_ukb(command, sentences, folder):
    """Loading its graph is timed apart and taken off. Its F1 is the one that its authors publish."""

    def run(chosen):
        contexts = folder / "contexts.txt"
        with contexts.open("w", encoding="utf-8") as file:
            for number, s in enumerate(chosen):
                words = (
                    f"{s.lemmas[m.token].replace(' ', '_')}#{pos_letter(s.tags[m.token])}#{m.id}#1"
                    for m in s.marks
                )
                file.write(f"context{number}\n{' '.join(words)}\n")
        arguments = [part.replace("{}", str(contexts)) for part in shlex.split(command)]
        began = time.perf_counter()
        lines = subprocess.run(arguments, check=True, capture_output=True, text=True).stdout.splitlines()
        return sum(not line.startswith("!!") for line in lines), time.perf_counter() - began

    marked = [sentence for sentence in sentences if sentence.marks]
    (_, loading), (senses, elapsed) = run([]), run(marked[:: len(marked) // UKB_SENTENCES])
    return {"method": "UKB --ppr_w2w", "f1": 67.3, "senses a second": round(senses / (elapsed - loading), 1)}


def draw(rows, path):
    from matplotlib.figure import Figure

    figure = Figure((7, 4), dpi=110, layout="constrained")
    axes = figure.subplots()
    for row in rows:
        point = row["senses a second"], row["f1"]
        axes.scatter(*point, color="tab:blue" if row["method"] in METHODS else "tab:gray")
        axes.annotate(row["method"], point, xytext=(0, 6), textcoords="offset points", ha="center")
    axes.set(xscale="log", xlabel="senses a second, one core", ylabel="F1 on ALL")
    axes.margins(0.12)
    axes.grid(alpha=0.25)
    figure.savefig(path)


@click.command(help=__doc__)
@click.argument("data", type=Path)
@click.option("--ukb", help="UKB's command line, with {} for the file of contexts.")
@click.option("--plot", type=Path)
@click.option("--words", default=1_000_000)
@click.option("--method", "methods", multiple=True, default=METHODS)
def main(data, ukb, plot, words, methods):
    if hasattr(psutil.Process, "cpu_affinity"):
        psutil.Process().cpu_affinity(psutil.Process().cpu_affinity()[-1:])
    documents = list(read_corpus(data))
    sentences = [sentence for document in documents for sentence in document.sentences]
    exam = Exam(Tagger.load(settings=Settings.from_env()).snapshot, documents)
    with tempfile.TemporaryDirectory() as folder:
        text = Path(folder, "text.txt")
        write_text(text, words, "\n")
        rows = [time_method(method, exam, text, words) for method in methods]
        rows += [time_nltk(sentences), *([time_ukb(ukb, sentences, Path(folder))] if ukb else [])]
    print_rows([dict.fromkeys(rows[0]) | row for row in rows])
    if plot:
        draw(rows, plot)


if __name__ == "__main__":
    main()
