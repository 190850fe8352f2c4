"""The life of a real server of its own. Starts are slow, so each test follows one home through a story."""

import os
import socket
import subprocess
import sys
import time
from contextlib import ExitStack, suppress
from dataclasses import replace

import psutil
import pytest
from click.testing import CliRunner
from graph_state import graph_state

from kg.cli.db import command
from kg.errors import InputError, ServerError, StoreError
from kg.graph import process
from kg.graph.backup import backup, restore
from kg.graph.connection import connect
from kg.graph.server import LocalServer
from kg.graph.sync import sync
from kg.records import Entry, Sense, Source, Word
from kg.settings import Settings

USER = """
import sys
from kg.graph.server import LocalServer
from kg.settings import Settings
with LocalServer(Settings.from_env()).running() as address:
    print(address.uri, flush=True)
    sys.stdin.read()
"""
USERS_WORK = """
MATCH (a:Sense {id: 'toy:1'}), (b:Sense {id: 'toy:2'})
CREATE (a)-[:MY_NOTE {text: 'naïve'}]->(:Mine), (a)-[:ALIGNED_WITH {reviewed: true}]->(b),
  (b)-[:NOT_ALIGNED_WITH {note: 'no'}]->(a)
"""


@pytest.fixture
def own(tmp_path, monkeypatch):
    monkeypatch.setenv("KG_HOME", str(tmp_path / "my homé"))
    monkeypatch.setenv("KG_DEFAULT_SOURCES", "")
    settings = Settings.from_env()
    yield settings
    process.stop(LocalServer(settings).folder)


def db(*arguments):
    return CliRunner().invoke(command, arguments, catch_exceptions=False).output


def wait_until_gone(folder):
    deadline = time.monotonic() + 120
    while process.find(folder):
        assert time.monotonic() < deadline
        time.sleep(0.1)


def test_commands_share_a_private_server_that_does_not_outlive_them(own):
    server = LocalServer(own)
    with ExitStack() as stack:
        with suppress(OSError):  # taken already, which serves as well
            stack.enter_context(socket.create_server((process.HOST, process.USUAL_PORTS[0])))
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        users = [
            stack.enter_context(subprocess.Popen([sys.executable, "-c", USER], **pipes)) for _ in range(2)
        ]
        assert {user.stdout.readline().strip() for user in users} == {server.address().uri}
        java = process.find(server.folder)
        listening = {c.laddr for c in java.net_connections() if c.status == psutil.CONN_LISTEN}
        assert {place.ip.removeprefix("::ffff:") for place in listening} == {"127.0.0.1"}
        assert len(listening) == 2 and process.USUAL_PORTS[0] not in {place.port for place in listening}
        assert server.address().password not in " ".join(java.cmdline()) + db("status") + repr(
            server.address()
        )
        if os.name == "posix":
            assert (server.folder / "password").stat().st_mode & 0o077 == 0
            assert server.folder.stat().st_mode & 0o077 == 0

        with pytest.raises(StoreError, match="another command or client"):
            backup(own, own.home / "busy.dump")
        users[0].kill()
        users[0].wait()
        assert "in use" in db("stop")
        assert process.find(server.folder) == java
        users[1].kill()
        wait_until_gone(server.folder)
    assert "stopped" in db("status")


def test_a_backup_after_a_crash_restores_everything(own, tmp_path):
    server, dump = LocalServer(own), tmp_path / "monday.dump"
    half_made = server.folder / "data" / "databases" / "neo4j"  # as a kill in the first start leaves it
    half_made.mkdir(parents=True)
    (half_made / "neostore").write_bytes(b"cut short")
    (server.folder / "data" / process.UNFINISHED).touch()
    with pytest.raises(StoreError, match="no store"):
        backup(own, dump)
    assert "running until 'kg db stop'" in db("start")
    with connect(own) as graph:
        senses = tuple(Sense("n", f"Meaning {n}.", (Word("bank", n),), str(n)) for n in (1, 2))
        sync(graph, Source("toy", "Toy", "table"), [Entry("bank", senses)])
        graph.execute(USERS_WORK, write=True)
        before = graph_state(graph)
    process.find(server.folder).kill()
    wait_until_gone(server.folder)
    (server.folder / "password").unlink()  # a lost password is replaced at the next start
    db("backup", str(dump))
    assert not process.find(server.folder)

    with pytest.raises(InputError, match="--force"):
        backup(own, dump)
    with pytest.raises(StoreError, match="--force"):
        restore(own, dump)
    damaged = bytearray(dump.read_bytes())
    damaged[len(damaged) // 2] ^= 1
    (tmp_path / "damaged.dump").write_bytes(damaged)
    (server.folder / "data" / "old-store").touch()
    with pytest.raises(InputError, match="store is unchanged"):
        restore(own, tmp_path / "damaged.dump", force=True)
    assert (server.folder / "data" / "old-store").exists()

    restore(own, dump, force=True)
    assert not (server.folder / "data" / "old-store").exists()
    (server.folder / "data").rename(server.folder / "restored")  # as a kill in the last step leaves it
    with connect(own) as graph:
        assert graph.execute("MATCH (:Sense)-[note:MY_NOTE]->(:Mine) RETURN note.text")[0][0] == "naïve"
        assert graph_state(graph) == before
    assert not process.find(server.folder)


def test_a_server_that_cannot_start_says_why(own):
    conf = LocalServer(own).folder / "conf"
    conf.mkdir(parents=True)
    (conf / "local.conf").write_text("server.memory.heap.max_size = plenty\r\n", "utf-8-sig")
    with pytest.raises(ServerError, match="did not start: Invalid maximum heap size"), connect(own):
        pass


def test_another_server_is_not_managed(own, monkeypatch, tmp_path):
    with pytest.raises(ServerError, match="NEO4J_URI is set"):
        backup(replace(own, neo4j_uri="bolt://unused.invalid"), tmp_path)
    monkeypatch.setenv("NEO4J_URI", "bolt://unused.invalid")
    with pytest.raises(ServerError, match="NEO4J_URI is set"):
        db("stop")
