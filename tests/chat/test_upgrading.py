"""What chat stored before memories had a reach."""

import pytest
from django.db import connection
from django.db.migrations.executor import MigrationExecutor

from memory.chat.models import Turn
from memory.models import Memory, ServerNote
from memory.reach import DMS_ONLY, Reach
from tests.support.people import channel_id

BEFORE = [("chat", "0001_initial"), ("memory", "0002_initial")]
FOX, HERON = 1, 2


@pytest.fixture
def upgrade(transactional_db, server):
    """Gives the old models, and a function that migrates to today's."""

    def migrate_forwards():
        executor = MigrationExecutor(connection)
        executor.migrate(executor.loader.graph.leaf_nodes())

    MigrationExecutor(connection).migrate(BEFORE)
    yield MigrationExecutor(connection).loader.project_state(BEFORE).apps, migrate_forwards
    migrate_forwards()


def test_each_memory_and_note_gets_the_narrowest_reach_that_the_stored_facts_allow(upgrade, server, guild):
    old, migrate = upgrade
    general, staff = (int(channel_id(guild, name)) for name in ("general", "staff"))
    profile = old.get_model("memory.Profile").objects.create(account_id=FOX)
    for line_id, server_id, channel in [
        (1, server.pk, general),
        (2, server.pk, staff),
        (3, None, 5),
        (4, server.pk, 6),
    ]:
        old.get_model("chat.Turn").objects.create(
            line_id=line_id,
            message_id=line_id,
            place=line_id,
            server_id=server_id,
            channel_id=channel,
            account_id=FOX,
            profile=profile,
            error="The endpoint said: bad input 'Takes insulin'",
        )
    whole, in_staff = Reach("server", server.pk), Reach("channel", server.pk, staff)
    memories = {
        "told in public": (1, server.team_id, whole),
        "told to staff": (2, server.team_id, in_staff),
        "told in a DM": (3, None, DMS_ONLY),
        "told in an unknown channel": (4, server.team_id, Reach("channel", server.pk, 6)),
        "corrected in a DM": (1, None, DMS_ONLY),
        "older than its turn": (9, server.team_id, DMS_ONLY),
        "added by command": (None, server.team_id, DMS_ONLY),
    }
    notes = {
        "told in public": (1, FOX, whole, FOX),
        "told to staff": (2, FOX, in_staff, FOX),
        "saved by an admin": (2, None, in_staff, FOX),
        "corrected by another": (1, HERON, DMS_ONLY, FOX),
        "older than its turn": (9, FOX, DMS_ONLY, FOX),
        "written by the team": (None, None, whole, None),
    }
    for text, (line_id, team_id, _reach) in memories.items():
        old.get_model("memory.Memory").objects.create(profile=profile, text=text, line_id=line_id, team_id=team_id)
    for text, (line_id, account_id, *_) in notes.items():
        old.get_model("memory.ServerNote").objects.create(
            server_id=server.pk, text=text, line_id=line_id, account_id=account_id
        )

    migrate()

    assert {each.text: each.reach for each in Memory.objects.all()} == {text: row[2] for text, row in memories.items()}
    assert {each.text: (each.reach, each.account_id) for each in ServerNote.objects.all()} == {
        text: row[2:] for text, row in notes.items()
    }
    assert [turn.error for turn in Turn.objects.all()] == [""] * 4
