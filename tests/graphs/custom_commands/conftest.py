import pytest

from tests.support.commands import Commands


@pytest.fixture
def commands(api, server):
    return Commands(api, server)
