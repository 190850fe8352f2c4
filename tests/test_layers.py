"""Imports run one way."""

import ast
from pathlib import Path

ROOT = Path(__file__).parent.parent

# Lowest first. A module imports from its own package and from earlier lines.
LAYERS = """
errors settings records progress locks __version__
spans jit downloads disk
text rank
formats
sources
graph spiders training neural
snapshot
wsd crawling
contents ranking
align publishing bootstrapping
status
pipeline
tagger
client evaluation interop jobs
cli
__init__ __main__
"""
LEVELS = {name: level for level, line in enumerate(LAYERS.split("\n")) for name in line.split()}

UPWARD = {
    ("kg/spans.py", "formats"),  # Jupyter asks the result itself for its page
    ("kg/spans.py", "interop"),  # Span.synset()
}


def imported(path):
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and not node.level:
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def test_no_module_imports_from_its_own_layer_or_above():
    upward = set()
    for path in *ROOT.glob("kg/**/*.py"), *ROOT.glob("spiders/**/*.py"):
        name = path.relative_to(ROOT).as_posix()
        own = name.removeprefix("kg/").removesuffix(".py").partition("/")[0]
        others = {module.split(".")[1] for module in imported(path) if module.startswith("kg.")} - {own}
        assert {own, *others} <= LEVELS.keys(), f"{name}: give each package a place in LAYERS"
        upward |= {(name, other) for other in others if LEVELS[other] >= LEVELS[own]}
    assert upward <= UPWARD
