import pytest

from kg import sources
from kg.settings import Settings


@pytest.fixture
def read(tmp_path):
    """Write a file, read it as a source of some kind, and give the reading with its entries listed."""

    def read_file(kind, name, content=None, **options):
        path = tmp_path / name
        if content is not None:
            path.write_bytes(content.encode() if isinstance(content, str) else content)
        reading = sources.read(kind, path, Settings(tmp_path, tmp_path), **options)
        return reading, list(reading.entries)

    return read_file


@pytest.fixture
def ask(graph):
    def rows(text, **params):
        found = [tuple(record) for record in graph.execute(text, params, write=True)]
        return sorted(row[0] if len(row) == 1 else row for row in found)

    return rows
