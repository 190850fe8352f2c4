import shutil
from collections import Counter

import pytest

from kg import sources
from kg.settings import Settings
from kg.sources.corpora import read_tagged
from kg.sources.nltk_data import corpus_path
from kg.sources.wordnet import split_gloss


@pytest.fixture(scope="module")
def senses():
    entries = sources.read("wordnet", None, Settings.from_env()).entries
    return {sense.local_id: sense for entry in entries for sense in entry.senses}


def test_all_of_wordnet_is_read(senses):
    keys = [word.key for sense in senses.values() for word in sense.words]
    assert (len(senses), len(keys), len(set(keys))) == (117_659, 206_941, 206_941)
    edges = {(a, kind, b) for a, sense in senses.items() for kind, b in sense.relations}
    assert Counter(kind for _, kind, _ in edges)["HYPERNYM"] == 89_089
    assert all(b in senses for _, _, b in edges)
    assert not any((b, kind, a) in edges for a, kind, b in edges if kind in ("ANTONYM", "DERIVATION"))
    wolf = senses["02114100-n"]
    assert (wolf.name, wolf.category, wolf.words[0].inflections) == ("wolf.n.01", "noun.animal", ("wolves",))
    assert senses["02084071-n"].words[0].count == 42


@pytest.mark.filterwarnings("ignore:The multilingual")
def test_nltk_gives_the_same_names_keys_order_and_relations(senses, monkeypatch, tmp_path):
    import nltk
    from nltk.corpus.reader import WordNetCorpusReader

    folder = tmp_path / "corpora/wordnet"  # NLTK reads only files that are private to this user
    shutil.copytree(corpus_path(Settings.from_env(), "wordnet"), folder, copy_function=shutil.copyfile)
    monkeypatch.setattr(nltk.data, "path", [str(tmp_path)])
    wordnet = WordNetCorpusReader(str(folder), None)
    for local_id, sense in list(senses.items())[::60]:
        synset = wordnet.synset(sense.name)
        assert f"{synset.offset():08d}-{synset.pos().replace('s', 'a')}" == local_id
        assert {word.key for word in sense.words} <= {lemma.key() for lemma in synset.lemmas()}
        assert set(sense.frames) >= set(synset.frame_ids())
        hypernyms = {int(target[:8]) for kind, target in sense.relations if kind == "HYPERNYM"}
        assert hypernyms == {hypernym.offset() for hypernym in synset.hypernyms()}
        word = sense.words[-1]
        assert wordnet.synsets(word.form.replace(" ", "_"), sense.pos)[word.rank - 1] == synset


@pytest.mark.parametrize(
    ("gloss", "definition", "examples"),
    [
        (
            ' a pet; kept indoors; "it purrs; it sleeps"; "a cat"- Anon  ',
            "a pet; kept indoors",
            ("it purrs; it sleeps", "a cat"),
        ),
        (
            'headway (as in the phrase "make way"); "we made way"',
            'headway (as in the phrase "make way")',
            ("we made way",),
        ),
        ('a cow: "moo"', "a cow", ("moo",)),
        ('shut; "shut it; "shut up"', "shut", ("shut it", "shut up")),
    ],
)
def test_definition_and_examples_are_told_apart(gloss, definition, examples):
    assert split_gloss(gloss) == (definition, examples)


def test_semcor_has_natural_text_and_only_valid_keys(senses):
    documents = {entry.title: entry.sentences for entry in read_tagged("semcor", None, Settings.from_env())}
    sentences = [sentence for document in documents.values() for sentence in document]
    assert (len(documents), len(sentences)) == (352, 37_176)
    keys = {key for sentence in sentences for mark in sentence.marks for key in mark.keys}
    assert keys <= {word.key for sense in senses.values() for word in sense.words}
    assert sum(len(sentence.marks) for sentence in sentences) == 217_295
    assert all(
        s.text.startswith(token, at) for s in sentences for at, token in zip(s.starts, s.tokens, strict=True)
    )
    first = documents["br-a01"][0]
    assert 'Atlanta\'s recent primary election produced "no evidence" that' in first.text
    assert (first.tokens[1], first.tags[1], first.marks[0].token) == ("Fulton County Grand Jury", "PROPN", 2)
    verbs_only = documents["br-a03"][0]
    assert verbs_only.tags[verbs_only.tokens.index("was")] == "AUX"
    assert {verbs_only.tags[mark.token] for mark in verbs_only.marks} == {"VERB"}


def test_the_lexical_sample_keeps_its_own_labels_and_mixes_them():
    sentences = [entry.sentences[0] for entry in read_tagged("senseval", None, Settings.from_env())]
    labels = [sentence.marks[0].keys[0] for sentence in sentences]
    assert (len(labels), labels.count("cord")) == (15_225, 373)
    assert len(set(labels[:1500])) > 15
    assert {s.lemmas[s.marks[0].token] for s in sentences} == {"hard", "interest", "line", "serve"}
