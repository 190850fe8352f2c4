"""Applying changes. Each function here is one transaction's work, so a kill leaves whole entries."""

from collections.abc import Container, Sequence

from kg.graph.connection import Graph, Transaction
from kg.graph.sync.changes import UNFINISHED, Changes, Links
from kg.records import Source


def with_users_work(graph: Graph | Transaction, source_id: str, ids: Sequence[str]) -> list[str]:
    return [row["id"] for row in graph.read("sync/users_work", source=source_id, ids=ids)] if ids else []


def delete_items(transaction: Transaction, source_id: str, ids: Sequence[str]) -> None:
    deleted = transaction.run("sync/delete_items", source=source_id, ids=ids)
    _delete_unused(transaction, [word for row in deleted for word in row["words"]])


def _delete_unused(transaction: Transaction, words: list[list[str]]) -> None:
    if words:
        transaction.run("sync/delete_unused_words", words=sorted(set(map(tuple, words))))


def _retire(transaction: Transaction, source_id: str, ids: Sequence[str]) -> list[str]:
    """Returns those that were only marked."""
    if kept := with_users_work(transaction, source_id, ids):
        transaction.run("sync/mark_retired", ids=kept)
    if unwanted := sorted(set(ids) - set(kept)):
        delete_items(transaction, source_id, unwanted)
    return kept


def apply(transaction: Transaction, source: Source, changes: Changes) -> list[str]:
    """Returns the retired ids that were kept for a user's work."""
    where = {"source": source.id, "language": source.language}
    kept = _retire(transaction, source.id, changes.retired)
    if changes.gone_titles:
        transaction.run("sync/drop_entries", titles=changes.gone_titles, **where)
    if changes.entries:
        transaction.run("sync/put_entries", rows=changes.entries, **where)
    if changes.changed_senses:
        dropped = transaction.run("sync/update_senses", rows=changes.changed_senses, **where)
        _delete_unused(transaction, [word for row in dropped for word in row["words"]])
        _retire(transaction, source.id, [gloss for row in dropped for gloss in row["glosses"]])
    if stale := [row["id"] for row in changes.sentences if not row["new"]]:
        transaction.run("sync/unmark_sentences", ids=stale)
    if changes.sentences:
        transaction.run("sync/put_sentences", rows=changes.sentences, **where)
    return kept


def link(
    transaction: Transaction, source_id: str, batch: Sequence[Links], missing: Container[str], fresh: bool
) -> None:
    """An entry that names a `missing` sense stays unfinished, in case a later file brings that sense."""
    rows = [row for links in batch for row in links.relations]
    transaction.run("sync/link", source=source_id, rows=rows, fresh=fresh)
    hashes = [
        (title, UNFINISHED if any(to in missing for _, pairs in relations for _, to in pairs) else digest)
        for title, digest, relations in batch
    ]
    transaction.run("sync/finish_entries", source=source_id, rows=hashes)
