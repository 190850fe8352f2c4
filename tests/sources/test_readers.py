import gzip
import os
import re
import subprocess
import sys
from collections import Counter
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from source_samples import FOLDOC, GCIDE, GLOSSARY, LMF, TEI, write_dictd, write_nkjp_text

from kg import sources
from kg.errors import InputError, LimitError
from kg.formats.tables import write_table
from kg.records import Word
from kg.settings import Settings
from kg.sources.corpora import read_tagged
from kg.sources.dictd import gcide, plain
from kg.sources.ili import read_map
from kg.sources.spacing import join_tokens

quick = settings(max_examples=60, suppress_health_check=list(HealthCheck))


def senses(entries):
    return [sense for entry in entries for sense in entry.senses]


def brief(entries):
    return [(sense.words[0].form, sense.pos, sense.definition) for sense in senses(entries)]


def test_a_glossary_gives_its_rows(read):
    noun, verb, language = senses(read("table", "g.csv", GLOSSARY)[1])
    assert (noun.local_id, noun.pos, noun.examples) == ("7", "n", ("Take the lock.", "Drop the lock."))
    assert noun.words == (Word("lock", 1), Word("mutex", 1), Word("latch", 1))
    assert (verb.pos, verb.words, language.pos, language.local_id) == ("v", (Word("lock", 1),), "x", None)
    assert brief(read("table", "g.csv", words={"c++"})[1]) == [("C++", "x", "A programming language.")]


def test_padding_and_colour_codes_are_no_part_of_a_cell(read):
    rows = "lemma,definition\nlock\0,\x1b[32mA\u00a0flag.\x1b[0m\n"
    assert brief(read("table", "g.csv", rows)[1]) == [("lock", "x", "A flag.")]


def test_json_lines_may_hold_lists_and_numbers(read):
    line = '{"Term": "2,4-D", "Meaning": "A weedkiller.", "id": 12, "aliases": ["a, b"], "examples": null}'
    [sense] = senses(read("table", "g.jsonl", line)[1])
    assert (sense.local_id, [word.form for word in sense.words]) == ("12", ["2,4-D", "a, b"])


def test_rows_are_joined_skipped_or_refused(read):
    rows = "id,lemma,definition\n1,car,A vehicle.\n1,auto,A vehicle.\n1,car,A vehicle.\n2,van,\n3,,Nothing.\n"
    reading, [entry] = read("table", "g.csv", rows)
    assert [word.form for word in entry.senses[0].words] == ["car", "auto"]
    assert reading.skipped == Counter(
        {"repeated rows": 1, "rows with no definition": 1, "rows with no lemma": 1}
    )
    with pytest.raises(InputError, match="line 7: the id '1' is on line 2"):
        read("table", "g.csv", rows + "1,bus,Another.\n")


CELLS = st.text(st.characters(categories=["L", "N"], include_characters=" ,;\"'{}$"), max_size=12).map(
    lambda text: " ".join(f"x{text}".split())
)


@quick
@given(
    st.lists(st.tuples(CELLS, CELLS), min_size=1, max_size=4, unique=True), st.sampled_from(["csv", "jsonl"])
)
def test_any_text_in_a_table_is_read_back(read, tmp_path, rows, extension):
    write_table(tmp_path / f"any.{extension}", ["lemma", "definition"], rows)
    assert brief(read("table", f"any.{extension}")[1]) == [(lemma, "x", text) for lemma, text in rows]


def test_a_wordnet_gives_synsets_and_each_relation_once(read):
    reading, entries = read("lmf", "wn.xml", LMF)
    source, (wolf, animal, undefined, _) = reading.source, senses(entries)
    assert (source.name, source.version, source.licence, source.language) == (
        "Tiny WordNet",
        "2",
        "CC0",
        "en",
    )
    assert wolf.words == (Word("wolf", 1, 3, "wolf-1", ("wolves",)),)
    assert (wolf.ili, wolf.category, wolf.examples) == ("i46505", "noun.animal", ("the wolf howled",))
    assert (undefined.definition, undefined.ili, undefined.words[0].rank, animal.ili) == (
        "wolf",
        None,
        2,
        None,
    )
    assert {(sense.local_id, *relation) for sense in senses(entries) for relation in sense.relations} == {
        ("t-1", "HYPERNYM", "t-2"),
        ("t-4", "HYPERNYM", "t-2"),
        ("t-1", "ANTONYM", "t-4"),
    }
    assert reading.skipped.total() == 1
    assert read("lmf", "wn.xml.gz", gzip.compress(LMF.replace("\n", "\r\n").encode("utf-16")))[1] == entries
    with pytest.raises(InputError, match="only in en-GB"):
        read("lmf", "wn.xml", language="sl")


def test_reading_a_wordnet_leaves_nothing_in_the_home(tmp_path):
    (tmp_path / "wn.xml").write_text(LMF, "utf-8")
    code = "from kg.sources import *; print(len([*read('lmf', Path('wn.xml'), None).entries]))"
    home = {"HOME": str(tmp_path), "USERPROFILE": str(tmp_path)}
    result = subprocess.run(
        [sys.executable, "-c", code], cwd=tmp_path, env=os.environ | home, capture_output=True
    )
    assert (result.stdout.strip(), os.listdir(tmp_path)) == (b"4", ["wn.xml"])  # noqa: PTH208


