import click

from kg.cli import _options
from kg.errors import SnapshotError
from kg.formats.rows import print_rows
from kg.settings import Settings

TABLE_COLUMNS = ("id", "version", "licence", "senses", "sentences", "last_run", "state")


@click.command("status")
@_options.row_format
def command(format: str) -> None:
    """Say what is loaded, under which licences, and what the snapshot does not have yet.

    \b
    Example:
      kg status
    """
    from kg.graph.connection import connect
    from kg.snapshot.store import SnapshotStore
    from kg.status import source_rows

    settings = Settings.from_env()
    store, snapshot, rows = SnapshotStore(settings), None, []
    try:
        opened = store.open()
        opened.verify()
        snapshot = opened
        verdict = (
            f"Snapshot {snapshot.fingerprint}{' (pinned)' * bool(store.index()['pinned'])} in {snapshot.path}"
        )
    except SnapshotError as error:
        verdict = f"Not ready to tag: {error}"
    if settings.neo4j_uri or (settings.home / "neo4j").exists():
        with connect(settings) as graph:
            rows = source_rows(graph, settings, snapshot)
    print_rows(
        rows if format == "jsonl" else ({name: row[name] for name in TABLE_COLUMNS} for row in rows), format
    )
    if snapshot and any(row["state"] == "stale" for row in rows):
        verdict += "\nThe graph has changed since then; 'kg build' brings the snapshot up to date."
    click.echo(verdict, err=format != "table")
