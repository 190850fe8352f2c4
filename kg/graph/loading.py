"""Loading a file or a built-in source into the graph."""

from collections.abc import Container
from dataclasses import replace
from pathlib import Path

from kg import sources
from kg.graph.connection import Graph
from kg.graph.interlingual import sync_map
from kg.graph.sync import Report, check_kind, known_words, last_run, stored_source, sync
from kg.settings import Settings
from kg.sources.ili import read_map
from kg.text.terms import fold


def load_defaults(graph: Graph, settings: Settings) -> list[Report]:
    """Load, or finish loading, each default source that the user has not removed."""
    reports = []
    for kind in settings.default_sources:
        source_id = sources.describe(kind).id
        stored = stored_source(graph, source_id)
        if not (stored and stored["loaded"]) and not last_run(graph, source_id, "remove"):
            reports.append(add(graph, settings, kind))
    return reports


def add(
    graph: Graph,
    settings: Settings,
    kind: str,
    path: Path | None = None,
    *,
    name: str | None = None,
    language: str | None = None,
    ordered: bool | None = None,
    licence: str | None = None,
    version: str | None = None,
    words: Container[str] | None = None,
    everything: bool = False,
    gold: Path | None = None,
    force: bool = False,
    dry_run: bool = False,
) -> Report:
    """What `kg add` does, short of the build. What is not given stays as it was at the last load.

    `words` are folded. A vast source covers the graph's words unless they, or `everything`, are given.
    """
    described = sources.describe(kind, name, language)
    if described.kind == "ili":
        sources.check_request(kind, path, words is not None, gold is not None)
        assert path is not None
        described = replace(described, version=version or path.name, licence=licence or described.licence)
        return sync_map(graph, described, read_map(path), force, dry_run)
    stored = stored_source(graph, described.id) or {}
    check_kind(stored, described)
    language = language or stored.get("language")
    if words is None and not everything and sources.kind_named(kind).vast:
        words = set(map(fold, known_words(graph, sources.describe(kind, name, language).language)))
    reading = sources.read(kind, path, settings, name=name, language=language, words=words, gold=gold)
    source = replace(
        reading.source,
        ordered=stored.get("ordered", reading.source.ordered) if ordered is None else ordered,
        licence=licence or reading.source.licence or stored.get("licence", ""),
        version=version or reading.source.version,
    )
    return sync(
        graph,
        source,
        reading.entries,
        scope=words,
        force=force,
        dry_run=dry_run,
        skipped=reading.skipped,
        unread=reading.unread,
    )
