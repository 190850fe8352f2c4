import signal
import subprocess
import sys
import threading
import time
from datetime import UTC, datetime, timedelta

import pytest
from apscheduler.triggers.interval import IntervalTrigger
from click.testing import CliRunner
from crawl_samples import Archive, macmillan_page
from loopback_site import Site

from kg.cli import kg
from kg.cli.schedule import read_jobs
from kg.crawling import schedule
from kg.crawling.timetable import cron_trigger
from kg.errors import InputError, StoreError
from kg.graph.sync import Report, last_run, record_run

MONDAY_NOON = datetime(2024, 1, 1, 12, tzinfo=UTC)


@pytest.mark.parametrize(
    ("expression", "days"),
    [
        ("0 3 * * 0", [7, 14, 21]),
        ("0 3 * * 7", [7, 14, 21]),
        ("0 3 * * 1", [8, 15, 22]),
        ("0 3 * JAN Fri-Sun", [5, 6, 7]),
        ("0 3 * * */3", [3, 6, 7]),
        ("0 3 9 * 5", [5, 9, 12]),
        ("0 3 */10 * *", [11, 21, 31]),
        ("@weekly", [7, 14, 21]),
    ],
)
def test_expressions_mean_what_they_mean_to_cron(expression, days):
    job, times = schedule.Job(cron_trigger(expression, UTC), "", ()), [MONDAY_NOON]
    for _ in days:
        times.append(job.next_time(times[-1]))
    assert [moment.day for moment in times[1:]] == days


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("", "nothing to schedule"),
        ("0 3 * * wiktionary", "not a cron expression"),
        ("0 25 * * * wiktionary", "not a cron expression"),
        ("0 3 30 2 * wiktionary", "never comes"),
        ("@daily", "Missing argument"),
        ("@daily wordnet", "cannot be crawled"),
        ("@daily wiktionary --al", "No such option"),
    ],
)
def test_a_mistake_in_a_job_is_reported_at_the_start(line, message):
    with pytest.raises(InputError, match=message):
        read_jobs((line,))


def test_a_job_is_due_after_downtime_or_a_failure(graph):
    job, other = read_jobs(("@daily wiktionary --name mine; # a comment\n@daily wikipedia",))
    record_run(graph, Report("mine", "crawl", started=MONDAY_NOON))
    assert not schedule.is_due(graph, job, MONDAY_NOON)
    assert schedule.is_due(graph, job, MONDAY_NOON + timedelta(days=2))
    assert schedule.is_due(graph, other, MONDAY_NOON)
    record_run(
        graph, Report("mine", "crawl", errors=["HTTP 503"], started=MONDAY_NOON + timedelta(seconds=1))
    )
    assert schedule.is_due(graph, job, MONDAY_NOON)


def test_jobs_run_again_and_again_but_never_two_at_once():
    events, enough = [], threading.Event()

    def run(job):
        events.append(job.source_id)
        time.sleep(0.03)
        events.append("end")
        if min(events.count("a"), events.count("b")) == 3:
            enough.set()

    jobs = [schedule.Job(IntervalTrigger(seconds=0.02), name, ()) for name in "ab"]
    scheduler = schedule.start(jobs, [], run)
    finished = enough.wait(30)
    scheduler.shutdown()
    assert finished and set(events[1::2]) == {"end"}


@pytest.mark.skipif(sys.platform == "win32", reason="sends SIGTERM")
def test_the_service_catches_up_publishes_and_stops_cleanly(graph, settings, senses, monkeypatch):
    from kg import Tagger

    with Site(Archive({("wader", "20200101000000"): macmillan_page("wader", "noun", "a bird")})) as archive:
        monkeypatch.setenv("KG_SCHEDULE", f"@yearly macmillan --all --site {archive.url} --pace 0")
        with subprocess.Popen(
            [sys.executable, "-m", "kg", "schedule"], stderr=subprocess.PIPE, text=True
        ) as service:
            try:
                outcome = next(line for line in service.stderr if "finished:" in line or "failed" in line)
                second = CliRunner().invoke(kg, ["schedule"])
            finally:
                service.send_signal(signal.SIGTERM)
        assert "finished:" in outcome and service.returncode == 0
        assert isinstance(second.exception, StoreError)
        assert last_run(graph, "macmillan", "crawl")["added"] == 1
        [span] = Tagger.load(method="first-sense", inventory="macmillan").tag("a wader")
        assert span.id == senses("macmillan")["wader", "a bird"]

        archive.visits.clear()
        assert CliRunner().invoke(kg, ["schedule", "--once"]).exit_code == 0
        assert not archive.visits
