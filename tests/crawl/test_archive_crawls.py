"""Crawls of a stand-in for the Wayback Machine and the dump server, and the faults that any crawl meets."""

import bz2
import time
from dataclasses import replace
from email.utils import formatdate

import pytest
from crawl_samples import NOT_FOUND, Archive, dump, macmillan_page, wiktionary_page
from kg.spiders import dumps
from kg.spiders import settings as scrapy_settings
from kg.spiders.journal import Journal
from loopback_site import Reply, Site

from kg.crawling import Crawl, crawl
from kg.errors import CrawlError, InputError
from kg.graph.sync import last_run

OLD, NEW, CLOSED = "20180501000000", "20220501000000", "20240101000000"
WORDS = ["wade", "Reed bed", "zzz", "unwritten"]


@pytest.fixture
def archive():
    verb = macmillan_page("wade_1", "verb", "to walk through water")
    captures = {
        ("wade", NEW): verb,
        ("wade_1", OLD): macmillan_page("wade_1", "verb", "an older wording"),
        ("wade_1", NEW): verb,
        ("wade_1", CLOSED): "<h1>We have moved</h1>",
        ("wade_2", OLD): macmillan_page("wade_2", "noun", "a walk through water", "a ford"),
        ("wader", OLD): macmillan_page("wader", "noun", "a bird"),
        ("reed-bed", OLD): macmillan_page("reed-bed", "noun", "a place where reeds grow"),
        ("zzz", OLD): NOT_FOUND,
    }
    with Site(Archive(captures)) as site:
        yield site


@pytest.fixture
def run(graph, settings, archive):
    def run(**options):
        archive.visits.clear()
        return crawl(graph, settings, Crawl("macmillan", **{"site": archive.url, "pace": 0} | options))

    return run


def captures(site):
    return [visit.path.rpartition("/")[2] for visit in site.visits if visit.path.startswith("/web/")]


def test_the_newest_capture_of_each_part_of_speech_is_fetched_once(run, archive, senses):
    report = run(words=WORDS)
    assert set(senses("macmillan")) == {
        ("wade", "to walk through water"),
        ("wade", "a walk through water"),
        ("wade", "a ford"),
        ("reed bed", "a place where reeds grow"),
    }
    assert captures(archive) == ["reed-bed", "wade_1", "wade_2", "zzz"]
    assert not report.errors
    assert +report.skipped == {'"not found" pages': 1, "words with no page": 1}
    assert not run().has_changes and captures(archive) == []
    assert run(everything=True).added == 1


@pytest.mark.parametrize(
    "fault",
    [
        Reply(status=429),
        Reply(status=503),
        Reply(delay=3),
        Reply(macmillan_page("wader", "noun", "half a page"), cut_off=True),
    ],
    ids=["429", "503", "time-out", "cut off"],
)
def test_a_passing_fault_is_retried(run, archive, senses, fault, monkeypatch):
    monkeypatch.setattr(scrapy_settings, "DOWNLOAD_TIMEOUT", 0.5)
    archive.fail_with(fault, on="/web/")
    assert not run(words=["wader"]).errors
    assert list(senses("macmillan")) == [("wader", "a bird")]


@pytest.mark.parametrize("as_date", [False, True])
def test_retry_after_is_waited_out(run, archive, as_date):
    def refuse_once(visit):
        if "/web/" in visit.path and len(captures(archive)) == 1:
            return Reply(status=429, headers={"Retry-After": formatdate(time.time() + 2) if as_date else 1})

    archive.fault = refuse_once
    assert run(words=["wader"]).added == 1
    assert archive.visits[-1].time - archive.visits[-2].time >= 0.99


def test_a_site_that_asks_for_a_day_of_quiet_gets_no_more_requests(run, archive):
    archive.fail_with(Reply(status=429, headers={"Retry-After": 86400}), on="/cdx/")
    with pytest.raises(CrawlError, match=r"pause of 24\.0 hours"):
        run(words=WORDS)
    assert len(archive.visits) == 2


def test_a_redirect_loop_is_an_error_that_removes_nothing(run, archive, senses, graph):
    run(words=["wade"])
    before = senses("macmillan")
    archive.answer.captures["wade_2", NEW] = macmillan_page("wade_2", "noun", "a walk through water")
    archive.fault = lambda v: (
        Reply(status=302, headers={"Location": v.target}) if "id_/" in v.path and "wader" in v.path else None
    )
    report = run(everything=True)
    assert len(report.errors) == 1 and "redirections" in report.errors[0]
    assert senses("macmillan").keys() - before.keys() == {("reed bed", "a place where reeds grow")}
    assert before.items() <= senses("macmillan").items()
    assert not last_run(graph, "macmillan", "crawl")["ok"]


