import pytest
import spacy
from spacy.tokens import Doc

import kg.interop.spacy  # noqa: F401 - registers the factory where the package's entry point is not installed


@pytest.fixture
def nlp(full_home, monkeypatch):
    monkeypatch.setenv("KG_HOME", str(full_home.home))
    nlp = spacy.blank("en")
    nlp.add_pipe("sensegraph")
    return nlp


def test_tokens_and_multiwords_get_senses_that_survive_serialisation(nlp):
    tagged = nlp("  The dogs ate\n\nit. We don't like ice cream at https://example.org/bank")
    for doc in tagged, Doc(nlp.vocab).from_bytes(tagged.to_bytes()):
        spans = {span.text: span for span in doc.spans["senses"]}
        assert list(spans) == ["dogs", "ate", "like", "ice cream"]
        assert spans["dogs"][0]._.sense.name == spans["dogs"].label_ == "dog.n.01"
        phrase = spans["ice cream"]
        assert phrase._.sense == phrase[1]._.sense and phrase._.sense.id == phrase.kb_id_
        assert 0 < phrase._.sense_confidence <= 1
        assert doc[1]._.sense is None and doc[phrase.start : phrase.start + 1]._.sense is None


def test_the_pipelines_tokens_and_tags_are_used(nlp):
    words = ["New York", "can", "fish"]
    for tag, letter in ("NOUN", "n"), ("VERB", "v"):
        doc = nlp(Doc(nlp.vocab, words, pos=["PROPN", "AUX", tag], lemmas=words))
        assert [token._.sense and token._.sense.pos for token in doc] == ["n", None, letter]


def test_a_stream_gives_what_single_calls_give(nlp):
    texts = ["dogs bark", "", " ", "She gave the idea up. " * 300]
    labels = [[span.label_ for span in doc.spans["senses"]] for doc in nlp.pipe(texts)]
    assert labels == [[span.label_ for span in doc.spans["senses"]] for doc in map(nlp, texts)]
    assert [len(found) for found in labels] == [2, 0, 0, 600]
