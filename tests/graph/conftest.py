import pytest
import toy_graph

from kg.client import Client


@pytest.fixture
def client(graph, settings):
    toy_graph.load(graph)
    with Client(settings=settings) as opened:
        yield opened
