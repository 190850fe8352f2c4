"""Whether Neo4j has committed anything since a snapshot was made, known without reading the graph."""

import contextlib
import json
from collections.abc import Iterator

from kg.graph import cypher
from kg.graph.connection import Graph
from kg.settings import Settings

_FILE = "built-at.json"


def forget(settings: Settings) -> None:
    """Make the next build read the graph, after a change that is no commit."""
    (settings.home / _FILE).unlink(missing_ok=True)


def _last_write(graph: Graph) -> list[str]:
    with graph.session(write=False) as session:
        session.execute_read(lambda transaction: transaction.run(cypher.text("export/nothing")).consume())
        return sorted(session.last_bookmarks().raw_values)


class Watch:
    """Follows the store through a build. A commit by someone else can hide only among the build's own."""

    def __init__(self, graph: Graph, settings: Settings) -> None:
        self._graph, self._path = graph, settings.home / _FILE
        self._first = self._seen = _last_write(graph)
        self._disturbed = False

    @contextlib.contextmanager
    def own_writes(self) -> Iterator[None]:
        self._disturbed |= _last_write(self._graph) != self._seen
        yield
        self._seen = _last_write(self._graph)

    def remember(self, fingerprint: str, recipe: str) -> None:
        """The `recipe` is kept only if nothing at all was committed, when another build is sure to agree."""
        state = {
            "snapshot": fingerprint,
            "last write": None if self._disturbed else self._seen,
            "recipe": recipe if self._seen == self._first else None,
        }
        self._path.write_text(json.dumps(state), "utf-8")

    def is_current(self, fingerprint: str, recipe: str | None = None) -> bool:
        """With a `recipe`: whether a build that follows it is certain to change nothing."""
        with contextlib.suppress(OSError, ValueError, KeyError, TypeError):
            state = json.loads(self._path.read_bytes())
            is_same = state["snapshot"] == fingerprint and state["last write"] == self._first
            return is_same and recipe in (None, state["recipe"])
        return False
