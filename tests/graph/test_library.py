import pytest
from toy_graph import CARNIVORE, DICTIONARIES, FIRM, SLOPE

from kg.errors import InputError
from kg.graph import library
from kg.graph.sync import sync
from kg.records import Entry


def column(rows, name):
    return [row[name] for row in rows]


def test_senses_come_from_every_dictionary_by_pagerank(client):
    rows = client.query("senses", word=" BANK ")
    assert column(rows, "id")[:2] == [f"wn30:{FIRM}", "wiki:row"]
    assert sorted(column(rows, "source")) == ["pocket"] * 2 + ["wiki"] * 2 + ["wn30"] * 3
    assert "picture" not in rows[0]
    assert column(client.query("senses", word="bank", pos="v"), "name") == ["bank.v.01"]
    assert column(client.query("senses", word="bank", pos="Verb"), "name") == ["bank.v.01"]
    assert sorted(column(client.query("overview", word="bank", limit=1), "source")) == [
        "pocket",
        "wiki",
        "wn30",
    ]


def test_retired_senses_are_left_out(client):
    client.query("MATCH (s:Sense {id: 'wiki:edge'}) SET s.retired = true", write=True)
    for rows in (
        client.query("senses", word="bank"),
        client.query("overview", word="bank"),
        client.counterparts("bank.n.01"),
        client.relations("bank.n.01"),
        client.search("edge of a river or stream"),
    ):
        assert rows and "wiki:edge" not in column(rows, "id")


def test_walks_through_the_hierarchy(client):
    neighbours = [(r["relation"], r["direction"], r["name"]) for r in client.relations("carnivore.n.01")]
    assert neighbours == [
        ("HYPERNYM", "out", "animal.n.01"),
        ("HYPERNYM", "in", "cat.n.01"),
        ("HYPERNYM", "in", "dog.n.01"),
    ]
    assert column(client.hypernym_paths("dog.n.01"), "names") == [
        ["dog.n.01", "animal.n.01", "entity.n.01"],
        ["dog.n.01", "carnivore.n.01", "animal.n.01", "entity.n.01"],
    ]
    path = client.path("dog.n.01", "cat.n.01")
    assert column(path, "name") == ["dog.n.01", "carnivore.n.01", "cat.n.01"]
    assert column(path, "direction") == [None, "out", "in"]
    assert column(client.path("dog.n.01", "dog.n.01"), "step") == [0]
    assert client.common_ancestor("dog.n.01", "cat.n.01").id == f"wn30:{CARNIVORE}"
    assert client.common_ancestor("dog.n.01", "animal.n.01").name == "animal.n.01"
    assert client.common_ancestor("dog.n.01", "bank.v.01") is None


def test_a_path_uses_no_word_source_or_rejected_pair(client):
    assert client.path("bank.n.01", "bank.v.01") == []
    assert client.path("wiki:row", "bank.n.02") == []
    assert column(client.path("wiki:edge", "pocket:side"), "relation") == [
        None,
        "ALIGNED_WITH",
        "ALIGNED_WITH",
    ]


def test_dictionaries_are_compared(client):
    rows = client.counterparts("wiki:edge")
    assert [(r["id"], r["score"], r["via"]) for r in rows] == [
        (f"wn30:{SLOPE}", 0.9, None),
        ("pocket:side", 0.45, f"wn30:{SLOPE}"),
    ]
    assert column(client.query("missing", source="wiki"), "id") == ["wiki:row", "wiki:year"]
    assert column(client.query("missing", source="pocket", other="wiki", word="bank"), "id") == [
        "pocket:lender"
    ]
    assert column(client.query("doubtful"), "id") == ["pocket:side", "wiki:edge"]
    assert column(client.query("doubtful", source="wiki"), "id") == ["wiki:edge"]
    shares = {(r["source"], r["other"]): r["share"] for r in client.query("coverage")}
    assert len(shares) == 6
    assert (shares["pocket", "wn30"], shares["pocket", "wiki"], shares["wn30", "wiki"]) == (1, 0.5, 1 / 8)
    with pytest.raises(InputError, match="those loaded are: pocket, tales, wiki, wn30"):
        client.query("missing", source="wiktionary")


def test_text_is_found(client):
    for text in "land beside water", 'Sloping AND (land: "water\\ ~ OR', "water/land?":
        assert client.search(text)[0]["words"] == ["bank"]
    assert client.search("*:*") == client.search("") == []
    [use] = client.query("uses", sense="bank.n.01")
    assert use["text"][use["start"] : use["end"]] == "bank"
    assert column(client.query("context"), "name") == ["dog.n.01", "bank.n.02"]
    assert column(client.query("sources"), "id") == ["pocket", "tales", "wiki", "wn30"]


def test_changes_are_those_of_the_last_crawl(client, graph):
    source, senses = list(DICTIONARIES.items())[1]
    assert client.query("changes") == []
    for kept in senses[:2], senses:
        sync(graph, source, [Entry("all", tuple(kept))], complete=False, action="crawl", force=True)
    rows = client.query("changes")
    assert [(r["change"], r["total"], r["id"]) for r in rows] == [
        ("added", 1, "wiki:year"),
        ("unchanged", 2, None),
    ]


def operators(plan):
    return [plan["operatorType"], *(name for child in plan.get("children", ()) for name in operators(child))]


STARTS_FROM_A_WORD_OR_SENSE = [
    query for query in library.queries().values() if {"word", "sense"} & {p.kind for p in query.parameters}
]


def plan_uses_an_index(graph, query):
    with graph.session(write=False) as session:
        values = query.bind({p.name: p.value for p in query.parameters})
        used = " ".join(operators(session.run(f"EXPLAIN {query.text}", values).consume().plan))
    return "IndexSeek" in used and "Scan" not in used


def test_queries_from_a_word_or_sense_seek_an_index(client, graph):
    assert [q.name for q in STARTS_FROM_A_WORD_OR_SENSE if not plan_uses_an_index(graph, q)] == []


def test_every_parameter_is_documented_and_has_a_literal(graph):
    for query in library.queries().values():
        assert query.summary.endswith(".")
        assert "$" not in query.with_values({})
    awkward = '$limit "\\u0022 \\ }) //\n'
    assert graph.execute(library.named("senses").with_values({"word": awkward})) == []
