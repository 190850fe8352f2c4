import csv
import gzip
import io
import json
import os
import subprocess
from pathlib import Path

import pytest
from tagging_support import KG, objects, prose

from kg import Tagger
from kg.errors import InputError
from kg.formats.corpus import read_corpus
from kg.formats.terminal import TableWriter
from kg.formats.writer import Style, format_of

CONLLU = (
    "# newdoc id = d\n# sent_id = 1\n# note = kept\n"
    "1-2\tDogs've\t_\t_\t_\t_\t_\t_\t_\t_\n"
    "1\tDogs\tdog\tNOUN\tNNS\tNumber=Plur\t3\tnsubj\t_\tWSD=stale|Mine=1\n"
    "2\t've\thave\tAUX\t_\t_\t3\taux\t_\tWSD=stale\n"
    "2.1\tghost\tghost\tNOUN\t_\t_\t_\t_\t_\t_\n"
    "3\tzzz\tunicycle\tVERB\t_\t_\t0\troot\t_\t_\n\n"
    "# a closing remark\n\n"
)
XML = """<?xml version="1.0"?>
<corpus><text id="d0"><sentence><wf lemma="the" pos="DET">The</wf>
<instance id="d0.t0" lemma="dog" pos="NOUN">dogs</instance><wf lemma="bark" pos="VERB">bark</wf></sentence>
<sentence>
<instance id="d0.t1" lemma="guinea_pig" pos="NOUN">guinea pigs</instance></sentence></text></corpus>"""


def found(result):
    return [(row["doc"], row["text"]) for row in objects(result.stdout)]


def test_one_sentence_is_a_plain_table(tag):
    result = tag("dogs bark at cats")
    header, *rows = (line.split() for line in result.stdout.splitlines())
    assert header == ["start", "word", "sense", "conf", "definition"]
    assert [row[1] for row in rows] == ["dogs", "bark", "cats"]
    assert rows[0][:3] == ["0", "dogs", "dog.n.01"]
    assert "\x1b" not in result.stdout
    assert result.stderr == ""


@pytest.mark.parametrize("width", [40, 80])
def test_a_terminal_table_fits_its_width(tag, width):
    from kg.formats.documents import Piece
    from kg.spans import Block

    text = "dogs bark at cats"
    writer = TableWriter(Style("table", explain=True, single=True, width=width))
    lines = writer.render(Piece(Block(0, 0, text), True), Tagger.load().tag(text), None).decode().splitlines()
    assert max(map(len, lines[1:])) <= width
    assert "genus Canis" in " ".join(" ".join(lines).split())


def test_a_file_gives_what_the_library_gives_with_offsets_into_the_untouched_text(tag):
    text = "😀 " + prose(80_000).replace("\n", "\r\n")
    Path("a.txt").write_bytes(text.encode("utf-16"))
    result = tag("-i", "a.txt", "--format", "jsonl", "--method", "combined")
    tagger = Tagger.load("combined")
    assert objects(result.stdout) == [span.to_dict() | {"doc": "a.txt"} for span in tagger.tag(text)]
    assert all(text[row["start"] : row["end"]] == row["text"] for row in objects(result.stdout))
    assert tagger.snapshot.fingerprint in result.stderr


def test_folders_tables_and_archives_keep_their_ids(tag):
    Path("in/sub").mkdir(parents=True)
    Path("in/.hidden").write_text("secrets")
    Path("in/a.txt.gz").write_bytes(gzip.compress(b"dogs"))
    Path("in/b.csv").write_text('Export\nID;Text\n007;"the\ncats"\n;wolves\n')
    awkward = '},{"doc":'
    Path("in/sub/c.jsonl").write_text(
        f'{{"id": 0, "text": "deer"}}\n{json.dumps({"id": awkward, "text": "foxes"})}'
    )
    assert found(tag("-i", "in", "-f", "jsonl")) == [
        ("in/a.txt.gz", "dogs"),
        ("007", "cats"),
        ("in/b.csv:5", "wolves"),
        (0, "deer"),
        (awkward, "foxes"),
    ]


@pytest.mark.parametrize(
    ("stdin", "options", "doc"),
    [
        (b"dogs", [], "-"),
        (gzip.compress(b"dogs"), ["-"], "-"),
        (b"\ndogs\n", ["--read-as", "lines"], "-:2"),
        (b'{"id": "x", "text": "dogs"}\n', [], "x"),
        (b"url,story\nu,dogs\n", ["--column", "story", "--id-column", "url"], "u"),
        (b"1\tdogs\tdog\tNOUN\t_\t_\t_\t_\t_\t_\n", [], "-"),
    ],
)
def test_standard_input(tag, stdin, options, doc):
    assert found(tag("-f", "jsonl", *options, stdin=stdin)) == [(doc, "dogs")]


def test_empty_input_is_no_fault(tag):
    assert tag("").stdout == tag("-f", "jsonl", stdin=b"").stdout == ""
    assert tag("-f", "csv", stdin=b"").stdout.startswith("doc,start,")


def test_bad_documents_are_reported_and_the_rest_tagged(tag):
    Path("in").mkdir()
    Path("in/a.jsonl").write_bytes(b'{"text": "dogs"}\n{"text": \n{"text": 5}\n{"text": "cats"}\n')
    Path("in/b.txt").write_bytes(b"fine\ncaf\xe9 au lait")
    Path("in/c.bin").write_bytes(b"ELF" + bytes(500))
    Path("in/d.xml").write_text(XML.removesuffix("</sentence></text></corpus>"))
    Path("in/e.txt").write_text("wolves")
    result = tag("-i", "in", "-o", "out.jsonl", status=1)
    assert [row["text"] for row in objects(Path("out.jsonl").read_text())] == [
        "dogs",
        "cats",
        "dogs",
        "bark",
        "wolves",
    ]
    for place in "a.jsonl, line 2", "a.jsonl, line 3", "b.txt, line 2", "c.bin, line 1", "d.xml, line 5":
        assert place in result.stderr


