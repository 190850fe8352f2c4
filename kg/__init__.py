"""sensegraph: which dictionary sense each word of a text has, and why."""

from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from kg.client import Client
    from kg.errors import KgError
    from kg.settings import Settings
    from kg.spans import Candidate, Sense, Span
    from kg.tagger import Tagger

__version__ = "0.1.0"
__all__ = ["Candidate", "Client", "KgError", "Sense", "Settings", "Span", "Tagger"]

_HOMES = {
    "Candidate": "kg.spans",
    "Client": "kg.client",
    "KgError": "kg.errors",
    "Sense": "kg.spans",
    "Settings": "kg.settings",
    "Span": "kg.spans",
    "Tagger": "kg.tagger",
}

# A wheel holds `cypher` and `spiders` inside this package; a checkout holds them beside it.
if not (Path(__file__).parent / "cypher").is_dir():
    __path__.append(str(Path(__file__).parent.parent))


def __getattr__(name: str) -> Any:
    """Import on first use, so that someone who only tags never loads the Neo4j driver."""
    if name not in _HOMES:
        raise AttributeError(f"module 'kg' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)
