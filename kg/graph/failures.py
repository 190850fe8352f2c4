"""The driver's exceptions, turned into messages that name the cause and the next step."""

from collections.abc import Iterator
from contextlib import contextmanager

from neo4j import exceptions as driver

from kg.disk import full_disk, is_full
from kg.errors import KgError, QueryError, ServerError, StoreError
from kg.graph.process import mark_torn
from kg.graph.server import Address


@contextmanager
def explained(address: Address) -> Iterator[None]:
    try:
        yield
    except (driver.Neo4jError, driver.DriverError) as error:
        raise _explain(error, address) from error


def has_halted(error: KgError) -> bool:
    return "needs to be restarted" in str(error.__cause__)


def _explain(error: driver.Neo4jError | driver.DriverError, address: Address) -> KgError:
    if isinstance(error, driver.ConfigurationError):
        return ServerError(f"NEO4J_URI is not usable: {error}. It looks like bolt://localhost:7687")
    if address.folder and not isinstance(error, driver.ClientError) and is_full(address.folder):
        mark_torn(address.folder)
        return full_disk(address.folder)
    if isinstance(error, driver.DriverError):
        if address.folder:
            return ServerError("the local Neo4j stopped in mid-work; run the command again")
        cause = str(error).splitlines()[-1]
        return ServerError(
            f"cannot reach Neo4j at {address.uri}: {cause}. Start it, correct NEO4J_URI, "
            "or unset NEO4J_URI to have kg run its own server"
        )
    code = error.code or ""
    if isinstance(error, driver.AuthError) or code.endswith(("RateLimit", "CredentialsExpired")):
        problem = f"refused the password of {address.username!r}" if address.password else "needs a password"
        mend = "set NEO4J_USERNAME and NEO4J_PASSWORD"
        if address.folder:
            mend = (
                "to get a new one, delete the password file that 'kg db status' names, and run 'kg db stop'"
            )
        return ServerError(f"Neo4j at {address.uri} {problem}; {mend}")
    if code.endswith("DatabaseNotFound"):
        return ServerError(f"{error.message} Correct NEO4J_DATABASE, or unset it")
    if code.endswith("AccessMode"):
        return QueryError(
            "this query would change the store; to allow that, give --write (write=True in Python)"
        )
    if isinstance(error, driver.ClientError):
        return QueryError(error.message)
    if address.folder and code.endswith("DatabaseUnavailable"):
        return StoreError(
            f"Neo4j cannot open the store; {address.folder / 'logs' / 'debug.log'} says why. Mend that, "
            "or bring back a backup with 'kg db restore'"
        )
    return StoreError(
        f"Neo4j could not finish: {error.message} ({code}). Check that disk and memory are not full, "
        "then run the command again"
    )
