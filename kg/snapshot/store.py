"""The snapshots of one home: which is current, which is pinned, and which may go."""

import contextlib
import gc
import json
import shutil
import uuid
from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from kg.errors import SnapshotError
from kg.settings import Settings
from kg.snapshot.folder import MANIFEST, Draft, Snapshot, write_durably

KEPT = 3


class SnapshotStore:
    """`index.json` lists the published snapshots, oldest first. Replacing it is what publishes one."""

    def __init__(self, settings: Settings) -> None:
        self.path = settings.home / "snapshots"

    def index(self) -> dict[str, Any]:
        """A lost or damaged index counts as an empty one: the next build writes another."""
        try:
            index = json.loads((self.path / "index.json").read_bytes())
            return {"published": dict(index["published"]), "pinned": index["pinned"]}
        except (FileNotFoundError, NotADirectoryError, ValueError, KeyError, TypeError):
            return {"published": {}, "pinned": None}

    def newest(self) -> str | None:
        return next(reversed(self.index()["published"]), None)

    def current(self) -> str | None:
        return self.index()["pinned"] or self.newest()

    def open(self, which: str | Path | None = None) -> Snapshot:
        """The current snapshot, or one named by its folder or the start of its fingerprint."""
        if which is not None and (Path(which) / MANIFEST).exists():
            path = Path(which).absolute()
        else:
            path = self.path / self._resolve(which)
        lease = _lease(path)
        snapshot = Snapshot(path)
        snapshot.lease = lease
        return snapshot

    @contextlib.contextmanager
    def draft(self) -> Iterator[Draft]:
        """A folder to write in. The caller holds the writer's lock, so other drafts are leftovers."""
        self.path.mkdir(parents=True, exist_ok=True)
        for leftover in self.path.glob("draft-*"):
            shutil.rmtree(leftover, ignore_errors=True)
        path = self.path / f"draft-{uuid.uuid4().hex}"
        path.mkdir()
        try:
            yield Draft(path)
        finally:
            shutil.rmtree(path, ignore_errors=True)

    def publish(self, draft: Draft) -> Snapshot:
        """Make a sealed draft the newest snapshot."""
        fingerprint = Snapshot(draft.path).fingerprint
        gc.collect()  # Windows cannot rename a folder while its files are mapped
        target = self.path / fingerprint
        with self._editing() as index:
            try:
                Snapshot(target).verify()
            except SnapshotError:
                shutil.rmtree(target, ignore_errors=True)
                draft.path.rename(target)
            published = index["published"]
            if self.newest() != fingerprint:
                published.pop(fingerprint, None)
                published[fingerprint] = datetime.now(UTC).isoformat(timespec="seconds")
        self.prune()
        return self.open(fingerprint)

    def pin(self, which: str | None) -> None:
        """Keep tagging with this snapshot whatever is published later; None follows the newest again."""
        with self._editing() as index:
            index["pinned"] = which and self.open(self._resolve(which)).fingerprint

    def roll_back(self) -> str:
        """Pin the snapshot published before the current one."""
        published = list(self.index()["published"])
        position = published.index(self._resolve(None))
        if position == 0:
            raise SnapshotError("there is no earlier snapshot to go back to; see 'kg snapshot list'")
        self.pin(published[position - 1])
        return published[position - 1]

    def copy(self, which: str | None, target: Path) -> Snapshot:
        snapshot = self.open(which)
        snapshot.verify()
        if target.exists():
            raise SnapshotError(f"'{target}' exists already; name a new folder")
        partial = target.with_name(f"{target.name}.{uuid.uuid4().hex}.partial")
        try:
            shutil.copytree(snapshot.path, partial)
            partial.rename(target)
        finally:
            shutil.rmtree(partial, ignore_errors=True)
        return snapshot

    def prune(self, keep: int = KEPT) -> list[str]:
        """Remove all but the newest `keep`, the pinned one and those in use."""
        with self._editing() as index:
            wanted = {*list(index["published"])[-keep:], index["pinned"], *self._leased()}
            unwanted = [name for name in index["published"] if name not in wanted]
            for name in unwanted:
                del index["published"][name]
                shutil.rmtree(self.path / name, ignore_errors=True)
        return unwanted

    def _resolve(self, which: str | Path | None) -> str:
        if which is None:
            if current := self.current():
                return current
            raise SnapshotError(f"there is no snapshot in '{self.path}'; make one with 'kg build'")
        matches = [name for name in self.index()["published"] if name.startswith(str(which))]
        if len(matches) != 1:
            raise SnapshotError(
                f"'{which}' is neither a folder with a {MANIFEST} nor the fingerprint of one snapshot; "
                "see 'kg snapshot list'"
            )
        return matches[0]

    @contextlib.contextmanager
    def _editing(self) -> Iterator[dict[str, Any]]:
        (self.path / "leases").mkdir(parents=True, exist_ok=True)
        with FileLock(self.path / "index.lock"):
            index = self.index()
            yield index
            write_durably(self.path / "index.partial", json.dumps(index, indent=1).encode())
            (self.path / "index.partial").replace(self.path / "index.json")

    def _leased(self) -> Iterator[str]:
        for path in (self.path / "leases").iterdir():
            try:
                with FileLock(path, timeout=0):
                    pass
                path.unlink(missing_ok=True)
            except (Timeout, PermissionError):
                yield path.name.partition(".")[0]


class _Lease:
    """A lock that tells `prune` a snapshot is in use. The system drops it if the process dies."""

    def __init__(self, path: Path) -> None:
        self._lock = FileLock(path, thread_local=False)
        self._lock.acquire(timeout=1)

    def __del__(self) -> None:
        with contextlib.suppress(Exception):
            if self._lock.is_locked:
                self._lock.release()
                Path(self._lock.lock_file).unlink()


def _lease(snapshot: Path) -> _Lease | None:
    """None outside a store, or on a read-only disk, where nothing can be pruned either."""
    leases = snapshot.parent / "leases"
    with contextlib.suppress(OSError):
        if leases.is_dir():
            return _Lease(leases / f"{snapshot.name}.{uuid.uuid4().hex}")
    return None