def test_a_tei_dictionary_gives_nested_entries_and_sub_senses(read):
    reading, entries = read("tei", "d.xml", TEI)
    source = reading.source
    assert (source.name, source.version, source.language) == ("Kleines Lexikon", "3", "de")
    assert source.licence == "https://example.org/free"
    assert brief(entries) == [
        ("Bank", "n", "langer Sitz"),
        ("Bank", "n", "Sitz der Richter"),
        ("Bank", "n", "Geldhaus"),
        ("lange Bank", "x", "back burner"),
        ("laut", "a", "gut zu hören"),
    ]
    seat, bench, house = entries[0].senses
    assert (seat.local_id, seat.labels, seat.examples) == ("bank.1", ("Möbel",), ("auf der Bank",))
    assert (bench.parent, house.parent, house.words) == (0, None, (Word("Bank", 3, inflections=("Bänke",)),))
    assert reading.skipped == Counter({"senses with no definition": 1})


@pytest.mark.parametrize(("kind", "text", "word"), [("tei", TEI, "Geldhaus"), ("lmf", LMF, "a wild dog")])
def test_xml_readers_resolve_no_external_entity(read, tmp_path, kind, text, word):
    (tmp_path / "secret").write_text("secret")
    declaration = f'<!DOCTYPE x [<!ENTITY e SYSTEM "{(tmp_path / "secret").as_uri()}">]>'
    body = re.sub(r"<[?!].*\n", "", text).replace(word, "&e;")
    with pytest.raises(InputError):
        read(kind, "d.xml", declaration + body)


def test_deep_nesting_is_refused(read):
    with pytest.raises(LimitError, match="nested"):
        read("tei", "d.xml", TEI.replace("<def>Geldhaus</def>", "<sense>" * 300 + "</sense>" * 300))
    with pytest.raises(LimitError, match="nested"):
        read("lmf", "d.xml", LMF.replace("</Lexicon>", '<Synset id="a" ili="">' * 300 + "</Synset>" * 300))


def test_a_file_that_expands_too_far_is_refused_before_any_row_is_read(tmp_path):
    (tmp_path / "g.csv.gz").write_bytes(gzip.compress(b"a,b\n" * (1 << 18)) * 300)
    with pytest.raises(LimitError, match="expands past"):
        sources.read("table", tmp_path / "g.csv.gz", Settings(tmp_path, tmp_path))


@pytest.mark.parametrize(("kind", "text"), [("tei", TEI), ("lmf", LMF)], ids=["tei", "lmf"])
@quick
@given(st.data())
def test_damaged_xml_is_refused_or_read_cleanly(read, kind, text, data):
    parts = re.split(r'( \w+="[^"]*"|<\w+>[^<]*</\w+>|<[^<>]*/>)', text)
    del parts[data.draw(st.integers(0, len(parts) - 1))]
    with suppress(InputError):
        assert all(
            sense.definition and sense.words for sense in senses(read(kind, "d.xml", "".join(parts))[1])
        )
    with pytest.raises(InputError):
        read(kind, "d.xml", text[: data.draw(st.integers(0, len(text) - 3))])


def test_gcide_entries_become_clean_senses(read, tmp_path):
    write_dictd(tmp_path / "g", GCIDE)
    _, entries = read("dictd", "g")
    assert brief(entries) == [
        ("wuzzle", "n", "A small burrowing beast whose larvae glow"),
        ("wuzzle", "n", "A muted horn."),
        ("wuzzle", "n", "Its sound."),
        ("wuzzle hole", "x", "a narrow shaft."),
        ("wuzzle out", "v", "to dig free."),
        ("wozzle", "v", "imp. of Wuzzle."),
    ]
    beast, _, sound = entries[0].senses
    assert beast.words == (Word("wuzzle", 1, inflections=("wuzzlen",)), Word("wuzle", 1))
    assert beast.examples == (
        "a tame wuzzle",
        "the café wuzzle",
        "A wuzzle fair.",
        "The wuzzle digs by night.",
    )
    assert (set(beast.labels), sound.labels) == ({"Zool.", "Obs."}, ("Mus.",))
    assert entries[-1].senses[0].form_of == "wuzzle"


def test_foldoc_entries_become_clean_senses(read, tmp_path):
    write_dictd(tmp_path / "f", FOLDOC | {"odd": b"odd\n\n   Not \xff UTF-8.\n"})
    reading, entries = read("dictd", "f.dict.dz")
    source = reading.source
    assert (source.name, source.version, source.licence) == ("Tiny Computing", "2 May 2020", "GFDL")
    assert [(sense.definition, sense.labels) for sense in senses(entries)] == [
        ("One flow of control in a program, by A. Person.", ("parallel", "jargon")),
        ("topic strand: A chain of replies.", ("messaging",)),
        ("A chain of replies.", ("messaging",)),
        ("Not \ufffd UTF-8.", ()),
    ]
    assert entries[0].senses[1].words == (Word("Strand", 2), Word("stranded", 2))


