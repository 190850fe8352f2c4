"""Wiktionary's readers and recrawls, on the real samples. Takes about three minutes.

    python benchmarks/crawl.py FOLDER [clean] [dump] [recrawl]

FOLDER holds wiktionary-dump/ and wiktionary-senses/. The recrawl needs PHP, as the tests do.
"""

import bz2
import re
import sys
import tempfile
import threading
import time
from dataclasses import replace
from pathlib import Path

import mwparserfromhell
import psutil

from kg import sources
from kg.crawling import Crawl, crawl
from kg.graph.connection import connect
from kg.settings import Settings
from kg.sources.wiki.dump import read_pages

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from real_mediawiki import MediaWiki, unpack

LEFTOVER = re.compile(r"\{\{|\[\[[a-z ]+[|\]]|''|&\w+;|</?(?:su[bp]|math|ref|chem|i|b)\b|^\([a-z ,]+\) ")
SENSE_HASHES = "MATCH (sense:Sense) RETURN elementId(sense), sense.hash"
SETTINGS = Settings.from_env()


def dump_of_2018(folder):
    return next(folder.glob("wiktionary-dump/*2018*"))


def english_pages(path):
    request = sources.Request(path, SETTINGS, sources.describe("wiktionary"))
    return [page for page in read_pages(request, bool, request.skipped) if "==English==" in page.text]


def clean(folder):
    """Markup left and definitions lost, beside mwparserfromhell's own `strip_code` on the same lines."""
    for path in [*folder.glob("wiktionary-dump/*.xml.bz2"), *folder.glob("wiktionary-senses/*.bz2")]:
        started, count, leftovers = time.process_time(), 0, 0
        reading = sources.read("wiktionary", path, SETTINGS)
        for entry in reading.entries:
            count += len(entry.senses)
            leftovers += sum(bool(LEFTOVER.search(sense.definition)) for sense in entry.senses)
        print(
            f"{path.name}: {count:,} senses in {time.process_time() - started:.1f} CPU s, {leftovers} with "
            f"markup or a label left, {reading.skipped['senses with no definition']} lines with no definition"
        )
    sections = (
        re.split(r"\n==[^=]", page.text.partition("==English==")[2])[0]
        for page in english_pages(dump_of_2018(folder))
    )
    lines = [line for section in sections for line in re.findall(r"^#+([^#:*].*)", section, re.M)]
    emptied = sum(not mwparserfromhell.parse(line).strip_code().strip(" .") for line in lines)
    print(f"baseline: strip_code empties {emptied} of the 2018 dump's {len(lines):,} definition lines")


def dump(folder):
    """Time and memory on the 2018 sample repeated, beside decompression alone."""
    packed = dump_of_2018(folder).read_bytes()
    head, mark, rest = bz2.decompress(packed).partition(b"<page>")
    pages = (mark + rest).removesuffix(b"\n").removesuffix(b"</mediawiki>")
    stream = bz2.compress(pages)
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch, "dump.xml.bz2")
        for copies in 1, 10:
            path.write_bytes(bz2.compress(head) + stream * copies + bz2.compress(b"</mediawiki>"))
            for name, work in {
                "bzip2 alone": lambda: sum(map(len, bz2.open(path))),  # noqa: SIM115
                "no page wanted": lambda: _drain(path, set()),
                "all pages": lambda: _drain(path, None),
            }.items():
                seconds, peak = _measure(work)
                size = copies * len(pages) / 1e6
                print(
                    f"{size:.0f} MB, {name}: {size / seconds:.1f} MB a CPU second, peak {peak / 1e6:.0f} MB"
                )


def _drain(path, words):
    for _ in sources.read("wiktionary", path, SETTINGS, words=words).entries:
        pass


def _measure(work):
    worker, peak, started = threading.Thread(target=work), 0, time.process_time()
    worker.start()
    while worker.is_alive():
        peak = max(peak, psutil.Process().memory_info().rss)
        worker.join(0.05)
    return time.process_time() - started, peak


def recrawl(folder):
    """Requests to a real MediaWiki that holds the 2018 sample, at the published rate."""
    path = dump_of_2018(folder)
    titles = [page.title for page in english_pages(path)]
    expected = {
        s.definition for entry in sources.read("wiktionary", path, SETTINGS).entries for s in entry.senses
    }
    with tempfile.TemporaryDirectory() as scratch:
        settings = replace(SETTINGS, home=Path(scratch, "home"), neo4j_uri=None, default_sources=())
        Path(scratch, "dump.xml").write_bytes(bz2.decompress(path.read_bytes()))
        with MediaWiki(unpack(settings.cache), Path(scratch)) as wiki, wiki.front() as site:
            wiki.import_dump(Path(scratch, "dump.xml"))
            job = Crawl("wiktionary", words=titles, site=site.url, contact="benchmark@example.org")
            with connect(settings) as graph:

                def run(name):
                    site.visits.clear()
                    before, started = set(map(tuple, graph.execute(SENSE_HASHES))), time.perf_counter()
                    report = crawl(graph, settings, job)
                    written = set(map(tuple, graph.execute(SENSE_HASHES))) - before
                    print(
                        f"{name}, {len(titles):,} pages: {len(site.visits)} requests, "
                        f"{len(written):,} senses written, {len(report.errors)} errors, "
                        f"{time.perf_counter() - started:.1f} s"
                    )

                run("first crawl")
                found = {row[0] for row in graph.execute("MATCH (sense:Sense) RETURN sense.definition")}
                print(f"the same definitions as the dump: {found == expected}")
                run("recrawl")
                wiki.claim_pages(9_000_000)
                run("recrawl of a wiki too large to list")


if __name__ == "__main__":
    parts = {part.__name__: part for part in (dump, clean, recrawl)}
    for name in sys.argv[2:] or parts:
        parts[name](Path(sys.argv[1]))
