"""From material to a working inventory, with no snapshot in between: for fitting and for folds."""

from collections.abc import Callable, Container, Mapping
from functools import cache
from typing import Any

from kg.snapshot.arrays import Arrays, frozen
from kg.wsd.compilers.collocations import compile_collocations
from kg.wsd.compilers.definitions import compile_definitions
from kg.wsd.compilers.lesk import compile_lesk
from kg.wsd.compilers.links import compile_ppr
from kg.wsd.compilers.prior import compile_prior
from kg.wsd.compilers.topics import compile_topics
from kg.wsd.inventory import Groups
from kg.wsd.material import Material

OWN: dict[str, Callable[..., Arrays]] = {
    "collocations": compile_collocations,
    "topics": compile_topics,
    "definitions": compile_definitions,
    "prior": compile_prior,
}
"""Groups that no loan touches, so that adding a dictionary neither disturbs nor recompiles them."""

LENT: dict[str, Callable[..., Arrays]] = {
    "lent collocations": lambda material: compile_collocations(material) if material.has_loans else {},
    # Corpus sentences would drown the loans of every common sense.
    "lent topics": lambda material: compile_topics(material.without_corpus()) if material.has_loans else {},
    "ppr": compile_ppr,
    "lesk": compile_lesk,
}


def compile_group(name: str, material: Material, **options: Any) -> Arrays:
    return OWN[name](material.unlent(), **options) if name in OWN else LENT[name](material, **options)


def compiled(material: Material, **options: Mapping[str, Any]) -> Groups:
    """Each group of arrays, compiled when first asked for. `options` go to the compiler of the same name."""
    return cache(lambda name: frozen(compile_group(name, material, **options.get(name, {}))))


def recompiled(groups: Groups, names: Container[str], material: Material, **options: Any) -> Groups:
    """The same groups, but for those named."""
    fresh = compiled(material, **options)
    return lambda name: (fresh if name in names else groups)(name)
