import pickle
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor

import networkx as nx
import pocket
import pytest

from kg import Tagger, pipeline
from kg.errors import InputError
from kg.graph.sync import sync
from kg.ranking import rank_context
from kg.records import Source
from kg.wsd.methods import METHODS
from kg.wsd.tuning import Tuning

RIVER = "A fish left the water of the river for the bank."
MONEY = "The firm got money as a loan from the bank."
CONTEXT_METHODS = [method for method in METHODS if method not in ("first-sense", "ppr-definitions")]


def sense_of(tagger, text, word="bank", **options):
    return tagger.at(text, text.index(word), **options).key


def test_every_method_follows_the_context(built):
    for method in CONTEXT_METHODS:
        tagger = Tagger(built, method)
        assert [sense_of(tagger, text) for text in (RIVER, MONEY)] == ["bank-river", "bank-money"], method
    assert sense_of(Tagger(built, "first-sense"), RIVER) == "bank-money"


def test_ppr_definitions_is_pagerank_on_the_definition_graph(built):
    senses_of = defaultdict(list)
    for id, lemma, *_ in pocket.SENSES:
        senses_of[lemma].append(id)
    graph = nx.DiGraph()
    for id, _, _, definition, *_ in pocket.SENSES:
        graph.add_node(id)
        graph.add_edges_from((id, other) for word in definition.split() for other in senses_of[word])
    restart = {id: 1 for word in ("bass", "song", "bank") for id in senses_of[word]}
    ranks = nx.pagerank(graph, personalization=restart, tol=1e-12, max_iter=500)
    bass = Tagger(built, "ppr-definitions").tag("The bass has a song for the bank.")[0]
    total = ranks["bass-fish"] + ranks["bass-voice"]
    assert {sense.key: score for sense, score in bass.candidates} == pytest.approx(
        {id: ranks[id] / total for id in senses_of["bass"]}, abs=1e-3
    )
    context = rank_context(built, "The bass has a song for the bank.", "ppr-definitions")
    assert {sense.key: score for sense, score in context.top(99)} == pytest.approx(ranks, abs=1e-8)


def test_batching_threads_and_pickling_change_no_answer(built):
    texts = [RIVER, "", MONEY, "?!", "The bass has a song. " * 400, RIVER + " " + MONEY]
    for method in "combined", "neural":
        alone = [[(s.start, s.id, s.confidence) for s in Tagger(built, method).tag(text)] for text in texts]
        tagger = Tagger(built, method)
        with ThreadPoolExecutor(4) as pool:
            threaded = list(pool.map(tagger.tag, texts))
        for results in threaded, tagger.pipe(texts), pickle.loads(pickle.dumps(tagger)).pipe(iter(texts)):
            assert [[(s.start, s.id, s.confidence) for s in spans] for spans in results] == alone
    span = pickle.loads(pickle.dumps(tagger.tag(RIVER)))[-1]
    assert span.candidates[0] == (span.sense, span.confidence)


def test_at_answers_as_tag_does_in_any_block(built):
    tagger, text = Tagger(built, "combined"), f"{MONEY} " * 200 + RIVER
    assert tagger.at(text, len(text) - 3) == tagger.tag(text)[-1]
    assert tagger.at(text, 0) is None
    with pytest.raises(InputError, match="outside"):
        tagger.at(text, len(text))


def test_known_senses_are_kept_and_steer_the_rest(built):
    tagger, text = Tagger(built, "ppr"), "The bass and the bank."

    def chance_of_river(bass):
        first, bank = tagger.tag(text, known={5: bass})
        assert (first.key, first.confidence) == (bass, 1)
        return next(score for sense, score in bank.candidates if sense.key == "bank-river")

    assert chance_of_river("bass-fish") > chance_of_river("bass-voice")
    assert tagger.tag(text, known={18: "pocket:bank-tilt"})[1].pos == "v"
    for known in {5: "nonesuch"}, {3: "bass-fish"}:
        with pytest.raises(InputError):
            tagger.tag(text, known=known)


def test_an_explanation_adds_up_and_ends_at_the_sense(built):
    span = Tagger(built, "combined").at(RIVER, RIVER.index("bank"))
    why, (best, rival) = span.explain(), span.candidates
    assert 1 / (1 + 2.718281828 ** -sum(why.shares.values())) == pytest.approx(best.score, abs=0.002)
    assert best.score + rival.score == pytest.approx(1, abs=0.001)
    assert {clue.text for clue in why.clues} >= {"river", "water"}
    assert all(RIVER[clue.start : clue.end] == clue.text for clue in why.clues)
    assert why.path[-1].id == span.id
    assert why.path[0].relation is None


def test_min_confidence_abstains(built):
    assert [span.text for span in Tagger(built, "ppr", min_confidence=1).tag("The plane and the bank.")] == [
        "plane"
    ]


def test_tuning_changes_one_run(built):
    text = "The river has water and fish. It is late. It is dark. Here is a bank."
    assert sense_of(Tagger(built, "ppr", tuning=Tuning(prior=0)), text) == "bank-river"
    assert sense_of(Tagger(built, "ppr", tuning=Tuning(prior=0, window=1)), text) == "bank-money"
    no_edges = Tagger(built, "ppr", tuning=Tuning(relation_weights={"gloss": 0, "HYPERNYM": 0}))
    assert no_edges.tag(RIVER)[-1].candidates == no_edges.tag(MONEY)[-1].candidates
    with pytest.raises(InputError, match="HYPERNYM"):
        Tagger(built, "ppr", tuning=Tuning(relation_weights={"HYPER": 2}))


def test_a_glossary_sits_on_top_and_reuses_what_was_compiled(built, graph, settings):
    glossary = [
        ("it", "IT", "n", "the department that runs the computers", [], None),
        ("shore", "bank", "n", "the land beside a river", [], None),
        ("lender", "bank", "n", "a firm that keeps money", [], None),
    ]
    sync(graph, Source("firm", "Glossary", "table"), pocket.entries(glossary))
    for pair in ("shore", "bank-river"), ("lender", "bank-money"):
        graph.execute(
            "MATCH (a:Sense {id: 'firm:' + $a}), (b:Sense {id: 'pocket:' + $b}) "
            "MERGE (a)-[link:ALIGNED_WITH]->(b) SET link.reviewed = true, link.relation = 'exact'",
            dict(zip("ab", pair, strict=True)),
            write=True,
        )
    snapshot = pipeline.build(graph, settings)
    assert snapshot.parts["pocket"]["material"] == built.parts["pocket"]["material"]
    spans = Tagger(snapshot, "combined", "firm,pocket").tag(
        "Ask IT if it has money for a loan from the bank."
    )
    assert [span.id for span in spans] == ["firm:it", "pocket:money", "pocket:loan", "firm:lender"]
    assert [sense.source for sense, _ in spans[-1].candidates] == ["firm", "firm", "pocket", "pocket"]
    assert spans[-1].explain().shares["alignments"] > 0
    assert [span.id for span in Tagger(snapshot, inventory="firm").tag(RIVER)] == ["firm:shore"]
    assert [other.id for other in Tagger(snapshot).tag(RIVER)[-1].aligned] == ["firm:shore"]
    assert Tagger(snapshot, inventory="glossary, POCKET").inventory == ("firm", "pocket")
    for unclear in "nonesuch", "table":
        with pytest.raises(InputError, match="firm, pocket"):
            Tagger(snapshot, inventory=unclear)
