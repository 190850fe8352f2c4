from collections import Counter
from dataclasses import replace

import pytest
from graph_state import graph_state
from hypothesis import HealthCheck, given
from hypothesis import settings as hypothesis_settings
from hypothesis import strategies as st

from kg.errors import InputError, LimitError, StoreError
from kg.graph.connection import Transaction
from kg.graph.removal import remove
from kg.graph.sync import identity, known_words, last_run, staging, stored_revisions, stored_source, sync
from kg.records import Entry, Mark, Sense, Sentence, Source, Word

TOY = Source("toy", "Toy", "table")
TEXTS = Source("texts", "Texts", "corpus", role="corpus")
RIVER, MONEY = "The sloping land beside a river.", "A firm that keeps and lends money."
DEFINITIONS = "MATCH (s:KgSense {retired: false}) RETURN s.definition"
IDS = "MATCH (s:KgSense) RETURN s.definition, s.id"


def entry(word, *definitions, revision=None, **fields):
    senses = (Sense("n", text, (Word(word, rank),), **fields) for rank, text in enumerate(definitions, 1))
    return Entry(word, tuple(senses), revision=revision)


def document(title, *keys):
    sentences = (
        Sentence(f"{n} bank", (0, 2), (str(n), "bank"), ("", "bank"), ("NUM", "NOUN"), (Mark(1, "", (key,)),))
        for n, key in enumerate(keys)
    )
    return Entry(title, sentences=tuple(sentences))


BANK = entry("bank", RIVER, MONEY)
OTHERS = [
    entry("cat", "A small furry pet."),
    entry("dog", "A pet that barks."),
    entry("owl", "A night bird."),
]


def counts(report):
    return report.added, report.changed, report.retired, report.unchanged


def test_a_sense_is_stored_with_all_that_it_has(graph, ask):
    words = (Word("Wolf", 1, 7, "wolf%1", ("wolves",)), Word("grey_wolf", 2))
    wolf = Sense("n", "A wild dog.", words, "1", examples=("Wolves howl.",), labels=("zoology",))
    cub = Sense("n", "Its young.", (Word("wolf", 2),), parent=0)
    sync(graph, TOY, [Entry("wolf", (wolf, cub), revision="9", url="https://example.org/wolf")])
    assert ask(
        "MATCH (w:Word)-[h:HAS_SENSE]->(:Sense {id: 'toy:1'}) "
        "RETURN w.lemma, h.rank, h.count, h.key, h.inflections"
    ) == [("grey wolf", 2, 0, None, None), ("wolf", 1, 7, "wolf%1", ["wolves"])]
    assert ask("MATCH (:Sense {id: 'toy:1'})-[:HAS_GLOSS]->(g:Gloss) RETURN g.n, g.kind, g.text") == [
        (0, "definition", "A wild dog."),
        (1, "example", "Wolves howl."),
    ]
    assert ask(
        "MATCH (s)-[:SUBSENSE_OF]->(p)-[:IN_ENTRY]->(e:Entry)-[:FROM]->(o:Source)<-[:FROM]-(s) "
        "RETURN s.definition, p.labels, e.revision, e.url, o.loaded"
    ) == [("Its young.", ["zoology"], "9", "https://example.org/wolf", True)]
    assert ask("CALL db.index.fulltext.queryNodes('kg_definitions', 'wild') YIELD node RETURN node.id") == [
        "toy:1"
    ]
    assert known_words(graph, "en") == {"Wolf", "wolf", "grey_wolf"}


def test_loading_twice_changes_nothing_and_leaves_no_run(graph, ask):
    assert counts(sync(graph, TOY, [BANK])) == (2, 0, 0, 0)
    before = graph_state(graph), ask("MATCH (n) RETURN elementId(n)")
    assert counts(sync(graph, TOY, [BANK])) == (0, 0, 0, 2)
    assert (graph_state(graph), ask("MATCH (n) RETURN elementId(n)")) == before


