"""`kg crawl`"""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from kg.errors import CrawlError
from kg.settings import Settings

if TYPE_CHECKING:
    from kg.crawling import Crawl


@click.command()
@click.argument("kind", metavar="SOURCE")
@click.option(
    "--words", type=click.Path(path_type=Path), metavar="FILE", help="Only these words, one a line."
)
@click.option("--all", "everything", is_flag=True, help="Every page, not just the graph's words.")
@click.option("--dump", is_flag=True, help="Fetch the latest XML dump instead of calling the API.")
@click.option(
    "--contact", help="Your e-mail address or web page, for the User-Agent.  [default: $KG_CONTACT]"
)
@click.option("--name", help="The source's id in the graph.  [default: SOURCE]")
@click.option("--language", help="The code of the language whose entries to read.  [default: en]")
@click.option("--site", metavar="URL", help="Another address for the wiki, the dump server or the archive.")
@click.option("--pace", default=1.0, help="Multiply the waits between requests. Below 1 only on loopback.")
@click.option("--dry-run", is_flag=True, help="Fetch and show the effect, but change nothing.")
@click.option("--force", is_flag=True, help="Go on even if most senses would be retired.")
def command(**options: Any) -> None:
    """Fetch what is new or changed in SOURCE, and publish it.

    SOURCE is wiktionary, wikipedia, or macmillan, whose text is proprietary. A crawl covers the words
    that the graph has, and one that was interrupted goes on where it stopped.

    \b
    Example:
      kg crawl wiktionary --contact you@example.org --words terms.txt
    """
    job = describe_crawl(**options)

    from kg import pipeline
    from kg.crawling import crawl
    from kg.graph.connection import connect

    settings = Settings.from_env()
    # The outer connection keeps the server up through the crawl, without keeping other writers out.
    with connect(settings) as graph:
        with pipeline.open_store(settings):
            pass
        report = crawl(graph, settings, job)
        click.echo(report.summary())
        if not job.dry_run:
            with pipeline.open_store(settings) as store:
                pipeline.build(store, settings)
    if report.errors:
        raise CrawlError("some pages could not be read, and stay as they were; run the crawl again later")


def describe_crawl(kind: str, words: Path | None, **options: Any) -> "Crawl":
    from kg.crawling import Crawl
    from kg.sources.words import read_words

    return Crawl(kind.lower(), words=read_words(words) if words else None, **options)
