import pytest

from graphs.versions import reward_graph_of, scope_of


@pytest.fixture
def saved(server):
    return reward_graph_of(server)


@pytest.fixture
def scope(saved):
    return scope_of(saved)
