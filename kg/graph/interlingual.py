"""Interlingual ids on WordNet's senses."""

from collections.abc import Mapping
from dataclasses import asdict

from kg.errors import InputError, StoreError
from kg.graph.connection import Graph
from kg.graph.sync import Report, check_kind, stored_source
from kg.graph.sync.report import recorded
from kg.records import Source
from kg.sources.kinds import WORDNET_ID


def _stored(graph: Graph) -> dict[str, str | None]:
    return {row["local_id"]: row["ili"] for row in graph.read("sync/interlingual_ids", source=WORDNET_ID)}


def sync_map(graph: Graph, source: Source, ids: Mapping[str, str], force: bool, dry_run: bool) -> Report:
    """`ids` maps WordNet's local ids to interlingual ones."""
    report = Report(source.id, "add", "interlingual ids", dry_run)
    check_kind(stored_source(graph, source.id), source)
    with recorded(graph, report):
        if not (stored := _stored(graph)):
            raise InputError("the map is for WordNet, which is not loaded; run 'kg add wordnet' first")
        strangers = len(ids.keys() - stored.keys())
        # A few offsets of another release coincide with those of 3.0, and would get wrong ids.
        if 2 * strangers > len(ids):
            raise InputError(
                f"{strangers:,} of the map's {len(ids):,} synsets are not in WordNet 3.0; "
                "give ili-map-pwn30.tab"
            )
        report.skipped["rows for a synset that is not in WordNet 3.0"] += strangers
        rows = []
        for local_id, old in sorted(stored.items()):
            if (new := ids.get(local_id)) != old:
                rows.append((f"{WORDNET_ID}:{local_id}", new))
                report.count("changed" if old and new else "added" if new else "retired", [rows[-1][0]])
            elif old:
                report.unchanged += 1
        if report.retired > report.unchanged + report.changed and not force:
            report.needs_force = (
                f"this would retire {report.retired:,} interlingual ids, which is most of them"
            )
            if not dry_run:
                report.added = report.changed = report.retired = 0
                raise StoreError(
                    f"{report.needs_force}, so nothing was changed. If that is meant, give --force"
                )
        if not dry_run:
            graph.write("sync/put_source", source=source.id, properties=asdict(source))
            graph.write_batches("sync/set_interlingual_ids", rows)
            graph.write("sync/put_source", source=source.id, properties={"loaded": True})
    return report


def mapped_senses(graph: Graph) -> list[str]:
    return sorted(f"{WORDNET_ID}:{local_id}" for local_id, ili in _stored(graph).items() if ili)
