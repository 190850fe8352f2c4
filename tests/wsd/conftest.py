import pocket
import pytest

from kg import pipeline


@pytest.fixture
def built(graph, settings):
    """The pocket dictionary and its corpus, published."""
    pocket.load(graph)
    return pipeline.build(graph, settings)
