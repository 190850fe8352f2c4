import pytest
from crawl_samples import CONTACT
from real_mediawiki import MediaWiki, UnavailableError, unpack

from kg.settings import Settings

SENSES = """
MATCH (word:Word)-[:HAS_SENSE]->(sense:Sense {source: $source, retired: false})
RETURN word.lemma AS lemma, sense.definition AS definition, sense.id AS id
"""


@pytest.fixture(autouse=True)
def _operator(monkeypatch):
    monkeypatch.setenv("KG_CONTACT", CONTACT)
    monkeypatch.setenv("no_proxy", "127.0.0.1")


@pytest.fixture(scope="session")
def mediawiki(tmp_path_factory):
    try:
        program = unpack(Settings.from_env().cache)
    except UnavailableError as reason:
        pytest.skip(str(reason))
    with MediaWiki(program, tmp_path_factory.mktemp("wiki")) as wiki:
        yield wiki


@pytest.fixture
def wiki(mediawiki):
    mediawiki.reset()
    return mediawiki


@pytest.fixture
def site(wiki):
    with wiki.front() as front:
        yield front


@pytest.fixture
def senses(graph):
    """The ids of a source's senses, by word and definition."""

    def read(source):
        rows = graph.execute(SENSES, {"source": source})
        return {(row["lemma"], row["definition"]): row["id"] for row in rows}

    return read
