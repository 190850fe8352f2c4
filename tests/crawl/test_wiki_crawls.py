"""Crawls of a real MediaWiki into a real Neo4j."""

import json
import os
import subprocess
import sys
import threading
from itertools import pairwise
from pathlib import Path

import psutil
import pytest
from crawl_samples import CONTACT, WIKIPEDIA, dump, wiktionary_page
from loopback_site import Reply

from kg.crawling import Crawl, crawl
from kg.errors import CrawlError, InputError
from kg.graph.loading import add
from kg.graph.sync import last_run, sync
from kg.records import Entry, Sense, Source, Word

PAGES = {
    "crane": wiktionary_page("A tall wading bird with a long neck.", "A machine that lifts heavy loads."),
    "marsh": wiktionary_page("Low, wet land."),
    "reed bed": wiktionary_page("A stand of reeds."),
    "grue": "==French==\n===Noun===\n# crane",
}
WORDS = [*PAGES, "unwritten", "a|b"]


@pytest.fixture
def run(graph, settings, site):
    def run(kind="wiktionary", **options):
        site.visits.clear()
        return crawl(graph, settings, Crawl(kind, **{"site": site.url, "pace": 0} | options))

    return run


def fetched(site):
    return [title for v in site.visits if "rvprop" in v.query for title in v.query["titles"].split("|")]


def test_a_recrawl_fetches_only_what_changed_and_keeps_ids(wiki, site, run, senses, graph):
    wiki.edit(PAGES)
    report = run(words=WORDS)
    before = senses("wiktionary")
    assert (report.added, report.errors) == (4, [])
    assert report.skipped["words with no page"] == report.skipped["pages in other languages"] == 1
    assert all(CONTACT in v.headers["User-Agent"] and v.query["maxlag"] == "5" for v in site.visits)
    [entry] = graph.execute("MATCH (entry:Entry {title: 'reed bed'}) RETURN entry.url, entry.revision")
    assert entry[0] == f"{site.url}/wiki/reed_bed" and entry[1].isdigit()

    assert not run().has_changes
    assert (len(site.visits), fetched(site)) == (1, [])

    wiki.edit(
        {"crane": wiktionary_page("A machine that lifts heavy loads.", "A tall wading bird with long neck.")}
    )
    wiki.delete("marsh")
    report = run()
    after = senses("wiktionary")
    assert fetched(site) == ["crane", "marsh"]
    assert (report.added, report.retired) == (0, 1)
    assert set(after.values()) == set(before.values()) - {before["marsh", "Low, wet land."]}
    assert ("crane", "A tall wading bird with long neck.") in after
    assert last_run(graph, "wiktionary", "crawl")["retired"] == 1


def test_a_crawl_covers_the_graphs_words_unless_told_otherwise(wiki, run, senses, graph):
    wiki.edit(PAGES)
    with pytest.raises(InputError, match="--words FILE or --all"):
        run()
    sync(graph, Source("toy", "Toy", "table"), [Entry("marsh", (Sense("n", "a bog", (Word("marsh", 1),)),))])
    assert run(dry_run=True).added == 1 and not senses("wiktionary")
    run()
    assert [word for word, _ in senses("wiktionary")] == ["marsh"]
    assert run(everything=True).added == 3


def test_many_and_long_titles_go_fifty_to_a_request_at_the_published_rate(wiki, site, run):
    wiki.edit({"marsh": PAGES["marsh"]})
    assert run(words=["marsh", *(f"{'é' * 100}{n}" for n in range(110))], pace=1).added == 1
    assert [len(visit.query["titles"].split("|")) for visit in site.visits] == [50, 50, 11]
    assert all(later.time - earlier.time >= 60 / 200 for earlier, later in pairwise(site.visits))


def test_a_small_wiki_is_listed_instead_of_asked_title_by_title(wiki, site, run):
    wiki.edit(PAGES)
    words = ["crane", "marsh", *(f"word{n}" for n in range(2000))]
    report = run(words=words)
    assert (report.added, report.skipped["words with no page"], len(site.visits)) == (3, 2000, 3)
    wiki.delete("marsh")
    assert run(words=words).retired == 1


def test_maxlag_is_waited_out(wiki, site, run):
    wiki.edit({"marsh": PAGES["marsh"]})
    lagged = wiki.send("GET", "action=query&format=json&maxlag=-2")
    assert lagged.status == 200 and lagged.headers["Retry-After"] == "5"
    lagged.headers["Retry-After"] = "1"
    site.fail_with(lagged, Reply("<html>Sign in to this network</html>"))
    assert run(words=["marsh"]).added == 1
    assert site.visits[1].time - site.visits[0].time >= 1


@pytest.mark.parametrize(
    "layout",
    [
        "<section lang=en>A new layout.</section>",
        "==English==\n===Noun===\n{{sense|new}}",
        "==Anglais==\n# x",
    ],
)
def test_a_layout_that_parses_to_nothing_removes_nothing(wiki, run, senses, graph, layout):
    steady = {"many": wiktionary_page(*(f"Meaning number {n}." for n in range(9)))}
    wiki.edit(PAGES | steady)
    run(everything=True)
    before = senses("wiktionary")
    wiki.edit(dict.fromkeys(["crane", "marsh", "reed bed"], layout))
    with pytest.raises(CrawlError, match="layout may have changed"):
        run()
    assert senses("wiktionary") == before
    assert not last_run(graph, "wiktionary", "crawl")["ok"]


