"""Where the nodes of an explanation go. NetworkX lays out each shape once; the page adds the names."""

from functools import cache
from typing import Any


@cache
def layout(steps: int, rivals: int) -> dict[str, Any]:
    """A clue at the top, the path down to the chosen sense between its rivals, and the word beneath them.

    Nodes are `[role, index, x, y]`, in columns from the centre and rows from the top.
    """
    import networkx as nx

    clue, word = ("clue", 0), ("word", 0)
    path = [("step", index) for index in range(steps)]
    others = [("rival", index) for index in range(rivals)]
    layers = [[clue], *([step] for step in path[:-1]), [*others[:1], path[-1], *others[1:]], [word]]
    graph = nx.path_graph([clue, *path, word])
    graph.add_edges_from((rival, word) for rival in others)
    places = nx.multipartite_layout(graph, dict(enumerate(layers)), align="horizontal")
    top = places[clue][1]
    row = places[path[0]][1] - top
    order = list(graph)
    return {
        "nodes": [
            [*node, round(float(places[node][0] / row), 2), round(float((places[node][1] - top) / row), 2)]
            for node in order
        ],
        "edges": [sorted(map(order.index, edge), key=lambda n: places[order[n]][1]) for edge in graph.edges],
    }
