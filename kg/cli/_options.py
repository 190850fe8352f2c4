"""Options that several commands share."""

from collections.abc import Callable
from functools import wraps
from typing import Any

import click

from kg.formats.rows import ROW_FORMATS
from kg.wsd.tuning import Tuning

Command = Callable[..., None]

row_format = click.option("--format", type=click.Choice(ROW_FORMATS), default="table", help="How to print.")
inventory = click.option("--inventory", metavar="SOURCE", help="The dictionary whose senses to use.")
snapshot = click.option("--snapshot", metavar="PATH", help="A snapshot's folder or fingerprint.")


def _relation_weights(
    context: click.Context, option: click.Parameter, values: tuple[str, ...]
) -> dict[str, float]:
    try:
        return {kind: float(weight) for kind, weight in (value.split("=") for value in values)}
    except ValueError:
        raise click.BadParameter("write it as TYPE=NUMBER, such as HYPERNYM=2") from None


_TUNING: dict[str, tuple[str, dict[str, Any]]] = {
    "damping": ("--damping", {"type": float, "help": "The chance that a walk goes on."}),
    "iterations": ("--iterations", {"type": int, "help": "The most steps of exact PageRank."}),
    "precision": ("--precision", {"type": float, "help": "Exact PageRank stops at this change."}),
    "tolerance": (
        "--tolerance",
        {"type": float, "help": "Push stops at this residual for each unit of degree."},
    ),
    "window": (
        "--window",
        {"type": int, "help": "PageRank's context: sentences each side. Default: the block."},
    ),
    "prior": ("--prior", {"type": float, "help": "Multiplies the sense prior; 0 turns it off."}),
    "relation_weights": (
        "--relation-weight",
        {
            "multiple": True,
            "callback": _relation_weights,
            "metavar": "TYPE=X",
            "help": "Multiplies those edges.",
        },
    ),
    "drop": (
        "--drop",
        {
            "type": click.Choice(["nothing", "function-words", "irrelevant"]),
            "help": "The words of definitions that ppr-definitions leaves out.",
        },
    ),
}


def tuning(*omitted: str, **defaults: Any) -> Callable[[Command], Command]:
    """Add an option for each field of `Tuning`, and hand the command one `tuning` argument."""
    fields = [name for name in _TUNING if name not in omitted]

    def decorate(command: Command) -> Command:
        @wraps(command)
        def tuned(**arguments: Any) -> None:
            chosen = Tuning(**{name: arguments.pop(name) for name in fields})
            command(tuning=chosen, **arguments)

        result: Command = tuned
        for name in reversed(fields):
            flag, settings = _TUNING[name]
            default = () if name == "relation_weights" else getattr(Tuning(**defaults), name)
            result = click.option(flag, name, default=default, **settings)(result)
        return result

    return decorate