@pytest.mark.parametrize("reply", [Reply(status=503), Reply("{}"), Reply('{"query": {"pages": 3}}')])
def test_a_failed_crawl_removes_nothing_and_is_recorded(wiki, site, run, senses, graph, reply):
    wiki.edit({title: PAGES[title] for title in ("crane", "marsh")})
    run(words=WORDS)
    before = senses("wiktionary")
    wiki.delete("marsh")
    site.fault = lambda visit: reply if "rvprop" in visit.query else None
    with pytest.raises(CrawlError):
        run()
    assert senses("wiktionary") == before
    assert last_run(graph, "wiktionary", "crawl")["errors"]
    site.fail_with()
    assert run().retired == 1


def test_a_killed_crawl_opens_no_port_and_is_resumed(wiki, site, settings, run, tmp_path):
    wiki.edit(PAGES)
    words = tmp_path / "words.txt"
    words.write_text("\n".join([*PAGES, *(f"filler{n}" for n in range(60))]))
    arguments = ["crawl", "wiktionary", "--words", str(words), "--site", site.url, "--pace", "0"]
    reached = threading.Event()
    site.fault = lambda visit: (reached.set() or Reply(delay=60)) if "marsh" in visit.target else None
    with subprocess.Popen([sys.executable, "-m", "kg", *arguments]) as process:
        try:
            assert reached.wait(60)
            sockets = psutil.Process(process.pid).net_connections()
        finally:
            process.kill()
    assert not [socket for socket in sockets if socket.status == psutil.CONN_LISTEN]

    site.fail_with()
    assert run(words=words.read_text().splitlines()).added == 4
    assert "crane" not in fetched(site) and "marsh" in fetched(site)
    assert not list(settings.home.glob("crawls/*.sqlite"))


def test_scrapy_crawl_runs_the_same_spider(wiki, site, tmp_path):
    wiki.edit({"marsh": PAGES["marsh"]})
    feed = tmp_path / "entries.jsonl"
    command = [
        sys.executable,
        "-m",
        "scrapy",
        "crawl",
        "wiktionary",
        "-a",
        f"site={site.url}",
        "-O",
        str(feed),
    ]
    root = Path(__file__).parents[2]
    assert subprocess.run([*command, "-a", "all=1", "-a", "pace=0"], cwd=root).returncode == 0
    assert json.loads(feed.read_text())["senses"][0]["definition"] == "Low, wet land."

    site.fault = lambda visit: Reply(status=403)
    outside = os.environ | {"SCRAPY_SETTINGS_MODULE": "kg.spiders.settings"}
    failed = subprocess.run(
        [*command, "-a", "all=1"], cwd=tmp_path, env=outside, capture_output=True, text=True
    )
    assert failed.returncode == 1 and "HTTP 403" in failed.stderr and "Traceback" not in failed.stderr


def test_wikipedia_follows_redirects_and_disambiguation_as_its_dump_does(
    wiki, site, run, senses, graph, settings, tmp_path
):
    wiki.reset(capital_links=True)
    wiki.edit(WIKIPEDIA)
    words = ["crane", "fen", "marsh", "reed", "reed bed", "unwritten"]
    run("wikipedia", words=words)
    crawled = senses("wikipedia")
    assert {(word, id) for (word, _), id in crawled.items()} == {
        ("crane", "wikipedia:Crane_(bird)"),
        ("crane", "wikipedia:Hoist"),
        ("hoist", "wikipedia:Hoist"),
        ("fen", "wikipedia:Marsh"),
        ("marsh", "wikipedia:Marsh"),
        ("marsh", "wikipedia:Marsh_(town)"),
    }
    (tmp_path / "dump.xml").write_text(dump(WIKIPEDIA))
    add(graph, settings, "wikipedia", tmp_path / "dump.xml", name="dumped", words=set(words))
    assert senses("dumped").keys() == crawled.keys()

    assert not run("wikipedia", words=words).has_changes and fetched(site) == []
    assert not run("wikipedia").has_changes and fetched(site) == []
    assert run("wikipedia", words=["tower hoist"]).changed == 1
    assert {word for word, text in senses("wikipedia") if "lifts" in text} == {
        "crane",
        "hoist",
        "tower hoist",
    }

    wiki.edit({"Crane": "* [[Crane (bird)]]\n{{dab}}", "Marsh": "A '''marsh''' is flooded ground."})
    wiki.delete("Marsh (town)")
    run("wikipedia", words=words)
    now = senses("wikipedia")
    assert now["fen", "A marsh is flooded ground."] == "wikipedia:Marsh"
    assert {word for word, text in now if "lifts" in text} == {"hoist", "tower hoist"}
    assert "wikipedia:Marsh_(town)" not in now.values()
