"""Kill `kg` or Neo4j at random points of every kind of write, and check that nothing is lost.

    python benchmarks/kills.py [--kills 100] [--seed 0]

After each kill the last snapshot must tag, and a rerun must end in the same graph and the same snapshot as
an undisturbed run. It uses a server and a small dictionary of its own. 100 kills take about 15 minutes.
"""

import argparse
import os
import random
import sys
from collections import Counter
from itertools import cycle
from pathlib import Path
from tempfile import TemporaryDirectory

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

from killing import STAGES, trial

from kg.graph.server import LocalServer
from kg.settings import Settings


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--kills", type=int, default=100)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--stage", action="append", choices=STAGES, help="only these; may be repeated")
    options = parser.parse_args()
    chance, stages, tally = random.Random(options.seed), cycle(options.stage or STAGES), Counter()
    with TemporaryDirectory() as folder:
        os.environ.update(KG_HOME=str(Path(folder, "home")), KG_DEFAULT_SOURCES="", NEO4J_URI="")
        settings = Settings.from_env()
        server = LocalServer(settings)
        server.keep_running()
        try:
            with trial(settings, folder, server) as kills:
                while tally.total() < options.kills:
                    stage, victim = next(stages), "neo4j" if tally.total() % 8 == 7 else "kg"
                    try:
                        if not (query := kills.kill(stage, victim, chance)):
                            continue
                        verdict = "mended"
                    except AssertionError as error:
                        query, verdict = str(error)[:4000], "FAILED"
                        server.keep_running()
                    tally[victim, verdict] += 1
                    print(f"{tally.total():3} {stage:10} {victim:5} {verdict} {query}", flush=True)
        finally:
            server.stop()
    print(
        ", ".join(
            f"{count} kills of {victim} {verdict}" for (victim, verdict), count in sorted(tally.items())
        )
    )
    sys.exit(any(verdict == "FAILED" for _, verdict in tally))


if __name__ == "__main__":
    main()