def test_an_older_output_is_not_replaced_by_a_partial_one(tag):
    Path("out.jsonl").write_text("older")
    Path("a.txt.gz").write_bytes(gzip.compress(prose(200_000).encode())[:-100])
    assert (
        "incomplete-out.jsonl" in tag("-i", "a.txt.gz", "-o", "out.jsonl", "--method", "ppr", status=1).stderr
    )
    with pytest.raises(InputError, match="no such file"):
        tag("-i", "absent.txt", "-o", "out.jsonl")
    assert Path("out.jsonl").read_text() == "older"
    assert sorted(os.listdir()) == ["a.txt.gz", "incomplete-out.jsonl", "out.jsonl"]  # noqa: PTH208


@pytest.mark.parametrize(("source", "output"), [("a.csv", "./a.csv"), (".", "a.csv"), ("a.csv", "twin.csv")])
def test_the_output_never_overwrites_an_input(tag, source, output):
    Path("a.csv").write_text("text\ndogs\n")
    os.link("a.csv", "twin.csv")
    with pytest.raises(InputError, match="also an input"):
        tag("-i", source, "-o", output)
    assert Path("a.csv").read_text() == "text\ndogs\n"


def test_csv_is_safe_in_a_spreadsheet(tag):
    tag("-o", "out.csv.gz", "--explain", stdin=b'{"id": "=1+1", "text": "dogs"}')
    (row,) = csv.DictReader(io.StringIO(gzip.decompress(Path("out.csv.gz").read_bytes()).decode()))
    assert (row["doc"], row["name"], row["key"]) == ("'=1+1", "dog.n.01", "dog%1:05:00::")
    assert row["explanation"].startswith("rival: ")


def test_the_outputs_name_never_misleads(tag):
    tag("dogs", "-o", "out.tsv")
    (row,) = csv.DictReader(Path("out.tsv").read_text().splitlines(), delimiter="\t")
    assert row["name"] == "dog.n.01"
    with pytest.raises(InputError, match=r"cannot be written as \.xlsx"):
        format_of("out.xlsx")


def test_conllu_keeps_every_row_and_uses_the_given_lemmas(tag):
    broken = "1\tshort row\n\n"
    Path("a.conllu").write_text(broken + CONLLU)
    result = tag("-i", "a.conllu", "-f", "conllu", status=1)
    expected = CONLLU.replace("WSD=stale|Mine=1", "Mine=1|WSD=dog%1:05:00::").replace("WSD=stale", "_")
    assert result.stdout == broken + expected.replace("root\t_\t_", "root\t_\tWSD=unicycle%2:38:00::")
    assert "a.conllu, line 1" in result.stderr


def test_conllu_from_raw_text_reads_back(tag):
    tag("The dogs barked.\nWe fed a guinea\npig, too.", "-o", "out.conllu")
    (entry,) = read_corpus("out.conllu")
    assert [sentence.text for sentence in entry.sentences] == [
        "The dogs barked.",
        "We fed a guinea pig, too.",
    ]
    assert entry.sentences[0].marks[0].keys == ("dog%1:05:00::",)
    assert "guinea pig" in entry.sentences[1].lemmas


def test_keys_for_evaluation_xml_and_for_raw_text(tag):
    Path("x.data.xml").write_text(XML)
    first, second = tag("-i", "x.data.xml", "--format", "key").stdout.splitlines()
    assert first == "d0.t0 dog%1:05:00::"
    assert second.startswith("d0.t1 guinea_pig%1:")
    rows = objects(tag("-i", "x.data.xml", "--format", "jsonl").stdout)
    assert [(row["instance"], row["start"]) for row in rows] == [("d0.t0", 4), (None, 9), ("d0.t1", 14)]
    assert tag("the dogs", "--format", "key").stdout == "0:4-8 dog%1:05:00::\n"


def test_explain_and_min_confidence(tag):
    text = "She sat on the bank of the river and watched the water."
    rows = objects(tag(text, "--explain", "-f", "jsonl").stdout)
    bank = next(row for row in rows if row["text"] == "bank")
    assert bank["candidates"][0]["id"] == bank["id"] == bank["explanation"]["path"][-1]["id"]
    table = tag(text, "--explain").stdout
    assert all(f" {label} " in table for label in ("rival", "methods", "clues", "path"))
    sure = objects(tag(text, "--min-confidence", 0.9, "-f", "jsonl").stdout)
    assert 0 < len(sure) < len(rows)
    assert [row["start"] for row in sure] == [row["start"] for row in rows if row["confidence"] >= 0.9]


@pytest.mark.parametrize("word", ["Dogs", "4"])
def test_a_known_sense_is_kept(tag, word):
    rows = objects(tag("the dogs bark", "--known", f"{word}=frump.n.01", "-f", "jsonl").stdout)
    assert (rows[0]["name"], rows[0]["confidence"]) == ("frump.n.01", 1)
    with pytest.raises(InputError, match="no word or offset"):
        tag("the dogs bark", "--known", "dog=frump.n.01")


def test_an_open_pipe_is_answered_line_by_line_and_a_closed_one_is_quiet(tag):
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen([*KG, "tag", "--read-as", "lines", "-f", "jsonl"], **pipes) as process:
        for word in "dogs", "wolves":
            process.stdin.write(f"{word}\n".encode())
            process.stdin.flush()
            assert json.loads(process.stdout.readline())["text"] == word
        process.stdout.close()
        process.stdin.write(b"cats\n")
        process.stdin.close()
        assert process.stderr.read() == b""
