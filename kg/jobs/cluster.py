"""Workers of a Dask cluster. They need sensegraph installed, and no Neo4j, home or shared disk."""

import logging
import shutil
import sys
import uuid
import zlib
from collections.abc import Iterator, Sequence
from concurrent.futures import CancelledError
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from kg import __version__
from kg.errors import InputError, KgError
from kg.formats.documents import Piece
from kg.jobs.work import BATCH, Recipe, Result, render_in_worker
from kg.progress import track
from kg.snapshot.folder import Snapshot

try:
    import distributed
except ImportError as error:
    raise InputError("--scheduler needs Dask; install it with: pip install 'sensegraph[dask]'") from error

CONNECT_SECONDS = 10
_PARCEL = 16 << 20


class _Cluster:
    task_size = 4 * BATCH

    def __init__(self, client: Any, recipe: Recipe, snapshot: Snapshot) -> None:
        self.client, self.recipe, self.snapshot = client, recipe, snapshot
        self.window = 0

    def submit(self, pieces: Sequence[Piece]) -> Result:
        future = self._send(pieces)

        def result() -> bytes:
            packed = _outcome(future)
            while packed is None:  # it ran on a worker that has joined or restarted since
                self.equip()
                packed = _outcome(self._send(pieces))
            return zlib.decompress(packed)

        return result

    def _send(self, pieces: Sequence[Piece]) -> Any:
        task = _Task(self.recipe, self.snapshot.fingerprint, pieces)
        return self.client.submit(task, key=f"kg-tag-{uuid.uuid4().hex}")

    def equip(self) -> None:
        """Send the snapshot, a parcel at a time, to each worker that lacks it."""
        fingerprint = self.snapshot.fingerprint
        self.window = 2 * sum(self.client.nthreads().values()) + 2
        states = self.client.run(_state, fingerprint, on_error="return")
        for address, state in states.items():
            if not isinstance(state, OSError) and (not isinstance(state, tuple) or state[0] != __version__):
                raise KgError(
                    f"the worker at {address} lacks sensegraph {__version__} ({state}); install it there"
                )
        lacking = [address for address, state in states.items() if state == (__version__, False)]
        if not lacking:
            return
        draft = f"{fingerprint}.{uuid.uuid4().hex}"
        files = sorted(path for path in self.snapshot.path.rglob("*") if path.is_file())
        for path in track(files, "Sending the snapshot", len(files)):
            name = path.relative_to(self.snapshot.path).as_posix()
            with path.open("rb") as file:
                while lacking:
                    lacking = self._run(lacking, _receive, draft, name, parcel := file.read(_PARCEL))
                    if len(parcel) < _PARCEL:
                        break
        self._run(lacking, _publish, draft, fingerprint)

    def _run(self, addresses: list[str], function: Any, *arguments: Any) -> list[str]:
        """The workers on which it succeeded. One that is gone is no fault; one that reports an error is."""
        outcomes = (
            self.client.run(function, *arguments, workers=addresses, on_error="return") if addresses else {}
        )
        for address, outcome in outcomes.items():
            if isinstance(outcome, str):
                raise KgError(
                    f"the worker at {address} cannot store the snapshot ({outcome}); mend that there"
                )
        return [address for address, outcome in outcomes.items() if outcome is None]


@contextmanager
def cluster(address: str, recipe: Recipe, snapshot: Snapshot) -> Iterator[_Cluster]:
    for name in "distributed", "distributed.client":  # they log, with tracebacks, what they also raise
        logging.getLogger(name).setLevel(logging.CRITICAL)
    try:
        distributed.comm.get_address_host_port(address)  # a client with a malformed address hangs on exit
        client = distributed.Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError, NotImplementedError) as error:
        raise InputError(f"no Dask scheduler answers at {address!r} ({error}); check the address") from error
    with client:
        try:
            if not client.nthreads():
                print(f"Waiting for a worker to join {address} (Ctrl-C gives up).", file=sys.stderr)
                client.wait_for_workers(1)
            workers = _Cluster(client, recipe, snapshot)
            workers.equip()
            yield workers
        except (
            CancelledError,
            distributed.client.ClosedClientError,
            distributed.comm.CommClosedError,
        ) as error:
            raise _failure(error) from error


def _outcome(future: Any) -> bytes | None:
    try:
        return future.result()
    except KgError:
        raise
    except Exception as error:  # whatever another machine raised
        raise _failure(error) from error


def _failure(error: BaseException) -> KgError:
    return KgError(
        f"the cluster failed ({type(error).__name__}: {error}); check that its scheduler and workers "
        f"are running with sensegraph {__version__}, and run the command again"
    )


class _Task:
    """A callable, because Dask would search a plain argument, string by string, for references to tasks."""

    def __init__(self, recipe: Recipe, fingerprint: str, pieces: Sequence[Piece]) -> None:
        self.recipe, self.fingerprint, self.pieces = recipe, fingerprint, pieces

    def __call__(self) -> bytes | None:
        snapshot = _shelf(distributed.get_worker()) / self.fingerprint
        if not snapshot.is_dir():
            return None
        return zlib.compress(render_in_worker(self.recipe, snapshot, self.pieces), 1)


def _shelf(worker: Any) -> Path:
    """Dask clears a worker's own folder when the worker ends."""
    return Path(worker.local_directory, "sensegraph")


def _state(fingerprint: str, dask_worker: Any) -> tuple[str, bool]:
    return __version__, (_shelf(dask_worker) / fingerprint).is_dir()


def _receive(draft: str, name: str, parcel: bytes, dask_worker: Any) -> str | None:
    path = _shelf(dask_worker) / draft / name
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("ab") as file:
            file.write(parcel)
    except OSError as error:
        shutil.rmtree(_shelf(dask_worker) / draft, ignore_errors=True)
        return str(error)
    return None


def _publish(draft: str, fingerprint: str, dask_worker: Any) -> None:
    shelf = _shelf(dask_worker)
    if (shelf / fingerprint).is_dir():  # another job delivered it meanwhile
        shutil.rmtree(shelf / draft)
    else:
        (shelf / draft).rename(shelf / fingerprint)
