"""Backups of the local store, in the format of `neo4j-admin database dump`."""

import os
import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from datetime import datetime
from pathlib import Path
from typing import Any

from kg.disk import full_disk, is_full
from kg.errors import InputError, ServerError, StoreError
from kg.formats.files import open_binary
from kg.formats.saving import replacing
from kg.graph import class_archive, freshness, process
from kg.graph.connection import connect, writer_lock
from kg.graph.distribution import install
from kg.graph.server import LocalServer
from kg.progress import progress
from kg.settings import Settings

ADMIN = "org.neo4j.cli.AdminTool"


def backup(settings: Settings, path: Path, force: bool = False) -> Path:
    """Write the whole store to `path`, or to a new file in it if it is a folder."""
    server = _local(settings)
    if path.is_dir():
        path /= f"sensegraph-{datetime.now():%Y%m%d-%H%M%S}.dump"
    if path.exists() and not force:
        raise InputError(f"{path} exists; choose another name, or give --force to replace it")
    if not process.has_store(server.folder):
        raise StoreError(f"there is no store in {settings.home} to back up; check KG_HOME")
    with writer_lock(settings), _stopped(server), progress("Backing up"):
        process.swap_in_restored(server.folder)
        try:
            _dump(server, path)
        except _AdminError:
            with server.running():  # a server that was killed left work that only a start recovers
                pass
            try:
                _dump(server, path)
            except _AdminError as error:
                raise StoreError(f"the backup failed, and {path} was not written: {error}") from error
    return path


def restore(settings: Settings, path: Path, force: bool = False) -> None:
    """Replace the store with a backup, once that has been loaded and opened somewhere apart."""
    server = _local(settings)
    if path.is_dir():
        path = max(path.glob("*.dump"), key=os.path.getmtime, default=path / "*.dump")
    if not path.is_file():
        raise InputError(f"{path} does not exist; give a file that 'kg db backup' wrote")
    with writer_lock(settings):
        if process.has_store(server.folder) and not force:
            raise StoreError(
                f"{settings.home} already has a store; give --force to replace it, "
                "or set KG_HOME to a new folder to keep both"
            )
        with _stopped(server), _trial_home(server) as home, progress("Restoring"):
            trial_settings = replace(settings, home=home)
            trial = LocalServer(trial_settings)
            with trial.turn():
                process.configure(trial.folder, process.Ports(0, 0))
                process.set_password(server.folder)
                shutil.copy(server.folder / "password", trial.folder)
                _load(trial, path)
            with connect(trial_settings):
                pass
            freshness.forget(settings)  # the restored store counts its commits anew
            process.swap_in_restored(server.folder)
            (trial.folder / "data").rename(server.folder / "restored")
            process.swap_in_restored(server.folder)


class _AdminError(Exception):
    pass


def _local(settings: Settings) -> LocalServer:
    if settings.neo4j_uri:
        raise ServerError(
            "NEO4J_URI is set, and kg backs up and restores only its own server; unset it, "
            "or run 'neo4j-admin database dump' or 'load' where that server is"
        )
    return LocalServer(settings)


@contextmanager
def _stopped(server: LocalServer) -> Iterator[None]:
    """Keep the server down, and afterwards put back one that `kg db start` left running."""
    with server.turn():
        if server.users():
            raise StoreError(
                "another command or client is using the store; run this again when it has finished"
            )
        was_kept = server.is_kept() and server.address()
        server.stop()
        try:
            yield
        finally:
            if was_kept and not is_full(server.folder):
                server.keep_running()


@contextmanager
def _trial_home(server: LocalServer) -> Iterator[Path]:
    for abandoned in server.folder.glob("trial-*"):
        process.stop(abandoned / "neo4j")
        shutil.rmtree(abandoned, ignore_errors=True)
    with tempfile.TemporaryDirectory(prefix="trial-", dir=server.folder, ignore_cleanup_errors=True) as home:
        yield Path(home)


def _dump(server: LocalServer, path: Path) -> None:
    with replacing(path) as file, _admin(server, "dump", "--to-stdout", stdout=subprocess.PIPE) as tool:
        shutil.copyfileobj(tool.stdout, file)


def _load(server: LocalServer, path: Path) -> None:
    try:
        with (
            open_binary(path) as file,
            _admin(server, "load", "--from-stdin", stdin=subprocess.PIPE) as tool,
            suppress(BrokenPipeError),
        ):
            shutil.copyfileobj(file, tool.stdin)
    except _AdminError as error:
        if is_full(server.folder):
            raise full_disk(server.folder) from error
        raise InputError(f"cannot restore {path}: {error}. The store is unchanged") from error


@contextmanager
def _admin(server: LocalServer, action: str, *arguments: str, **pipe: int) -> Iterator[Any]:
    """The tool works through a pipe, so it ends when this process does."""
    java = install(server.cache)
    command = java.command(*class_archive.use(java), ADMIN, "database", action, "neo4j", *arguments)
    places = {"NEO4J_HOME": str(server.folder), "NEO4J_CONF": str(server.folder / "conf")}
    with tempfile.TemporaryFile() as log:
        streams: dict[str, Any] = {"stdin": subprocess.DEVNULL, "stdout": log, "stderr": log, **pipe}
        with subprocess.Popen(command, env=os.environ | places, bufsize=0, **streams) as tool:
            yield tool
        if tool.returncode:
            log.seek(0)
            raise _AdminError(process.last_cause(log.read().decode(errors="replace")))
