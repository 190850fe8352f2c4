"""Settings for people who try variants. The defaults are the ones that the weights were fitted with."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from math import isfinite
from typing import Literal

from kg.errors import InputError

GLOSS_LINK = "GLOSS"


@dataclass(frozen=True)
class Tuning:
    """`window` limits PageRank's context to that many sentences each side. `prior` multiplies the sense
    prior. `tolerance` is where push stops, and `precision` where power iteration does. `relation_weights`
    multiply edges by type, `GLOSS` among them. `drop` names the words that `ppr-definitions` omits.
    """

    damping: float = 0.85
    window: int | None = None
    prior: float = 1.0
    tolerance: float = 3e-4
    iterations: int = 50
    precision: float = 1e-12
    relation_weights: Mapping[str, float] = field(default_factory=dict, hash=False)
    drop: Literal["nothing", "function-words", "irrelevant"] = "function-words"

    def __post_init__(self) -> None:
        numbers = {"prior": self.prior, "window": self.window or 0, "precision": self.precision}
        for name, value in {**numbers, **self.relation_weights}.items():
            if not (isfinite(value) and value >= 0):
                raise InputError(f"{name} is {value}; give a number of 0 or more")
        if not 0 <= self.damping < 1:
            raise InputError(f"damping is {self.damping}; give a number from 0 up to, but not, 1")
        if not 1e-9 <= self.tolerance <= 1:
            raise InputError(f"tolerance is {self.tolerance}; give a number from 1e-9 to 1")