def test_a_dictd_database_must_be_whole(read, tmp_path):
    write_dictd(tmp_path / "f", FOLDOC)
    data = tmp_path / "f.dict.dz"
    for damaged in data.read_bytes()[:-20], gzip.compress(b"short"):
        data.write_bytes(damaged)
        with pytest.raises(InputError, match="whole copy"):
            read("dictd", "f.index")
    write_dictd(tmp_path / "f", FOLDOC)
    data.write_bytes(gzip.decompress(data.read_bytes()).replace(b"\n", b"\r\n"))
    with pytest.raises(InputError, match="entries have moved"):
        read("dictd", "f.index")
    data.unlink()
    with pytest.raises(InputError, match="put both there"):
        read("dictd", "f.index")


@pytest.mark.skipif(not Path("/usr/share/dictd/foldoc.index").exists(), reason="needs Debian's dict-foldoc")
def test_the_real_foldoc(read):
    reading, entries = read("dictd", "/usr/share/dictd/foldoc.index")
    assert len(entries) > 11_500 and reading.source.licence == "GFDL"
    [thread] = (entry for entry in entries if entry.title == "thread")
    assert thread.senses[0].definition.startswith("multithreading: Sharing")
    [kernel] = (entry for entry in entries if entry.title == "kernel")
    assert [sense.labels for sense in kernel.senses] == [("operating system",), ("language",)]
    assert sum(sense.definition.startswith("<") for sense in senses(entries)) < 10


PIECES = [
    "A \\A\\",
    ", n. ",
    "[",
    "]",
    "(",
    ")",
    "{b}",
    "{",
    "\n   1. ",
    "\n      (a) ",
    "\n\n   ",
    "--C",
    '"',
    "<x> ",
]


@settings(quick, max_examples=200)
@given(st.lists(st.sampled_from([*PIECES, "word ", "; as, "]) | st.text(max_size=3)).map("".join))
def test_dictd_parsers_give_whole_senses_from_any_text(text):
    for entry in *gcide.parse(f"A \\A\\ {text}", Counter()), *plain.parse_all([(["a"], text)], Counter()):
        for at, sense in enumerate(entry.senses):
            assert sense.words and sense.definition == " ".join(sense.definition.split()) != ""
            assert sense.parent is None or sense.parent < at


def test_nkjp_joins_senses_to_forms_and_names_a_broken_file(tmp_path, read):
    castle = ("Zamki", "zamek:subst:pl:nom:m3", "zamek.1")
    write_nkjp_text(tmp_path / "n/010", castle, (":", "::interp", None), ("stoją", "stać:fin:pl", None))
    write_nkjp_text(tmp_path / "n/020", ("Nic", "nic:subst:sg", None))
    write_nkjp_text(tmp_path / "n/030", castle)
    (tmp_path / "n/030/ann_senses.xml").write_text("<cut")
    skipped = Counter()
    first, second = read_tagged(tmp_path / "n", None, Settings(tmp_path, tmp_path), skipped)
    [sentence] = first.sentences
    assert (sentence.text, sentence.lemmas) == ("Zamki: stoją", ("zamek", ":", "stać"))
    assert (sentence.tags, sentence.marks[0].keys) == (("NOUN", "PUNCT", "VERB"), ("zamek.1",))
    assert not second.sentences[0].marks
    assert [str(Path("030/ann_senses.xml")) in reason for reason in skipped] == [True]
    assert brief(read("nkjp", "n")[1]) == [("zamek", "n", "zamek.1")]
    (tmp_path / "n/NKJP_WSI.xml").write_text(
        '<b><entry><sense xml:id="zamek.1"><def>budowla</def></sense></entry></b>'
    )
    assert brief(read("nkjp", "n")[1]) == [("zamek", "n", "budowla")]


def test_the_interlingual_map_names_satellites_as_adjectives(tmp_path):
    path = tmp_path / "map.tab"
    path.write_text("ili\tsynset\ni1\t00001740-a\n\ni9\t00003553-s\n")
    assert read_map(path) == {"00001740-a": "i1", "00003553-a": "i9"}
    path.write_text("i1\t00001740-a\ni9\t0000")
    with pytest.raises(InputError, match="line 2"):
        read_map(path)


@quick
@given(st.lists(st.sampled_from(["``", "''", "(", ",", "n't"]) | st.text(min_size=1, max_size=4)))
def test_joined_tokens_stand_at_their_offsets(forms):
    text, starts, tokens = join_tokens(forms)
    assert [text[at : at + len(token)] for at, token in zip(starts, tokens, strict=True)] == list(tokens)


@pytest.mark.parametrize("kind", ["table", "tei", "lmf", "dictd", "corpus", "nkjp", "wordnet", "semcor"])
def test_the_wrong_kind_of_file_gets_a_message(read, kind):
    with pytest.raises(InputError, match="picture"):
        read(kind, "picture.png", b"\x89PNG\r\n\x1a\n\x00\x00\xff")
