"""The local Neo4j, shared by every command that uses one home and stopped by the last to leave.

Each user holds a locked file, its lease, and has a watchdog that tidies up should the user be killed.
"""

import subprocess
import sys
import time
import uuid
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from filelock import FileLock

from kg.graph import class_archive, process
from kg.graph.distribution import install
from kg.locks import exclusive, is_held
from kg.settings import Settings

# It sleeps on a pipe from its owner, which closes when the owner dies.
WATCHDOG = """
import sys
sys.stdin.read()
from kg.graph.server import tidy_after
tidy_after(*sys.argv[1:])
"""


@dataclass(frozen=True)
class Address:
    """Only the local server has a `browser` and a `folder`."""

    uri: str
    username: str
    password: str | None = field(repr=False)
    browser: str | None = None
    folder: Path | None = None


class LocalServer:
    def __init__(self, settings: Settings) -> None:
        self.folder = (settings.home / "neo4j").resolve()
        self.cache = settings.cache
        self._leases = self.folder / "leases"
        self._kept = self.folder / "keep-running"

    @contextmanager
    def running(self) -> Iterator[Address]:
        """Have the server up while the body runs."""
        self._make_folder()
        lease = self._leases / uuid.uuid4().hex
        watchdog = subprocess.Popen(
            [sys.executable, "-P", "-c", WATCHDOG, self.folder.parent, lease],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            **process.DETACHED,
        )
        with watchdog:
            try:
                with ExitStack() as held:
                    with self.turn():
                        held.enter_context(FileLock(lease, thread_local=False))
                        address = self.address() or self._start(held)
                    yield address
            finally:
                self.stop_if_unused()
                watchdog.kill()

    def keep_running(self) -> Address:
        """Start the server if need be, and leave it up until `stop`."""
        with self.running() as address:
            self._kept.touch()
        return address

    def restart(self) -> Address:
        """For a server that has halted, and so is of no use to those who hold it."""
        with self.turn():
            process.mark_torn(self.folder)
            process.stop(self.folder)
            return self._address(process.start(self.folder, install(self.cache)))

    def stop(self) -> bool:
        """Stop now and return True or, while commands use the server, leave it to the last of them."""
        self._kept.unlink(missing_ok=True)
        return not self.folder.exists() or self.stop_if_unused()

    def stop_if_unused(self) -> bool:
        with self.turn():
            if self.users() or self.is_kept():
                return False
            process.stop(self.folder)
            return True

    def address(self) -> Address | None:
        """Where the server answers, if it is up."""
        ports = process.recorded_ports(self.folder)
        return self._address(ports) if ports and process.find(self.folder) else None

    def is_kept(self) -> bool:
        return self._kept.exists()

    def users(self) -> int:
        """How many connections have asked for the server and are still alive."""
        with self.turn():
            for lease in self._leases.glob("*"):
                if not is_held(lease):
                    lease.unlink(missing_ok=True)
            return len(list(self._leases.glob("*")))

    def turn(self) -> AbstractContextManager[None]:
        """While this is held, nobody else starts, joins or stops the server."""
        self._make_folder()
        return exclusive(self.folder / "turn.lock")

    def _make_folder(self) -> None:
        self.folder.mkdir(parents=True, exist_ok=True)
        self.folder.chmod(0o700)
        self._leases.mkdir(exist_ok=True)

    def _start(self, held: ExitStack) -> Address:
        self._kept.unlink(missing_ok=True)
        process.stop(self.folder)  # one left half started or half stopped by a killed command
        java = install(self.cache)
        ports = process.start(self.folder, java)
        held.enter_context(class_archive.made_meanwhile(java, self.folder))
        return self._address(ports)

    def _address(self, ports: process.Ports) -> Address:
        return Address(
            f"bolt://{process.HOST}:{ports.bolt}",
            process.USERNAME,
            process.password(self.folder),
            f"http://{process.HOST}:{ports.http}/browser/",
            self.folder,
        )


def tidy_after(home: str, lease: str) -> None:
    """The watchdog's work, once the holder of `lease` has died."""
    while is_held(Path(lease)):
        time.sleep(process.POLL_SECONDS)
    LocalServer(Settings(Path(home), cache=Path(home))).stop_if_unused()
