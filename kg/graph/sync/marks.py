"""The senses that a corpus's keys name."""

from collections import Counter, defaultdict
from collections.abc import Collection

from more_itertools import chunked

from kg.graph.connection import BATCH_ROWS, Graph


def resolve_keys(graph: Graph, keys: Collection[str]) -> tuple[dict[str, str], list[str]]:
    """The sense id for each key that has one, and the dictionaries used, the most used first.

    Two dictionaries may both have an id such as `17`. The one that knows more of the keys is meant.
    """
    prefixes = ["", *(f"{record['id']}:" for record in graph.read("sync/source_ids"))]
    found: dict[str, dict[str, str]] = defaultdict(dict)
    for batch in chunked(keys, BATCH_ROWS):
        for key, source, sense_id in graph.read("sync/resolve_keys", keys=batch, prefixes=prefixes):
            found[key][source] = min(sense_id, found[key].get(source, sense_id))
    known = Counter(source for senses in found.values() for source in senses)
    dictionaries = sorted(known, key=lambda source: (-known[source], source))
    return {key: senses[min(senses, key=dictionaries.index)] for key, senses in found.items()}, dictionaries
