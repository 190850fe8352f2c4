"""One real Neo4j serves the whole run; each test finds it empty.

KG_TEST_HOME names a home to use for that server, whose store is erased. With
`KG_HOME=$KG_TEST_HOME kg db start` beforehand, a run does not wait for a start.
"""

import os
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path

import hypothesis
import pytest

from kg.settings import Settings

pytest_plugins = ["full_home"] if find_spec("full_home") else []

# The same examples on every run, and no verdict that depends on the machine's speed.
hypothesis.settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=[hypothesis.HealthCheck.too_slow],
)
hypothesis.settings.load_profile("seeded")

EMPTY_STORE = """
MATCH (node) WHERE NOT node:KgSchema
CALL (node) { DETACH DELETE node } IN TRANSACTIONS OF 10000 ROWS
"""


def new_home(tmp_path_factory):
    """Compiling the kernels is slow, so all homes keep theirs in one folder."""
    home, kernels = tmp_path_factory.mktemp("home"), Settings.from_env().cache / "test-kernels"
    kernels.mkdir(parents=True, exist_ok=True)
    with suppress(OSError):  # Windows may not allow links
        (home / "kernels").symlink_to(kernels, target_is_directory=True)
    return home


@pytest.fixture(scope="session", autouse=True)
def _away_from_the_users_store(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        for name in "NEO4J_URI", "NEO4J_USERNAME", "NEO4J_PASSWORD", "NEO4J_DATABASE":
            patch.delenv(name, raising=False)
        patch.setenv("KG_HOME", str(new_home(tmp_path_factory)))
        yield


@pytest.fixture(scope="session")
def session_settings(tmp_path_factory):
    """The home that runs the shared server."""
    home = os.environ.get("KG_TEST_HOME") or tmp_path_factory.mktemp("server")
    conf = Path(home, "neo4j", "conf")
    conf.mkdir(parents=True, exist_ok=True)
    # Tiny graphs never repay the optimising compiler.
    (conf / "local.conf").write_text("server.jvm.additional=-XX:TieredStopAtLevel=1\n")
    return Settings(Path(home), Settings.from_env().cache, default_sources=())


@pytest.fixture(scope="session")
def session_graph(session_settings):
    from kg.graph.connection import connect, migrate

    with connect(session_settings) as graph:
        if os.environ.get("KG_TEST_HOME"):  # the schema files may have been edited since the last run
            graph.execute("MATCH (schema:KgSchema) DELETE schema", write=True)
            migrate(graph, session_settings)
        yield graph


@pytest.fixture
def graph(session_graph):
    session_graph.execute(EMPTY_STORE, write=True)
    return session_graph


@pytest.fixture
def settings(graph, tmp_path_factory, monkeypatch):
    """A new home and the emptied store. The environment says the same, for commands and subprocesses."""
    monkeypatch.setenv("KG_HOME", str(new_home(tmp_path_factory)))
    monkeypatch.setenv("KG_DEFAULT_SOURCES", "")
    monkeypatch.setenv("NEO4J_URI", graph.address.uri)
    monkeypatch.setenv("NEO4J_PASSWORD", graph.address.password)
    return Settings.from_env()


@pytest.fixture(scope="session")
def shared():
    """The folder of real data named by KG_SHARED."""
    if not os.environ.get("KG_SHARED"):
        pytest.skip("KG_SHARED is not set")
    return Path(os.environ["KG_SHARED"])
