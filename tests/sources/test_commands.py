import json
from dataclasses import replace

import pytest
from click.testing import CliRunner
from source_samples import GLOSSARY, LMF, TEI, write_nkjp_text

from kg import sources
from kg.cli import kg
from kg.errors import InputError, StoreError
from kg.graph import loading
from kg.graph.removal import remove
from kg.graph.sync import stored_source, sync
from kg.records import Entry, Sense, Word


def run(*arguments):
    return CliRunner().invoke(kg, list(map(str, arguments)), catch_exceptions=False).stdout


def test_an_added_glossary_is_published_and_a_removed_one_is_gone(settings, tmp_path):
    (tmp_path / "g.csv").write_text(GLOSSARY)
    (tmp_path / "wn.xml").write_text(LMF)
    assert "4 senses added" in run("add", "lmf", tmp_path / "wn.xml")
    assert "3 senses added" in run("add", "table", tmp_path / "g.csv", "--name", "acme", "--dry-run")
    assert "3 senses added" in run("add", "table", tmp_path / "g.csv", "--name", "acme")
    assert json.loads(run("senses", "mutex", "--format", "jsonl"))["id"] == "acme:7"
    assert "3 retired" in run("remove", "acme")
    with pytest.raises(InputError, match="acme"):
        run("tag", "mutex", "--inventory", "acme")


def test_a_removal_that_was_cut_short_is_finished(graph, settings, tmp_path):
    (tmp_path / "g.csv").write_text(GLOSSARY)
    run("add", "table", tmp_path / "g.csv", "--name", "acme")
    remove(graph, "acme")
    assert "gone from the graph already" in run("remove", "acme")
    with pytest.raises(InputError, match="no source is named"):
        run("remove", "acme")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["tabel", __file__], "choose one of"),
        (["table"], "needs a path"),
        (["table", "nowhere.csv"], "does not exist"),
        (["table", __file__, "--name", "a:b"], "cannot name a source"),
        (["table", __file__, "--language", "Slovene"], "language code"),
        (["lmf", __file__, "--words", __file__], "leave out --words"),
        (["wiktionary", __file__, "--words", __file__, "--all"], "contradict"),
    ],
)
def test_a_bad_request_is_refused_before_any_server_starts(arguments, message):
    with pytest.raises(InputError, match=message):
        run("add", *arguments)


def test_options_are_remembered_for_the_next_load(graph, settings, tmp_path):
    (tmp_path / "g.csv").write_text(GLOSSARY)
    loading.add(graph, settings, "table", tmp_path / "g.csv", language="SL", ordered=False, licence="ours")
    assert not loading.add(graph, settings, "table", tmp_path / "g.csv").has_changes
    stored = stored_source(graph, "table")
    assert (stored["language"], stored["ordered"], stored["licence"]) == ("sl", False, "ours")


def test_a_vast_source_covers_the_graphs_words_unless_told(graph, settings, tmp_path):
    (tmp_path / "g.csv").write_text(GLOSSARY)
    lines = (
        json.dumps({"word": word, "lang_code": "en", "pos": "noun", "senses": [{"glosses": ["A thing."]}]})
        for word in ("lock", "zebra")
    )
    (tmp_path / "w.jsonl").write_text("\n".join(lines))
    loading.add(graph, settings, "table", tmp_path / "g.csv")
    assert loading.add(graph, settings, "wiktionary", tmp_path / "w.jsonl").added == 1
    assert loading.add(graph, settings, "wiktionary", tmp_path / "w.jsonl", everything=True).added == 1
    assert not loading.add(graph, settings, "wiktionary", tmp_path / "w.jsonl", words={"lock"}).has_changes


def test_a_tei_dictionary_keeps_its_ids(graph, settings, tmp_path, ask):
    (tmp_path / "d.xml").write_text(TEI, "utf-8")
    loading.add(graph, settings, "tei", tmp_path / "d.xml")
    assert ask("MATCH (w)-[:HAS_SENSE]->(a)-[:SUBSENSE_OF]->(b) RETURN w.language, a.id, b.id") == [
        ("de", "tei:bank.1a", "tei:bank.1")
    ]


