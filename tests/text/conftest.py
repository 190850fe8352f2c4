import pytest

from kg import sources
from kg.settings import Settings
from kg.text.analyzer import Analyzer
from kg.training.pos_labels import wordnet_lexicon


@pytest.fixture(scope="session")
def wordnet():
    entries = sources.read("wordnet", None, Settings.from_env()).entries
    return wordnet_lexicon(sense for entry in entries for sense in entry.senses)


@pytest.fixture(scope="session")
def english(wordnet):
    return Analyzer([wordnet])
