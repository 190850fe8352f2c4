"""Time the library and the client on the local store of KG_HOME, beside a bare round trip. About a minute.

Words and senses are drawn at random, by corpus frequency, so that the crowded parts of the graph are met.
"""

import random
import statistics
import time
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import psutil

from kg import Client
from kg.formats.rows import print_rows
from kg.graph import library, process
from kg.graph.server import LocalServer

CALLS = 40
WARM_UP = 20
SCANNING_CALLS = 2
POOL = """
MATCH (word:Word)-[listing:HAS_SENSE]->(sense:Sense {source: 'wn30'}) WHERE listing.count > 0
RETURN word.lemma AS word, sense.id AS sense, sense.definition AS text, listing.count AS count
ORDER BY sense, word
"""


def measure(
    server: psutil.Process, name: str, calls: Sequence[Callable[[], Any]], warm_up: int
) -> dict[str, Any]:
    """CPU time is the client's and the whole server's, so it holds on a busy machine too."""
    for call in calls[:warm_up]:
        call()
    times, used = [], time.process_time() + sum(server.cpu_times()[:2])
    for call in calls[warm_up:]:
        start = time.perf_counter()
        call()
        times.append((time.perf_counter() - start) * 1000)
    used = time.process_time() + sum(server.cpu_times()[:2]) - used
    return {
        "call": name,
        "median ms": statistics.median(times),
        "95% ms": sorted(times)[int(len(times) * 0.95)],
        "mean CPU ms": used * 1000 / len(times),
    }


def operators(plan: dict[str, Any]) -> str:
    return " ".join([plan["operatorType"], *map(operators, plan.get("children", ()))])


def main() -> None:
    draw = random.Random(0)
    with Client() as client:
        timed = partial(measure, process.find(LocalServer(client.settings).folder))
        dictionaries = [row["id"] for row in client.query("sources") if row["role"] == "dictionary"]
        print("dictionaries:", *dictionaries)
        pool = client.query(POOL)
        common = draw.choices(pool, [row["count"] for row in pool], k=5000)

        def values(query: library.Query) -> dict[str, Any]:
            drawn = {
                p.name: draw.choice(common)[p.kind] for p in query.parameters if p.kind in ("word", "sense")
            }
            fixed = {"source": dictionaries[0], "text": draw.choice(common)["text"]}
            return drawn | {p.name: fixed[p.name] for p in query.parameters if p.required and p.name in fixed}

        rows = [
            timed("RETURN 1", [partial(client.query, "RETURN 1")] * (WARM_UP + CALLS), WARM_UP) | {"plan": ""}
        ]
        for query in library.queries().values():
            warm_up, count = (WARM_UP, CALLS) if values(query) else (1, SCANNING_CALLS)
            calls = [partial(client.query, query.name, values(query)) for _ in range(warm_up + count)]
            with client.graph.session(write=False) as session:
                plan = operators(
                    session.run(f"EXPLAIN {query.text}", query.bind(values(query))).consume().plan
                )
            rows.append(timed(query.name, calls, warm_up) | {"plan": "scan" if "Scan" in plan else "index"})
        words = sorted({row["word"] for row in pool})
        calls = [partial(client.senses, row["word"]) for row in common[: WARM_UP + CALLS]]
        rows.append(timed("Client.senses", calls, WARM_UP))
        calls = [partial(client.lookup, draw.sample(words, 1000)) for _ in range(1 + SCANNING_CALLS)]
        rows.append(timed("Client.lookup, 1,000 words", calls, 1))
    print_rows(rows)


if __name__ == "__main__":
    main()
