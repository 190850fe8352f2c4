"""From material to a working inventory, with no snapshot in between: for fitting and for folds."""

from collections.abc import Callable, Mapping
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

COMPILERS: dict[str, Callable[..., Arrays]] = {
    "collocations": compile_collocations,
    "topics": compile_topics,
    "ppr": compile_ppr,
    "lesk": compile_lesk,
    "definitions": compile_definitions,
    "prior": compile_prior,
}


def compiled(
    material: Material, ready: Mapping[str, Arrays] | None = None, **options: Mapping[str, Any]
) -> Groups:
    """Each group of arrays, compiled when first asked for. `options` go to the compiler of the same name."""

    def group(name: str) -> Arrays:
        if ready and name in ready:
            return ready[name]
        return frozen(COMPILERS[name](material, **options.get(name, {})))

    return cache(group)
