"""`kg db`."""

import webbrowser
from collections.abc import Sequence
from pathlib import Path

import click

from kg.errors import InputError, ServerError
from kg.graph.server import Address, LocalServer
from kg.settings import Settings

_PATH = click.Path(path_type=Path, readable=False)


@click.group()
def command() -> None:
    """The local Neo4j server. Other commands start and stop it by themselves.

    \b
    Example:
      kg db browser bank
    """


@command.command()
def start() -> None:
    """Start the server and leave it running, so that other commands need not wait for it.

    \b
    Example:
      kg db start
    """
    server = _own_server()
    _describe(server.keep_running(), server)


@command.command()
def stop() -> None:
    """Stop the server, or have it stop when the commands that are using it finish.

    \b
    Example:
      kg db stop
    """
    stopped = _own_server().stop()
    click.echo(
        "Neo4j is stopped." if stopped else "Neo4j is in use, and will stop when its last user finishes."
    )


@command.command()
def status() -> None:
    """Say whether the server is running, and where.

    \b
    Example:
      kg db status
    """
    settings = Settings.from_env()
    if settings.neo4j_uri:
        from kg.graph.connection import connect

        with connect(settings, adopt=False) as graph:
            click.echo(f"Neo4j is running at {graph.address.uri}, as NEO4J_URI says.")
        return
    server = LocalServer(settings)
    if address := server.address():
        _describe(address, server)
    else:
        click.echo(f"Neo4j is stopped; 'kg db start' starts it.\n  store     {server.folder}")


@command.command()
@click.argument("word", nargs=-1)
@click.option(
    "--add", "additions", multiple=True, metavar="KIND=PATH", help="Load a dictionary first. Repeatable."
)
@click.option("--open/--no-open", "opens", default=True, help="Open the link, or only print it.")
def browser(word: Sequence[str], additions: Sequence[str], opens: bool) -> None:
    """Open Neo4j Browser with a picture of WORD across the loaded dictionaries ready to run.

    The server keeps running until 'kg db stop'.

    \b
    Examples:
      kg db browser bank
      kg db browser bank --add wiktionary=pages.xml.bz2 --add macmillan=saved-pages/
    """
    from kg.client import Client
    from kg.graph import library
    from kg.graph.browser import link

    settings, files = Settings.from_env(), [_addition(text) for text in additions]
    values = {"word": " ".join(word) or "bank"}
    server = None if settings.neo4j_uri else LocalServer(settings)
    with Client(settings=settings) as client:
        if files:
            _load(settings, files)
        if not client.query("overview", values):
            click.echo(f"No loaded dictionary has the headword {values['word']!r}.", err=True)
        address = server.keep_running() if server else client.graph.address
    url = link(address.uri, address.username, address.browser, library.named("overview").with_values(values))
    click.echo(url)
    secret = f"the password in {server.folder / 'password'}" if server else "the password in NEO4J_PASSWORD"
    click.echo(f"\nOpen that link, sign in as {address.username} with {secret},", err=True)
    click.echo(
        "and press the blue arrow at the top." + " 'kg db stop' stops the server." * bool(server), err=True
    )
    if opens:
        webbrowser.open(url)


@command.command()
@click.argument("path", type=_PATH, default=".")
@click.option("--force", is_flag=True, help="Replace PATH if it exists.")
def backup(path: Path, force: bool) -> None:
    """Save the whole store, your own edges and decisions included, to a file or into a folder.

    \b
    Example:
      kg db backup monday.dump
    """
    from kg.graph import backup

    click.echo(backup.backup(Settings.from_env(), path, force))


@command.command()
@click.argument("path", type=_PATH)
@click.option("--force", is_flag=True, help="Replace the store that is there.")
def restore(path: Path, force: bool) -> None:
    """Make a backup the store, and publish a snapshot of it. Of a folder, the newest backup is taken.

    \b
    Example:
      kg db restore monday.dump
    """
    from kg import pipeline
    from kg.graph import backup
    from kg.graph.connection import connect, writer_lock

    settings = Settings.from_env()
    with writer_lock(settings):
        backup.restore(settings, path, force)
        click.echo(f"Restored {path}.")
        with connect(settings) as graph:
            if list(graph.read("library/sources")):
                pipeline.build(graph, settings)


def _own_server() -> LocalServer:
    settings = Settings.from_env()
    if settings.neo4j_uri:
        raise ServerError(
            "NEO4J_URI is set, and kg starts and stops only its own server; unset it to use that"
        )
    return LocalServer(settings)


def _describe(address: Address, server: LocalServer) -> None:
    until = "'kg db stop'" if server.is_kept() else "its last user finishes"
    click.echo(f"Neo4j is running until {until}.")
    facts = {
        "bolt": address.uri,
        "browser": address.browser,
        "username": address.username,
        "password": f"in {server.folder / 'password'}",
        "store": server.folder,
    }
    for name, value in facts.items():
        click.echo(f"  {name:<10}{value}")


def _addition(text: str) -> tuple[str, Path]:
    from kg.sources import kind_named

    kind, _, name = text.partition("=")
    path = Path(name).expanduser()
    if not name or not path.exists():
        raise InputError(f"--add takes KIND=PATH, with a path that exists, not {text!r}")
    return kind_named(kind).source.kind, path


def _load(settings: Settings, files: Sequence[tuple[str, Path]]) -> None:
    from kg import pipeline
    from kg.graph.loading import add

    with pipeline.open_store(settings) as graph:
        try:
            for kind, path in files:
                click.echo(add(graph, settings, kind, path).summary(), err=True)
        finally:
            pipeline.build(graph, settings)
