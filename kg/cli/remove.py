"""`kg remove`"""

import click


@click.command()
@click.argument("name")
@click.option("--dry-run", is_flag=True, help="Show what would go, and change nothing.")
@click.option("--force", is_flag=True, help="Go on even if your own edges or decisions would go with it.")
def command(name: str, dry_run: bool, force: bool) -> None:
    """Drop a dictionary or corpus, and publish a new snapshot. `kg status` lists their names.

    \b
    Example:
      kg remove acme --dry-run
    """
    from kg import pipeline
    from kg.graph.removal import remove
    from kg.settings import Settings

    settings = Settings.from_env()
    with pipeline.open_store(settings) as graph:
        if pipeline.is_half_removed(graph, settings, name):
            click.echo(f"{name}: gone from the graph already, but not yet from the snapshot")
        else:
            click.echo(remove(graph, name, force=force, dry_run=dry_run).summary())
        if not dry_run:
            pipeline.build(graph, settings)
