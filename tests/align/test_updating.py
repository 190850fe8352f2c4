import pytest
from click.testing import CliRunner

from kg.align import plan, updating
from kg.align.headwords import skeleton
from kg.align.scorer import Scorer
from kg.cli import kg
from kg.errors import InputError
from kg.graph.removal import remove

LINKS = {
    ("notes:lender", "base:money"),
    ("notes:edge", "base:shore"),
    ("notes:wader", "base:bird"),
    ("notes:sweet", "base:dessert"),
}
THIRD = {"zither": {"harp": "a stringed instrument with a flat box"}, "bank": {"rim": "land beside a river"}}


@pytest.fixture
def scored(monkeypatch):
    """The words that reach the scorer."""
    words, judge = [], Scorer.judge

    def watched(self, pairs, *arguments):
        words.extend(sorted({reading.word for reading in pairs.sources}))
        return judge(self, pairs, *arguments)

    monkeypatch.setattr(Scorer, "judge", watched)
    return words


def test_links_join_the_senses_that_mean_the_same(world):
    edges = world.edges()
    assert edges.keys() == LINKS
    for link in edges.values():
        assert 0.5 < link["score"] <= 1
        assert (link["relation"], link["method"], link["reviewed"]) == ("exact", "text", False)


def test_in_a_large_dictionary_the_encoder_reads_only_crowded_words(world, monkeypatch):
    monkeypatch.setattr(updating, "can_be_reference", lambda lexicon: True)
    monkeypatch.setattr(updating, "ENCODED_UP_TO", 0)
    monkeypatch.setattr(updating, "CROWDED_PAIRS", 6)
    world.realign()
    methods = {start: link["method"] for (start, _), link in world.edges().items()}
    assert (
        methods.items() >= {"notes:lender": "neural", "notes:edge": "neural", "notes:wader": "graph"}.items()
    )


def test_only_changed_words_are_scored_again(world, scored):
    assert (world.realign(), scored) == (0, [])
    world.edit("notes", "crane", yoga="a machine for lifting heavy loads")
    assert world.realign() > 0
    assert scored == ["crane"]
    assert world.edges().keys() == LINKS | {("notes:yoga", "base:hoist")}

    world.edit("base", "bank", shore="a heap of cloud")
    world.realign()
    assert scored == ["crane", "bank"]
    assert ("notes:edge", "base:shore") not in world.edges()


def test_an_updated_graph_equals_one_aligned_afresh(world):
    world.edit("notes", "bank", lender=None, keys="a row of keys on an organ")
    world.edit("notes", "mole", agent="a spy who works inside an organisation")
    world.realign()
    updated = world.edges()
    assert {("notes:keys", "base:row"), ("notes:agent", "base:spy")} < updated.keys()
    world.graph.execute("MATCH ()-[link:ALIGNED_WITH]->() DELETE link", write=True)
    assert world.realign() == len(updated)
    assert world.edges() == updated


def test_a_run_that_dies_after_writing_is_mended_even_if_the_edit_is_taken_back(world, monkeypatch):
    before, wader = world.edges(), world.words["notes"]["crane"]["wader"]
    world.edit("notes", "crane", wader="a machine with an arm that lifts loads")
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        write = world.graph.write_batches
        patch.setattr(world.graph, "write_batches", lambda name, rows: write(name, rows) and 1 / 0)
        world.realign()
    assert ("notes:wader", "base:hoist") in world.edges()
    world.edit("notes", "crane", wader=wader)
    world.realign()
    assert world.edges() == before


def test_damaged_stamps_cost_only_time(world, scored):
    before = world.edges()
    for path in (world.settings.home / "alignments").iterdir():
        path.write_bytes(b"not stamps at all")
    assert world.realign() == 0
    assert len(scored) == 3
    assert world.edges() == before


def test_a_hub_that_is_removed_and_added_again_gets_its_links_back(world):
    before = world.edges()
    remove(world.graph, "base")
    world.load("base", world.words["base"])
    world.realign()
    assert world.edges() == before


def test_decisions_written_in_cypher_are_respected(world):
    world.graph.execute(
        """
        MATCH (:Sense {id: 'notes:lender'})-[link:ALIGNED_WITH]->()
        SET link.reviewed = true, link.relation = 'related'
        WITH link MATCH (a:Sense {id: 'base:shore'}), (b:Sense {id: 'notes:edge'})
        CREATE (a)-[:NOT_ALIGNED_WITH]->(b)
        """,
        write=True,
    )
    world.realign()
    world.edit("notes", "bank", lender="a blood store")
    world.realign()
    edges = world.edges()
    assert edges.keys() == LINKS - {("notes:edge", "base:shore")}
    assert edges["notes:lender", "base:money"].items() >= {"relation": "related", "recheck": True}.items()


def test_links_follow_a_change_of_hub(world):
    world.load("third", THIRD)
    world.realign()
    with_base = world.edges()
    remove(world.graph, "base")
    world.realign()
    assert world.edges().keys() == {("third:harp", "notes:zither"), ("third:rim", "notes:edge")}
    world.load("base", world.words["base"])
    world.realign()
    assert world.edges() == with_base


def test_a_requested_pairing_stays_up_to_date_until_it_is_withdrawn(world):
    world.load("third", THIRD)
    result = CliRunner(catch_exceptions=False).invoke(
        kg, ["align", "third", "--to", "notes", "--method", "tfidf"]
    )
    assert result.stdout.splitlines()[1].split()[:4] == ["third", "notes", "tfidf", "2"]
    assert world.edges()["third:harp", "notes:zither"]["method"] == "tfidf"

    world.edit("third", "crane", stork="a wading bird with long legs")
    world.realign()
    assert {("third:stork", "notes:wader"), ("third:stork", "base:bird")} < world.edges().keys()

    plan.withdraw(world.graph, plan.find_pairing(world.graph, "notes", "third"))
    world.realign()
    assert {end.partition(":")[0] for _, end in world.edges()} == {"base"}


def test_impossible_pairings_are_refused(world):
    world.load("polski", {"bank": {"1": "instytucja finansowa"}}, language="pl")
    for source, target, reason in [
        ("nowhere", None, "no dictionary is named 'nowhere'"),
        ("base", None, "to itself"),
        ("polski", "base", "one language"),
    ]:
        with pytest.raises(InputError, match=reason):
            plan.find_pairing(world.graph, source, target)
    assert plan.find_pairing(world.graph, "base", "notes")[:2] == ("notes", "base")
    with pytest.raises(InputError, match="for English"):
        plan.request(world.graph, world.settings, plan.Pairing("polski", "inny"), "graph", False)


@pytest.mark.parametrize(
    "spellings",
    [
        "ice cream/ice-cream/icecream",
        "colour/color",
        "realise/realize",
        "centre/center",
        "café/cafe",
        "u.s./us",
    ],
)
def test_variants_share_a_skeleton(spellings):
    assert len({skeleton(word, True) for word in spellings.split("/")}) == 1


@pytest.mark.parametrize(
    "spellings", ["four/for", "poet/pet", "-able/able", "c++/c", "prise/pride", ".net/net"]
)
def test_other_words_do_not(spellings):
    assert len({skeleton(word, True) for word in spellings.split("/")}) == 2
