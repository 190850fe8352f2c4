"""What the hub learns from the dictionaries aligned to it."""

import pocket
import pytest

from kg import Tagger, pipeline
from kg.graph.sync import sync
from kg.records import Source
from kg.snapshot import links

# The pocket dictionary has none of "heron", "estuary" and "teller".
LENDER = [
    ("shore", "bank", "n", "land beside a river or estuary", ["a heron stood on the bank"], None),
    ("firm", "bank", "n", "a firm that keeps money and gives a loan", [], None),
    ("stray", "heron", "n", "a teller of money", ["the teller left the bank"], None),
    ("tune", "song", "n", "music for the voice of a bass or a fish", [], None),
]


@pytest.fixture
def borrowed(built, graph, settings, monkeypatch):
    monkeypatch.setattr(links, "LEAST_LENDER", 1)
    sync(graph, Source("other", "Other", "table"), pocket.entries(LENDER))
    graph.execute(
        "UNWIND [['shore', 'bank-river'], ['tune', 'song']] AS ends "
        "MATCH (a:Sense {id: 'other:' + ends[0]}), (b:Sense {id: 'pocket:' + ends[1]}) "
        "MERGE (a)-[link:ALIGNED_WITH]->(b) SET link.reviewed = true, link.relation = 'exact'",
        write=True,
    )
    return pipeline.build(graph, settings)


def river_chance(snapshot, method, text):
    span = Tagger(snapshot, method).at(text, text.index("bank"))
    return next(score for sense, score in span.candidates if sense.key == "bank-river")


def test_a_lent_definition_and_example_speak_for_their_sense(built, borrowed):
    for text in "A heron was on the bank.", "The estuary has a bank.":
        assert river_chance(built, "lesk", text) <= 0.5 < river_chance(borrowed, "lesk", text)
        gains = [
            river_chance(snapshot, "combined", text) - river_chance(snapshot, "combined", "It has a bank.")
            for snapshot in (built, borrowed)
        ]
        assert gains[1] > gains[0] + 0.05


def test_a_sense_with_no_match_does_not_vote(borrowed):
    assert river_chance(borrowed, "lesk", "The teller has a bank.") == 0.5


def test_loans_reach_the_graph_and_leave_the_own_fits_alone(built, borrowed, graph, settings):
    before, after = (snapshot.parts["pocket"]["groups"] for snapshot in (built, borrowed))
    changed = {name for name in after if after[name] != before[name]}
    assert changed == {"links", "ppr", "lesk", "lent topics", "lent collocations"}
    (settings.home / "snapshots" / "index.json").unlink()  # so that nothing is reused
    assert pipeline.build(graph, settings).fingerprint == borrowed.fingerprint
