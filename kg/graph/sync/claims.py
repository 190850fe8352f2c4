"""One writer for each source, also among homes that share a server, which no file lock can keep apart.

The latest claim wins, so one left by a killed command never blocks. The earlier writer stops at its next
transaction.
"""

import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import Any, TypeVar

from kg.errors import KgError, StoreError
from kg.graph.connection import Graph, Transaction

T = TypeVar("T")


@dataclass(frozen=True)
class Claim:
    graph: Graph
    source_id: str
    holder: str

    def transaction(self, work: Callable[[Transaction], T]) -> T:
        def checked(transaction: Transaction) -> T:
            held = transaction.run("sync/hold_claim", source=self.source_id)
            if [record["holder"] for record in held] != [self.holder]:
                raise StoreError(
                    f"another kg command has begun to change {self.source_id} on this server; "
                    "run this one again when that has finished"
                )
            return work(transaction)

        return self.graph.transaction(checked)

    def write(self, name: str, /, **params: Any) -> list[Any]:
        return self.transaction(lambda transaction: transaction.run(name, source=self.source_id, **params))


@contextmanager
def claimed(graph: Graph, source_id: str) -> Iterator[Claim]:
    holder = uuid.uuid4().hex
    graph.write("sync/claim", source=source_id, holder=holder)
    try:
        yield Claim(graph, source_id, holder)
    finally:
        with suppress(KgError):
            graph.write("sync/release_claim", source=source_id, holder=holder)
