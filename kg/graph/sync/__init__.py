"""The one way in which any source reaches the graph: read it all, weigh the changes, then write them."""

import gc
from collections import Counter
from collections.abc import Callable, Collection, Container, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager, nullcontext
from dataclasses import asdict, replace
from functools import partial
from typing import Any

from more_itertools import chunked, constrained_batches

from kg.errors import InputError, KgError, StoreError
from kg.graph.connection import Graph
from kg.graph.sync import writing
from kg.graph.sync.changes import Changes, Comparer, Links
from kg.graph.sync.claims import Claim, claimed
from kg.graph.sync.marks import resolve_keys
from kg.graph.sync.report import Report, last_run, record_run, recorded
from kg.graph.sync.staging import BATCH_ITEMS, Stage, new_stage
from kg.progress import progress, track
from kg.records import Entry, Source
from kg.text.terms import fold

__all__ = ["Report", "known_words", "last_run", "record_run", "stored_revisions", "stored_source", "sync"]

TOLERATED_UNREAD = 0.01


def stored_source(graph: Graph, source_id: str) -> dict[str, Any] | None:
    records = list(graph.read("sync/source", source=source_id))
    return records[0]["source"] if records else None


def stored_revisions(graph: Graph, source_id: str) -> dict[str, str]:
    """The revision of each entry that was written whole."""
    return {title: revision for title, revision in graph.read("sync/revisions", source=source_id) if revision}


def known_words(graph: Graph, language: str) -> set[str]:
    """Every word of the loaded dictionaries, as they spell it."""
    return {record["form"] for record in graph.read("sync/known_words", language=language)}


def check_kind(stored: dict[str, Any] | None, source: Source) -> None:
    if stored and stored["kind"] != source.kind:
        raise InputError(
            f"{source.id!r} is already the name of a {stored['kind']} source; "
            f"choose another with --name, or drop that one with 'kg remove {source.id}'"
        )


def sync(
    graph: Graph,
    source: Source,
    entries: Iterable[Entry],
    *,
    complete: bool = True,
    scope: Container[str] | None = None,
    force: bool = False,
    dry_run: bool = False,
    skipped: Counter[str] | None = None,
    unread: Collection[str] = (),
    errors: Collection[str] = (),
    action: str = "add",
) -> Report:
    """Make the graph's copy of `source` agree with `entries`. The caller holds the writer lock.

    If they are `complete`, stored entries that are not among them are retired, but for those outside
    `scope` (folded titles) or in `unread`; and if reading them fails, nothing is written. Otherwise only
    the entries given are touched; and if reading fails, what came is written, less any retirement.
    `skipped`, `unread` and `errors` may fill up while `entries` is consumed.
    """
    report = Report(source.id, action, "sentences" if source.role == "corpus" else "senses", dry_run)
    check_kind(stored_source(graph, source.id), source)
    with recorded(graph, report), new_stage() as stage, _rare_collections():
        failure = None
        try:
            stage.fill(track(entries, f"Reading {source.name}"), report.skipped)
        except KgError as error:
            if complete:
                raise
            failure = error
        finally:
            report.skipped.update(skipped or {})
            report.errors += errors
        _note_unread(graph, sorted(unread), len(stage), report)
        if complete and not stage.size:
            raise InputError(_nothing_found(report, scoped=scope is not None))

        source, senses_of_keys = _resolve_marks(graph, source, stage, report)
        # A corpus that brings its own senses may have used one only in a document that could not be read.
        whole = complete and not (unread and stage.keys)
        with nullcontext() if dry_run else claimed(graph, source.id) as claim:
            stored = stored_source(graph, source.id)
            comparer = Comparer(graph, source, stage, senses_of_keys, stored is None, may_retire=not failure)
            gone = [
                title
                for title, _ in (graph.read("sync/revisions", source=source.id) if whole else ())
                if title not in stage and title not in unread and _covers(scope, title)
            ]
            if claim is None:
                _weigh(comparer, gone, report, force)
            elif stored or stage.size:
                _update(claim, comparer, gone, report, force, was_loaded=bool(stored and stored["loaded"]))
        if failure:
            raise failure
    return report


@contextmanager
def _rare_collections() -> Iterator[None]:
    """Records hold no cycles, and looking for some among millions of them takes a third of the time."""
    before = gc.get_threshold()
    gc.set_threshold(200_000, 20, 100)
    try:
        yield
    finally:
        gc.set_threshold(*before)


def _covers(scope: Container[str] | None, title: str) -> bool:
    """`Crane (bird)` belongs to the word `crane`."""
    return scope is None or fold(title) in scope or fold(title.partition(" (")[0]) in scope


def _note_unread(graph: Graph, titles: list[str], entries_read: int, report: Report) -> None:
    """Every large dump has a few odd pages. More than that, among those read before, is a fault."""
    if titles:
        report.skipped[f"entries that could not be read, such as {', '.join(titles[:5])}"] += len(titles)
        known = [row["title"] for row in graph.read("sync/items", source=report.source, titles=titles)]
        if len(set(known)) > TOLERATED_UNREAD * entries_read:
            report.errors += (f"could not read {title!r}; it stays as it was" for title in sorted(set(known)))


