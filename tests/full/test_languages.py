"""Other languages, from a dictionary alone, through the commands."""

import json

import pytest
from pocket import command

pytestmark = pytest.mark.shared


def load(shared, language):
    stem = shared / f"data/elexis-wsd/elexis-wsd-{language}"
    command("add", "table", f"{stem}_sense-inventory.tsv.gz", "--language", language)
    return f"{stem}_corpus.conllu.gz"


def evaluate(*arguments):
    return [json.loads(line) for line in command("eval", *arguments, "--format", "jsonl").splitlines()]


def test_slovene_beats_the_first_listed_sense_by_five_points(settings, shared):
    whole = evaluate(load(shared, "sl"))[0]
    assert whole["f1"] >= whole["first_sense_f1"] + 5


def test_estonian_beats_both_baselines(settings, shared):
    corpus = load(shared, "et")
    whole, mean = evaluate(corpus)[0], evaluate(corpus, "--folds", 10)[-1]
    assert whole["f1"] > whole["first_sense_f1"]
    assert mean["accuracy"] > mean["most_frequent"] + 1
