import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import redirect_stderr
from queue import SimpleQueue
from types import SimpleNamespace

import pytest

from kg.errors import QueryError, StoreError
from kg.graph import cypher
from kg.graph.connection import connect, writer_lock
from kg.locks import is_held


def version(graph):
    return next(graph.read("store/version"))["version"]


def test_a_store_from_a_newer_release_is_refused(graph, settings):
    current = max(cypher.migrations())
    assert version(graph) == current
    graph.write("store/set_version", version=current + 1)
    try:
        with pytest.raises(StoreError, match="newer sensegraph"), connect(settings):
            pass
    finally:
        graph.write("store/set_version", version=current)


def test_a_failed_transaction_leaves_nothing(graph):
    before = version(graph)

    def work(transaction):
        transaction.run("store/set_version", version=99)
        transaction.run("store/set_version")

    with pytest.raises(QueryError, match="version"):
        graph.transaction(work)
    assert version(graph) == before


def test_a_deadlock_is_retried(graph, monkeypatch):
    graph.execute("CREATE (:Count {id: 0, n: 0}), (:Count {id: 1, n: 0})", write=True)
    monkeypatch.setattr(cypher, "text", lambda name: "MATCH (c:Count {id: $id}) SET c.n = c.n + 1")
    both_hold_one, attempts = threading.Barrier(2, timeout=60), []

    def work(transaction, first):
        attempts.append(first)
        transaction.run("count", id=first)
        if attempts.count(first) == 1:
            both_hold_one.wait()
        transaction.run("count", id=1 - first)

    with ThreadPoolExecutor(2) as pool:
        list(pool.map(lambda first: graph.transaction(lambda tx: work(tx, first)), (0, 1)))
    assert len(attempts) > 2
    assert [record["n"] for record in graph.execute("MATCH (c:Count) RETURN c.n AS n")] == [2, 2]


def test_a_second_writer_waits_and_says_so(settings, monkeypatch):
    monkeypatch.setattr("kg.locks.PATIENCE_SECONDS", 0)
    order, said = [], SimpleQueue()  # capsys drops what another thread writes while it is being read

    def second():
        with writer_lock(settings):
            order.append("second")

    with (
        redirect_stderr(SimpleNamespace(write=said.put)),
        ThreadPoolExecutor(1) as pool,
        writer_lock(settings),
    ):
        with writer_lock(settings):
            pool.submit(second)
        assert "Waiting for another kg command" in said.get(timeout=60)
        order.append("first")
    assert order == ["first", "second"]
    assert not is_held(settings.home / "writer.lock")


def test_a_query_reads_no_file(graph, tmp_path):
    (tmp_path / "private.csv").write_text("secret\n")
    with pytest.raises(QueryError):
        graph.execute("LOAD CSV FROM $url AS row RETURN row", {"url": (tmp_path / "private.csv").as_uri()})
