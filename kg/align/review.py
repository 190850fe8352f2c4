"""Doubtful links out to a spreadsheet, and a person's decisions back into the graph."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field
from functools import cache, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from more_itertools import chunked

from kg.align import plan
from kg.align.relations import RELATIONS
from kg.align.sheet import COLUMNS, REJECTED, UNDECIDED, Check, Refusal, Wish, is_sheet, read_wishes
from kg.errors import InputError
from kg.formats.tables import write_table
from kg.records import converse
from kg.text.terms import fold

if TYPE_CHECKING:
    from kg.graph.connection import Graph, Transaction

_OUTCOMES = "accepted", "rejected", "added", "undone", "unchanged", "stale", "conflict", "invalid"
_ROWS_AT_ONCE = 5_000


class Problem(NamedTuple):
    line: int
    kind: str
    reason: str


class Change(NamedTuple):
    """`decision` is a relation, `REJECTED` or `UNDECIDED`, read from `start` to `end`."""

    start: str
    end: str
    decision: str
    note: str
    definitions: list[str]


@dataclass
class Report:
    changes: list[Change] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    counts: Counter[str] = field(default_factory=Counter)

    def refuse(self, line: int, refusal: Refusal) -> None:
        self.problems.append(Problem(line, *refusal.args))
        self.counts[refusal.args[0]] += 1

    def summary(self) -> str:
        return (
            ", ".join(f"{self.counts[name]:,} {name}" for name in _OUTCOMES if self.counts[name])
            or "no decisions"
        )


class _Pair(NamedTuple):
    """Two senses as the graph has them now, in the order asked for."""

    ids: list[str]
    sources: list[str]
    retired: list[bool]
    definitions: list[str]
    word: str
    pos: str
    decision: str
    proposal: str
    score: float | None
    note: str
    needs_recheck: bool

    @classmethod
    def of(cls, record: Mapping[str, Any]) -> "_Pair":
        decision, proposal, score, note, needs_recheck = UNDECIDED, "", None, "", False
        for edge in record["edges"]:
            relation = edge["relation"] if edge["relation"] in RELATIONS else RELATIONS[0]
            relation = relation if edge["forward"] else converse(relation)
            if edge["rejected"] or edge["reviewed"]:
                decision, note = REJECTED if edge["rejected"] else relation, edge["note"] or ""
                seen = edge["definitions"] and edge["definitions"][:: 1 if edge["forward"] else -1]
                needs_recheck = bool(seen) and seen != record["definitions"]
            else:
                proposal, score = relation, edge["score"]
        known = (record[name] for name in cls._fields[:6])
        return cls(*known, decision, proposal, score, note, needs_recheck)  # type: ignore[call-arg]

    def row(self) -> list[Any]:
        status = {UNDECIDED: "proposed", REJECTED: "rejected"}.get(self.decision, "accepted")
        if self.needs_recheck:
            status += ", but a definition changed"
        relation = self.decision if self.decision in RELATIONS else self.proposal
        check = Check.of(self.ids, self.definitions, self.decision, relation)
        shown = self.word, self.pos, *self.definitions, self.score, status, self.note
        return ["", relation, *shown, *self.ids, str(check)]


def _pairs(graph: "Graph", ids: Iterable[Iterable[str]]) -> list[_Pair]:
    batches = chunked(map(list, ids), _ROWS_AT_ONCE)
    return [_Pair.of(record) for batch in batches for record in graph.read("align/pairs", rows=batch)]


def export_sheet(
    graph: "Graph",
    path: Path,
    *,
    source: str | None = None,
    words: Collection[str] = (),
    below: float = 0.8,
    limit: int = 1000,
    force: bool = False,
) -> int:
    """Decisions that need another look come first, then the least certain links, word by word."""
    plan.check_dictionaries(graph, source)
    if path.is_file() and not force and _has_work(graph, path):
        raise InputError(
            f"{path} has decisions that are not in the graph; import it, rename it, or give --force"
        )
    if words:
        chosen = list(graph.read("align/of_words", source=source, words=list(map(fold, words)), limit=limit))
    else:
        graph.write("align/flag_decisions")
        chosen = list(graph.read("align/doubtful", source=source, below=below, limit=limit))
    pairs = sorted(
        _pairs(graph, chosen), key=lambda pair: (not pair.needs_recheck, pair.word, pair.pos, pair.ids)
    )
    write_table(path, COLUMNS, (pair.row() for pair in pairs))
    return len(pairs)


def _has_work(graph: "Graph", path: Path) -> bool:
    """Stale rows do not count: exporting them afresh is the very remedy."""
    if not is_sheet(path):
        return False
    report = import_sheet(graph, path, dry_run=True)
    return bool(report.changes or report.counts["invalid"] or report.counts["conflict"])


def import_sheet(graph: "Graph", path: Path, *, dry_run: bool = False, force: bool = False) -> Report:
    """Store every sound decision, in one transaction. `force` overrules those made since the export."""
    report = Report()
    wishes = read_wishes(path, report.refuse)
    ids = _identify(graph, wishes, report)
    wishes = [wish for wish in wishes if wish.line in ids]
    pairing_of = cache(partial(plan.find_pairing, graph))
    found: dict[tuple[str, str], list[tuple[int, str, Change]]] = defaultdict(list)
    for wish, pair in zip(wishes, _pairs(graph, (ids[wish.line] for wish in wishes)), strict=True):
        try:
            outcome = _outcome(wish, pair, force)
            change = Change(*pair.ids, wish.decision, wish.note, pair.definitions)  # type: ignore[call-arg,arg-type]
            if pairing_of(*pair.sources).source != pair.sources[0]:
                change = Change(
                    change.end, change.start, converse(change.decision), wish.note, pair.definitions[::-1]
                )
        except Refusal as refusal:
            report.refuse(wish.line, refusal)
        except InputError as error:
            report.refuse(wish.line, Refusal("invalid", str(error)))
        else:
            found[change.start, change.end].append((wish.line, outcome, change))
    for same_pair in found.values():
        _agree(same_pair, report)
    report.problems.sort()
    if report.changes and not dry_run:
        graph.transaction(partial(_store, report.changes))
    return report


def _identify(graph: "Graph", wishes: list[Wish], report: Report) -> dict[int, list[str]]:
    """For each line, its two senses' ids. They may be given as keys or names."""
    names = chunked({name for wish in wishes for name in wish.names}, _ROWS_AT_ONCE)
    known = {name: id for some in names for name, id in graph.read("client/find", names=some)}
    ids = {}
    for wish in wishes:
        if not (missing := [name for name in wish.names if name not in known]):
            ids[wish.line] = [known[name] for name in wish.names]
        elif wish.check_on(wish.names):
            report.refuse(
                wish.line, Refusal("stale", f"{missing[0]} has left its dictionary; delete the row")
            )
        else:
            reason = f"no sense is called {missing[0]!r}; 'kg senses WORD' lists ids"
            report.refuse(wish.line, Refusal("invalid", reason))
    return ids


