"""`kg query`."""

from collections.abc import Sequence
from typing import Any

import click
import orjson
from more_itertools import peekable

from kg.cli._options import row_format
from kg.errors import InputError
from kg.formats.files import STDIN, open_text
from kg.formats.rows import print_rows
from kg.graph import library


@click.command()
@click.argument("query", required=False)
@click.argument("arguments", nargs=-1, metavar="[NAME=VALUE]...")
@row_format
@click.option("--write", is_flag=True, help="Let the query change the store.")
def command(query: str | None, arguments: Sequence[str], format: str, write: bool) -> None:
    """Run a library query, Cypher, or a .cypher file (- is standard input). Alone, list the library.

    A library query also takes its values bare, in order. In Cypher, a value that is JSON has that type.

    \b
    Examples:
      kg query senses word=bank
      kg query path dog.n.01 cat.n.01
      kg query 'MATCH (s:Sense {name: $name}) RETURN s.definition' name=dog.n.01
    """
    if query is None:
        listed = library.queries().values()
        print_rows(({"name": q.name, "parameters": q.usage, "summary": q.summary} for q in listed), format)
        return
    if query == STDIN or query.lower().endswith(".cypher"):
        with open_text(query) as file:
            query = file.read()
    query = query.strip()
    if not query:
        raise InputError("the query is empty; 'kg query' lists ready-made ones")
    values = (
        _library_values(library.named(query), arguments) if library.is_name(query) else _values(arguments)
    )

    from kg.client import Client

    with Client() as client:
        found, counts = client.change(query, values) if write else (client.stream(query, values), {})
        rows = peekable(found)
        is_empty = not rows
        print_rows(rows, format)
    if counts:
        changes = ", ".join(f"{name.replace('_', ' ')}: {count:,}" for name, count in sorted(counts.items()))
        click.echo(f"Done; {changes}. The tagger sees changes to the graph after 'kg build'.", err=True)
    elif write:
        click.echo("The query changed nothing.", err=True)
    elif is_empty and format == "table":
        click.echo("No rows.", err=True)


def _library_values(query: library.Query, arguments: Sequence[str]) -> dict[str, Any]:
    """Checked here too, so that a slip is reported before the server starts."""
    pairs = [argument.partition("=") for argument in arguments]
    values = {name: value for name, sign, value in pairs if sign and name.isidentifier()}
    bare = ["".join(pair) for pair in pairs if not (pair[1] and pair[0].isidentifier())]
    unfilled = [
        parameter.name
        for parameter in query.parameters
        if parameter.required and parameter.name not in values
    ]
    if len(bare) > len(unfilled):
        raise InputError(
            f"what is {bare[-1]!r}? Quote phrases, and name optional values: {query.name} {query.usage}"
        )
    return query.bind(values | dict(zip(unfilled, bare, strict=False)))


def _values(arguments: Sequence[str]) -> dict[str, Any]:
    values = {}
    for argument in arguments:
        name, sign, text = argument.partition("=")
        if not sign:
            raise InputError(f"{argument!r} is not NAME=VALUE; put the whole query in single quotes")
        try:
            values[name] = orjson.loads(text)
        except orjson.JSONDecodeError:
            values[name] = text
    return values
