"""The Java process of one Neo4j folder: configure, start, find and stop it. Callers take turns."""

import hashlib
import json
import secrets
import shutil
import socket
import subprocess
import time
from contextlib import ExitStack, suppress
from pathlib import Path
from string import Template
from typing import Any, NamedTuple

import psutil

from kg.disk import full_disk, is_full
from kg.errors import ServerError
from kg.graph import browser, class_archive
from kg.graph.distribution import Java
from kg.progress import progress

SERVER = "org.neo4j.server.CommunityEntryPoint"
HOST = "127.0.0.1"
USERNAME = "neo4j"
USUAL_PORTS = 7687, 7474
START_SECONDS = 600
STOP_SECONDS = 120
STOP_SECONDS_IF_FULL = 3  # it could neither write its store out nor end
POLL_SECONDS = 0.05
STORE_PARTS = "databases", "transactions"
UNFINISHED = "never-started"
"""Marks a store until its first start has ended, so that one half made is made again."""
TORN = "write-failed"
"""Marks a store until its next start: its transaction log may end in a part of a write that failed."""

# Out of the terminal's reach: Ctrl-C in one command must not stop a server that another is using.
DETACHED: dict[str, Any] = {
    "start_new_session": True,
    "creationflags": getattr(subprocess, "CREATE_NO_WINDOW", 0),
}


class Ports(NamedTuple):
    bolt: int
    http: int


def find(folder: Path) -> psutil.Process | None:
    """The server of `folder`, known by its command line: a pid file could be stale, or not yet written."""
    mark = f"--home-dir={folder}"
    for process in psutil.process_iter():
        with suppress(psutil.Error):
            if process.name().startswith("java") and mark in process.cmdline():
                return process
    return None


def recorded_ports(folder: Path) -> Ports | None:
    """Present from the moment the server answers until it is told to stop."""
    try:
        return Ports(*json.loads((folder / "ports.json").read_bytes()))
    except (FileNotFoundError, ValueError):
        return None


def password(folder: Path) -> str:
    return (folder / "password").read_text("utf-8").strip()


def has_store(folder: Path) -> bool:
    data = folder / "data"
    return (folder / "restored").exists() or (
        (data / "databases").exists() and not (data / UNFINISHED).exists()
    )


def start(folder: Path, java: Java) -> Ports:
    _require_room(folder)
    options = *(class_archive.use(java) or class_archive.prepare(folder)), *_local_java_options(folder)
    arguments = f"--home-dir={folder}", f"--config-dir={folder / 'conf'}", "--console-mode"
    command = java.command(*options, SERVER, *arguments, extra_jar=browser.with_our_pages(java.browser))
    swap_in_restored(folder)
    unfinished = folder / "data" / UNFINISHED
    if not has_store(folder):
        for part in STORE_PARTS:
            shutil.rmtree(folder / "data" / part, ignore_errors=True)
        unfinished.parent.mkdir(exist_ok=True)
        unfinished.touch()
    set_password(folder)
    log = folder / "console.log"
    # Another program can take a port in the seconds before Java binds it.
    for wanted in USUAL_PORTS, (0, 0), (0, 0):
        ports = _free_ports(wanted)
        configure(folder, ports)
        with log.open("wb") as output, progress("Starting Neo4j"):
            server = psutil.Popen(
                command,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                cwd=folder,
                **DETACHED,
            )
            if _comes_up(server, log):
                unfinished.unlink(missing_ok=True)
                (folder / TORN).unlink(missing_ok=True)
                (folder / "ports.json").write_text(json.dumps(ports), "utf-8")
                return ports
        stop(folder)
        _require_room(folder)
        said = log.read_text("utf-8", "replace")
        if "already in use" not in said:
            break
    raise ServerError(f"Neo4j did not start: {last_cause(said)}; its log is {log}")


def stop(folder: Path) -> None:
    (folder / "ports.json").unlink(missing_ok=True)
    if not (server := find(folder)):
        return
    with suppress(psutil.NoSuchProcess):
        # In shutting down, Neo4j would write its buffer again behind the torn end, and garble the log.
        server.kill() if (folder / TORN).exists() else server.terminate()
        if is_full(folder):
            mark_torn(folder)
        told = time.monotonic()
        while not _has_ended(server):
            if time.monotonic() - told > (STOP_SECONDS_IF_FULL if is_full(folder) else STOP_SECONDS):
                server.kill()
            time.sleep(POLL_SECONDS)
        with suppress(psutil.TimeoutExpired):
            server.wait(0)


