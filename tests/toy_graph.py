"""Three dictionaries and a corpus, small enough to check by eye."""

from kg.graph.sync import sync
from kg.records import Entry, Mark, Sense, Sentence, Source, Word


def _sense(local_id, name, definition, *words, pos="n", above=(), rank=1, examples=()):
    listed = tuple(Word(form, rank, key=f"{form.lower()}%{local_id}") for form in words)
    relations = tuple(("HYPERNYM", target) for target in above)
    return Sense(pos, definition, listed, local_id, name, examples, relations=relations)


ENTITY, ANIMAL, CARNIVORE, DOG, CAT, SLOPE, FIRM, TILT = (
    *(f"0000000{n}-n" for n in range(1, 8)),
    "00000008-v",
)
DICTIONARIES = {
    Source("wn30", "WordNet", "table"): [
        _sense(ENTITY, "entity.n.01", "whatever exists", "entity"),
        _sense(ANIMAL, "animal.n.01", "a living thing that moves", "animal", above=[ENTITY]),
        _sense(CARNIVORE, "carnivore.n.01", "a meat eater", "carnivore", above=[ANIMAL]),
        _sense(DOG, "dog.n.01", "a pet that barks", "dog", "domestic dog", above=[CARNIVORE, ANIMAL]),
        _sense(CAT, "cat.n.01", "a pet that purrs", "cat", above=[CARNIVORE]),
        _sense(
            SLOPE,
            "bank.n.01",
            "sloping land beside water",
            "bank",
            above=[ENTITY],
            examples=("a muddy bank",),
        ),
        _sense(FIRM, "bank.n.02", "a firm that keeps money", "bank", above=[ENTITY], rank=2),
        _sense(TILT, "bank.v.01", "tilt in a turn", "bank", pos="v"),
    ],
    Source("wiki", "Wiki", "table"): [
        _sense("edge", None, "the edge of a river", "bank"),
        _sense("row", None, "a row of keys", "bank", rank=2),
        _sense("year", None, "a novel about surveillance", "1984"),
    ],
    Source("pocket", "Pocket", "table"): [
        _sense("side", None, "the side of a stream", "Bank"),
        _sense("lender", None, "a lender", "Bank", rank=2),
    ],
}
LINKS = [
    ["wiki:edge", f"wn30:{SLOPE}", 0.9, False],
    ["pocket:side", f"wn30:{SLOPE}", 0.5, False],
    ["pocket:lender", f"wn30:{FIRM}", 0.1, True],
]


def load(graph):
    for source, senses in DICTIONARIES.items():
        sync(graph, source, [Entry("all", tuple(senses))])
    tokens = "The", "bank", "fell"
    sentence = Sentence(
        " ".join(tokens), (0, 4, 9), tokens, ("",) * 3, ("",) * 3, (Mark(1, keys=("bank.n.01",)),)
    )
    sync(graph, Source("tales", "Tales", "corpus", role="corpus"), [Entry("one", sentences=(sentence,))])
    graph.execute(
        """UNWIND $links AS link MATCH (a:KgSense {id: link[0]}), (b:KgSense {id: link[1]})
        CREATE (a)-[:ALIGNED_WITH {relation: 'exact', score: link[2], method: 'toy', reviewed: link[3]}]->(b)
        WITH count(*) AS done
        MATCH (row:KgSense {id: 'wiki:row'}), (firm:KgSense {name: 'bank.n.02'})
        MATCH (dog:KgSense {name: 'dog.n.01'})
        CREATE (row)-[:NOT_ALIGNED_WITH]->(firm)
        SET firm.pagerank = 0.5, row.pagerank = 0.25, firm.ppr = 0.1, dog.ppr = 0.9""",
        {"links": LINKS},
        write=True,
    )
