import pytest

from kg.align import realign
from kg.contents import Contents
from kg.graph.sync import sync
from kg.records import Entry, Sense, Source, Word

BASE = {
    "bank": {
        "shore": "sloping land beside a river or lake",
        "money": "an institution that keeps and lends money",
        "row": "a row of similar switches or keys",
    },
    "crane": {
        "bird": "a tall wading bird with a long neck and long legs",
        "hoist": "a machine that lifts heavy loads with a movable arm",
    },
    "ice cream": {"dessert": "a frozen dessert made of cream and sugar"},
    "mole": {"digger": "a small burrowing mammal with dark fur", "spy": "a spy inside an organisation"},
}
NOTES = {
    "bank": {
        "lender": "a business that keeps money and lends money",
        "edge": "the sloping land at the edge of a river",
    },
    "crane": {
        "wader": "a wading bird that has long legs",
        "yoga": "one posture in yoga, balanced on both hands",
    },
    "ice-cream": {"sweet": "a frozen dessert of sweetened cream"},
    "zither": {"zither": "a flat stringed instrument"},
}


class World:
    """Small dictionaries in the real store. `base` has corpus counts, and so is the hub."""

    def __init__(self, graph, settings):
        self.graph, self.settings, self.words = graph, settings, {}

    def load(self, name, words, language="en"):
        self.words[name] = {word: dict(senses) for word, senses in words.items()}
        entries = [
            Entry(
                word,
                tuple(
                    Sense("n", definition, (Word(word, rank, count=int(name == "base")),), local_id=id)
                    for rank, (id, definition) in enumerate(senses.items(), 1)
                ),
            )
            for word, senses in words.items()
        ]
        sync(self.graph, Source(name, name.title(), "table", language=language), entries, force=True)

    def edit(self, name, word, **definitions):
        """Load the dictionary again with these senses changed. None deletes one."""
        senses = self.words[name].get(word, {}) | definitions
        self.load(name, self.words[name] | {word: {id: text for id, text in senses.items() if text}})

    def realign(self):
        contents = Contents.read(self.graph)
        return realign(self.graph, self.settings, contents.dictionaries, contents.hubs)

    def edges(self, kind="ALIGNED_WITH"):
        query = f"MATCH (a:Sense)-[edge:{kind}]->(b:Sense) RETURN a.id, b.id, properties(edge)"
        rows = self.graph.execute(query)
        edges = {(start, end): properties for start, end, properties in rows}
        assert len(edges) == len(rows)
        return edges


@pytest.fixture
def world(graph, settings):
    world = World(graph, settings)
    world.load("base", BASE)
    world.load("notes", NOTES)
    world.realign()
    return world
