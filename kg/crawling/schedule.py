"""Recrawls on a timetable. Each is a `kg crawl` of its own, so one that crashes takes nothing with it."""

import subprocess
import sys
import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from apscheduler.executors.pool import ThreadPoolExecutor
from apscheduler.schedulers.background import BackgroundScheduler
from apscheduler.triggers.base import BaseTrigger

from kg.graph.connection import Graph
from kg.graph.sync import last_run


@dataclass(frozen=True)
class Job:
    trigger: BaseTrigger
    source_id: str
    arguments: tuple[str, ...]

    def __str__(self) -> str:
        return " ".join(("kg crawl", *self.arguments))

    def next_time(self, after: datetime) -> datetime | None:
        return self.trigger.get_next_fire_time(None, after + timedelta(microseconds=1))


def is_due(graph: Graph, job: Job, now: datetime) -> bool:
    """Whether its time has come since the source's last crawl began, or that crawl failed or never was."""
    run = last_run(graph, job.source_id, "crawl")
    if run is None or not run["ok"]:
        return True
    following = job.next_time(run["started"].to_native().astimezone(UTC))
    return following is not None and following <= now


class Runner:
    """Runs jobs one at a time, and ends the one under way when told to stop."""

    def __init__(self, say: Callable[[str], None]) -> None:
        self.say = say
        self._guard = threading.Lock()
        self._child: subprocess.Popen[bytes] | None = None
        self._stopped = False

    def run(self, job: Job) -> bool:
        with self._guard:
            if self._stopped:
                return False
            self.say(f"started: {job}")
            child = self._child = subprocess.Popen([sys.executable, "-m", "kg", "crawl", *job.arguments])
        status = child.wait()
        self.say(f"finished: {job}" if status == 0 else f"failed with status {status}: {job}")
        return status == 0

    def stop(self) -> None:
        """A crawl that is ended here goes on from its journal the next time."""
        with self._guard:
            self._stopped = True
            if self._child:
                self._child.terminate()
                self._child.wait()


def start(jobs: Sequence[Job], due: Sequence[Job], run: Callable[[Job], object]) -> BackgroundScheduler:
    """Run `due` at once and each job at its times. One worker, so never two at once.

    Times that are missed, while the machine sleeps or another job runs, are made up by one late run.
    """
    scheduler = BackgroundScheduler(
        executors={"default": ThreadPoolExecutor(1)},
        job_defaults={"coalesce": True, "max_instances": 1, "misfire_grace_time": None},
        timezone=UTC,
    )
    for job in jobs:
        first = {"next_run_time": datetime.now(UTC)} if job in due else {}
        scheduler.add_job(run, job.trigger, args=[job], name=str(job), **first)
    scheduler.start()
    return scheduler
