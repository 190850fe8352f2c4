"""Where things are kept, and which Neo4j to use."""

import os
from dataclasses import dataclass, field
from pathlib import Path

import platformdirs


@dataclass(frozen=True)
class Settings:
    """With no `neo4j_uri`, sensegraph runs its own server under `home`.

    `default_sources` are loaded into a new store by the first command that needs one. `model` is
    a folder from `kg train`, which builds then use in place of the shipped encoder.
    """

    home: Path
    cache: Path
    neo4j_uri: str | None = None
    neo4j_username: str = "neo4j"
    neo4j_password: str | None = field(default=None, repr=False)
    neo4j_database: str | None = None
    default_sources: tuple[str, ...] = ("wordnet", "semcor")
    model: Path | None = None

    @classmethod
    def from_env(cls) -> "Settings":
        env = os.environ.get
        return cls(
            home=_folder(env("KG_HOME") or platformdirs.user_data_dir("sensegraph", appauthor=False)),
            cache=_folder(env("KG_CACHE") or platformdirs.user_cache_dir("sensegraph", appauthor=False)),
            neo4j_uri=env("NEO4J_URI") or None,
            neo4j_username=env("NEO4J_USERNAME") or "neo4j",
            neo4j_password=env("NEO4J_PASSWORD") or None,
            neo4j_database=env("NEO4J_DATABASE") or None,
            default_sources=tuple(env("KG_DEFAULT_SOURCES", "wordnet,semcor").replace(",", " ").split()),
            model=_folder(os.environ["KG_MODEL"]) if env("KG_MODEL") else None,
        )


def _folder(name: str) -> Path:
    return Path(os.path.expanduser(name)).absolute()  # noqa: PTH111 - Path.expanduser fails with no home
