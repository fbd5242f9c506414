"""Configuration is read once per change, and every way of changing it is seen."""

from contextlib import suppress

import pytest
from django.db import connection, transaction
from django.test.utils import CaptureQueriesContext

from graphs.levels.models import LevelSettings
from graphs.levels.xp import settings_of
from graphs.runtime.live_graphs import live_versions
from memory.chat.models import ChatSettings
from memory.models import Persona
from tests.support.graphs import graph, save
from tests.support.statements import is_revision_check
from tomori.accounts.models import HostAccount
from tomori.discord.inbox import Inbox
from tomori.servers.configuration import configuration_of
from tomori.servers.models import Server


def revision_of(server):
    return Server.objects.values_list("revision", flat=True).get(pk=server.pk)


CHANGES = {
    "save": lambda server: LevelSettings.objects.get().save(),
    "update": lambda server: LevelSettings.objects.update(xp_min=3),
    "bulk update": lambda server: LevelSettings.objects.bulk_update([LevelSettings.objects.get()], ["xp_min"]),
    "bulk create": lambda server: ChatSettings.objects.bulk_create([ChatSettings(server=server)]),
    "delete": lambda server: LevelSettings.objects.all().delete(),
    "a stale server saved": lambda server: server.save(),
    "its team deleted": lambda server: server.team.delete(),
    "a persona": lambda server: Persona.objects.create(team=server.team, name="Owl"),
    "an opt-in": lambda server: HostAccount.objects.create(pk=5, uses_pluralkit=True),
}


@pytest.mark.parametrize("change", CHANGES)
def test_every_way_of_writing_replaces_the_revision(levels, server, change):
    earlier = {server.revision, revision_of(server)}
    CHANGES[change](server)
    assert revision_of(server) not in earlier


def test_a_change_that_is_rolled_back_is_not_kept_in_memory(levels, server):
    held = configuration_of(server.pk)
    with suppress(ZeroDivisionError), transaction.atomic():
        LevelSettings.objects.update(xp_min=3)
        assert configuration_of(server.pk).get(settings_of).xp_min == held.get(settings_of).xp_min == 3
        raise ZeroDivisionError
    assert configuration_of(server.pk).get(settings_of).xp_min == 10


def test_a_change_to_a_role_loads_no_graph_again(api, server):
    save(api, server, graph(("boost_started", {}), ("send_dm", {"text": "hi"})))
    version = configuration_of(server.pk).get(live_versions)
    # As another process would, of which this one hears only through the revision.
    with connection.cursor() as cursor:
        cursor.execute("UPDATE servers_server SET mirror_revision = 1")
    assert configuration_of(server.pk).get(live_versions) is version


def test_a_message_on_cooldown_costs_only_the_check_of_revisions(transactional_db, api, server, levels):
    levels.configure(cooldown_seconds=60)
    save(api, server, graph(("message_matches", {"text": "ping"}), ("reply", {"text": "pong"})))
    inbox = Inbox(sandbox=True)

    def statements_for(message):
        with CaptureQueriesContext(connection) as queries:
            inbox.dispatch([message])
        return [each["sql"] for each in queries if each["sql"] not in ("BEGIN", "BEGIN IMMEDIATE", "COMMIT")]

    statements_for(levels.message("Wren"))
    [check] = statements_for(levels.message("Wren", after=59))
    assert is_revision_check(check)
    assert len(statements_for(levels.message("Wren", after=61))) == 6
    assert levels.xp("Wren") == 20
    levels.configure(cooldown_seconds=0)
    statements_for(levels.message("Wren", after=62))
    assert levels.xp("Wren") == 30


def test_setting_a_members_xp_ends_the_cooldown_that_the_bot_remembers(transactional_db, api, levels):
    levels.configure(cooldown_seconds=60)
    levels.hear(levels.message("Wren"))
    assert api.put(f"{levels.path}members/{levels.id('Wren')}/", {"xp": 50}).status_code == 200
    levels.hear(levels.message("Wren"))
    assert levels.xp("Wren") == 60