def mark_torn(folder: Path) -> None:
    with suppress(OSError):  # an empty file needs no block, so this seldom fails even on a full disk
        (folder / TORN).touch()


def configure(folder: Path, ports: Ports) -> None:
    for name in "conf", "web":  # Browser is served only where web/ exists
        (folder / name).mkdir(exist_ok=True)
    ours = Template(Path(__file__).with_name("neo4j.conf").read_text("utf-8")).substitute(ports._asdict())
    if (folder / TORN).exists():  # nothing is committed after a failed write, so the cut loses nothing
        ours += "internal.dbms.tx_log.fail_on_corrupted_log_files=false\n"
    # Neo4j refuses a setting that is given twice.
    lines = {line.partition("=")[0].strip(): line for line in [*ours.splitlines(), *_local_settings(folder)]}
    (folder / "conf" / "neo4j.conf").write_text("\n".join(lines.values()) + "\n", "utf-8")


def swap_in_restored(folder: Path) -> None:
    """Finish a restore. It is committed once `restored` exists, so a kill at any point here loses nothing."""
    restored, data = folder / "restored", folder / "data"
    if restored.exists():
        if data.exists():
            shutil.rmtree(data)
        restored.rename(data)


def last_cause(output: str) -> str:
    """The line of Java's output that says most about a failure."""
    lines = [line.strip() for line in output.splitlines() if line.strip() and not line.startswith("\t")]
    causes = [line.removeprefix("Caused by: ") for line in lines if line.startswith("Caused by: ")]
    errors = [line for line in lines if "ERROR" in line]
    return (causes or errors or lines[:1] or ["it ended without a word"])[-1].rstrip(".")


def _require_room(folder: Path) -> None:
    if is_full(folder):
        raise full_disk(folder)


def _local_settings(folder: Path) -> list[str]:
    if not (local := folder / "conf" / "local.conf").exists():
        return []
    from kg.formats.files import open_text

    with open_text(local) as file:
        return [line.strip() for line in file]


def _local_java_options(folder: Path) -> list[str]:
    """The settings that Neo4j's own launcher would turn into options."""
    prefixes = {"server.memory.heap.max_size": "-Xmx", "server.jvm.additional": ""}
    settings = (line.partition("=") for line in _local_settings(folder))
    return [prefixes[name.strip()] + value.strip() for name, _, value in settings if name.strip() in prefixes]


def _has_ended(server: psutil.Process) -> bool:
    # Java's first thread turns zombie while the others still hold the store's lock.
    return not server.is_running() or (server.status() == psutil.STATUS_ZOMBIE and server.num_threads() <= 1)


def _comes_up(server: psutil.Popen, log: Path) -> bool:
    deadline = time.monotonic() + START_SECONDS
    while server.poll() is None and time.monotonic() < deadline and not is_full(log):
        if b" Started." in log.read_bytes():
            return True
        time.sleep(POLL_SECONDS)
    return False


def _free_ports(wanted: tuple[int, int]) -> Ports:
    with ExitStack() as held:
        found = []
        for port in wanted:
            try:
                listener = socket.create_server((HOST, port))
            except OSError:
                listener = socket.create_server((HOST, 0))
            found.append(held.enter_context(listener).getsockname()[1])
    return Ports(*found)


def set_password(folder: Path) -> None:
    """Write what `neo4j-admin dbms set-initial-password` writes, without its two seconds of Java."""
    if not (folder / "password").exists():
        for part in STORE_PARTS:  # the accounts, and no part of the graph
            shutil.rmtree(folder / "data" / part / "system", ignore_errors=True)
        draft = folder / "password.part"
        draft.touch(mode=0o600)
        draft.write_text(secrets.token_hex(16) + "\n", "utf-8")
        draft.replace(folder / "password")
    salt, rounds = secrets.token_bytes(32), 1024
    digest = salt + password(folder).encode()
    for _ in range(rounds):
        digest = hashlib.sha256(digest).digest()
    accounts = folder / "data" / "dbms"
    accounts.mkdir(parents=True, exist_ok=True)
    (accounts / "auth.ini").write_text(f"{USERNAME}:SHA-256,{digest.hex()},{salt.hex()},{rounds}:\n", "utf-8")
