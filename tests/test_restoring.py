"""What a restore holds back, and what the pages say about the installation."""

from datetime import timedelta

import pytest
from django.utils import timezone

from graphs.models import TimedRole, Waiting
from graphs.runtime import jobs
from tests.support.graphs import graph, save
from tests.support.people import Client, channel_id, person_id, role_id
from tests.support.waiting import until
from tomori.discord import outbox
from tomori.discord.jobs import prune_effects
from tomori.discord.messages import message_body
from tomori.discord.models import OutboxItem
from tomori.installation.held import hold_pending_work
from tomori.installation.models import Installation
from tomori.installation.passphrase import has_passphrase

LONG_AGO = timezone.now() - timedelta(days=60)


def restore():
    hold_pending_work()
    Installation.store(restored_at=timezone.now())


def test_what_was_pending_goes_out_only_when_an_admin_sends_it(request, transactional_db, api, server, guild, teammate):
    general, held = int(channel_id(guild, "general")), f"/servers/{server.pk}/held/"
    outbox.add_role("role", server, int(person_id(guild, "Fox")), int(role_id(guild, "Veteran")), reason="")
    message = outbox.send_message("message", server, general, message_body("Old news"))
    outbox.send_message("chat:1", server, general, message_body("A stale answer"))
    restore()
    OutboxItem.objects.update(settled_at=LONG_AGO)
    prune_effects()

    discord = request.getfixturevalue("discord")
    outbox.send_message("later", server, general, message_body("New"))
    discord.settle()
    assert [each["content"] for each in discord.bot_messages()] == ["New"]
    assert not discord.has_role("Fox", "Veteran")
    assert "are on hold: 2" in api.get(f"/servers/{server.pk}/chat/").text
    page = api.get(held).text
    assert ("Give @Veteran to Fox" in page, "Old news" in page) == (True, False)

    assert Client(teammate).submit(held, kind="effects", action="send").status_code == 403
    api.submit(held, kind="effects", action="drop", id=message.pk)
    for _twice in range(2):
        api.submit(held, kind="effects", action="send")
    discord.settle()
    assert (discord.has_role("Fox", "Veteran"), len(discord.bot_messages())) == (True, 1)
    assert "on hold" not in api.get(f"/servers/{server.pk}/chat/").text


def test_an_overdue_wait_is_held_and_a_timed_role_still_ends(discord, api, server):
    timed = ("give_role", {"role": "Veteran", "duration": "1d"})
    later = [("wait", {"duration": "1d"}), ("send_message", {"channel": "general", "text": "A day later"})]
    save(api, server, graph(("message_matches", {"text": "hello"}), timed, *later))
    discord.say("Fox")
    discord.say("Wren")
    discord.settle()
    Waiting.objects.filter(run__member_name="Fox").update(due_at=LONG_AGO)
    TimedRole.objects.update(until=LONG_AGO)
    # As if the backup had been made just before the role went out. Sent after its end, it would stay for good.
    OutboxItem.objects.filter(kind=OutboxItem.Kind.ADD_ROLE).update(state=OutboxItem.State.HELD)
    restore()

    jobs.run_timers()
    api.submit(f"/servers/{server.pk}/held/", kind="effects", action="send")
    discord.settle()
    assert (discord.has_role("Fox", "Veteran"), discord.bot_messages()) == (False, [])
    assert list(Waiting.objects.filter(held=True).values_list("run__member_name", flat=True)) == ["Fox"]

    api.submit(f"/servers/{server.pk}/held/", kind="waits", action="send")
    jobs.run_timers()
    assert [each["content"] for each in until(discord.bot_messages)] == ["A day later"]


def test_the_operator_is_asked_for_a_passphrase_until_there_is_one(staff, api):
    client, notice = Client(staff), "Without a backup passphrase"
    assert [client.get("/").url for _ in range(2)] == ["/backup-passphrase/", "/teams/"]
    assert [notice in each.get("/teams/").text for each in (client, api)] == [True, False]
    good = "four unrelated words here"
    assert api.submit("/backup-passphrase/", passphrase=good, repeated=good).status_code == 403
    for passphrase, repeated in [("short", "short"), ("123456789012", "123456789012"), (good, good.upper())]:
        client.submit("/backup-passphrase/", passphrase=passphrase, repeated=repeated)
        assert not has_passphrase()
    client.submit("/backup-passphrase/", passphrase=good, repeated=good)
    assert (Client(staff).get("/").url, notice in client.get("/teams/").text) == ("/teams/", False)


@pytest.mark.parametrize("path", ["/sign-in/", "/teams/", "/admin/", "/healthz"])
def test_every_page_says_when_real_servers_have_no_token(server, staff, settings, path):
    client = Client(None if path == "/sign-in/" else staff)
    assert "DISCORD_TOKEN is not set" in client.get(path).text
    settings.DISCORD_TOKEN = "a-token"
    assert "DISCORD_TOKEN is not set" not in client.get(path).text