def _nothing_found(report: Report, scoped: bool) -> str:
    reasons = [f"{count:,}: {reason}" for reason, count in report.skipped.most_common(3)] + report.errors[:3]
    return (
        f"found no {report.unit} for {report.source}{f' ({s})' if (s := '; '.join(reasons)) else ''}, "
        f"so nothing was changed; check the file and its kind{', or give --all' * scoped}"
    )


def _resolve_marks(
    graph: Graph, source: Source, stage: Stage, report: Report
) -> tuple[Source, dict[str, str]]:
    """A corpus is in the language of the dictionary that it is tagged with."""
    own = {key: f"{source.id}:{key}" for key in stage.keys if key in stage.given_ids}
    senses, dictionaries = resolve_keys(graph, stage.keys.keys() - own.keys()) if stage.keys else ({}, [])
    senses |= own
    if source.role == "corpus" and stage.size and not senses:
        if not stage.keys:
            raise InputError(
                f"{source.id} has no sense tags; name its key file with --gold, or add WSD= to MISC"
            )
        raise InputError(
            f"no loaded dictionary has the senses that {source.id} is tagged with, such as "
            f"{next(iter(stage.keys))!r}; add that dictionary first"
        )
    unknown = sum(count for key, count in stage.keys.items() if key not in senses)
    report.skipped["tags that name a sense of no loaded dictionary"] += unknown
    if source.role == "corpus" and dictionaries and (dictionary := stored_source(graph, dictionaries[0])):
        source = replace(source, language=dictionary["language"])
    return source, senses


def _all_changes(comparer: Comparer, gone: list[str], description: str) -> Iterator[Changes]:
    with progress(f"{description} {comparer.source.name}", comparer.stage.size) as advance:
        for batch in comparer.stage.batches():
            yield comparer.compare(batch)
            advance(sum(entry.size for entry in batch))
    yield from map(comparer.drop, chunked(gone, BATCH_ITEMS // 4))


def _tally(report: Report, changes: Changes) -> None:
    report.count("added", changes.added_ids())
    report.count("changed", changes.changed_ids())
    report.count("retired", changes.retired)
    report.unchanged += changes.unchanged


def _weigh(comparer: Comparer, gone: list[str], plan: Report, force: bool) -> bool:
    """Count the changes without making them, refuse too great a loss, and say whether there are any."""
    graph, source = comparer.graph, comparer.source
    any_changes = False
    for changes in _all_changes(comparer, gone, "Comparing"):
        _tally(plan, changes)
        any_changes |= bool(changes.entries or changes.gone_titles)
        if plan.dry_run:
            plan.count("kept", writing.with_users_work(graph, source.id, changes.retired))
    if plan.retired and not force:
        [[size]] = graph.read("sync/source_size", source=source.id)
        if 2 * plan.retired > size:
            plan.needs_force = (
                f"this would retire {plan.retired:,} of the {size:,} {plan.unit} of {source.id}"
            )
            if not plan.dry_run:
                raise StoreError(
                    f"{plan.needs_force}, so nothing was changed. If that is meant, give --force; "
                    "to load it beside them, give another --name"
                )
    return any_changes


def _update(
    claim: Claim, comparer: Comparer, gone: list[str], report: Report, force: bool, was_loaded: bool
) -> None:
    properties = asdict(comparer.source)
    plan = Report(report.source, report.action, report.unit)
    if was_loaded and not _weigh(comparer, gone, plan, force):
        report.unchanged = plan.unchanged
    else:
        claim.write("sync/put_source", properties={} if was_loaded else properties)
        _write(claim, comparer, gone, report)
    claim.write("sync/put_source", properties=properties | {"loaded": True})


def _write(claim: Claim, comparer: Comparer, gone: list[str], report: Report) -> None:
    source = comparer.source
    links: list[Links] = []

    def write(changes: Changes) -> None:
        kept = claim.transaction(partial(writing.apply, source=source, changes=changes))
        _tally(report, changes)
        report.count("kept", kept)
        links.extend(changes.links)

    _overlapped(write, _all_changes(comparer, gone, "Writing"))

    missing = Counter(
        target
        for entry in links
        for _, relations in entry.relations
        for kind, target in relations
        if kind != "SUBSENSE_OF" and not comparer.is_given(target)
    )
    report.skipped["relations to a sense that the file lacks"] += missing.total()
    batches = constrained_batches(links, 2 * BATCH_ITEMS, get_len=lambda e: len(e.relations), strict=False)
    for batch in track(list(batches), f"Linking {source.name}"):
        work = partial(writing.link, source_id=source.id, batch=batch, missing=missing, fresh=comparer.fresh)
        claim.transaction(work)


def _overlapped(write: Callable[[Changes], None], batches: Iterable[Changes]) -> None:
    """The server writes one batch while the next is prepared."""
    with ThreadPoolExecutor(1) as writer:
        pending: Future[None] | None = None
        for changes in batches:
            if pending:
                pending.result()
            pending = writer.submit(write, changes)
        if pending:
            pending.result()
