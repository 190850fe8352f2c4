"""Each stated limit, through the real command, under a cap on address space and time. Linux only.

python benchmarks/limits.py [WORD]...    all cases, in about six minutes, or those whose names have a WORD

A case runs at a tenth of its limit, just below it, and far past it. Tagging uses the snapshot of KG_HOME.
Loads go to a scratch home, whose Neo4j runs outside the cap, with its usual heap. It needs 3 GB of disk.
"""

import gzip
import os
import resource
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import NamedTuple
from zipfile import ZIP_DEFLATED, ZipFile

from kg.formats.rows import print_rows
from kg.formats.tables import write_table
from kg.graph.connection import connect
from kg.graph.server import LocalServer
from kg.settings import Settings
from kg.tagger import open_snapshot

sys.path.insert(0, str(Path(__file__).parent.parent / "tests"))
from crawl_samples import CONTACT
from loopback_site import Reply, Site
from source_samples import dictd_number

ADDRESS_SPACE = 6 << 30
SECONDS = 150
MB = 1 << 20
PROSE = "The crane waded through the marsh while the bank raised its rates and the dogs barked at cats. "
TAG = "tag --method combined --format key -i"
LMF = '<LexicalResource><Lexicon id="t" label="T" language="en" email="a" license="b" version="1">'
LMF_END = "</Lexicon></LexicalResource>"
LMF_WORD = (
    '<LexicalEntry id="w{n}"><Lemma writtenForm="w{n}" partOfSpeech="n"/><Sense id="s{n}" synset="y{n}"/>'
    f'</LexicalEntry>\n<Synset id="y{{n}}" ili="" partOfSpeech="n"><Definition>{PROSE}</Definition>'
    f'<Example>{PROSE * 4}</Example><SynsetRelation relType="hypernym" target="y0000000"/></Synset>\n'
)
PAGE = "<mediawiki><page><title>crane</title><ns>0</ns><revision><id>1</id><text>==English==\n===Noun===\n"
PAGE_END = "</text></revision></page></mediawiki>"


def times(unit, count):
    """`unit` so many times, in chunks, with each `{n}` numbered."""
    step = MB // len(unit) + 1
    for first in range(0, count, step):
        numbers = range(first, min(first + step, count))
        yield (
            "".join(unit.replace("{n}", f"{n:07}") for n in numbers) if "{n}" in unit else unit * len(numbers)
        )


