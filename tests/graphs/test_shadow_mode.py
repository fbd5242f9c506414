"""Nothing reaches Discord in shadow mode, and nothing that was withheld reaches it later."""

import re
from html import unescape

import pytest
from django.utils import timezone

from graphs.engine.shadow import WRITES_TO_DISCORD
from graphs.language.events import Event
from graphs.levels.jobs import advance_role_syncs
from graphs.models import Backlog, GraphRun, TimedRole
from graphs.runtime import jobs, live
from graphs.runtime.deleting import delete_graph
from graphs.runtime.performer_registry import effect_kinds
from graphs.runtime.versions import reward_graph_of
from tests.support.cards import BOOSTS, give, matches, post, put, reply, wait
from tests.support.graphs import Graphs, graph, save, work_through_backlogs
from tests.support.levels import table
from tests.support.people import Client
from tests.support.waiting import until
from tomori.discord import outbox, outbox_leases
from tomori.discord.models import OutboxItem
from tomori.sandbox import people

TURNED_DOWN = "Nothing was done. The bot is in shadow mode here, so it gives no roles and posts nothing yet."


class Shadow:
    def __init__(self, api, server):
        self.api, self.path = api, f"/servers/{server.pk}/shadow/"

    def start(self):
        assert self.api.submit(f"{self.path}start/").status_code == 302

    def report(self):
        return " ".join(unescape(re.sub(r"<[^>]+>", " ", self.api.get(self.path).text)).split())

    def previewed(self):
        return unescape(re.search(r'name="previewed" value="([^"]*)"', self.api.get(self.path).text)[1])

    def go_live(self, **choices):
        response = self.api.submit(f"{self.path}go-live/", **{"previewed": self.previewed()} | choices)
        assert response.status_code == 302, response.text


@pytest.fixture
def shadow(api, server):
    return Shadow(api, server)


def going_out():
    return list(OutboxItem.objects.filter(settled_at=None).order_by("pk").values_list("kind", flat=True))


def test_discord_gets_only_answers_and_going_live_sends_only_the_previewed_sync(
    api, server, levels, discord, shadow, commands, say, stored, wiretap
):
    save(api, server, table(post("{role}!"), keep_highest=True))
    chain = [matches("spam"), ("delete_message", {}), ("time_out", {"duration": "1m"}), ("send_dm", {"text": "No"})]
    Graphs(api, server).add("Moderation", graph(*chain))
    Graphs(api, server).add("Panel", graph(("panel", {"channel": "levels", "text": "Rules"})))
    levels.configure(announce="same_channel", restore_roles_on_rejoin=True, enabled=False)
    shadow.start()
    commands.add_graph("buy", put("member.coins", "1"), give(), reply("It is yours"))
    commands.add_graph("slowly", reply("Soon"), wait("1h"), reply("Now"))
    commands.add_graph("daily", put("member.coins", "5"), reply("Five coins"))

    api.put(f"{levels.path}members/{levels.id('Wren')}/", {"one_short_of_level": 5})
    discord.say("Wren")
    discord.say("Fox", "spam")
    assert [say("Fox", "buy"), say("Fox", "slowly"), stored("member.coins", "Fox")] == [TURNED_DOWN, TURNED_DOWN, None]
    assert [say("Fox", "daily"), stored("member.coins", "Fox")] == ["Five coins", 5]
    assert "gives no roles yet" in str(discord.command("Wren", "rewards"))
    levels.put_at("Moth", 10)
    say("Otter", "xp reset", member=levels.id("Moth"))
    levels.put_at("Heron", 20)
    heron = discord.leave("Heron")
    with discord.world.lock:
        people.join(discord.world, discord.guild["id"], heron)
    jobs.refresh_panels()
    discord.settle()
    assert "shadow mode" in api.post(f"{levels.path}role-sync/", {}).json()["detail"]

    def writes():
        ours = (each for each in wiretap.requests if each.method != "GET")
        return [each for each in ours if not re.match("/(interactions|webhooks|applications)/", each.path)]

    assert writes() == []
    assert not GraphRun.objects.exclude(failed_at=None).exists()
    report = shadow.report()
    assert "Roles given 2 Roles taken 1 Messages and DMs 3 Timeouts, deletions and the rest 2" in report
    for told in ("turned down 2", "Give @Newcomer to Wren", "level: 3 of 5", "@Regular 0 0 1", "be posted: 1"):
        assert told in report
    assert "Shadow mode kept this from Discord" in api.get(f"/servers/{server.pk}/runs/").text

    shadow.go_live(sync="on")
    until(lambda: advance_role_syncs() or server.role_syncs.get().state == "done")
    jobs.refresh_panels()
    discord.settle()
    assert [levels.roles_of(each) for each in ("Wren", "Heron", "Moth")] == [{"Newcomer"}, {"Veteran"}, {"Regular"}]
    assert [each.body and each.body["content"] for each in writes()] == [None, None, "Rules"]
    assert (say("Fox", "buy"), discord.has_role("Fox", "Veteran")) == ("It is yours", True)


