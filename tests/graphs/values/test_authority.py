"""Changing a value that a role depends on takes the right to hand out that role."""

import pytest

from tests.support.cards import BOOSTS, append, each, give, post, put, reply, when
from tests.support.commands import Commands
from tests.support.graphs import Graphs, graph
from tests.support.people import Client, person_id
from tomori.accounts.models import HostAccount

RICH = when("{member.coins} > 5")


@pytest.mark.parametrize(
    ("graphs", "decides"),
    [
        ([[RICH, give()]], True),
        ([[("compare", {"value": "member.coins", "test": ">=", "to": 5}), give()]], True),
        ([[each("top", value="member.coins", count=1, name="best"), give(who="best")]], True),
        ([[put("double", "{member.coins} * 2"), when("{double} > 5"), give()]], True),
        ([[RICH, append("server.rich", "{member}")], [when("count({server.rich}) > 0"), give()]], True),
        ([[post("You have {member.coins} coins"), put("member.coins", "{member.coins} + 1"), give()]], False),
        ([[give(), RICH, post("Rich")]], False),
    ],
)
def test_by_hand_and_from_another_graph(api, server, guild, editor, graphs, decides):
    values = f"servers/{server.pk}/values/"
    entries = f"{values}{api.post(values, {'name': 'member.coins', 'type': 'number'}).json()['id']}/entries/"
    for number, cards in enumerate(graphs):
        Graphs(api, server).add(f"Graph {number}", graph(BOOSTS, *cards))
    theirs = Client(editor)
    commands = Commands(theirs, server)
    command = commands.add("free", mode="graph")

    def attempts(person):
        HostAccount.objects.all().delete()
        HostAccount.objects.create(pk=person_id(guild, person), user=editor)
        saving = commands.save_graph(command, put("member.coins", "100"), reply())
        return [theirs.put(f"{entries}{person_id(guild, 'Wren')}/", {"value": 9}), theirs.delete(entries), saving]

    refused = ["{member.coins} decides who has @Veteran. You could not" in each.text for each in attempts("Wren")]
    assert refused == [decides] * 3
    assert [each.status_code for each in attempts("Heron")] == [200, 204, 200]