def test_a_new_revision_alone_rewrites_no_sense(graph):
    sync(graph, TOY, [replace(BANK, revision="1")])
    assert counts(sync(graph, TOY, [replace(BANK, revision="2")], complete=False, action="crawl")) == (
        0,
        0,
        0,
        2,
    )
    assert stored_revisions(graph, "toy") == {"bank": "2"}
    assert last_run(graph, "toy", "crawl")["unchanged"] == 2


def test_ids_survive_reordering_and_touching_up(graph, ask):
    sync(graph, TOY, [BANK])
    before = dict(ask(IDS))
    reworded = "A company that keeps, and lends, money."
    assert counts(sync(graph, TOY, [entry("bank", reworded, "A row of oars.", RIVER)])) == (1, 2, 0, 0)
    after = dict(ask(IDS))
    assert (after[reworded], after[RIVER]) == (before[MONEY], before[RIVER])
    assert ask("MATCH ()-[h:HAS_SENSE]->(s) RETURN h.rank, s.definition")[::2] == [(1, reworded), (3, RIVER)]


def test_a_retired_id_is_never_given_to_another_meaning(graph, ask):
    sync(graph, TOY, [BANK, *OTHERS])
    retired = dict(ask(IDS))[MONEY]
    assert counts(sync(graph, TOY, [entry("bank", RIVER, "A row of oars."), *OTHERS])) == (1, 0, 1, 4)
    assert retired not in dict(ask(IDS)).values()


def test_senses_with_one_definition_get_ids_in_turn():
    taken, repeats = set(), Counter()
    for n in range(3):
        minted = identity.mint("toy:", "A thing.", taken, repeats)
        assert minted == "toy:" + identity.digest("A thing." + "'" * n)
        taken.add(minted)


def test_a_given_id_moves_with_its_sense(graph, ask):
    sync(graph, TOY, [entry("bnak", RIVER, local_id="7")])
    ask("MATCH (s:Sense) CREATE (:Note)-[:ABOUT]->(s)")
    assert counts(sync(graph, TOY, [entry("bank", RIVER, local_id="7")])) == (0, 1, 0, 0)
    assert ask("MATCH (:Note)-->(s {id: 'toy:7'})-[:IN_ENTRY]->(e) RETURN e.title") == ["bank"]
    assert ask("MATCH (n:Word|Entry) RETURN coalesce(n.lemma, n.title)") == ["bank", "bank"]


def test_parts_of_one_entry_are_merged_in_order(graph, ask):
    later = Entry(
        "bank", (*entry("bank", MONEY).senses, Sense("n", "Its building.", (Word("bank", 2),), parent=0))
    )
    sync(graph, TOY, [entry("bank", RIVER), *OTHERS, later])
    assert ask("MATCH ({lemma: 'bank'})-[h]->(s) RETURN h.rank, s.definition") == [
        (1, RIVER),
        (2, MONEY),
        (3, "Its building."),
    ]
    assert ask("MATCH ()-[:SUBSENSE_OF]->(s) RETURN s.definition") == [MONEY]


