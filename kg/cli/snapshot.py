from pathlib import Path

import click

from kg.cli import _options
from kg.errors import SnapshotError
from kg.formats.rows import print_rows
from kg.settings import Settings
from kg.snapshot.folder import Snapshot
from kg.snapshot.store import KEPT, SnapshotStore


def _store() -> SnapshotStore:
    return SnapshotStore(Settings.from_env())


@click.group("snapshot")
def command() -> None:
    """List, pin, copy and prune the snapshots that the tagger reads.

    \b
    Example:
      kg snapshot list
    """


@command.command("list")
@_options.row_format
def list_snapshots(format: str) -> None:
    """List them, newest first.

    \b
    Example:
      kg snapshot list --format jsonl
    """
    store, rows = _store(), []
    index = store.index()
    for fingerprint, published in reversed(index["published"].items()):
        state = (
            "pinned"
            if fingerprint == index["pinned"]
            else "current"
            if fingerprint == store.current()
            else ""
        )
        try:
            sources = [source["id"] for source in Snapshot(store.path / fingerprint).manifest["sources"]]
        except SnapshotError:
            state, sources = "damaged", []
        path = str(store.path / fingerprint)
        rows.append(
            {
                "fingerprint": fingerprint,
                "state": state,
                "published": published,
                "sources": sources,
                "path": path,
            }
        )
    print_rows(rows, format)


@command.command()
@click.argument("fingerprint", required=False)
def pin(fingerprint: str | None) -> None:
    """Keep tagging with this snapshot, or the current one, whatever is published later.

    \b
    Example:
      kg snapshot pin 3fa1
    """
    store = _store()
    store.pin(fingerprint or store.open().fingerprint)
    click.echo(f"Pinned {store.current()}.")


@command.command()
def unpin() -> None:
    """Tag with the newest snapshot again.

    \b
    Example:
      kg snapshot unpin
    """
    store = _store()
    store.pin(None)
    click.echo(f"Tagging with {store.open().fingerprint}.")


@command.command()
def back() -> None:
    """Pin the snapshot before the current one.

    \b
    Example:
      kg snapshot back
    """
    click.echo(f"Pinned {_store().roll_back()}; 'kg snapshot unpin' returns to the newest.")


@command.command()
@click.argument("folder", type=click.Path(path_type=Path))
@_options.snapshot
def copy(folder: Path, snapshot: str | None) -> None:
    """Copy the current snapshot, models included, for a machine that only tags.

    \b
    Example:
      kg snapshot copy portable && kg tag --snapshot portable "dogs bark"
    """
    click.echo(f"Copied {_store().copy(snapshot, folder).fingerprint} to {folder}.")


@command.command()
@click.option("--keep", type=click.IntRange(1), default=KEPT, help="How many of the newest to keep.")
def prune(keep: int) -> None:
    """Remove old snapshots, except the pinned one and those in use. Every build does this too.

    \b
    Example:
      kg snapshot prune --keep 1
    """
    click.echo(f"Removed {', '.join(_store().prune(keep)) or 'nothing'}.")
