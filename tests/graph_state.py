"""Everything in the graph as a value, to compare two stores."""

from collections import Counter

import orjson

NODES = "MATCH (n) WHERE NOT n:KgRun AND NOT n:KgSchema RETURN elementId(n), labels(n), properties(n)"
EDGES = "MATCH (a)-[r]->(b) RETURN elementId(a), type(r), properties(r), elementId(b)"


def _text(properties):
    rounded = {
        name: round(value, 5) if isinstance(value, float) else value for name, value in properties.items()
    }
    return orjson.dumps(rounded, default=str, option=orjson.OPT_SORT_KEYS).decode()


def graph_state(graph):
    """Nodes and edges with their properties, but for the record of runs."""
    nodes = {key: f"{sorted(labels)} {_text(values)}" for key, labels, values in graph.execute(NODES)}
    edges = [
        f"{nodes.get(a)} -{kind} {_text(values)}-> {nodes.get(b)}"
        for a, kind, values, b in graph.execute(EDGES)
    ]
    return Counter([*nodes.values(), *edges])