def _outcome(wish: Wish, pair: _Pair, force: bool) -> str:
    decision, check = wish.decision, wish.check_on(pair.ids)
    if pair.sources[0] == pair.sources[1]:
        raise Refusal("invalid", f"both senses are of {pair.sources[0]}; a link joins two dictionaries")
    is_current = wish.is_about(pair.ids, pair.definitions)
    if decision == pair.decision and wish.note in ("", pair.note) and not (pair.needs_recheck and is_current):
        return "unchanged"
    if any(pair.retired) and decision != UNDECIDED:
        raise Refusal(
            "stale", f"{pair.ids[pair.retired.index(True)]} has left its dictionary; delete the row"
        )
    if not is_current:
        raise Refusal(
            "stale", f"a definition under '{pair.word}' has changed since the export; export it again"
        )
    expected = check.decision if check else UNDECIDED
    if pair.decision not in (expected, decision) and not force and (check or decision != UNDECIDED):
        since = f"accepted as {pair.decision}" if pair.decision in RELATIONS else pair.decision
        raise Refusal("conflict", f"{' and '.join(pair.ids)} are now {since}; give --force to overrule that")
    if decision in RELATIONS:
        return "accepted" if pair.proposal or pair.decision != UNDECIDED else "added"
    return "rejected" if decision == REJECTED else "undone"


def _agree(rows: list[tuple[int, str, Change]], report: Report) -> None:
    """Count one pair's rows, unless they contradict each other."""
    if len({change.decision for _, _, change in rows}) > 1:
        lines = ", ".join(str(line) for line, _, _ in rows[:5])
        for line, _, _ in rows:
            report.refuse(
                line, Refusal("conflict", f"lines {lines} disagree about one pair; keep one of them")
            )
        return
    _, outcome, change = min(rows, key=lambda row: row[1] == "unchanged")
    report.counts[outcome] += 1
    if outcome != "unchanged":
        report.changes.append(change)


def _store(changes: list[Change], transaction: "Transaction") -> None:
    for batch in chunked(changes, _ROWS_AT_ONCE):
        transaction.run("align/decide", rows=[change._asdict() for change in batch])
