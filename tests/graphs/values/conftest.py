import itertools

import pytest

from graphs.models import SavedGraph
from graphs.runtime import live


@pytest.fixture
def use(member):
    """`use(command, "Fox", n=3)` runs its graph with no bot, and gives its reply, or the reason why it was undone."""
    numbers = itertools.count()

    def use(command, name="Wren", **values):
        saved = SavedGraph.objects.get(pk=command["graph"])
        result = live.run_command(saved, f"use:{next(numbers)}", member(name), values, channel_id=None)
        return result.failure or " | ".join(each.text.content for each in result.answers)

    return use
