"""What a sync or a removal did, and its record in the graph."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Any

from kg.errors import KgError
from kg.graph.connection import Graph

SAMPLE_SIZE = 1_000
SHOWN = 20
_OUTCOMES = ("added", "changed", "retired", "kept")


@dataclass
class Report:
    """Counts are of senses, or of a corpus's sentences.

    `kept` are those of `retired` that stay, marked, because they carry a user's work. `samples` has the
    first ids of each outcome.
    """

    source: str
    action: str
    unit: str = "senses"
    dry_run: bool = False
    added: int = 0
    changed: int = 0
    retired: int = 0
    kept: int = 0
    unchanged: int = 0
    skipped: Counter[str] = field(default_factory=Counter)
    errors: list[str] = field(default_factory=list)
    samples: dict[str, list[str]] = field(default_factory=lambda: {outcome: [] for outcome in _OUTCOMES})
    needs_force: str = ""
    started: datetime = field(default_factory=lambda: datetime.now(UTC))

    @property
    def has_changes(self) -> bool:
        return bool(self.added or self.changed or self.retired)

    def count(self, outcome: str, ids: Sequence[str]) -> None:
        setattr(self, outcome, getattr(self, outcome) + len(ids))
        sample = self.samples[outcome]
        sample += ids[: SAMPLE_SIZE - len(sample)]

    def summary(self) -> str:
        lines = [
            f"{self.source}{' (dry run)' * self.dry_run}: {self.added:,} {self.unit} added, "
            f"{self.changed:,} changed, {self.retired:,} retired, {self.unchanged:,} unchanged"
        ]
        if self.kept:
            lines.append(f"{self.kept:,} of the retired carry your own work and are marked, not deleted")
        if self.dry_run:
            lines += (f"{outcome}: {_some(ids, getattr(self, outcome))}" for outcome, ids in self._sampled())
        lines += (f"skipped {line}" for line in self._skipped())
        lines += (f"error: {error}" for error in self.errors[:SHOWN])
        if self.needs_force:
            lines.append(f"needs --force: {self.needs_force}")
        return "\n  ".join(lines)

    def as_run(self) -> dict[str, Any]:
        return {
            **{
                name: getattr(self, name) for name in ("source", "action", "started", "unchanged", *_OUTCOMES)
            },
            **{f"{outcome}_ids": ids for outcome, ids in self._sampled()},
            "skipped": self._skipped(),
            "errors": self.errors[:SAMPLE_SIZE],
            "ok": not self.errors,
        }

    def _sampled(self) -> list[tuple[str, list[str]]]:
        return [(outcome, ids) for outcome, ids in self.samples.items() if ids]

    def _skipped(self) -> list[str]:
        return [f"{count:,}: {reason}" for reason, count in self.skipped.most_common() if count]


def _some(ids: list[str], total: int) -> str:
    return ", ".join(ids[:SHOWN]) + (f" and {total - SHOWN:,} more" if total > SHOWN else "")


def record_run(graph: Graph, report: Report) -> None:
    graph.write("sync/record_run", run=report.as_run())


def last_run(graph: Graph, source_id: str, action: str) -> dict[str, Any] | None:
    """The properties of the latest `Run` of that action, with its times as the driver gives them."""
    records = list(graph.read("sync/last_run", source=source_id, action=action))
    return records[0]["run"] if records else None


@contextmanager
def recorded(graph: Graph, report: Report) -> Iterator[None]:
    """Record the run, failed or not. Adding what is there already leaves no trace at all."""
    try:
        yield
    except (KgError, OSError) as error:
        report.errors.insert(0, str(error).encode(errors="replace").decode())
        if not report.dry_run:
            with suppress(KgError):  # the failure may be the server's own
                record_run(graph, report)
        raise
    if not report.dry_run and (report.has_changes or report.errors or report.action != "add"):
        record_run(graph, report)