@pytest.mark.parametrize(
    "work",
    [
        "CREATE (s)-[:LIKE]->(cat)",
        "CREATE (cat)-[:HYPERNYM]->(s)",
        "CREATE (s)-[:ALIGNED_WITH {method: 'model', reviewed: true}]->(cat)",
        "CREATE (s)-[:ALIGNED_WITH]->(cat)",
        "CREATE (s)-[:NOT_ALIGNED_WITH]->(cat)",
        "CREATE (:Word {lemma: 'mine'})-[:HAS_SENSE]->(s)",
        "CREATE (s)-[:HAS_GLOSS]->(:Gloss {text: 'mine'})",
        "SET s.note = 'mine'",
        "SET s:Favourite",
        "MATCH (s)-[:HAS_GLOSS]->(g) CREATE (g)-[:MEANS {origin: 'me'}]->(cat)",
    ],
)
def test_a_retired_sense_with_a_users_work_is_marked_and_can_return(graph, ask, work):
    sync(graph, TOY, [BANK, *OTHERS])
    ask(f"MATCH (s:Sense {{definition: $d}}), ({{lemma: 'cat'}})-->(cat) {work}", d=MONEY)
    before = graph_state(graph)
    report = sync(graph, TOY, OTHERS)
    assert (report.retired, report.kept) == (2, 1)
    assert ask("MATCH (s:Sense {retired: true}) RETURN s.definition") == [MONEY]
    assert not sync(graph, TOY, OTHERS).has_changes
    with pytest.raises(StoreError, match="--force"):
        remove(graph, "toy")
    sync(graph, TOY, [BANK, *OTHERS])
    assert graph_state(graph) == before


def test_derived_edges_do_not_keep_a_sense(graph, ask):
    sync(graph, TOY, [BANK, *OTHERS])
    ask(
        "MATCH ({lemma: 'bank'})-->(s)-[:HAS_GLOSS]->(g), ({lemma: 'cat'})-->(cat) SET s.pagerank = 0.1 "
        "CREATE (s)-[:ALIGNED_WITH {method: 'model', reviewed: false}]->(cat), "
        "(g)-[:MEANS {origin: 'bootstrap'}]->(cat)"
    )
    assert sync(graph, TOY, OTHERS).kept == 0
    assert (
        ask("MATCH (n) WHERE n.lemma = 'bank' OR n.title = 'bank' OR n.text = $d RETURN n.id", d=RIVER) == []
    )


def test_only_a_changed_gloss_loses_its_bootstrapped_tags(graph, ask):
    sync(graph, TOY, [entry("bank", RIVER, examples=("Old.", "We sat on the bank."))])
    ask("MATCH (s)-[:HAS_GLOSS]->(g) CREATE (g)-[:MEANS {origin: 'bootstrap'}]->(s)")
    sync(graph, TOY, [entry("bank", RIVER.replace("river", "stream"), examples=("We sat on the bank.",))])
    assert ask("MATCH (g)-[:MEANS]->() RETURN g.text, g.n") == [("We sat on the bank.", 1)]
    assert ask("MATCH (g:Gloss) RETURN count(g)") == [2]


def cut_short(*entries):
    yield from entries
    raise InputError("cut short")


@pytest.mark.parametrize(
    ("entries", "error", "message"),
    [
        (lambda: cut_short(entry("bank", RIVER), entry("new", "New.")), InputError, "cut short"),
        (lambda: [], InputError, "found no senses"),
        (lambda: [Entry("bank"), Entry("cat")], InputError, "found no senses"),
        (lambda: [entry("new", "New."), OTHERS[0]], StoreError, "4 of the 5 senses.*--force"),
        (lambda: [entry("a", "One.", "Two.", local_id="1")], InputError, "two senses have the id '1'"),
        (lambda: [entry("a", *map(str, range(20_001)))], LimitError, "limit of 20,000"),
    ],
)
def test_a_bad_file_changes_nothing_and_is_recorded(graph, entries, error, message):
    sync(graph, TOY, [BANK, *OTHERS])
    before = graph_state(graph)
    with pytest.raises(error, match=message):
        sync(graph, TOY, entries())
    assert graph_state(graph) == before
    assert last_run(graph, "toy", "add")["ok"] is False


def test_a_dry_run_tells_what_force_then_does(graph, ask):
    sync(graph, TOY, [BANK, *OTHERS])
    before = graph_state(graph)
    planned = sync(graph, TOY, [entry("new", "New.")], dry_run=True)
    assert graph_state(graph) == before
    assert "needs --force" in planned.summary()
    assert counts(sync(graph, TOY, [entry("new", "New.")], force=True)) == counts(planned) == (1, 0, 5, 0)
    assert ask(DEFINITIONS) == ["New."]


