"""A connection to the store, through which the queries in cypher/ are run by name."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import AbstractContextManager, ExitStack, contextmanager
from typing import Any, TypeVar

import neo4j
from more_itertools import chunked
from neo4j.exceptions import DriverError, Neo4jError

from kg.errors import ServerError, StoreError
from kg.graph import cypher
from kg.graph.failures import explained, has_halted
from kg.graph.server import Address, LocalServer
from kg.locks import exclusive
from kg.settings import Settings

T = TypeVar("T")

BATCH_ROWS = 5_000
FETCH_ROWS = 10_000
RETRY_SECONDS = 5
CONNECT_SECONDS = 10
BOLT_URI = re.compile(
    r"(?:(?:bolt|neo4j)(?:\+s|\+ssc)?://)?(?:[\w.-]+|\[[\da-f:.]+\])(?::\d{1,5})?/?(?:\?.*)?", re.I
)
COMMITS_ITSELF = re.compile(r"\bIN\s+(\S+\s+)?(CONCURRENT\s+)?TRANSACTIONS\b", re.IGNORECASE)


class Transaction:
    """Named queries that take effect together or not at all."""

    def __init__(self, transaction: neo4j.ManagedTransaction) -> None:
        self._transaction = transaction

    def run(self, name: str, /, **params: Any) -> list[neo4j.Record]:
        return list(self._transaction.run(cypher.text(name), params))

    read = write = run


class Graph:
    """Safe to share between threads. Failures come out as KgError, with the driver's as their cause."""

    def __init__(self, driver: neo4j.Driver, address: Address, database: str | None) -> None:
        self.driver = driver
        self.address = address
        self.database = database

    def read(self, name: str, /, **params: Any) -> Iterator[neo4j.Record]:
        """Stream the records of cypher/<name>.cypher."""
        return self.stream(cypher.text(name), params)

    def write(self, name: str, /, **params: Any) -> list[neo4j.Record]:
        return self.execute(cypher.text(name), params, write=True)

    def write_batches(self, name: str, rows: Iterable[Any], /, **params: Any) -> list[neo4j.Record]:
        """Send `rows` as `$rows`, one transaction for each batch."""
        return [
            record for batch in chunked(rows, BATCH_ROWS) for record in self.write(name, rows=batch, **params)
        ]

    def transaction(self, work: Callable[[Transaction], T]) -> T:
        """Run `work` atomically. It is called again after a transient failure."""
        with self.session(write=True) as session:
            return session.execute_write(lambda transaction: work(Transaction(transaction)))

    def stream(self, text: str, params: Mapping[str, Any]) -> Iterator[neo4j.Record]:
        """Records as they come. Some may have been used before a failure, so nothing is retried."""
        with self.session(write=False) as session:
            yield from session.run(text, dict(params))

    def execute(
        self, text: str, params: Mapping[str, Any] | None = None, write: bool = False
    ) -> list[neo4j.Record]:
        """All records, with transient failures retried. Without `write` the server refuses any change."""
        return self.outcome(text, params or {}, write).records

    def outcome(self, text: str, params: Mapping[str, Any], write: bool) -> neo4j.EagerResult:
        """The records of `execute`, and the server's summary of what the query did."""

        def run(runner: neo4j.Session | neo4j.ManagedTransaction) -> neo4j.EagerResult:
            return runner.run(text, dict(params)).to_eager_result()

        with self.session(write, fetch_size=-1) as session:
            if COMMITS_ITSELF.search(text):
                return run(session)
            if write:
                return session.execute_write(run)
            try:
                return run(session)  # one round trip, where a managed transaction takes three
            except (Neo4jError, DriverError) as error:
                if not error.is_retryable():
                    raise
            return session.execute_read(run)

    @contextmanager
    def session(self, write: bool, fetch_size: int = FETCH_ROWS) -> Iterator[neo4j.Session]:
        with (
            explained(self.address),
            self.driver.session(
                database=self.database,
                default_access_mode=neo4j.WRITE_ACCESS if write else neo4j.READ_ACCESS,
                fetch_size=fetch_size,
                bookmark_manager=self.driver.execute_query_bookmark_manager,
            ) as session,
        ):
            yield session


@contextmanager
def connect(settings: Settings, adopt: bool = True) -> Iterator[Graph]:
    """Open the store, starting the local server if need be, and bring its schema up to date.

    Without `adopt`, a database that sensegraph has never used is left as it is.
    """
    with ExitStack() as stack:
        if settings.neo4j_uri:
            address = Address(_checked(settings.neo4j_uri), settings.neo4j_username, settings.neo4j_password)
            graph = _open(stack, address, settings.neo4j_database)
        else:
            graph = _open_local(stack, LocalServer(settings))
        if adopt or _schema_version(graph):
            migrate(graph, settings)
        yield graph


def _open(stack: ExitStack, address: Address, database: str | None) -> Graph:
    with explained(address):
        driver = neo4j.GraphDatabase.driver(
            address.uri,
            auth=(address.username, address.password) if address.password else None,
            connection_timeout=CONNECT_SECONDS,
            max_transaction_retry_time=RETRY_SECONDS,
            notifications_min_severity="OFF",
            telemetry_disabled=True,
        )
    return Graph(stack.enter_context(driver), address, database)


def _open_local(stack: ExitStack, server: LocalServer) -> Graph:
    """After a failed write to its disk, Neo4j stays up but refuses all work until it is started again."""
    address = stack.enter_context(server.running())
    with server.turn():
        graph = _open(stack, server.address() or address, "neo4j")
        try:
            _schema_version(graph)
        except StoreError as error:
            if not has_halted(error):
                raise
            return _open(stack, server.restart(), "neo4j")
    return graph


def writer_lock(settings: Settings) -> AbstractContextManager[None]:
    """One writer at a time for each home; a second waits, and says so. Re-entrant within a thread."""
    return exclusive(settings.home / "writer.lock", f"another kg command that is changing {settings.home}")


def migrate(graph: Graph, settings: Settings) -> None:
    """Apply the files of cypher/schema/ that the store lacks. Each must be safe to run twice."""
    migrations = cypher.migrations()
    known = max(migrations, default=0)
    stored = _schema_version(graph)
    if stored > known:
        raise StoreError(
            f"this store has schema version {stored}, from a newer sensegraph; this release knows "
            f"{known}. Install the newer release; nothing was changed"
        )
    if stored == known:
        return
    with exclusive(settings.home / "schema.lock"):
        for version, statements in migrations.items():
            if version > _schema_version(graph):
                for statement in statements:
                    graph.execute(statement, write=True)
                graph.write("store/await_indexes")
                graph.write("store/set_version", version=version)


def _checked(uri: str) -> str:
    """The message does not repeat the URI, which may hold a password."""
    uri = uri.strip()
    if not BOLT_URI.fullmatch(uri):
        raise ServerError(
            "NEO4J_URI is not usable; it looks like bolt://localhost:7687 or neo4j+s://example.org, "
            "and the account goes in NEO4J_USERNAME and NEO4J_PASSWORD"
        )
    return uri if "://" in uri else f"bolt://{uri}"


def _schema_version(graph: Graph) -> int:
    [record] = graph.read("store/version")
    return record["version"] or 0
