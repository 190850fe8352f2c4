"""What the store holds, and whether the snapshot still matches it."""

import contextlib
import json
from typing import Any

from kg.contents import Contents
from kg.graph import cypher
from kg.graph.connection import Graph
from kg.graph.export import read_sources
from kg.publishing import stale_dictionaries
from kg.ranking import is_ranked
from kg.settings import Settings
from kg.snapshot.folder import Snapshot


def _state(graph: Graph, snapshot: Snapshot) -> str:
    with graph.session(write=False) as session:
        session.execute_read(lambda transaction: transaction.run(cypher.text("export/nothing")).consume())
        return json.dumps([snapshot.fingerprint, sorted(session.last_bookmarks().raw_values)])


def remember_transaction(graph: Graph, settings: Settings, snapshot: Snapshot) -> None:
    """While Neo4j commits nothing more, the snapshot is known to be current without reading the graph."""
    (settings.home / "built-at.json").write_text(_state(graph, snapshot), "utf-8")


def _stale(graph: Graph, settings: Settings, snapshot: Snapshot) -> set[str]:
    with contextlib.suppress(OSError):
        if (settings.home / "built-at.json").read_text("utf-8") == _state(graph, snapshot):
            return set()
    loaded = {source.id for source in read_sources(graph)}
    contents = Contents.read(graph, loaded.intersection(snapshot.manifest["without"]))
    unranked = (id for id in snapshot.parts if not is_ranked(graph, snapshot, id))
    return {*stale_dictionaries(contents, snapshot), *unranked}


def source_rows(graph: Graph, settings: Settings, snapshot: Snapshot | None) -> list[dict[str, Any]]:
    """A row for each source in the store, and for each that only the snapshot still has."""
    stale = _stale(graph, settings, snapshot) if snapshot else set()
    published = {source["id"]: source for source in snapshot.manifest["sources"]} if snapshot else {}
    stored = {row["source"]["id"]: row.data() for row in graph.read("export/summary")}
    rows = []
    for id in sorted({*stored, *published}):
        found = stored.get(id, {})
        source = found.get("source") or published[id]
        if found and not source.get("loaded"):
            state = "incomplete"
        elif snapshot and id in snapshot.manifest["without"]:
            state = "left out"
        else:
            state = "current" if found and id in published and id not in stale else "stale"
        action, finished, ok = found.get("run") or (None, None, None)
        rows.append(
            {
                **{
                    name: source.get(name) for name in ("id", "name", "language", "version", "licence", "url")
                },
                **{name: found.get(name, 0) for name in ("entries", "senses", "sentences")},
                "last_run": action and f"{action} {(finished or '')[:16]}{'' if ok else ' failed'}",
                "state": state,
            }
        )
    return rows
