"""`kg review`"""

from pathlib import Path

import click

from kg.errors import InputError
from kg.settings import Settings


@click.group()
def command() -> None:
    """Check doubtful alignments in a spreadsheet, and bring the decisions back.

    \b
    Example:
      kg review export doubtful.xlsx --source foldoc
      kg review import doubtful.xlsx
    """


@command.command("export")
@click.argument("path", metavar="FILE", type=click.Path(dir_okay=False, path_type=Path))
@click.option("--source", help="Only this dictionary's links.")
@click.option("--word", "words", multiple=True, help="All the links and decisions of this word. Repeatable.")
@click.option("--below", type=click.FloatRange(0, 1), default=0.8, help="Scores under this are doubtful.")
@click.option(
    "--limit", type=click.IntRange(1, 1_000_000), default=1000, help="The most links, least sure first."
)
@click.option("--force", is_flag=True, help="Overwrite a file whose decisions have not been imported.")
def export(
    path: Path, source: str | None, words: tuple[str, ...], below: float, limit: int, force: bool
) -> None:
    """Write doubtful links, and decisions whose definitions have changed, to xlsx, CSV or TSV.

    \b
    Example:
      kg review export doubtful.xlsx --source foldoc --limit 200
    """
    from kg.align.review import export_sheet
    from kg.pipeline import open_store

    with open_store(Settings.from_env()) as graph:
        count = export_sheet(graph, path, source=source, words=words, below=below, limit=limit, force=force)
    if not count:
        reason = "has such a word" if words else "scores under --below"
        click.echo(f"Wrote only the header to {path}: no link {reason}. 'kg align' counts the links.")
        return
    more = ", which is the --limit" if count >= limit else ""
    click.echo(
        f"Wrote {count:,} pairs to {path}{more}. Type accept or reject under 'decision', then import it."
    )


@command.command("import")
@click.argument("path", metavar="FILE", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--dry-run", is_flag=True, help="Show what would change, and change nothing.")
@click.option("--force", is_flag=True, help="Overrule decisions that were made since the export.")
@click.option("--build/--no-build", default=True, help="Publish a snapshot that has the decisions.")
def import_(path: Path, dry_run: bool, force: bool, build: bool) -> None:
    """Store a sheet's decisions. Stale, conflicting and unclear rows are named and left out.

    Under 'decision', write accept, reject or undo. To add a link, add a row with id and other_id.

    \b
    Example:
      kg review import doubtful.xlsx
    """
    from kg import pipeline
    from kg.align.review import import_sheet
    from kg.formats.rows import printable

    settings = Settings.from_env()
    with pipeline.open_store(settings) as graph:
        report = import_sheet(graph, path, dry_run=dry_run, force=force)
        for problem in report.problems:
            click.echo(printable(f"{path}, line {problem.line}: {problem.kind}: {problem.reason}"), err=True)
        click.echo(f"{'Would import' if dry_run else 'Imported'}: {report.summary()}.")
        if report.changes and build and not dry_run:
            pipeline.build(graph, settings)
    if report.problems:
        raise InputError(
            f"{len(report.problems):,} rows of {path} were left out; mend them and import it again"
        )
