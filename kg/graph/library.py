"""The queries of cypher/library/, each described by the comment at its head.

A parameter's line is `// $name: KIND, such as VALUE.` or `// $name: KIND, by default VALUE.`, then any note.
"""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cache
from typing import Any

from kg.errors import InputError
from kg.graph import cypher
from kg.sources.listing import pos_named
from kg.text.terms import fold

PICTURE = "picture"
"""The column of nodes and paths that Browser draws. Rows leave it out."""

_PARAMETER = re.compile(r'^// \$(\w+): (\w+), (such as|by default) ("[^"]*"|\w+)\. ?(.*)$', re.MULTILINE)


def checked_pos(name: str) -> str:
    """The letter for `n`, `noun`, `ADJ` and the like."""
    if (letter := pos_named(name)) == "x" and name.lower() != "x":
        raise InputError(f"pos is one of n, v, a, r and x, or a name such as noun, not {name!r}")
    return letter


@dataclass(frozen=True)
class Parameter:
    """`value` is the default or, for a required parameter, an example."""

    name: str
    kind: str
    required: bool
    value: Any
    note: str

    def convert(self, value: Any) -> Any:
        if value is None:
            return None
        if self.kind == "integer":
            if not re.fullmatch(r"[0-9]{1,9}", str(value)):
                raise InputError(f"{self.name} must be a whole number below a billion, not {value!r}")
            return int(value)
        if self.kind == "pos":
            return checked_pos(str(value))
        return fold(str(value)) if self.kind == "word" else str(value)


@dataclass(frozen=True)
class Query:
    name: str
    summary: str
    parameters: tuple[Parameter, ...]
    text: str

    @property
    def usage(self) -> str:
        return " ".join(f"{p.name}=…" if p.required else f"[{p.name}=…]" for p in self.parameters)

    def bind(self, given: Mapping[str, Any]) -> dict[str, Any]:
        """A checked value for every parameter."""
        if unknown := sorted(given.keys() - {p.name for p in self.parameters}):
            raise InputError(f"{self.name} has no parameter {unknown[0]!r}; it takes {self.usage or 'none'}")
        for p in self.parameters:
            if p.required and given.get(p.name) is None:
                raise InputError(f"{self.name} needs {p.name}, such as {p.name}={json.dumps(p.value)}")
        return {
            p.name: p.value if given.get(p.name) is None else p.convert(given[p.name])
            for p in self.parameters
        }

    def with_values(self, given: Mapping[str, Any]) -> str:
        """The query with literals for its parameters, ready for Browser's editor. Gaps get the examples."""
        values = self.bind({p.name: p.value for p in self.parameters} | dict(given))
        code = "\n".join(line for line in self.text.splitlines() if not line.startswith("// $"))
        return re.sub(r"\$(\w+)", lambda match: json.dumps(values[match[1]], ensure_ascii=False), code)


@cache
def queries() -> dict[str, Query]:
    return {path.stem: _read(path.stem) for path in sorted((cypher.FOLDER / "library").glob("*.cypher"))}


def named(name: str) -> Query:
    if name not in queries():
        guess = "".join(
            f"did you mean {close!r}? " for close in get_close_matches(name.lower(), queries(), n=1)
        )
        raise InputError(f"no library query is called {name!r}; {guess}'kg query' lists them")
    return queries()[name]


def is_name(query: str) -> bool:
    """No Cypher statement is a single word."""
    return bool(re.fullmatch(r"[\w-]+", query))


def _read(name: str) -> Query:
    text = cypher.text(f"library/{name}")
    parameters = tuple(
        Parameter(parameter, kind, given == "such as", json.loads(value), note)
        for parameter, kind, given, value, note in _PARAMETER.findall(text)
    )
    return Query(name, text.partition("\n")[0].removeprefix("// "), parameters, text)