def test_what_was_queued_refused_or_in_the_backlog_is_not_sent_late(api, server, shadow, member, monkeypatch):
    save(api, server, graph(BOOSTS, give()))
    queued, refused = (outbox.send_message(key, server, 1, {}) for key in "ab")
    OutboxItem.objects.filter(pk=refused.pk).update(state="failed", settled_at=timezone.now())
    shadow.start()
    # This copy of the server is from before shadow mode.
    outbox.send_message("c", server, 1, {})
    assert outbox_leases.claim_next(queued.lane, sandbox=False) is None
    outbox.send_message("d", server, 1, {})
    with monkeypatch.context() as patch:
        patch.setattr(live, "ACTIONS_A_TURN", 0)
        live.fire(server, [("boost", Event("boost_started", member("Wren")))])
    assert Backlog.objects.exists()
    shadow.go_live()
    work_through_backlogs()
    outbox.retry(OutboxItem.objects.all())
    outbox.send_message("e", server, 1, {})
    assert outbox_leases.claim_next(queued.lane, sandbox=False).key == "e"
    assert [each.state for each in OutboxItem.objects.exclude(key="e")] == ["withheld"] * 5


def test_a_once_counts_after_going_live_only_if_it_paid_something(api, server, shadow, happen, stored):
    cards = [BOOSTS, ("once", {}), give(), ("once", {}), post("Paid"), put("member.coins", "{member.coins} + 1")]
    save(api, server, graph(*cards, links=["c1 next c2", "c2 yes c3", "c1 next c4", "c4 yes c5", "c5 next c6"]))
    shadow.start()
    for _time in range(2):
        happen("boost_started")
    assert OutboxItem.objects.count() == 2
    shadow.go_live()
    for _time in range(2):
        happen("boost_started")
    assert (going_out(), stored("member.coins", "Wren")) == (["add_role"], 1)


def test_only_a_role_that_was_really_given_is_taken_when_its_time_is_up(api, server, shadow, happen, later):
    save(
        api, server, graph(BOOSTS, give(duration="1h"), ("boost_ended", {}), give(), links=["c1 next c2", "c3 next c4"])
    )
    happen("boost_started", "Fox")
    later(minutes=30)
    happen("boost_started", "Moth")
    OutboxItem.objects.update(state="sent", settled_at=timezone.now())
    later(minutes=31)
    shadow.start()
    assert outbox_leases.claim_next(f"roles:{server.pk}", sandbox=False) is None
    happen("boost_started", "Wren")
    happen("boost_ended", "Moth")
    later(days=1)
    jobs.forget_ended_timers()
    assert going_out() == []
    assert "that will be taken: 2." in shadow.report()
    shadow.go_live()
    later(seconds=1)
    taken = OutboxItem.objects.filter(settled_at=None, kind="remove_role").values("account_id")
    assert {each.name for each in server.members.filter(account_id__in=taken)} == {"Fox", "Moth"}
    assert not TimedRole.objects.filter(ended=False).exists()


def test_a_wait_begun_in_shadow_mode_stays_in_it(api, server, shadow, happen, later):
    save(api, server, graph(BOOSTS, give(), wait("2h"), ("remove_role", {"role": "Veteran"}), post("Over")))
    happen("boost_started", "Fox")
    OutboxItem.objects.all().delete()
    later(hours=1)
    shadow.start()
    happen("boost_started", "Wren")
    later(minutes=30)
    happen("boost_started", "Moth")
    shadow.go_live()
    later(minutes=100)
    assert going_out() == ["remove_role", "send_message"]
    assert OutboxItem.objects.filter(settled_at=None).first().account_id == server.members.get(name="Fox").account_id
    delete_graph(reward_graph_of(server))
    assert not TimedRole.objects.exists()


def test_going_live_needs_a_current_preview_and_the_right_to_give_its_roles(api, server, levels, shadow, editor):
    save(api, server, table())
    levels.put_at("Wren", 5)
    shadow.start()
    path, old = f"{shadow.path}go-live/", shadow.previewed()
    levels.bring([{"id": levels.id("Fox"), "xp": 10**6}])
    assert api.submit(path, previewed=old, sync="on").status_code == 409
    assert Client(editor).submit(path, previewed=shadow.previewed(), sync="on").status_code == 403
    shadow.go_live(sync="on", take_unearned="on")
    assert server.role_syncs.get().total == 5
    assert api.submit(path).status_code == 409
    advance_role_syncs()
    shadow.start()
    assert (server.role_syncs.get().state, going_out()) == ("stopped", [])


def test_every_kind_of_effect_is_known_to_write_to_discord_or_not():
    """A command with a new kind that does write would otherwise answer as if it had happened."""
    inside = {name for name, kind in effect_kinds().items() if not issubclass(kind, WRITES_TO_DISCORD)}
    stored = {"add_xp", "remove_xp", "change_value", "clear_for_everyone", "mark_passed"}
    assert inside == stored | {"wait", "show_form", "failure"}


def test_a_script_starts_and_ends_it_through_the_level_settings(api, server, levels, discord):
    def patch(**values):
        answer = api.patch(levels.path, values).json()
        assert api.get(levels.path).json() == answer
        return answer["shadow"], answer["enabled"], answer["xp_max"]

    def reach_level_5(person):
        api.put(f"{levels.path}members/{levels.id(person)}/", {"one_short_of_level": 5})
        discord.say(person)
        discord.settle()

    save(api, server, graph(("level_reached", {"level": 5}), give()))
    assert patch(enabled=False, xp_max=30) == (False, False, 30)
    assert api.patch(levels.path, {"shadow": True, "xp_max": -1}).status_code == 400
    assert patch() == (False, False, 30)
    assert patch(shadow=True, xp_max=40) == patch(shadow=True) == patch() == (True, True, 40)
    reach_level_5("Wren")
    assert patch(shadow=False) == patch(shadow=False) == (False, True, 40)
    reach_level_5("Fox")
    until(lambda: discord.has_role("Fox", "Veteran"))
    assert not discord.has_role("Wren", "Veteran")
    assert GraphRun.objects.filter(in_shadow=True).count() == 1
