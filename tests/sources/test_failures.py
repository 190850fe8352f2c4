"""Kills, a full disk and rival writers, on the real server."""

import random
import shutil
import sqlite3
import subprocess
import sys
from pathlib import Path

import pytest
from graph_state import graph_state
from killing import trial
from source_samples import GLOSSARY

from kg import Tagger
from kg.errors import StoreError
from kg.graph.server import LocalServer
from kg.graph.sync import staging, sync
from kg.records import Entry, Sense, Source, Word
from kg.settings import Settings

TOY = Source("toy", "Toy", "table")


def entries(count, text="A thing."):
    return [Entry(f"w{n}", (Sense("n", text, (Word(f"w{n}", 1),)),)) for n in range(count)]


def test_after_kills_of_kg_and_neo4j_the_snapshot_tags_and_a_rerun_mends_all(tmp_path, monkeypatch):
    monkeypatch.setenv("KG_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("KG_DEFAULT_SOURCES", "")
    settings = Settings.from_env()
    server, chance = LocalServer(settings), random.Random(1)
    server.keep_running()
    try:
        with trial(settings, tmp_path, server) as kills:
            for stage, victim in ("align", "kg"), ("export", "kg"), ("add", "neo4j"):
                kills.kill(stage, victim, chance)
    finally:
        server.stop()


def test_a_full_temporary_folder_changes_nothing(graph, monkeypatch):
    sync(graph, TOY, entries(3))
    before, connect = graph_state(graph), sqlite3.connect

    def cramped(name):
        database = connect(name)
        database.execute("PRAGMA max_page_count = 8")
        return database

    monkeypatch.setattr(sqlite3, "connect", cramped)
    with pytest.raises(StoreError, match=r"disk is full.*free some space"):
        sync(graph, TOY, entries(500))
    assert graph_state(graph) == before


def start_adding(path, name, **options):
    arguments = [sys.executable, "-m", "kg", "add", "table", path, "--name", name]
    return subprocess.Popen(
        arguments, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True, **options
    )


def test_two_writers_take_turns_and_a_full_disk_spares_their_snapshot(settings, tmp_path):
    path = tmp_path / "g.csv"
    path.write_text(GLOSSARY)
    for writer in [start_adding(path, name) for name in ("one", "two")]:
        said = writer.communicate()[1]
        assert writer.returncode == 0, said

    def tagged():
        return [
            next(iter(Tagger.load(inventory=name, settings=settings).tag("mutex"))).id
            for name in ("one", "two")
        ]

    assert tagged() == ["one:7", "two:7"]
    resource = pytest.importorskip("resource")
    writer = start_adding(
        path, "three", preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (200, 200))
    )
    said = writer.communicate()[1]
    assert writer.returncode == 1 and said.startswith("KG0") and "Traceback" not in said
    assert tagged() == ["one:7", "two:7"]


def test_of_two_homes_that_change_one_source_the_earlier_stops(graph, monkeypatch):
    rival = entries(4, "Another thing.")
    sync(graph, TOY, rival)
    expected = graph_state(graph)
    graph.execute("MATCH (n) WHERE NOT n:KgSchema DETACH DELETE n", write=True)
    monkeypatch.setattr(staging, "BATCH_ITEMS", 2)
    transaction, interruptions = graph.transaction, [rival]

    def interrupted(work):
        done = transaction(work)
        if interruptions and graph.execute("MATCH (s:Sense) RETURN s"):
            sync(graph, TOY, interruptions.pop())
        return done

    monkeypatch.setattr(graph, "transaction", interrupted)
    with pytest.raises(StoreError, match="another kg command has begun to change toy"):
        sync(graph, TOY, entries(6, "Something quite different."))
    assert graph_state(graph) == expected


def test_a_full_disk_under_neo4j_is_named_and_a_rerun_mends_all(tmp_path):
    mounted = ["unshare", "-rm", "sh", "-c", 'mount -t tmpfs -o size=200m disk "$0" && exec "$@"', tmp_path]
    if not shutil.which("unshare") or subprocess.run([*mounted, "true"], capture_output=True).returncode:
        pytest.skip("a private disk needs Linux's user namespaces")
    story = Path(__file__).parent.parent / "full_disk.py"
    result = subprocess.run([*mounted, sys.executable, story, tmp_path], capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
