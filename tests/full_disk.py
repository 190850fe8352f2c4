"""Fill the disk under a running Neo4j. Run as a script on a small, empty disk, which it fills to the brim."""

import os
import sys
from contextlib import contextmanager, suppress
from pathlib import Path

from graph_state import graph_state

from kg import Tagger
from kg.cli import main
from kg.graph import freshness, process
from kg.graph.connection import connect
from kg.graph.server import LocalServer
from kg.graph.sync import staging
from kg.settings import Settings


def kg(*arguments):
    """What the command says if it fails."""
    sys.argv = ["kg", *map(str, arguments)]
    try:
        main()
    except SystemExit as end:
        return end.code or None


@contextmanager
def filled(disk, room=0):
    """Neo4j writes meanwhile, so the free space cannot be measured first and then taken."""
    with (disk / "ballast").open("wb", buffering=0) as ballast:
        with suppress(OSError):
            while True:
                ballast.write(bytes(1 << 20))
        ballast.truncate(ballast.tell() - room)
    yield
    (disk / "ballast").unlink()


def outcome(settings):
    with connect(settings) as graph:
        assert {row["state"] for row in graph.execute("SHOW INDEXES")} == {"ONLINE"}
        found = graph.execute("CALL db.index.fulltext.queryNodes('kg_definitions', 'thing')")
        return graph_state(graph), len(found), Tagger.load(settings=settings).snapshot.fingerprint


def glossary(disk, name, size):
    rows = "".join(f"{name}{n},a thing of the number {n}\n" for n in range(size))
    (disk / f"{name}.csv").write_text("lemma,definition\n" + rows)
    return "add", "table", disk / f"{name}.csv", "--name", name, "--language", "xx"


def story(disk, settings, server):
    full = f"KG005: the disk that holds {server.folder} is full; free some space and run the command again"
    add_old, add_new = glossary(disk, "old", 20), glossary(disk, "new", 400)
    server.keep_running()
    assert kg(*add_old) is None
    assert kg("query", "--write", "MATCH (s:Sense) CREATE (s)-[:NOTED]->(:Mine {of: s.id})") is None
    assert kg(*add_new) is None
    undisturbed = outcome(settings)
    assert kg("remove", "new") is None
    freshness.forget(settings)  # or the build would have nothing to write

    with filled(disk):
        assert kg("build").startswith("KG005: a disk is full")
    with filled(disk, room=200_000):  # for a few of its transactions
        assert kg(*add_new) == full
        assert [span.lemma for span in Tagger.load(settings=settings).tag("old1 new1")] == ["old1"]
    assert server.address(), "the server that halted should be there to be restarted"
    assert kg(*add_new) is None
    assert outcome(settings) == undisturbed

    server.stop()
    dump = disk / "monday.dump"
    dump.write_bytes(b"an older backup")
    with filled(disk):
        assert kg("build") == full
        assert kg("db", "backup", dump, "--force").startswith("KG005: the disk that holds")
    assert dump.read_bytes() == b"an older backup" and not list(disk.glob(".*"))
    assert kg("db", "backup", dump, "--force") is None
    assert dump.stat().st_size > 50_000


if __name__ == "__main__":
    disk = Path(sys.argv[1]).resolve()
    kernels = Settings.from_env().cache / "test-kernels"
    kernels.mkdir(parents=True, exist_ok=True)
    os.environ |= {"KG_HOME": str(disk / "home"), "KG_DEFAULT_SOURCES": ""}
    settings = Settings.from_env()
    server = LocalServer(settings)
    (server.folder / "conf").mkdir(parents=True)
    (server.folder / "conf" / "local.conf").write_text("server.jvm.additional=-XX:TieredStopAtLevel=1\n")
    (settings.home / "kernels").symlink_to(kernels)
    staging.BATCH_ITEMS = 100
    try:
        story(disk, settings, server)
    finally:
        process.stop(server.folder)
