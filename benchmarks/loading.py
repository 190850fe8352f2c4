"""Time loading sources into a new store, and loading each again unchanged.

    python benchmarks/loading.py [KIND=PATH]...

WordNet and SemCor take about a minute; a whole Wiktionary file some minutes more. The baseline is NLTK's
own reader walking the same WordNet, without storing anything.
"""

import argparse
import shutil
import time
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Event, Thread

import psutil

from kg.graph.connection import connect
from kg.graph.loading import add
from kg.settings import Settings
from kg.sources.nltk_data import corpus_path


def server_seconds(home):
    for process in psutil.process_iter():
        with suppress(psutil.Error):
            if "java" in process.name() and any(str(home) in part for part in process.cmdline()):
                return sum(process.cpu_times()[:2])
    return 0.0


def measure(label, home, work):
    sizes, done = [0], Event()

    def watch():
        while not done.wait(0.2):
            sizes.append(psutil.Process().memory_info().rss)

    Thread(target=watch, daemon=True).start()
    wall, python, server = time.perf_counter(), time.process_time(), server_seconds(home)
    result = work()
    done.set()
    print(
        f"{label}: {time.perf_counter() - wall:.1f} s; CPU: Python {time.process_time() - python:.1f} s, "
        f"Neo4j {server_seconds(home) - server:.1f} s; Python's memory {max(sizes) >> 20} MB\n  {result}",
        flush=True,
    )


def walk_with_nltk(settings):
    import nltk
    from nltk.corpus.reader import WordNetCorpusReader

    folder = settings.home / "corpora/wordnet"  # NLTK reads only files that are private to this user
    shutil.copytree(corpus_path(settings, "wordnet"), folder, copy_function=shutil.copyfile)
    nltk.data.path[:] = [str(settings.home)]
    reader = WordNetCorpusReader(str(folder), None)
    return f"{sum(len(synset.lemmas()) for synset in reader.all_synsets()):,} lemmas"


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("files", nargs="*", metavar="KIND=PATH")
    parser.add_argument("--home", type=Path, help="load only the files, once, into this home")
    options = parser.parse_args()
    files = [(kind, Path(path)) for kind, _, path in (pair.partition("=") for pair in options.files)]
    with TemporaryDirectory() as folder:
        settings = replace(Settings.from_env(), home=options.home or Path(folder), neo4j_uri=None)
        with connect(settings) as graph:
            for kind, path in files if options.home else [("wordnet", None), ("semcor", None), *files]:
                name = path.name.partition(".")[0] if kind == "dictd" else None

                def load(kind=kind, path=path, name=name):
                    return add(graph, settings, kind, path, name=name, everything=True).summary()

                for label in [kind] if options.home else [kind, f"{kind} again"]:
                    measure(label, settings.home, load)
        if not options.home:
            measure("NLTK's reader alone", settings.home, lambda: walk_with_nltk(settings))


if __name__ == "__main__":
    main()
