import json
import random
from functools import cache
from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner

from kg.align import fitting
from kg.align.pairs import Row, align_pairs, choose_scorer, read_pairs, scorer_for, seems_english
from kg.align.reference import Reference
from kg.align.scorer import shipped_encoder
from kg.cli import kg
from kg.errors import InputError
from kg.records import converse
from kg.tagger import open_snapshot


def crossed(word, pos, firsts, seconds):
    return [Row(word, pos, first, second) for first in firsts for second in seconds]


# In each word, the first two definitions of the two sides answer to each other.
GERMAN = crossed(
    "Bank",
    "noun",
    ["lange Sitzgelegenheit für mehrere Personen", "Unternehmen, das Geldgeschäfte betreibt"],
    ["Möbel zum Sitzen für mehrere Personen", "Unternehmen für Geld und Kredite", "Ablagerung aus Sand"],
) + crossed(
    "Schloss",
    "noun",
    ["Vorrichtung zum Verschließen einer Tür", "prächtiges Wohngebäude eines Fürsten"],
    [
        "Verschluss an Türen, der mit einem Schlüssel öffnet",
        "großes Gebäude, Wohnsitz von Fürsten",
        "Teil am Gewehr",
    ],
)
# The first side quotes WordNet, and the second shares no content word with it.
ENGLISH = crossed(
    "crane",
    "noun",
    [
        "large long-necked wading bird of marshes and plains in many parts of the world",
        "lifts and moves heavy objects; lifting tackle is suspended from a pivoted boom that rotates "
        "around a vertical axis",
    ],
    ["a tall waterfowl like the heron or stork", "a derrick for hoisting loads", "a yoga posture"],
)
MATCHES = [True, False, False, False, True, False]


def written(path, rows, *extra, ending="\n", encoding="utf-8"):
    path.write_bytes("".join("\t".join([*row, *extra]) + ending for row in rows).encode(encoding))
    return str(path)


def label(*arguments):
    return CliRunner(catch_exceptions=False).invoke(kg, ["align", "--pairs", *arguments]).stdout


@pytest.fixture(scope="module")
def reference(full_home):
    return Reference.published(open_snapshot(full_home))


def test_four_columns_in_and_five_out(tmp_path):
    lines = [line.split("\t") for line in label(written(tmp_path / "pairs.tsv", GERMAN)).splitlines()]
    assert [Row(*line[:4]) for line in lines] == GERMAN
    assert [relation != "none" for *_, relation in lines] == MATCHES * 2
    first = json.loads(label(str(tmp_path / "pairs.tsv"), "--format", "jsonl").splitlines()[0])
    assert first.items() >= {"word": "Bank", "relation": "exact"}.items()
    assert 0.5 < first["score"] < 1


def test_a_fifth_column_a_header_and_the_encoding_change_nothing(tmp_path):
    expected = label(written(tmp_path / "plain.tsv", GERMAN), "--scores")
    header = Row("headword", "Part of speech", "definition 1", "definition 2")
    for fifth in "exact", "none", "":
        path = written(tmp_path / "saved.tsv", [header, *GERMAN], fifth, ending="\r\n", encoding="utf-16")
        assert label(path, "--scores") == expected


def test_a_title_is_no_pair(tmp_path):
    assert read_pairs(written(tmp_path / "pairs.tsv", [("Two dictionaries", "", "", ""), *GERMAN])) == GERMAN


def test_unrelated_senses_are_not_linked_for_want_of_rivals():
    rows = [GERMAN[2]._replace(word=f"Bank{number}") for number in range(30)] + GERMAN[:1]
    assert [name for name, _ in align_pairs(rows, scorer_for(rows, "text", None))] == ["none"] * 30 + [
        "exact"
    ]


def test_a_short_line_is_named(tmp_path):
    with pytest.raises(InputError, match="line 3: 3 columns"):
        read_pairs(written(tmp_path / "pairs.tsv", [*GERMAN[:2], GERMAN[2][:3]]))


def test_an_empty_file_and_empty_definitions(tmp_path):
    assert label(written(tmp_path / "empty.tsv", [])) == ""
    rows = [*GERMAN, Row("Bank", "noun", "", "")]
    assert len(label(written(tmp_path / "gaps.tsv", rows)).splitlines()) == len(rows)


def test_the_order_of_rows_and_repeated_rows_change_nothing():
    def answers(rows):
        found = align_pairs(rows, scorer_for(rows, "text", None))
        return {row: (name, round(score, 6)) for row, (name, score) in zip(rows, found, strict=True)}

    assert answers(random.Random(0).sample(GERMAN * 2, 2 * len(GERMAN))) == answers(GERMAN)


