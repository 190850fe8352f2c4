import json
import socket
from concurrent.futures import ThreadPoolExecutor

import neo4j
import pandas as pd
import pytest
from click.testing import CliRunner
from toy_graph import DOG, SLOPE

from kg.cli.query import command
from kg.client import Alignment, Client
from kg.errors import InputError, QueryError, ServerError
from kg.graph import connection
from kg.pipeline import build


def test_senses_are_whole_and_in_dictionary_order(client):
    senses = client.senses("Bank")
    assert [sense.name for sense in senses[:3]] == ["bank.n.01", "bank.n.02", "bank.v.01"]
    slope = senses[0]
    assert (slope.definition, slope.examples) == ("sloping land beside water", ("a muddy bank",))
    assert slope.alignments[1] == Alignment("wiki:edge", f"wn30:{SLOPE}", "exact", 0.9, "toy", False)
    assert [s.words[0].form for s in client.senses("bank", "n", "pocket")] == ["Bank", "Bank"]
    assert list(pd.DataFrame(senses)["source"][:1]) == ["wn30"]
    assert pd.DataFrame(client.query("senses", word="bank")).shape == (7, 7)


def test_any_id_finds_a_sense(client):
    dog = client.sense(f"wn30:{DOG}")
    for name in dog, DOG, DOG.replace("-", ""), "dog.n.01", "Dog.n.01", "domestic_dog.n.01", f"dog%{DOG}":
        assert client.sense(name) == dog
    for name in "dog.n.02", "dog.n.00", "dog", "":
        with pytest.raises(InputError, match="no sense is called"):
            client.sense(name)


def test_a_thousand_words_are_one_query(client, monkeypatch):
    sent, run = [], neo4j.Session.run
    monkeypatch.setattr(neo4j.Session, "run", lambda *args: sent.append(args) or run(*args))
    found = client.lookup(["DOG", *(f"word{n}" for n in range(999))])
    assert (len(sent), len(found), found["word1"], found["DOG"][0].name) == (1, 1000, [], "dog.n.01")


def test_threads_share_a_client(client):
    with ThreadPoolExecutor(4) as pool:
        assert {len(senses) for senses in pool.map(client.senses, ["bank"] * 12)} == {7}


def test_personalised_ranks_are_returned_and_stored(client, graph, settings):
    build(graph, settings)
    rows = client.rank("the dog and the cat", limit=3, write=True)
    assert {row["name"] for row in rows} <= {"dog.n.01", "cat.n.01", "carnivore.n.01", "animal.n.01"}
    assert client.query("context", limit=1)[0]["ppr"] == pytest.approx(rows[0]["ppr"])
    assert len(client.rank("a dog at the bank", "bank")) == 3


def test_command_line(client, tmp_path):
    def rows(*arguments):
        result = CliRunner().invoke(command, [*arguments, "--format", "jsonl"], catch_exceptions=False)
        return [json.loads(line) for line in result.stdout.splitlines()]

    assert "senses" in [row["name"] for row in rows()]
    assert rows("senses", "word=1984") == rows("senses", "1984") != []
    assert len(rows("path", "dog.n.01", "to=cat.n.01")) == 3
    assert rows("RETURN $a AS a, $b AS b, $c AS c", "a=[1]", "b=x=y", 'c="7"') == [
        {"a": [1], "b": "x=y", "c": "7"}
    ]
    (tmp_path / "mine.cypher").write_text("MATCH (s:Sense {id: 'wiki:row'})\r\nRETURN s;\r\n", "utf-16")
    assert rows(str(tmp_path / "mine.cypher"))[0]["s"]["definition"] == "a row of keys"
    for slip, advice in [
        (["sences"], "did you mean 'senses'"),
        (["senses"], "needs word"),
        (["senses", "ice", "cream"], "Quote phrases"),
        (["senses", "wrod=bank"], "no parameter 'wrod'"),
        (["context", "limit=ten"], "whole number"),
        (["RETURN 1", "x"], "not NAME=VALUE"),
    ]:
        with pytest.raises(InputError, match=advice):
            rows(*slip)
    for change in "CREATE (:Note)", "CALL () { CREATE (:Note) } IN TRANSACTIONS":
        with pytest.raises(QueryError, match="--write"):
            rows(change)
    for change, report in [
        ("CREATE (:Note)", "Done; labels added: 1, nodes created: 1."),
        ("MATCH (n:Note {absent: 1}) SET n.unheard_of = 2", "The query changed nothing."),
        ("MATCH (n:Note) CALL (n) { SET n.a = 1 } IN TRANSACTIONS", "Done; properties set: 1."),
    ]:
        assert CliRunner().invoke(command, [change, "--write"]).stderr.startswith(report)
    assert rows("MATCH (n:Note) RETURN count(n) AS n") == [{"n": 1}]


def test_failures_name_their_cause(settings):
    with pytest.raises(ServerError, match="refused the password"):
        Client(password="not the password")
    with pytest.raises(ServerError, match="NEO4J_DATABASE"):
        Client(database="absent")
    with pytest.raises(ServerError, match="looks like bolt://"):
        Client(settings.neo4j_uri.replace("bolt", "http"))
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        with pytest.raises(ServerError, match="cannot reach Neo4j"):
            Client(f"bolt://127.0.0.1:{silent.getsockname()[1]}")


def test_reading_does_not_adopt_another_server(graph, settings):
    graph.execute("MATCH (schema:KgSchema) DELETE schema", write=True)
    try:
        with Client() as client:
            assert client.query("MATCH (n) RETURN count(n) AS n") == [{"n": 0}]
    finally:
        connection.migrate(graph, settings)
