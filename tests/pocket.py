"""A dictionary and corpus small enough to check by eye."""

from collections import Counter

from click.testing import CliRunner

from kg.cli import kg
from kg.formats.tokens import Token, make_sentence
from kg.graph.sync import sync
from kg.records import Entry, Mark, Sense, Source, Word

SOURCE = Source("pocket", "Pocket", "table", version="1", licence="CC0")
SENSES = [
    ("bank-money", "bank", "n", "a firm that keeps money and gives a loan", ["the bank lent money"], "firm"),
    ("bank-river", "bank", "n", "land beside a river or other water", ["fish swim by the bank"], "land"),
    ("bank-tilt", "bank", "v", "tilt a plane in a turn", [], None),
    ("bass-fish", "bass", "n", "a fish of the river", ["the bass was in the water"], "fish"),
    ("bass-voice", "bass", "n", "the lowest voice in a song", ["the bass sang a song"], None),
    ("fish", "fish", "n", "an animal that lives in water", [], None),
    ("river", "river", "n", "water that flows over land", [], "water"),
    ("water", "water", "n", "the liquid of rain", [], None),
    ("land", "land", "n", "solid ground", [], None),
    ("firm", "firm", "n", "a business that earns money", [], None),
    ("money", "money", "n", "coins and notes", [], None),
    ("loan", "loan", "n", "money that is lent", [], "money"),
    ("song", "song", "n", "music for the voice", [], None),
    ("voice", "voice", "n", "the sound of a person", [], None),
    ("plane", "plane", "n", "a flying machine", [], None),
]
CORPUS = [
    "the bank=bank-money refused the loan",
    "her money sat in the bank=bank-money",
    "a clerk of the bank=bank-money counted money and more money",
    "reeds grew on the bank=bank-river of the river",
    "the water washed the muddy bank=bank-river",
    "he hooked a bass=bass-fish in the river by the bank=bank-river",
    "the choir needs a bass=bass-voice for the song",
    "his voice is a deep bass=bass-voice",
]
_FUNCTION_WORDS = {"the", "a", "her", "his", "he", "in", "of", "on", "by", "and", "for", "more", "is"}


def entries(senses=SENSES):
    seen = Counter()
    for id, lemma, pos, definition, examples, parent in senses:
        seen[lemma, pos] += 1
        relations = (("HYPERNYM", parent),) if parent else ()
        words = (Word(lemma, seen[lemma, pos]),)
        yield Entry(id, (Sense(pos, definition, words, id, examples=tuple(examples), relations=relations),))


def sentence(line):
    words = [word.partition("=") for word in line.split()]
    tokens = [Token(form, form, "DET" if form in _FUNCTION_WORDS else "NOUN") for form, _, _ in words]
    return make_sentence(tokens, [Mark(n, keys=(key,)) for n, (_, _, key) in enumerate(words) if key])


def documents(lines=CORPUS):
    return [Entry(f"doc{n}", sentences=(sentence(line),)) for n, line in enumerate(lines)]


def load(graph):
    sync(graph, SOURCE, entries())
    sync(graph, Source("notes", "Notes", "corpus", role="corpus"), documents())


def command(*arguments):
    result = CliRunner().invoke(kg, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.stdout
