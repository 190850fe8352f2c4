"""The review spreadsheet: its columns, and what a person may have typed in them."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from kg.align.relations import RELATIONS
from kg.align.stamps import stamp
from kg.errors import InputError
from kg.formats.tables import read_table
from kg.text.terms import fold

COLUMNS = (
    *("decision", "relation", "word", "pos", "definition", "other_definition"),
    *("score", "status", "note", "id", "other_id", "check"),
)
UNDECIDED, REJECTED = "undecided", "rejected"
_ACCEPTED = "accepted"
_REQUIRED = dict.fromkeys(["decision", "id", "other_id"], ())
_DECISIONS = {
    **dict.fromkeys(["accept", "accepted", "add", "yes", "y", "ok", "true", "1"], _ACCEPTED),
    **dict.fromkeys(["reject", "rejected", "no", "n", "none", "false", "0"], REJECTED),
    **{relation: relation for relation in RELATIONS},
    "undo": UNDECIDED,
    "": "",
}


class Refusal(Exception):
    """Why a row is left out: `stale`, `conflict` or `invalid`, and the reason with the next step."""


def _short(values: Sequence[str]) -> str:
    return f"{stamp(*values) >> 32:08x}"


class Check(NamedTuple):
    """What a row showed when it was exported, by which its edits and its staleness are told later."""

    decision: str
    relation: str
    pair: str
    definitions: str

    @classmethod
    def of(cls, ids: Sequence[str], definitions: Sequence[str], decision: str, relation: str) -> "Check":
        return cls(decision, relation, _short(ids), _short(definitions))

    def __str__(self) -> str:
        return "/".join(self)


class Wish(NamedTuple):
    """A row that someone filled in. `decision` is a relation, `REJECTED` or `UNDECIDED`."""

    line: int
    names: list[str]
    decision: str
    note: str
    definitions: list[str]
    check: Check | None

    def check_on(self, ids: Sequence[str]) -> Check | None:
        """None for a new row, even one made by copying another and changing an id."""
        return self.check if self.check and self.check.pair == _short(ids) else None

    def is_about(self, ids: Sequence[str], definitions: Sequence[str]) -> bool:
        """Whether the person saw these definitions, as far as the row tells."""
        if check := self.check_on(ids):
            return check.definitions == _short(definitions)
        both = zip(self.definitions, definitions, strict=True)
        return bool(self.check) or all(
            fold(seen.lstrip("'")) in ("", fold(now.lstrip("'"))) for seen, now in both
        )


def _wish(line: int, cells: Mapping[str, str]) -> Wish | None:
    names = [cells["id"], cells["other_id"]]
    typed, relation = (fold(cells.get(column, "")) for column in ("decision", "relation"))
    parts = cells.get("check", "").lower().split("/")
    check = Check(*parts) if len(parts) == len(Check._fields) else None
    if typed not in _DECISIONS:
        raise Refusal("invalid", f"{typed!r} is no decision; write accept, reject or undo")
    decision = _DECISIONS[typed]
    if not decision:
        is_copy = check is not None and check.pair != _short(names)
        is_new = check is None and "check" in cells and not cells.get("score") and any(names)
        if not (is_new or is_copy or (check and relation not in ("", check.relation))):
            return None
        if is_copy or not relation:
            raise Refusal("invalid", "this new pair has no decision; write accept or reject")
        decision = REJECTED if _DECISIONS.get(relation) == REJECTED else _ACCEPTED
    if not all(names):
        raise Refusal("invalid", "a decision needs both id and other_id; 'kg senses WORD' lists ids")
    if decision == _ACCEPTED and (decision := relation or RELATIONS[0]) not in RELATIONS:
        raise Refusal(
            "invalid", f"an accepted link cannot be {relation!r}; write one of {', '.join(RELATIONS)}"
        )
    definitions = [cells.get(column, "") for column in ("definition", "other_definition")]
    return Wish(line, names, decision, cells.get("note", ""), definitions, check)


def is_sheet(path: Path) -> bool:
    try:
        return any(read_table(path, _REQUIRED, on_error=lambda error: None))
    except InputError:
        return False


def read_wishes(path: Path, refuse: Callable[[int, Refusal], None]) -> list[Wish]:
    """The rows that ask for something. Changing a row's relation accepts it."""
    wishes = []
    for line, values in read_table(path, _REQUIRED, dict.fromkeys(COLUMNS, ())):
        try:
            if wish := _wish(line, {name: str(value).strip() for name, value in values.items()}):
                wishes.append(wish)
        except Refusal as refusal:
            refuse(line, refusal)
    return wishes