def test_a_language_written_without_spaces():
    rows = crossed(
        "花", "noun", ["植物的繁殖器官", "用掉金钱或时间"], ["种子植物的有性繁殖器官", "耗费时间金钱", "姓"]
    )
    assert [name != "none" for name, _ in align_pairs(rows, scorer_for(rows, "text", None))] == MATCHES


def test_english_is_told_from_its_neighbours(tmp_path):
    dutch = [
        Row("bank", "noun", "zitmeubel voor twee of meer personen", "instelling die in geld handelt of leent")
    ]
    assert [seems_english(rows) for rows in (ENGLISH, GERMAN, dutch)] == [True, False, False]
    with pytest.raises(InputError, match="needs English"):
        label(written(tmp_path / "pairs.tsv", GERMAN), "--method", "graph", "--language", "de")


@pytest.mark.parametrize("method", ["graph", "neural"])
def test_english_glosses_meet_with_no_word_in_common(reference, method):
    scorer = scorer_for(ENGLISH, method, reference)
    answers = align_pairs(ENGLISH, scorer)
    assert [name != "none" for name, _ in answers] == MATCHES

    swapped = align_pairs([row._replace(first=row.second, second=row.first) for row in ENGLISH], scorer)
    assert [(converse(name), score) for name, score in swapped] == answers


def test_a_lone_pair_must_beat_wordnets_other_senses(full_home):
    rows = [ENGLISH[1]]
    scorer = choose_scorer(rows, lambda: open_snapshot(full_home))
    assert scorer.method == "neural"
    assert align_pairs(rows, scorer)[0][0] == "none"


def test_a_sense_that_covers_several_is_broader_than_each():
    parts = [f"Fahrzeug mit Rädern für den Transport von {load}" for load in ("Waren", "Personen", "Tieren")]
    whole = "Fahrzeug mit Rädern für den Transport von Waren; Personen; Tieren; oder anderen Lasten"
    rows = GERMAN + crossed("Wagen", "noun", parts, [whole])
    assert {name for name, _ in align_pairs(rows, scorer_for(rows, "text", None))[-3:]} - {"none"} == {
        "narrower"
    }


def test_fitting_learns_what_its_labels_say(tmp_path):
    """Here the rule is perverse: senses are linked when they share no word."""
    pick = random.Random(0)
    lines = []
    for word in range(60):
        texts = [" ".join(f"w{pick.randrange(5000)}" for _ in range(5)) for _ in range(2)]
        lines += [(f"h{word}", "noun", a, b, "none" if a == b else "related") for a in texts for b in texts]
    file = fitting.Labelled.read(Path(written(tmp_path / "labelled.tsv", lines)))
    taught = fitting.lessons([file], "text", None)
    answers, _ = fitting.cross_validate(file, taught, scorer_for(file.rows, "text", None))
    assert fitting.link_figures(answers, file.labels)["accuracy"] > 0.95


@pytest.mark.shared
@pytest.mark.parametrize(("method", "target"), [("graph", 0.68), ("neural", 0.75)])
def test_link_f1_in_five_folds(shared, reference, method, target, monkeypatch):
    # Fitting reads each text four times over.
    sentences = shipped_encoder().sentences
    encode = cache(lambda text: sentences([text])[0])
    monkeypatch.setattr(shipped_encoder(), "sentences", lambda texts: np.array(list(map(encode, texts))))
    file = fitting.Labelled.read(shared / "data/mwsa/english_nuig.train.tsv")
    taught = fitting.lessons([file], method, reference)
    answers, scores = fitting.cross_validate(file, taught, scorer_for(file.rows, method, reference))
    assert fitting.link_figures(answers, file.labels)["f1"] >= target
    for low in np.arange(0, 1, 0.25):
        band = (low <= scores) & (scores < low + 0.25)
        assert (file.labels != fitting.NONE)[band].mean() == pytest.approx(scores[band].mean(), abs=0.07)


@pytest.mark.shared
@pytest.mark.parametrize(("name", "floor"), [("english_nuig", 0.71), ("estonian", 0.8), ("italian", 0.65)])
def test_the_shipped_weights_suit_the_features(shared, reference, name, floor):
    file = fitting.Labelled.read(shared / f"data/mwsa/{name}.train.tsv")
    scorer = scorer_for(file.rows, "graph" if file.is_english else "text", reference)
    answers = np.array([fitting.LABELS.index(name) for name, _ in align_pairs(file.rows, scorer)])
    assert fitting.link_figures(answers, file.labels)["f1"] >= floor
