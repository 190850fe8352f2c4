from dataclasses import asdict

import click

from kg.cli import _options
from kg.errors import InputError
from kg.formats.rows import print_rows

TABLE_COLUMNS = ("lemma", "pos", "name", "id", "key", "count", "definition")


@click.command("senses")
@click.argument("word_or_id", nargs=-1, required=True)
@click.option("--inventory", metavar="SOURCE", help="Only this dictionary. Default: all of them.")
@_options.snapshot
@_options.row_format
def command(word_or_id: tuple[str, ...], inventory: str | None, snapshot: str | None, format: str) -> None:
    """Look up a word, or a sense by its id, key, name or offset.

    \b
    Examples:
      kg senses bank
      kg senses dog.n.01 --format jsonl
      kg senses 00001740-v
    """
    from kg.tagger import open_snapshot
    from kg.wsd.lookup import look_up_everywhere

    query = " ".join(word_or_id)
    rows = [asdict(sense) for sense in look_up_everywhere(open_snapshot(which=snapshot), query, inventory)]
    if not rows:
        raise InputError(
            f"no word or sense is called '{query}'; check the spelling, or load more with 'kg add'"
        )
    print_rows(
        rows if format == "jsonl" else ({name: row[name] for name in TABLE_COLUMNS} for row in rows), format
    )
