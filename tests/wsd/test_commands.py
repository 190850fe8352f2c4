import json

import numpy as np
import pytest
from pocket import command
from scipy import sparse

from kg import Tagger, pipeline, publishing
from kg.contents import Contents
from kg.errors import InputError, StoreError
from kg.graph.removal import remove

BOOTSTRAPPED = """
MATCH (gloss:Gloss)-[means:MEANS {origin: 'bootstrap'}]->(sense)
RETURN gloss.id, substring(gloss.text, means.start, means.end - means.start), sense.id
ORDER BY gloss.id, means.start
"""


def rows(*arguments):
    return [json.loads(line) for line in command(*arguments, "--format", "jsonl").splitlines()]


def states():
    return {row["id"]: row["state"] for row in rows("status")}


def test_an_edit_in_cypher_is_stale_until_the_next_build(built, graph):
    assert states() == {"notes": "current", "pocket": "current"}
    graph.execute("MATCH (g:Gloss {text: 'solid ground'}) SET g.text = 'dry ground'", write=True)
    assert states()["pocket"] == "stale"
    assert rows("senses", "land")[0]["definition"] == "solid ground"
    command("build")
    assert rows("senses", "pocket:land")[0]["definition"] == "dry ground"
    assert states()["pocket"] == "current"


@pytest.mark.parametrize("count", ["many", -1])
def test_a_bad_edit_is_named_and_the_snapshot_stays(built, graph, count):
    graph.execute("MATCH ()-[h:HAS_SENSE]->({id: 'pocket:land'}) SET h.count = $n", {"n": count}, write=True)
    with pytest.raises(StoreError, match="pocket:land"):
        command("build")
    assert Tagger.load().snapshot.fingerprint == built.fingerprint


def test_building_again_gives_the_same_snapshot(built, settings):
    assert built.fingerprint in command("build")
    (settings.home / "snapshots" / "index.json").write_text("{")
    assert built.fingerprint in command("build")


def test_a_build_skips_the_graph_only_when_nothing_can_have_changed(built, graph, settings, monkeypatch):
    reads, read = [], Contents.read
    monkeypatch.setattr(Contents, "read", lambda *arguments: reads.append(1) or read(*arguments))
    for _ in range(3):
        assert pipeline.build(graph, settings).fingerprint == built.fingerprint
    assert len(reads) == 1, "the first build wrote, so only the second could vouch for the graph"
    damaged = next(built.path.glob("lesk.weight.*"))
    damaged.write_bytes(damaged.read_bytes()[:-4] + b"oops")
    pipeline.build(graph, settings).verify()
    assert pipeline.build(graph, settings, ["notes"]).fingerprint != built.fingerprint


def test_an_edit_made_during_a_build_is_not_missed(built, graph, settings, monkeypatch):
    def fill_while_someone_edits(*arguments):
        graph.execute("MATCH (g:Gloss {text: 'solid ground'}) SET g.text = 'dry ground'", write=True)
        return publishing.fill(*arguments)

    monkeypatch.setattr(pipeline, "fill", fill_while_someone_edits)
    command("build")
    assert states()["pocket"] == "stale"
    command("build")
    assert rows("senses", "land")[0]["definition"] == "dry ground"


def test_a_removal_cut_short_before_publishing_is_finished_by_the_next(built, graph):
    remove(graph, "notes")
    command("remove", "notes")
    assert [source["id"] for source in Tagger.load().snapshot.manifest["sources"]] == ["pocket"]
    with pytest.raises(InputError, match="no source is named"):
        command("remove", "notes")


def test_without_leaves_a_source_out(built):
    command("build", "--without", "notes")
    assert Tagger.load().snapshot.parts["pocket"]["kind"] == "small order"
    assert states()["notes"] == "left out"
    with pytest.raises(InputError, match="nonesuch"):
        command("build", "--without", "nonesuch")


def test_scores_go_back_to_the_graph(built, graph):
    assert graph.execute("MATCH (s:Sense) RETURN sum(s.pagerank)")[0][0] == pytest.approx(1)
    for method in "ppr", "ppr-definitions":
        ranked = rows("rank", "fish in the river", "--word", "banks", "--write", "--method", method)
        stored = dict(map(tuple, graph.execute("MATCH (s:Sense) RETURN s.id, s.ppr")))
        assert sum(stored.values()) == pytest.approx(1)
        assert [row["ppr"] for row in ranked] == sorted((stored[row["id"]] for row in ranked), reverse=True)
    assert rows("rank", "fish in the river", "--word", "bank")[0]["id"] == "pocket:bank-river"


def test_the_exported_matrix_opens_in_scipy(built, tmp_path):
    command("build", "--export", tmp_path / "graph.npz")
    matrix, ids = sparse.load_npz(tmp_path / "graph.npz"), np.load(tmp_path / "graph.npz")["ids"].tolist()
    assert matrix[ids.index("pocket:river"), ids.index("pocket:water")] == 1
    assert (matrix != matrix.T).nnz == 0


def test_bootstrapping_is_repeatable_and_can_be_undone(built, graph):
    command("build", "--bootstrap")
    first = [tuple(row) for row in graph.execute(BOOTSTRAPPED)]
    assert ("pocket:bank-river#definition", "river", "pocket:river") in first
    assert {sense for gloss, word, sense in first if word == "bass"} == {
        "pocket:bass-fish",
        "pocket:bass-voice",
    }
    command("build", "--bootstrap")
    assert [tuple(row) for row in graph.execute(BOOTSTRAPPED)] == first
    assert built.fingerprint in command("build", "--bootstrap", "0")
    assert graph.execute("MATCH ()-[means:MEANS] ->() RETURN DISTINCT means.origin")[0][0] == "corpus"


def test_eval_scores_beside_the_first_sense(built, tmp_path):
    words = '<wf lemma="river" pos="NOUN">river</wf><wf lemma="water" pos="NOUN">water</wf>'
    targets = "".join(
        f'<instance id="t{n}" lemma="{w}" pos="NOUN">{w}</instance>' for n, w in enumerate(["bank", "fish"])
    )
    data = tmp_path / "tiny.data.xml"
    data.write_text(f'<corpus><text id="d"><sentence id="s">{words}{targets}</sentence></text></corpus>')
    (tmp_path / "tiny.gold.key.txt").write_text("t0 bank-river\nt1 fish\n")
    whole = rows("eval", data, "--method", "lesk")[0]
    assert (whole["targets"], whole["f1"], whole["first_sense_f1"]) == (2, 100, 50)
    sure = rows("eval", data, "--method", "first-sense", "--min-confidence", "1")[0]
    assert (sure["precision"], sure["recall"], sure["f1"]) == (100, 50, 66.7)
