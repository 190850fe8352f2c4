"""The files in cypher/."""

import re
from functools import cache
from importlib.resources import files
from pathlib import Path

FOLDER = Path(str(files("kg.cypher")))


@cache
def text(name: str) -> str:
    return (FOLDER / f"{name}.cypher").read_text("utf-8")


def migrations() -> dict[int, list[str]]:
    """The statements that bring the store to each schema version, oldest first."""
    found: dict[int, list[str]] = {}
    for path in sorted((FOLDER / "schema").glob("[0-9]*.cypher")):
        code = re.sub(r"(?m)^\s*//.*$", "", path.read_text("utf-8"))
        statements = filter(None, map(str.strip, re.split(r"(?m);\s*$", code)))
        found.setdefault(int(path.name.partition("_")[0]), []).extend(statements)
    return found