def test_nkjp_brings_its_own_senses_and_a_broken_file_retires_none(graph, settings, tmp_path, ask):
    for n in 1, 2, 3:
        write_nkjp_text(tmp_path / str(n), ("zamek", "zamek:subst:sg", f"zamek.{n}"))
    loading.add(graph, settings, "nkjp", tmp_path)
    (tmp_path / "2/ann_senses.xml").write_text("<cut")
    assert loading.add(graph, settings, "nkjp", tmp_path).errors
    assert ask("MATCH (g)-[:MEANS]->(s) RETURN g.doc, s.id") == [(n, f"nkjp:zamek.{n}") for n in "123"]


def tiny_wordnet(graph):
    senses = tuple(Sense("a", "able", (Word("able", 1),), f"0000{n}740-a") for n in (1, 2, 3))
    sync(graph, sources.describe("wordnet"), [Entry("adj.all", senses)])


def test_interlingual_ids_come_and_go(graph, settings, tmp_path, ask):
    path = tmp_path / "map.tab"
    tiny_wordnet(graph)
    path.write_text("i1\t00001740-a\ni2\t00002740-s\ni3\t00003740-a\n")
    assert loading.add(graph, settings, "ili", path).added == 3
    assert not loading.add(graph, settings, "ili", path).has_changes
    path.write_text("i7\t00001740-a\ni8\t00000008-a\ni9\t00000009-a\n")
    with pytest.raises(InputError, match=r"not in WordNet 3\.0"):
        loading.add(graph, settings, "ili", path)
    path.write_text("i1\t00001740-a\n")
    with pytest.raises(StoreError, match="--force"):
        loading.add(graph, settings, "ili", path)
    assert ask("MATCH (s:Sense) RETURN s.ili") == ["i1", "i2", "i3"]
    remove(graph, "ili")
    assert ask("MATCH (s:Sense) RETURN count(s), count(s.ili)") == [(3, 0)]


def test_a_default_source_is_loaded_once_resumed_and_never_brought_back(graph, settings, ask, monkeypatch):
    settings = replace(settings, default_sources=("wordnet",))
    monkeypatch.setattr(loading, "add", lambda graph, *_: tiny_wordnet(graph))
    assert [len(loading.load_defaults(graph, settings)) for _ in range(2)] == [1, 0]
    ask("MATCH (s:Source) SET s.loaded = false")
    assert len(loading.load_defaults(graph, settings)) == 1
    remove(graph, "wn30")
    assert loading.load_defaults(graph, settings) == []


@pytest.mark.shared
def test_an_elexis_inventory_and_its_corpus_load_as_they_are(graph, settings, shared, ask):
    stem = shared / "data/elexis-wsd/elexis-wsd-sl"
    inventory = stem.with_name(f"{stem.name}_sense-inventory.tsv.gz")
    assert loading.add(graph, settings, "table", inventory, language="sl").added == 10_983
    assert (
        loading.add(graph, settings, "corpus", stem.with_name(f"{stem.name}_corpus.conllu.gz")).added == 2_024
    )
    assert ask("MATCH ()-[m:MEANS]->() RETURN count(m)") == [14_795]


@pytest.mark.shared
def test_an_old_dump_then_a_new_one_gives_what_the_new_one_gives(graph, settings, shared, ask):
    old, new = sorted((shared / "pages/wiktionary-dump").glob("*.xml.bz2"))
    for name, path in ("both", old), ("both", new), ("alone", new):
        loading.add(graph, settings, "wiktionary", path, name=name, everything=True)
    query = (
        "MATCH (w)-[h:HAS_SENSE]->(s:Sense {source: $source})-[:HAS_GLOSS]->(g) "
        "RETURN w.lemma, w.pos, h.rank, g.n, g.text, COUNT { (s)-[:SUBSENSE_OF]->() }"
    )
    assert ask(query, source="both") == ask(query, source="alone") != []
