"""One tagging job from start to end: one snapshot, bounded memory, and output in the order of the input."""

import os
import stat
import sys
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

from kg.errors import InputError, SnapshotError
from kg.formats.documents import Inputs, Piece, Reader
from kg.formats.files import STDIN
from kg.formats.saving import replacing
from kg.formats.tables import OnError
from kg.jobs.work import Recipe, Result, ThisProcess, Workers, weight
from kg.progress import progress
from kg.settings import Settings

if TYPE_CHECKING:
    from kg.jobs.parts import Parts
    from kg.snapshot.folder import Snapshot


@dataclass(frozen=True)
class Job:
    """With no `output`, results go to standard output. A job on a `scheduler` is always `resumable`."""

    inputs: Inputs
    recipe: Recipe
    output: Path | None = None
    snapshot: str | Path | None = None
    jobs: int = 1
    scheduler: str | None = None
    resumable: bool = False


@dataclass
class Report:
    """`written` is another file than was asked for, if a partial result would have replaced an older one."""

    fingerprint: str = ""
    documents: int = 0
    failures: int = 0
    resumed_parts: int = 0
    written: Path | None = None


def run(job: Job, on_error: OnError) -> Report:
    """Tag everything. Each bad document goes to `on_error` and is counted; other faults are raised."""
    size = _checked_size(job)
    report = Report(written=job.output)
    writer = job.recipe.style.writer()
    parts = None
    if job.output and (job.resumable or job.scheduler):
        from kg.jobs.parts import Parts

        parts = Parts(job.output, job.recipe)
        report.resumed_parts = len(parts.stored)

    def fail(error: InputError) -> None:
        report.failures += 1
        on_error(error)

    def keep_older_file() -> Path | None:
        if (
            job.output
            and job.output.exists()
            and report.failures
            and (reader.cut_short or not reader.documents)
        ):
            report.written = job.output.with_name(f"incomplete-{job.output.name}")
            return report.written
        return None

    with ExitStack() as stack:
        sink = stack.enter_context(_sink(job.output, keep_older_file))
        workers, report.fingerprint = stack.enter_context(_workers(job, parts))
        # A bar would be torn by results on the same terminal.
        quiet = job.inputs.text is not None or (job.output is None and sys.stdout.isatty())
        advance = (lambda _: None) if quiet else stack.enter_context(progress("Tagging", size))
        opening = [writer.begin()]

        def write(rendered: bytes) -> None:
            sink.writelines([*opening, writer.join(rendered)])
            opening.clear()
            if job.output is None:
                sink.flush()

        if parts:
            from kg.jobs.parts import PART_SIZE

            line = _Line(workers, partial(parts.submit, workers), PART_SIZE, lambda _: None)
        else:
            line = _Line(workers, workers.submit, workers.task_size, write)
        eager = size is None and isinstance(workers, ThisProcess) and not parts

        def before_read(amount: float) -> None:
            advance(amount)
            if eager:  # the read may wait on a pipe, so answer first
                line.finish()

        reader = Reader(job.inputs, fail, before_read)
        for piece in reader:
            line.add(piece)
        line.finish()
        for rendered in parts.read() if parts else ():
            write(rendered)
        sink.writelines([*opening, writer.end()])
        sink.flush()
    if parts:
        parts.remove()
    report.documents = reader.documents
    return report


class _Line:
    """Gathers pieces into tasks, keeps a bounded number under way, and hands on their results in order."""

    def __init__(
        self,
        workers: Workers,
        submit: Callable[[Sequence[Piece]], Result],
        task_size: int,
        deliver: Callable[[bytes], None],
    ) -> None:
        self.workers, self.submit, self.task_size, self.deliver = workers, submit, task_size, deliver
        self.pieces: list[Piece] = []
        self.size = 0
        self.under_way: deque[Result] = deque()

    def add(self, piece: Piece) -> None:
        if self.size + weight(piece) > self.task_size:
            self._advance(self.workers.window)
        self.pieces.append(piece)
        self.size += weight(piece)

    def finish(self) -> None:
        self._advance(0)

    def _advance(self, window: int) -> None:
        if self.pieces:
            pieces, self.pieces, self.size = self.pieces, [], 0
            self.under_way.append(self.submit(pieces))
        while len(self.under_way) > window:
            self.deliver(self.under_way.popleft()())


def _checked_size(job: Job) -> int | None:
    """The bytes to read, or None from a pipe. Refuses a missing input, and one that is the output."""
    written = None
    with suppress(OSError, ValueError):
        written = job.output.stat() if job.output else os.fstat(sys.stdout.fileno())
    total, piped, found = 0, False, job.inputs.text is not None
    for path in job.inputs.files(lambda _: None):
        found = True
        try:
            read = os.fstat(sys.stdin.fileno()) if path == STDIN else Path(path).stat()
        except (OSError, ValueError) as error:
            if path != STDIN and path in job.inputs.paths:
                raise InputError(
                    f"cannot read {path}: there is no such file or folder; check the path"
                ) from error
            continue
        regular = stat.S_ISREG(read.st_mode)
        if regular and written and os.path.samestat(read, written):
            raise InputError(f"the output is also an input ({path}); write it somewhere else")
        total += read.st_size
        piped |= path == STDIN or not regular
    if not found:
        raise InputError(f"there are no files in {', '.join(job.inputs.paths)}; check the path")
    return None if piped else total


def _sink(output: Path | None, instead: Callable[[], Path | None]) -> AbstractContextManager[BinaryIO]:
    return replacing(output, instead) if output else nullcontext(sys.stdout.buffer)


@contextmanager
def _workers(job: Job, parts: "Parts | None") -> Iterator[tuple[Workers, str]]:
    """The snapshot is held open throughout, which keeps it from being pruned."""
    wanted = job.snapshot or (parts.kept_snapshot() if parts else None)
    workers: AbstractContextManager[Workers]
    if job.scheduler is None and job.jobs == 1:
        here = ThisProcess(job.recipe, wanted)
        snapshot, workers = here.tagger.snapshot, nullcontext(here)
    elif job.scheduler is None:
        from kg.jobs.pool import local_pool

        snapshot = _open_snapshot(wanted)
        workers = local_pool(job.jobs, job.recipe, snapshot.path)
    else:
        from kg.jobs.cluster import cluster

        snapshot = _open_snapshot(wanted)
        workers = cluster(job.scheduler, job.recipe, snapshot)
    with workers as ready:
        if parts:
            parts.begin(snapshot)
        yield ready, snapshot.fingerprint


def _open_snapshot(wanted: str | Path | None) -> "Snapshot":
    """Without importing the tagger, which only the workers need, unless there is a first run to make."""
    from kg.snapshot.store import SnapshotStore

    try:
        return SnapshotStore(Settings.from_env()).open(wanted)
    except SnapshotError:
        from kg.tagger import open_snapshot

        return open_snapshot(which=wanted)