def test_a_partial_read_touches_only_what_it_brings(graph, ask):
    sync(graph, TOY, [BANK, *OTHERS])
    assert counts(sync(graph, TOY, [Entry("cat", revision="5")], complete=False)) == (0, 0, 1, 0)
    assert stored_revisions(graph, "toy") == {"cat": "5"}
    with pytest.raises(InputError, match="cut short"):
        sync(graph, TOY, cut_short(entry("bank", RIVER), entry("new", "New.")), complete=False)
    assert {MONEY, "New."} <= set(ask(DEFINITIONS))
    with pytest.raises(StoreError, match="--force"):
        sync(graph, TOY, [Entry("bank"), Entry("dog")], complete=False)


def test_entries_out_of_scope_or_unread_stay(graph, ask):
    sync(graph, TOY, [BANK, *OTHERS])
    report = sync(graph, TOY, [BANK], scope={"bank", "cat", "dog"}, unread={"dog"})
    assert ask("MATCH (w:Word) RETURN w.lemma") == ["bank", "dog", "owl"]
    assert "'dog'" in report.errors[0]


def test_what_cannot_be_stored_is_skipped_and_counted(graph):
    report = sync(graph, TOY, [BANK, entry("x" * 9000, "Long."), entry("odd", "\ud800")])
    assert (report.added, report.skipped.total()) == (2, 2)


def test_a_name_is_not_taken_over_by_another_kind(graph):
    sync(graph, TOY, [BANK])
    with pytest.raises(InputError, match="--name"):
        sync(graph, replace(TOY, kind="tei"), [BANK], force=True)


def test_other_peoples_nodes_are_never_touched(graph, ask):
    sync(graph, TOY, [BANK])
    ours = graph_state(graph)
    for label in ("Source", "Entry", "Word", "Sense", "Gloss") * 2:
        ask(f"MATCH (n:Kg{label}) CREATE (twin:{label}) SET twin = properties(n)")
    theirs = graph_state(graph) - ours
    remove(graph, "toy")
    assert graph_state(graph) == theirs
    sync(graph, TOY, [BANK])
    assert graph_state(graph) == theirs + ours


def chain(version):
    """Entries that point at each other, across batches."""
    return [
        entry(f"w{n}", f"Sense {n}.", local_id=str(n), relations=(("HYPERNYM", str((n + version) % 5)),))
        for n in range(5)
    ] + [entry(f"only{version}", "Passing.")]


@pytest.mark.parametrize("loaded_before", [False, True])
def test_a_rerun_after_a_failure_at_any_query_ends_in_the_same_graph(graph, ask, monkeypatch, loaded_before):
    monkeypatch.setattr(staging, "BATCH_ITEMS", 3)
    sync(graph, TOY, chain(2))
    expected, run, budget = graph_state(graph), Transaction.run, [0]

    def failing(self, name, /, **params):
        budget[0] -= 1
        if budget[0] == -1:
            raise KeyboardInterrupt
        return run(self, name, **params)

    monkeypatch.setattr(Transaction, "run", failing)
    for queries in range(0, 99, 2):
        budget[0] = -1
        ask("MATCH (n) WHERE NOT n:KgSchema DETACH DELETE n")
        if loaded_before:
            sync(graph, TOY, chain(1))
        budget[0] = queries
        try:
            sync(graph, TOY, chain(2))
            break
        except KeyboardInterrupt:
            assert (stored_source(graph, "toy") or {}).get("loaded", False) == loaded_before
        sync(graph, TOY, chain(2))
        assert graph_state(graph) == expected
    assert queries >= 4


