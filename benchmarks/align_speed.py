"""Time aligning each dictionary of a store to its hub, beside the TF-IDF baseline.

    python benchmarks/align_speed.py SOURCE...

It deletes and remakes those dictionaries' computed links, and leaves them as `kg build` would. With all of
Wiktionary it takes about three minutes. Reading the dictionaries out of Neo4j is timed apart, since a build
does that once for alignment and the snapshot together.
"""

import sys
import time
from threading import Event, Thread

import psutil

from kg.align import plan, realign
from kg.contents import Contents
from kg.pipeline import left_out, open_store
from kg.publishing import last_published
from kg.settings import Settings
from kg.snapshot.store import SnapshotStore


def timed(name, work):
    sizes, done = [psutil.Process().memory_info().rss], Event()

    def watch():
        while not done.wait(0.05):
            sizes.append(psutil.Process().memory_info().rss)

    Thread(target=watch, daemon=True).start()
    wall, cpu = time.perf_counter(), time.process_time()
    result = work()
    done.set()
    seconds = f"{time.perf_counter() - wall:6.1f} s, {time.process_time() - cpu:6.1f} s of Python's CPU"
    links = f", {result:,} links written" if isinstance(result, int) else ""
    print(f"{name:32} {seconds}, {sizes[0] >> 20} to {max(sizes) >> 20} MB{links}", flush=True)
    return result


def main(sources):
    settings = Settings.from_env()
    with open_store(settings) as graph:
        contents = timed(
            "read", lambda: Contents.read(graph, left_out(graph, last_published(SnapshotStore(settings))))
        )
        for source in sources:
            pairing = plan.find_pairing(graph, source, None)
            both = {id: contents.dictionaries[id] for id in pairing[:2]}

            def align(both=both):
                return realign(graph, settings, both, contents.hubs)

            for method in "tfidf", pairing.method:
                graph.write("align/drop_links", source=pairing.source, target=pairing.target)
                graph.write("align/put_pairing", **pairing._replace(requested=True, method=method)._asdict())
                timed(f"{source}, {method or 'default'}", align)
            timed(f"{source}, nothing changed", align)
            graph.write("align/put_pairing", **pairing._asdict())
            graph.execute(
                "MATCH (:Sense {source: $id})-[link:ALIGNED_WITH {reviewed: false}]->() "
                "WITH link LIMIT 10 DELETE link",
                {"id": source},
                write=True,
            )
            timed(f"{source}, ten senses to redo", align)


if __name__ == "__main__":
    main(sys.argv[1:])
