"""Memories and notes did not record their place. Where the turn that saved one is still stored, that tells it."""

from functools import cache

from django.db import migrations
from django.utils import timezone

VIEW_AND_READ_HISTORY = 1 << 10 | 1 << 16
PUBLIC_THREADS, PRIVATE_THREAD = (10, 11), 12


def give_reach(apps, schema_editor):
    Turn, Channel, Role = apps.get_model("chat.Turn"), apps.get_model("servers.Channel"), apps.get_model("servers.Role")

    @cache
    def is_public(server_id, channel_id):
        channel = Channel.objects.filter(pk=channel_id).exclude(type=PRIVATE_THREAD).first()
        if channel and channel.type in PUBLIC_THREADS:
            channel = Channel.objects.filter(pk=channel.parent_id or 0).first()
        everyone = Role.objects.filter(pk=server_id).first()
        if channel is None or everyone is None:
            return False
        granted = everyone.permissions | channel.overwrites.get(str(server_id), {}).get("allow", 0)
        is_anyone_denied = any(overwrite["deny"] & VIEW_AND_READ_HISTORY for overwrite in channel.overwrites.values())
        return granted & VIEW_AND_READ_HISTORY == VIEW_AND_READ_HISTORY and not is_anyone_denied

    in_servers = Turn.objects.filter(server__isnull=False).select_related("server", "profile").defer("message")

    # Any other memory keeps the column's default: its owner's DMs. Rows are updated without reading their text.
    memories = apps.get_model("memory.Memory").objects
    for pk, line_id, team_id in list(memories.filter(line_id__isnull=False).values_list("pk", "line_id", "team")):
        turn = in_servers.filter(line_id=line_id).first()
        # A correction made in a DM, or in another team's server, changed the memory's team.
        if turn and team_id and turn.server.team_id == team_id:
            channel_id = None if is_public(turn.server_id, turn.channel_id) else turn.channel_id
            extent = "channel" if channel_id else "server"
            memories.filter(pk=pk).update(extent=extent, server_id=turn.server_id, channel_id=channel_id)

    notes = apps.get_model("memory.ServerNote").objects
    for pk, line_id, account_id in list(notes.values_list("pk", "line_id", "account_id")):
        turn = in_servers.filter(line_id=line_id or 0).first()
        if turn is None:
            notes.filter(pk=pk).update(place_is_unknown=account_id is not None)
            continue
        # A correction overwrote the note's writer, and left no trace of where it was made.
        notes.filter(pk=pk).update(
            account_id=turn.account_id,
            member=turn.profile and turn.profile.member_id,
            channel_id=None if is_public(turn.server_id, turn.channel_id) else turn.channel_id,
            place_is_unknown=account_id not in (None, turn.account_id),
        )


def withdraw_earlier_answers(apps, schema_editor):
    """Nothing says whom they drew on, or who has erased their data since."""
    if any(apps.get_model(name).objects.exists() for name in ("chat.Turn", "chat.Allowance", "memory.Profile")):
        apps.get_model("accounts.Withdrawal").objects.update_or_create(pk="unknown", defaults={"at": timezone.now()})


def forget_providers_words(apps, schema_editor):
    """They can quote a prompt, and cannot be told apart from our own."""
    apps.get_model("chat.Turn").objects.exclude(error="").update(error="")


class Migration(migrations.Migration):
    dependencies = [
        ("chat", "0002_undo_and_sources"),
        ("memory", "0003_reach"),
        ("accounts", "0004_privacy_history"),
    ]

    operations = [
        migrations.RunPython(give_reach, migrations.RunPython.noop),
        migrations.RunPython(withdraw_earlier_answers, migrations.RunPython.noop),
        migrations.RunPython(forget_providers_words, migrations.RunPython.noop),
    ]
