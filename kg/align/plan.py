"""Which dictionary is aligned to which: each to its language's hub, and the pairs that a user asked for.

`(:Source)-[:ALIGNED_TO {requested, method}]->(:Source)` is written before a pair's first link and
deleted after its last, so links are never left without an owner.
"""

from collections.abc import Mapping
from typing import TYPE_CHECKING, NamedTuple

from kg.align.relations import ENGLISH_METHODS
from kg.align.stamps import StampFile
from kg.errors import InputError
from kg.graph import freshness
from kg.graph.export import read_hubs, read_sources
from kg.settings import Settings
from kg.text.lexicon import is_english

if TYPE_CHECKING:
    from kg.graph.connection import Graph


class Pairing(NamedTuple):
    """With no `method`, the best is used that is quick enough."""

    source: str
    target: str
    requested: bool = False
    method: str | None = None


def _stored(graph: "Graph") -> list[Pairing]:
    return [Pairing(*row) for row in graph.read("align/pairings")]


def _put(graph: "Graph", pairing: Pairing) -> None:
    graph.write("align/put_pairing", **pairing._asdict())


def _drop(graph: "Graph", settings: Settings, pairing: Pairing) -> None:
    StampFile(settings, *pairing[:2]).forget()
    graph.write("align/drop_links", source=pairing.source, target=pairing.target)
    graph.write("align/drop_pairing", source=pairing.source, target=pairing.target)


def settle(graph: "Graph", settings: Settings, hub_of: Mapping[str, str]) -> list[Pairing]:
    """The pairings among these dictionaries. Those that only served an earlier hub lose their links."""
    stored = [pairing for pairing in _stored(graph) if {pairing.source, pairing.target} <= hub_of.keys()]
    wanted = {(id, hub): Pairing(id, hub) for id, hub in hub_of.items() if id != hub}
    for pairing in stored:
        if pairing.requested:
            ends = pairing[1::-1] if pairing[1::-1] in wanted else pairing[:2]
            wanted[ends] = Pairing(*ends, True, pairing.method)
    for pairing in wanted.values():
        if pairing not in stored:
            _put(graph, pairing)
    for pairing in stored:
        if pairing[:2] not in wanted:
            _drop(graph, settings, pairing)
    return sorted(wanted.values(), key=lambda pairing: pairing[:2])


def check_dictionaries(graph: "Graph", *ids: str | None) -> dict[str, str]:
    """Every dictionary's language, once it is sure that those named exist."""
    languages = {other.id: other.language for other in read_sources(graph) if other.role == "dictionary"}
    for id in filter(None, ids):
        if id not in languages:
            raise InputError(
                f"no dictionary is named {id!r}; the store has: {', '.join(languages) or 'none'}"
            )
    return languages


def find_pairing(graph: "Graph", source: str, target: str | None) -> Pairing:
    """The pairing that a user means. Two dictionaries are aligned in one direction only, toward the hub."""
    languages = check_dictionaries(graph, source, target)
    hub = read_hubs(graph, languages).get(languages[source], source)
    target = target or hub
    if source == target:
        raise InputError(f"{source} cannot be aligned to itself; name another dictionary with --to")
    if languages[source] != languages[target]:
        raise InputError(
            f"{source} is in '{languages[source]}' and {target} in '{languages[target]}'; "
            "senses are aligned under the words that they share, so name two dictionaries of one language"
        )
    for pairing in _stored(graph):
        if {pairing.source, pairing.target} == {source, target}:
            return pairing
    return Pairing(target, source) if source == hub else Pairing(source, target)


def request(graph: "Graph", settings: Settings, pairing: Pairing, method: str | None, afresh: bool) -> None:
    """Have every later build keep this pairing up to date. With no `method`, it keeps the one it had."""
    language = check_dictionaries(graph)[pairing.source]
    if method in ENGLISH_METHODS and not is_english(language):
        raise InputError(
            f"--method {method} is for English, and {pairing.source} is in '{language}'; use text"
        )
    _put(graph, pairing._replace(requested=True, method=method or pairing.method))
    if afresh:
        StampFile(settings, pairing.source, pairing.target).forget()
        freshness.forget(settings)


def withdraw(graph: "Graph", pairing: Pairing) -> None:
    """The next build drops the links, or, if the target is the hub, returns to the default method."""
    _put(graph, pairing._replace(requested=False, method=None))