def filling(unit, size):
    return times(unit, size // len(unit.replace("{n}", "0" * 7)))


def write(path, *parts):
    with path.open("w", encoding="utf-8") as file:
        file.writelines(chain.from_iterable([part] if isinstance(part, str) else part for part in parts))


def packed(path, head, unit, size):
    """gzip allows one member after another, so a megabyte is compressed only once."""
    path.write_bytes(
        gzip.compress(head.encode()) + gzip.compress("".join(filling(unit, MB)).encode()) * (size // MB)
    )


def workbook(path, size):
    write_table(path, ["text", "notes"], [["dogs bark", "none"]])
    with ZipFile(path) as book:
        members = {name: book.read(name) for name in book.namelist()}
    cell = '<c t="inlineStr"><is><t>{}</t></is></c>'
    row = f"<row>{cell.format('dogs bark')}{cell.format('x' * 30_000)}</row>"
    with ZipFile(path, "w", ZIP_DEFLATED) as book:
        for name, content in members.items():
            head, end, tail = content.partition(b"</sheetData>")
            with book.open(name, "w", force_zip64=True) as member:
                member.writelines(
                    chain([head], map(str.encode, filling(row, size) if end else ()), [end, tail])
                )


def dictd(path, head, unit, entry_size, count):
    entry = head + "".join(filling(unit, entry_size))
    write(path.with_suffix(".dict"), times(entry, count))
    size = dictd_number(len(entry))
    write(path, (f"w{n}\t{dictd_number(n * len(entry))}\t{size}\n" for n in range(count)))


def reworded(path, count):
    for name, change in ("old.csv", "crane"), (path.name, "heron"):
        definition = PROSE.replace("crane", change) * 10
        write(path.with_name(name), "lemma,definition\n", times(f"crane,{{n}} {definition}\n", count))
    return f"add table {path.with_name('old.csv')}"


class Case(NamedTuple):
    """`make` writes the file for a size. It may return a command that must run first."""

    name: str
    command: str
    file: str
    below: int
    past: int | None
    make: Callable[[Path, int], str | None]


CASES = [
    Case("text, one word", TAG, "a.txt", 60 * MB, None, lambda p, n: write(p, filling("a", n))),
    Case(
        "line",
        TAG.replace("combined", "first-sense"),
        "a.jsonl",
        63 * MB,
        1000 * MB,
        lambda p, n: write(p, '{"text": "', filling(PROSE, n), '"}\n'),
    ),
    Case(
        "cell",
        TAG,
        "a.csv",
        63 * MB,
        1000 * MB,
        lambda p, n: write(p, 'text,notes\ndogs bark,"', filling(PROSE + "\n", n), '"\n'),
    ),
    Case(
        "row of many cells",
        TAG,
        "a.csv",
        63 * MB,
        1000 * MB,
        lambda p, n: write(p, "text,notes\ndogs bark", filling(",", n), "\n"),
    ),
    Case(
        "CoNLL-U line",
        TAG,
        "a.conllu",
        63 * MB,
        1000 * MB,
        lambda p, n: write(p, "1\t", filling("a", n), "\t_" * 8 + "\n"),
    ),
    Case(
        "CoNLL-U sentence",
        TAG,
        "a.conllu",
        9_999,
        10**7,
        lambda p, n: write(p, times("{n}\tbank\tbank\tNOUN" + "\t_" * 6 + "\n", n)),
    ),
    Case(
        "XML sentence",
        TAG,
        "a.xml",
        9_999,
        10**7,
        lambda p, n: write(
            p,
            "<corpus><sentence>",
            times('<instance id="{n}" pos="NOUN">bank</instance>', n),
            "</sentence></corpus>",
        ),
    ),
    Case(
        "XML element",
        "add tei --dry-run",
        "a.xml",
        15 * MB,
        1000 * MB,
        lambda p, n: write(
            p, "<TEI><entry><form><orth>a</orth></form><def>b</def>", filling("<lb/>", n), "</entry></TEI>"
        ),
    ),
    Case(
        "XML nesting",
        "add tei --dry-run",
        "a.xml",
        250,
        10**7,
        lambda p, n: write(
            p,
            "<TEI><entry><form><orth>a</orth></form>",
            times("<sense><def>b</def>", n),
            times("</sense>", n),
            "</entry></TEI>",
        ),
    ),
    Case(
        "XML nesting, WN-LMF",
        "add lmf --dry-run",
        "a.xml",
        250,
        10**7,
        lambda p, n: write(
            p,
            LMF,
            '<LexicalEntry id="a"><Lemma writtenForm="a" partOfSpeech="n"/>',
            '<Sense id="b" synset="c"/></LexicalEntry>',
            times('<Synset id="c" ili="">', n),
            times("</Synset>", n),
            LMF_END,
        ),
    ),
    Case(
        "expansion, tag",
        TAG,
        "a.jsonl.gz",
        255 * MB,
        10_000 * MB,
        lambda p, n: packed(p, "", f'{{"text": "dogs bark", "notes": "{"x" * 10_000}"}}\n', n),
    ),
    Case(
        "expansion, add",
        "add table --dry-run",
        "a.csv.gz",
        255 * MB,
        10_000 * MB,
        lambda p, n: packed(p, "lemma,definition\n", f"crane,{PROSE}\n", n),
    ),
    Case("expansion, workbook", TAG, "a.xlsx", 250 * MB, 1000 * MB, workbook),
    Case(
        "headword",
        "add table",
        "a.csv",
        1_000,
        60 * MB,
        lambda p, n: write(p, "lemma,definition\ncrane,a bird\n", filling("a", n), ",a long word\n"),
    ),
    Case(
        "entry, senses",
        "add table",
        "a.csv",
        20_000,
        2_000_000,
        lambda p, n: write(p, "lemma,definition\n", times("crane,bird number {n}\n", n)),
    ),
    Case(
        "entry, size",
        "add table",
        "a.csv",
        31 * MB,
        1000 * MB,
        lambda p, n: write(p, "lemma,definition\n", filling(f"crane,{{n}} {PROSE * 10_000}\n", n)),
    ),
    Case("reworded senses", "add table --dry-run --force", "a.csv", 500, 5_000, reworded),
    Case(
        "WN-LMF file",
        "add lmf --dry-run",
        "a.xml",
        510 * MB,
        2000 * MB,
        lambda p, n: write(p, LMF, filling(LMF_WORD, n), LMF_END),
    ),
    Case(
        "dictd database",
        "add dictd --dry-run",
        "a.index",
        1000 * MB,
        2000 * MB,
        lambda p, n: dictd(p, "\n   A bird.\n\n", f"   {PROSE}\n", 20_000, n // 20_000),
    ),
    Case(
        "dictd entry",
        "add dictd --dry-run",
        "a.index",
        250_000,
        100 * MB,
        lambda p, n: dictd(p, "Crane \\Crane\\, n.\n", "   1. (Zool.) A bird [Obs. --Anon.\n\n", n, 1),
    ),
    Case(
        "wiki page, Wiktionary",
        "add wiktionary --all --dry-run",
        "a.xml",
        9_900_000,
        1000 * MB,
        lambda p, n: write(
            p, PAGE, filling(f"# {{{{lb|en|rare}}}} A [[bird]] {{n}}. {PROSE * 10}\n", n), PAGE_END
        ),
    ),
    Case(
        "wiki page, Wikipedia",
        "add wikipedia --all --dry-run",
        "a.xml",
        9_900_000,
        1000 * MB,
        lambda p, n: write(p, PAGE.partition("==")[0], filling(f"A [[crane]] is. {PROSE}\n\n", n), PAGE_END),
    ),
    Case(
        "wiki line",
        "add wiktionary --all --dry-run",
        "a.xml",
        19_900,
        5 * MB,
        lambda p, n: write(p, PAGE, "# ", filling("{{l|en|[[a]]}} ", n), PAGE_END),
    ),
    Case(
        "saved page",
        "add macmillan --dry-run",
        "a.html",
        8 * MB - 1000,
        1000 * MB,
        lambda p, n: write(
            p,
            '<h1><b class="BASE">a</b></h1><div id="entryContent">',
            filling(f'<div class="SENSE-BODY"><i class="DEFINITION">{PROSE * 5}</i></div>\n', n),
        ),
    ),
    Case(
        "reply",
        f"crawl wiktionary --all --dry-run --pace 0 --contact {CONTACT} --site",
        "reply.json",
        63 * MB,
        1000 * MB,
        lambda p, n: write(p, '{"query": {"pages": []}, "notes": "', filling(PROSE, n), '"}'),
    ),
]


def run(arguments, home):
    def capped():
        resource.setrlimit(resource.RLIMIT_AS, (ADDRESS_SPACE, ADDRESS_SPACE))

    env = os.environ | {"KG_HOME": str(home), "KG_DEFAULT_SOURCES": "", "NEO4J_URI": ""}
    # A child's peak counts its parent's memory at the fork, so this process holds no input.
    with tempfile.TemporaryFile("w+") as log:
        start = time.perf_counter()
        command = [sys.executable, "-m", "kg", *arguments]
        child = subprocess.Popen(command, env=env, stdout=subprocess.DEVNULL, stderr=log, preexec_fn=capped)
        timer = threading.Timer(SECONDS, child.kill)
        timer.start()
        _, status, used = os.wait4(child.pid, 0)
        timer.cancel()
        log.seek(0)
        said = log.read(10_000)
    code = os.waitstatus_to_exitcode(status)
    outcome = "timed out" if code < 0 else "CRASHED" if "Traceback" in said else "refused" if code else "done"
    return {
        "outcome": outcome,
        "seconds": round(time.perf_counter() - start, 1),
        "MB": used.ru_maxrss >> 10,
        "message": said.strip().split("\n")[-(outcome == "CRASHED")][-150:] if code else "",
    }


def trial(case, size, scratch, snapshot):
    with connect(scratch) as graph:
        graph.execute("MATCH (n) WHERE NOT n:KgSchema DETACH DELETE n", write=True)
    with tempfile.TemporaryDirectory() as folder:
        path, arguments = Path(folder, case.file), case.command.split()
        if first := case.make(path, size):
            run(first.split(), scratch.home)
        if arguments[0] == "crawl":
            with Site(lambda visit: Reply(path.read_bytes())) as site:
                return run([*arguments, site.url], scratch.home)
        return run([*arguments, path, *["--snapshot", snapshot] * (arguments[0] == "tag")], scratch.home)


def main(words):
    settings, rows = Settings.from_env(), []
    snapshot = open_snapshot(settings)
    with tempfile.TemporaryDirectory() as home:
        scratch = replace(settings, home=Path(home), neo4j_uri=None)
        (scratch.home / "kernels").symlink_to(settings.home / "kernels")
        server = LocalServer(scratch)
        server.keep_running()
        try:
            for case in CASES:
                if not words or any(word in case.name for word in words):
                    for size in filter(None, (case.below // 10, case.below, case.past)):
                        rows.append(
                            {"limit": case.name, "size": size, **trial(case, size, scratch, snapshot.path)}
                        )
                        print(*rows[-1].values(), sep="  ", file=sys.stderr)
        finally:
            server.stop()
    print_rows(rows)


if __name__ == "__main__":
    main(sys.argv[1:])
