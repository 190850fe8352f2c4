from functools import partial
from pathlib import Path

import click

from kg.cli import _options
from kg.settings import Settings


@click.command("build")
@click.option("--without", multiple=True, metavar="SOURCE", help="Leave a source out of the snapshot.")
@click.option(
    "--bootstrap",
    type=click.IntRange(0, 20),
    is_flag=False,
    flag_value=3,
    metavar="[ROUNDS]",
    help="First tag the words of every gloss, in up to 3 rounds or ROUNDS. 0 undoes that.",
)
@click.option(
    "--bootstrap-method",
    type=click.Choice(["combined", "neural"]),
    default="combined",
    help="What tags the glosses.",
)
@click.option(
    "--export", type=click.Path(dir_okay=False, path_type=Path), help="Also save the matrix as .npz."
)
@_options.inventory
def command(
    without: tuple[str, ...],
    bootstrap: int | None,
    bootstrap_method: str,
    export: Path | None,
    inventory: str | None,
) -> None:
    """Bring alignments, the snapshot and stored scores up to date with the graph.

    \b
    Examples:
      kg build
      kg build --without semcor --export wordnet.npz
    """
    from kg.bootstrapping import bootstrap as tag_glosses
    from kg.neural.encoder import Encoder
    from kg.pipeline import build, open_store
    from kg.ranking import export_matrix
    from kg.snapshot.store import SnapshotStore

    settings = Settings.from_env()
    with open_store(settings) as graph:
        prepare = None
        if bootstrap:
            encoder = Encoder(settings.model) if bootstrap_method == "neural" else None
            prepare = partial(
                tag_glosses, most_rounds=bootstrap, encoder=encoder, report=partial(click.echo, err=True)
            )
        if bootstrap is not None:
            graph.write("bootstrap/clear")
        snapshot = build(graph, settings, without, prepare)
    sources = ", ".join(source["id"] for source in snapshot.manifest["sources"])
    click.echo(f"Published snapshot {snapshot.fingerprint} from {sources or 'no source'}.")
    if (current := SnapshotStore(settings).current()) != snapshot.fingerprint:
        click.echo(f"Tagging stays on the pinned snapshot {current}; 'kg snapshot unpin' moves on.")
    if export:
        matrix = export_matrix(snapshot, export, inventory)
        click.echo(f"Saved {matrix.shape[0]:,} senses and {matrix.nnz:,} edges in {export}.")
