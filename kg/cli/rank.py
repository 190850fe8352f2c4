import click

from kg.cli import _options
from kg.formats.rows import print_rows
from kg.settings import Settings
from kg.wsd.tuning import Tuning


@click.command("rank")
@click.argument("text")
@click.option("--word", help="List this word's senses. Default: the top senses of the whole graph.")
@click.option("--top", type=click.IntRange(1), default=20, help="How many to list without --word.")
@click.option("--write", is_flag=True, help="Store every sense's rank in Neo4j as Sense.ppr.")
@click.option(
    "--method", type=click.Choice(["ppr", "ppr-definitions"]), default="ppr", help="Whose graph to use."
)
@_options.inventory
@_options.tuning("window", "prior", "tolerance", iterations=200)
@_options.row_format
def command(
    text: str,
    word: str | None,
    top: int,
    write: bool,
    method: str,
    inventory: str | None,
    tuning: Tuning,
    format: str,
) -> None:
    """Exact Personalized PageRank for a context.

    These are plain ranks. `kg tag` also weighs the sense prior and leaves each target out of its own
    context, so it can choose another sense.

    \b
    Example:
      kg rank "he fished from the bank of the river" --word bank
    """
    from kg.ranking import rank_context
    from kg.tagger import open_snapshot

    settings = Settings.from_env()
    context = rank_context(open_snapshot(settings), text, method, inventory, tuning)
    ranked, ranks = context.of_word(word) if word else context.top(top), context.ranks
    verdict = "Converged" if ranks.converged else "Did not converge"
    click.echo(
        f"{verdict} in {ranks.iterations} iterations; the last change was {ranks.change:.1e}.", err=True
    )
    if write:
        from kg.pipeline import open_store

        with open_store(settings) as graph:
            context.write(graph)
    fields = (
        ("lemma", "pos", "name", "id", "key", "definition")
        if format != "table"
        else ("name", "id", "definition")
    )
    rows = (
        {
            "ppr": score if format != "table" else f"{score:.3e}",
            **{name: getattr(sense, name) for name in fields},
        }
        for sense, score in ranked
    )
    print_rows(rows, format)