def test_a_relation_waits_for_its_target(graph, ask):
    dog = entry("dog", "A pet.", local_id="d", relations=(("HYPERNYM", "a"),))
    animal = entry("animal", "A being.", local_id="a")
    assert sync(graph, TOY, [dog, BANK]).skipped.total() == 1
    for entries, expected in ([dog, BANK, animal], 1), ([dog, BANK], 0), ([dog, BANK, animal], 1):
        sync(graph, TOY, entries)
        assert ask("MATCH ()-[r:HYPERNYM]->() RETURN count(r)") == [expected]


def keyed(local_id, key=None):
    return Entry(local_id, (Sense("n", f"Sense {local_id}.", (Word("bank", 1, key=key),), local_id),))


MEANS = "MATCH (g:Gloss)-[m:MEANS]->(s) RETURN g.n, substring(g.text, m.start, m.end - m.start), s.id"


def test_marks_resolve_by_key_id_or_local_id_in_the_likeliest_dictionary(graph, ask):
    sync(graph, replace(TOY, language="sl"), [keyed("1", "bank%1"), keyed("2"), keyed("3")])
    sync(graph, replace(TOY, id="another"), [keyed("3")])
    report = sync(graph, TEXTS, [document("d", "bank%1", "toy:2", "3", "unknown")])
    assert ask(MEANS) == [(0, "bank", "toy:1"), (1, "bank", "toy:2"), (2, "bank", "toy:3")]
    assert report.skipped.total() == 1
    assert stored_source(graph, "texts")["language"] == "sl"
    assert counts(sync(graph, TEXTS, [document("d", "2", "toy:2", "3")])) == (0, 1, 1, 2)
    assert [row[2] for row in ask(MEANS)] == ["toy:2", "toy:2", "toy:3"]


def test_a_corpus_needs_its_dictionary_and_finds_it_again(graph, ask):
    with pytest.raises(InputError, match="add that dictionary first"):
        sync(graph, TEXTS, [document("d", "1")])
    sync(graph, TOY, [keyed("1")])
    sync(graph, TEXTS, [document("d", "1")])
    with pytest.raises(StoreError, match="corpus"):
        remove(graph, "toy")
    remove(graph, "toy", force=True)
    sync(graph, TOY, [keyed("1")])
    sync(graph, TEXTS, [document("d", "1")])
    assert ask(MEANS) == [(0, "bank", "toy:1")]


def test_removal_keeps_shared_words_and_a_users_nodes(graph, ask):
    sync(graph, replace(TOY, id="other"), [entry("bank", "A row of oars.")])
    before = graph_state(graph)
    sync(graph, TOY, [BANK, *OTHERS])
    ask("MATCH (s:Sense {definition: $d}) CREATE (:Note)-[:ABOUT]->(s)", d=RIVER)
    assert "needs --force" in remove(graph, "toy", dry_run=True).summary()
    assert remove(graph, "toy", force=True).retired == 5
    assert list(graph_state(graph) - before) == ["['Note'] {}"]
    assert not before - graph_state(graph)
    with pytest.raises(InputError, match="the store has: other"):
        remove(graph, "toy")


VERSIONS = st.dictionaries(
    st.sampled_from(["bank", "Bank", "it's {x} `$y`"]),
    st.lists(st.sampled_from([RIVER, RIVER + " Steep.", MONEY, "A row of oars."]), min_size=1, max_size=3),
    min_size=1,
)


@hypothesis_settings(max_examples=25, suppress_health_check=list(HealthCheck))
@given(VERSIONS)
def test_whatever_came_before_the_graph_ends_as_the_last_file_says(graph, ask, version):
    sync(graph, TOY, [entry(word, *definitions) for word, definitions in version.items()], force=True)
    assert ask(
        "MATCH (:Word)-[h:HAS_SENSE]->(s)-[:HAS_GLOSS]->(g), (s)-[:IN_ENTRY]->(e) "
        "RETURN e.title, h.rank, g.text"
    ) == sorted((word, n, text) for word, texts in version.items() for n, text in enumerate(texts, 1))
