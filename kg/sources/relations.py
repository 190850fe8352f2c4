"""Each relation between two senses is stored once."""

from collections.abc import Iterable

SYMMETRIC = frozenset({"ANTONYM", "SIMILAR_TO", "ALSO_SEE", "VERB_GROUP", "DERIVATION", "ATTRIBUTE"})


class OneWay:
    """Drops repeats, loops, and the way back of a symmetric relation that was met before."""

    def __init__(self) -> None:
        self._seen: set[tuple[str, str, str]] = set()

    def keep(self, local_id: str, relations: Iterable[tuple[str, str]]) -> tuple[tuple[str, str], ...]:
        kept = []
        for relation in dict.fromkeys(relations):
            kind, target = relation
            if kind in SYMMETRIC:
                if (kind, target, local_id) in self._seen:
                    continue
                self._seen.add((kind, local_id, target))
            if target != local_id:
                kept.append(relation)
        return tuple(kept)
