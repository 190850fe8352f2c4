"""`kg add`"""

from pathlib import Path
from typing import Any

import click

from kg.sources.kinds import KINDS

_KINDS = "\n".join(f"  {name:<11} {kind.reads}" for name, kind in KINDS.items())


@click.command(epilog=f"\b\nKinds:\n{_KINDS}")
@click.argument("kind")
@click.argument("path", type=click.Path(path_type=Path), required=False)
@click.option("--name", help="The source's id. Without it, the kind.")
@click.option("--language", metavar="CODE", help="Of the headwords. Without it, the file's own, or English.")
@click.option("--ordered/--unordered", default=None, help="Whether a word's commonest sense comes first.")
@click.option("--licence", "--license", help="Recorded with the source and in each snapshot.")
@click.option("--version", help="Likewise. Without it, the file's own, or its name.")
@click.option("--gold", type=click.Path(path_type=Path), help="A corpus's key file, if it is not beside it.")
@click.option(
    "--words", "word_list", type=click.Path(path_type=Path), help="Only these headwords, one a line."
)
@click.option("--all", "everything", is_flag=True, help="All of a dump, not only words that the graph has.")
@click.option("--dry-run", is_flag=True, help="Show what would change, and change nothing.")
@click.option("--force", is_flag=True, help="Go on even if most of the source would be retired.")
def command(kind: str, path: Path | None, word_list: Path | None, **options: Any) -> None:
    """Load a dictionary or corpus, or bring it up to date, and publish a new snapshot.

    \b
    Examples:
      kg add table glossary.csv --name acme
      kg add dictd /usr/share/dictd/foldoc.index --name foldoc
    """
    from kg import pipeline, sources
    from kg.errors import InputError
    from kg.formats.rows import printable
    from kg.graph.loading import add
    from kg.settings import Settings
    from kg.sources.words import read_words
    from kg.text.terms import fold

    if word_list and options["everything"]:
        raise InputError("--words and --all contradict each other; give one of them")
    sources.describe(kind, options["name"], options["language"])
    sources.check_request(kind, path, word_list is not None, options["gold"] is not None)
    words = set(map(fold, read_words(word_list))) if word_list else None
    settings = Settings.from_env()
    with pipeline.open_store(settings) as graph:
        report = add(graph, settings, kind, path, words=words, **options)
        click.echo("\n".join(map(printable, report.summary().split("\n"))))
        if not report.dry_run:
            pipeline.build(graph, settings)
    if report.errors:
        raise InputError(
            f"some of {path} could not be read, and the rest was loaded; mend it and add it again"
        )
