"""`kg schedule`"""

import os
import re
import shlex
import signal
import sys
import time
from datetime import UTC, datetime
from typing import TYPE_CHECKING

import click

from kg.cli import crawl
from kg.errors import CrawlError, InputError, StoreError
from kg.settings import Settings

if TYPE_CHECKING:
    from kg.crawling.schedule import Job


@click.command()
@click.argument("lines", metavar="[JOB]...", nargs=-1)
@click.option(
    "--contact", help="Your e-mail address or web page, for the User-Agent.  [default: $KG_CONTACT]"
)
@click.option("--once", is_flag=True, help="Run the jobs that are due, and exit.")
@click.option("--dry-run", is_flag=True, help="Check the jobs and show when each runs next.")
def command(lines: tuple[str, ...], contact: str | None, once: bool, dry_run: bool) -> None:
    """Recrawl on a timetable, publishing after each crawl.

    A JOB is a cron expression, in local time, followed by the arguments of `kg crawl`. With none, they
    are read from KG_SCHEDULE, split at semicolons and line ends. Crawls never overlap, and one that was
    missed while this command was not running is made up at the start.

    \b
    Example:
      kg schedule --contact you@example.org "0 3 * * sun wiktionary" "@monthly wikipedia"
    """
    from kg.crawling import schedule
    from kg.graph.connection import connect
    from kg.locks import exclusive, is_held

    if contact:
        os.environ["KG_CONTACT"] = contact
    jobs = read_jobs(lines or (os.environ.get("KG_SCHEDULE", ""),))
    for job in jobs:
        click.echo(f"{job.next_time(datetime.now(UTC)):%a %Y-%m-%d %H:%M %Z}  {job}")
    if dry_run:
        return

    settings = Settings.from_env()
    lock = settings.home / "crawls" / "schedule.lock"
    if lock.exists() and is_held(lock):
        raise StoreError(f"another 'kg schedule' is running for {settings.home}; stop that one first")
    runner = schedule.Runner(lambda news: click.echo(f"{datetime.now():%Y-%m-%d %H:%M:%S} {news}", err=True))
    handler = signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
    click.get_current_context().call_on_close(lambda: signal.signal(signal.SIGTERM, handler))
    with exclusive(lock):
        with connect(settings) as graph:
            due = [job for job in jobs if schedule.is_due(graph, job, datetime.now(UTC))]
        try:
            if once:
                if failed := [job for job in due if not runner.run(job)]:
                    raise CrawlError(f"'{failed[0]}' failed; mend what it reports above and run it again")
                return
            scheduler = schedule.start(jobs, due, runner.run)
            while True:
                time.sleep(60)
                scheduler.wakeup()  # its timer stands still while the machine sleeps
        finally:
            runner.stop()


def read_jobs(texts: tuple[str, ...]) -> list["Job"]:
    lines = [line.strip() for text in texts for line in re.split(r"[;\n]", text)]
    jobs = [_job(line) for line in lines if line and not line.startswith("#")]
    if not jobs:
        raise InputError(
            "there is nothing to schedule; give a job such as '0 3 * * sun wiktionary', or set KG_SCHEDULE"
        )
    return jobs


def _job(line: str) -> "Job":
    """A mistake in the arguments is reported now, not at three in the morning."""
    from kg.crawling.schedule import Job
    from kg.crawling.timetable import cron_trigger, split_line

    expression, rest = split_line(line)
    trigger = cron_trigger(expression)
    try:
        arguments = shlex.split(rest.replace("\\", "\\\\") if os.name == "nt" else rest)
        options = crawl.command.make_context("kg crawl", list(arguments)).params
    except (ValueError, click.UsageError) as error:
        reason = error.format_message() if isinstance(error, click.UsageError) else error
        raise InputError(f"{line!r} is not a job ({reason}); see 'kg crawl --help'") from None
    job = Job(trigger, crawl.describe_crawl(**options).source_id, tuple(arguments))
    if job.next_time(datetime.now(UTC)) is None:
        raise InputError(f"{expression!r} never comes; check its day and month")
    return job
