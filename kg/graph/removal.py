"""Dropping a source from the graph."""

from functools import partial

from more_itertools import chunked

from kg.errors import InputError, StoreError
from kg.graph.connection import Graph
from kg.graph.interlingual import mapped_senses
from kg.graph.sync import Report, record_run, stored_source, writing
from kg.graph.sync.claims import claimed
from kg.graph.sync.staging import BATCH_ITEMS
from kg.progress import track


def remove(graph: Graph, source_id: str, *, force: bool = False, dry_run: bool = False) -> Report:
    """Delete what the source brought. With `force`, a user's edges to it go too, but never their nodes."""
    stored = stored_source(graph, source_id)
    if stored is None:
        names = ", ".join(record["id"] for record in graph.read("sync/source_ids")) or "none"
        raise InputError(f"no source is named {source_id!r}; the store has: {names}")
    is_map = stored["kind"] == "ili"
    unit = "interlingual ids" if is_map else "sentences" if stored["role"] == "corpus" else "senses"
    report = Report(source_id, "remove", unit, dry_run)
    ids = sorted(record["id"] for record in graph.read("sync/item_ids", source=source_id))
    mapped = mapped_senses(graph) if is_map else []
    report.count("retired", ids + mapped)
    batches = list(chunked(ids, BATCH_ITEMS))
    if not force:
        report.needs_force = _work_at_stake(graph, report, batches)
    if dry_run:
        return report
    if report.needs_force:
        raise StoreError(f"{report.needs_force}, so nothing was removed. To lose that too, give --force")

    # From here the source is out of every build and is not loaded again by default, even after a kill.
    with claimed(graph, source_id) as claim:
        record_run(graph, report)
        claim.write("sync/put_source", properties={"loaded": False})
        graph.write_batches("sync/set_interlingual_ids", ((sense_id, None) for sense_id in mapped))
        graph.write("sync/unfinish_entries", source=source_id)
        for batch in track(batches, f"Removing {source_id}", len(batches)):
            claim.transaction(partial(writing.delete_items, source_id=source_id, ids=batch))
        while claim.write("sync/delete_source")[0]["entries"]:
            pass
    return report


def _work_at_stake(graph: Graph, report: Report, batches: list[list[str]]) -> str:
    checked = track(batches, f"Checking {report.source}", len(batches))
    if held := [found for batch in checked for found in writing.with_users_work(graph, report.source, batch)]:
        return (
            f"{len(held):,} {report.unit} of {report.source}, such as {min(held)}, carry your own edges, "
            "properties or decisions, or a corpus's tags"
        )
    [[edges]] = graph.read("sync/users_work_on_entries", source=report.source)
    return f"{edges:,} edges of your own lead to {report.source} or its entries" if edges else ""
