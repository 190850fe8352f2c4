"""Time `kg add table` with 100 rows, from a stopped server to a published snapshot.

    python benchmarks/glossary.py

It works on a copy of KG_HOME, which must be built and have its server stopped, and takes about two minutes.
The baseline is a `kg build` that has nothing to do.
"""

import os
import shutil
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from kg.settings import Settings

WORDS = ["thread", "lock", "branch", "cache", "queue", "kernel", "socket", "stream", "widget", "frobnicator"]


def main():
    with TemporaryDirectory() as folder:
        home, glossary = Path(folder, "home"), Path(folder, "glossary.csv")
        shutil.copytree(Settings.from_env().home, home, symlinks=True)
        rows = (
            f"{word},A {word} of the kind that works with a {other}\n" for word in WORDS for other in WORDS
        )
        glossary.write_text("lemma,definition\n" + "".join(rows), "utf-8")
        environment = os.environ | {"KG_HOME": str(home), "NEO4J_URI": ""}
        for label, arguments in (
            ("bringing the copy up to date", ["build"]),
            ("kg build, nothing to do", ["build"]),
            ("kg add table, 100 rows", ["add", "table", glossary]),
        ):
            wall, processor = time.perf_counter(), sum(os.times()[2:4])
            subprocess.run([sys.executable, "-m", "kg", *arguments], env=environment, check=True)
            processor = sum(os.times()[2:4]) - processor
            print(f"{label}: {time.perf_counter() - wall:.1f} s; CPU {processor:.1f} s", flush=True)


if __name__ == "__main__":
    main()
