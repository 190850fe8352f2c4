"""How `kg tag` scales, as whole processes, on SemCor's text (repeated past its 680,000 words).

python benchmarks/scale.py jobs      one worker against two; about a minute, on a quiet machine
python benchmarks/scale.py formats   each output format; about a minute
python benchmarks/scale.py growth    one million words against ten million, on one line; about five minutes
"""

import contextlib
import hashlib
import os
import subprocess
import sys
import tempfile
import time
from itertools import cycle
from pathlib import Path

import click
import psutil

from kg import sources
from kg.formats.rows import print_rows
from kg.formats.writer import FORMATS
from kg.settings import Settings


def write_text(path, words, separator):
    entries = sources.read("semcor", None, Settings.from_env()).entries
    sentences = [sentence.text for entry in entries for sentence in entry.sentences]
    with path.open("w", encoding="utf-8") as file:
        for sentence in cycle(sentences):
            file.write(sentence + separator)
            if (words := words - len(sentence.split())) <= 0:
                return


def memory(process):
    """Shared pages count once across the workers, where the system tells proportional sizes."""
    total = 0
    with contextlib.suppress(psutil.Error):
        for member in [process, *process.children(recursive=True)]:
            sizes = member.memory_full_info()
            total += getattr(sizes, "pss", sizes.rss) if process.children() else sizes.rss
    return total


def measure(label, text, words, *options):
    output = text.with_name("output")
    began, cpu_before = time.perf_counter(), sum(os.times()[2:4])
    process = psutil.Popen([sys.executable, "-m", "kg", "tag", "-i", text, "-o", output, *options])
    peak = 0
    while True:
        try:
            if process.wait(0.5):
                raise subprocess.CalledProcessError(process.returncode, "kg tag")
            break
        except psutil.TimeoutExpired:
            peak = max(peak, memory(process))
    seconds, cpu = time.perf_counter() - began, sum(os.times()[2:4]) - cpu_before
    with output.open("rb") as file:
        digest = hashlib.file_digest(file, "sha256").hexdigest()[:8]
        file.seek(0)
        lines = sum(1 for _ in file)
    size = output.stat().st_size
    output.unlink()
    return {
        "run": label,
        "words": words,
        "seconds": seconds,
        "cpu seconds": cpu,
        "words a second": round(words / seconds),
        "peak MB": round(peak / 1e6),
        "output MB": size / 1e6,
        "lines": lines,
        "sha256": digest,
    }


@click.command(help=__doc__)
@click.argument("what", type=click.Choice(["jobs", "formats", "growth"]))
@click.option("--method", default="combined")
@click.option("--words", type=int, help="Default: a million, or 100,000 for formats.")
def main(what, method, words):
    words = words or (100_000 if what == "formats" else 1_000_000)
    options = "--method", method, "--format"
    with tempfile.TemporaryDirectory() as folder:
        text = Path(folder, "text.txt")
        subprocess.run(
            [sys.executable, "-m", "kg", "tag", "warm caches", *options, "key"],
            check=True,
            stdout=subprocess.DEVNULL,
        )
        write_text(text, words, " " if what == "growth" else "\n")
        if what == "formats":
            print_rows([measure(name, text, words, *options, name) for name in FORMATS])
        elif what == "jobs":
            one, two = (measure(f"--jobs {n}", text, words, *options, "jsonl", "--jobs", n) for n in "12")
            print_rows([one, two])
            print(f"x{one['seconds'] / two['seconds']:.2f}, same output: {one['sha256'] == two['sha256']}")
        else:
            small = measure("one line", text, words, *options, "jsonl")
            write_text(text, 10 * words, " ")
            large = measure("one line", text, 10 * words, *options, "jsonl")
            print_rows([small, large])
            print(
                ", ".join(f"{name} x{large[name] / small[name]:.2f}" for name in ("cpu seconds", "peak MB"))
            )


if __name__ == "__main__":
    main()
