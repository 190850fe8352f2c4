"""What the store holds, and whether the snapshot still matches it."""

from typing import Any

from kg.contents import Contents
from kg.graph.connection import Graph
from kg.graph.export import read_sources
from kg.graph.freshness import Watch
from kg.publishing import stale_dictionaries
from kg.ranking import is_ranked
from kg.settings import Settings
from kg.snapshot.folder import Snapshot


def _stale(graph: Graph, settings: Settings, snapshot: Snapshot) -> set[str]:
    if Watch(graph, settings).is_current(snapshot.fingerprint):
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
