import inspect
from dataclasses import replace

import nltk.wsd
import pytest

from kg.errors import InputError
from kg.interop.nltk import lesk, to_synset, wordnet
from kg.spans import Counterpart


@pytest.fixture(scope="module")
def tagger(full_tagger):
    return full_tagger


def test_spans_are_synsets(tagger):
    spans = tagger.tag("The huge dogs barked loudly.")
    assert [span.synset().name() for span in spans] == [span.name for span in spans]
    assert [span.synset().pos() for span in spans] == ["s", "n", "v", "r"]
    foreign = replace(spans[1].sense, id="wiki:dog", aligned=(Counterpart(spans[1].id, "exact", 0.9, None),))
    assert to_synset(foreign) == wordnet().synset("dog.n.01")
    with pytest.raises(InputError, match="no counterpart"):
        to_synset(replace(foreign, aligned=()))


def test_lesk_takes_nltks_arguments():
    theirs = [(p.name, p.default) for p in inspect.signature(nltk.wsd.lesk).parameters.values()]
    assert [(p.name, p.default) for p in inspect.signature(lesk).parameters.values()][: len(theirs)] == theirs


@pytest.mark.parametrize(
    ("context", "word", "pos", "name"),
    [
        ("I went to the bank to deposit money .", "bank", "n", "depository_financial_institution.n.01"),
        ("They fished from the muddy banks of the river .", "bank", None, "bank.n.01"),
        ("money deposit loan account", "bank", "n", "depository_financial_institution.n.01"),
        ("The Dogs bark", "Dogs", None, "dog.n.01"),
        ("a huge dog", "huge", "a", "huge.s.01"),
        ("", "dog", "n", "dog.n.01"),
    ],
)
def test_lesk_reads_the_context(tagger, context, word, pos, name):
    for given in context.split(), iter(context.split()), context:
        assert lesk(given, word, pos, tagger=tagger).name() == name


def test_lesk_keeps_to_what_is_allowed(tagger):
    context = ["I", "went", "to", "the", "bank"]
    verbs = wordnet().synsets("bank", "v")
    assert lesk(context, "bank", synsets=verbs, tagger=tagger) in verbs
    assert lesk(["they", "took", "off", "fast"], "take_off", tagger=tagger) in wordnet().synsets("take_off")
    assert lesk(context, "bank", "r", tagger=tagger) is None
    assert lesk(context, "bank", synsets=[], tagger=tagger) is None
    assert lesk(context, "qwxz", tagger=tagger) is None
