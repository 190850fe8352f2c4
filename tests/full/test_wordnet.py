"""The real thing: WordNet and SemCor after one first run."""

import json
import os
import shutil
import subprocess
import sys

import pytest
from full_home import FIRST_TEXT, environment, run_kg

from kg import Tagger
from kg.wsd.methods import METHODS


def test_dogs_bark_at_cats(full_home):
    spans = [
        json.loads(line)
        for line in run_kg(full_home, "tag", FIRST_TEXT, "--format", "jsonl").stdout.splitlines()
    ]
    assert [(span["text"], span["name"]) for span in spans] == [
        ("dogs", "dog.n.01"),
        ("bark", "bark.v.04"),
        ("cats", "cat.n.01"),
    ]
    assert (spans[0]["id"], spans[0]["key"], spans[0]["category"]) == (
        "wn30:02084071-n",
        "dog%1:05:00::",
        "noun.animal",
    )


@pytest.mark.parametrize("method", METHODS)
def test_every_method_tags_raw_text(full_home, method):
    spans = Tagger.load(method, settings=full_home).tag("He cashed a check at the bank.")
    assert [span.lemma for span in spans] == ["cash", "check", "bank"]
    assert spans[-1].explain().shares


def test_every_key_name_and_id_resolves(full_tagger):
    table = full_tagger.engine.inventories[0].table
    senses = [table.sense(pair) for pair in range(len(table.pair_sense))]
    assert (len({sense.id for sense in senses}), len({sense.key for sense in senses})) == (117_659, 206_941)
    assert table.pairs_named([sense.key for sense in senses]).tolist() == list(range(len(senses)))
    for names in [sense.name for sense in senses], [sense.id for sense in senses]:
        assert (table.senses_named(names) == table.pair_sense).all()


@pytest.mark.parametrize(
    ("query", "name"),
    [
        ("Domestic_dog.N.1", "dog.n.01"),
        ("huge.a.01", "huge.s.01"),
        ("01387319-s", "huge.s.01"),
        ("wn:02084071n", "dog.n.01"),
        ("wn30:02084071-n", "dog.n.01"),
        ("DOG%1:05:00::", "dog.n.01"),
        ("geese", "goose.n.01"),
        ("Fire  Engines", "fire_engine.n.01"),
    ],
)
def test_other_spellings_resolve(full_tagger, query, name):
    assert full_tagger.senses(query)[0].name == name


@pytest.mark.skipif(not shutil.which("unshare"), reason="needs Linux namespaces")
def test_tagging_needs_no_network_home_or_writable_disk(full_home):
    script = 'mount --bind -o ro "$KG_HOME" "$KG_HOME" && exec "$0" -m kg tag "$1"'
    isolated = ["unshare", "--map-root-user", "--mount", "--net", "sh", "-c"]
    if subprocess.run([*isolated, "true"], capture_output=True).returncode:
        pytest.skip("namespaces are not allowed here")
    env = {**environment(full_home), "HOME": os.devnull, "KG_CACHE": os.devnull}
    result = subprocess.run(
        [*isolated, script, sys.executable, FIRST_TEXT], env=env, capture_output=True, text=True
    )
    assert "dog.n.01" in result.stdout, result.stderr