def test_a_redirect_to_a_capture_from_after_the_closure_is_skipped(run, archive):
    later = f"/web/{CLOSED}id_/{Archive.PREFIX}wade_1"
    archive.fail_with(Reply(status=302, headers={"Location": later}), on=f"{NEW}id_")
    report = run(words=["wade"])
    assert (report.added, report.skipped["captures from after the site closed"]) == (2, 1)


def test_a_changed_layout_removes_nothing(run, archive, senses):
    run(words=["wader"])
    archive.answer.captures["wader", NEW] = "<main><p class=meaning>a bird</p></main>"
    with pytest.raises(CrawlError, match="layout may have changed"):
        run()
    assert list(senses("macmillan")) == [("wader", "a bird")]


@pytest.mark.parametrize("robots", [Reply("User-agent: sensegraph\nDisallow: /"), Reply(status=503)])
def test_robots_txt_is_obeyed_and_must_be_readable(run, archive, robots):
    archive.fault = lambda visit: robots if visit.path == "/robots.txt" else None
    with pytest.raises(CrawlError, match=r"robots\.txt"):
        run(words=WORDS)
    assert {visit.path for visit in archive.visits} == {"/robots.txt"}


@pytest.mark.parametrize(
    "reply", [Reply("Blocked Site Error", 403), Reply("<html>Temporarily offline</html>")]
)
def test_an_index_that_is_refused_is_not_taken_for_an_empty_one(run, archive, reply):
    archive.fault = lambda visit: reply if "/cdx/" in visit.path else None
    with pytest.raises(CrawlError, match="cdx"):
        run(words=WORDS)


def test_the_index_is_asked_no_more_than_24_times_a_minute(run, archive):
    run(words=["wader", "zzz"], pace=0.2)
    first, second = (visit.time for visit in archive.visits if "/cdx/" in visit.path)
    assert second - first >= 0.9 * 0.2 * 60 / 24


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"contact": "me"}, "no e-mail address or URL"),
        ({"contact": "me@example.org\r\nX: y"}, "no e-mail address or URL"),
        ({"contact": None}, "KG_CONTACT"),
        ({"site": "example.invalid"}, "not a site's address"),
        ({"site": "https://example.invalid", "pace": 0.5}, "would break the limits"),
        ({"dump": True}, "no dumps"),
        ({"everything": True, "words": ["a"]}, "contradict"),
    ],
)
def test_a_crawl_that_may_not_run_cannot_be_described(options, message, monkeypatch):
    monkeypatch.delenv("KG_CONTACT")
    with pytest.raises(InputError, match=message):
        Crawl("macmillan", **{"contact": "me@example.org"} | options)


def test_a_damaged_journal_is_started_afresh(tmp_path):
    (tmp_path / "journal").write_bytes(b"not a database" * 100)
    journal = Journal(tmp_path / "journal")
    journal.put(b"request", "address", b"body")
    assert (journal.get(b"request"), journal.get(b"other")) == (("address", b"body"), None)
    journal.close()


def test_the_latest_dump_is_fetched_in_ranges_resumed_and_loaded(
    graph, settings, senses, monkeypatch, tmp_path
):
    body = bz2.compress(dump({word: wiktionary_page(f"The {word}.") for word in ("crane", "marsh")}).encode())
    modified = {"Last-Modified": "Tue, 02 Jan 2024 10:00:00 GMT"}

    def answer(visit):
        if visit.path != "/enwiktionary/latest/enwiktionary-latest-pages-articles.xml.bz2":
            return Reply(status=404)
        if visit.method == "HEAD":
            return Reply(body, headers=modified)
        start, end = map(int, visit.headers["Range"].removeprefix("bytes=").split("-"))
        return Reply(body[start : end + 1], 206, modified)

    def starts():
        return [int(v.headers["Range"][6:].partition("-")[0]) for v in site.visits if "Range" in v.headers]

    monkeypatch.setattr(dumps, "RANGE_BYTES", 100)
    settings = replace(settings, cache=tmp_path)
    with Site(answer) as site:
        job = Crawl("wiktionary", dump=True, words=["Marsh"], site=site.url, pace=0)
        site.fault = lambda v: Reply(status=500) if v.headers.get("Range") == "bytes=100-199" else None
        with pytest.raises(CrawlError, match="HTTP 500"):
            crawl(graph, settings, job)
        site.fail_with()
        site.visits.clear()
        crawl(graph, settings, job)
        assert starts() == list(range(100, len(body), 100))
        assert list(senses("wiktionary")) == [("marsh", "The marsh.")]
        assert graph.execute("MATCH (source:Source) RETURN source.version")[0][0] == "20240102"
        site.visits.clear()
        assert not crawl(graph, settings, job).has_changes and starts() == []
