from datetime import timedelta

import pytest
from django.utils import timezone

from graphs.levels.activity import activity_since
from graphs.levels.jobs import prune_history
from tests.support.graphs import graph, save
from tomori.accounts.export_and_erasure import erase_account, export_account
from tomori.accounts.models import HostAccount
from tomori.discord.models import OutboxItem
from tomori.servers.permissions import ChannelType

CATEGORY, THREAD = 500_000_000_000_000_001, 500_000_000_000_000_002
EVERY_LEVEL = graph(("level_up", {}), ("send_message", {"channel": "levels", "text": "{level}"}))


@pytest.fixture
def thread(levels):
    """A thread of #general, which is in a category."""
    channels = levels.server.channels
    channels.create(pk=CATEGORY, name="Chat", type=ChannelType.CATEGORY)
    channels.filter(name="general").update(parent_id=CATEGORY)
    channels.create(pk=THREAD, name="aside", type=ChannelType.PUBLIC_THREAD, parent_id=levels.channel("general"))
    return str(THREAD)


def test_awards_cover_the_range_and_never_leave_it(levels):
    levels.configure(xp_min=3, xp_max=4)
    awards = set()
    for _ in range(40):
        before = levels.xp("Wren")
        levels.hear(levels.message("Wren"))
        awards.add(levels.xp("Wren") - before)
    assert awards == {3, 4}


def test_the_cooldown_is_per_member_and_holds_within_and_between_batches(levels):
    levels.configure(cooldown_seconds=60)
    levels.hear(levels.message("Wren"), levels.message("Wren", after=1), levels.message("Fox", after=1))
    levels.hear(levels.message("Wren", after=50))
    assert (levels.xp("Wren"), levels.xp("Fox")) == (10, 10)
    levels.hear(levels.message("Wren", after=61))
    assert levels.xp("Wren") == 20


def test_the_best_role_multiplies_with_the_channel_and_the_server(levels):
    levels.guild["members"][levels.id("Moth")]["roles"].append(levels.role("Veteran"))
    roles = {levels.role("Regular"): 1.5, levels.role("Veteran"): 3}
    levels.configure(multiplier=2, role_multipliers=roles, channel_multipliers={levels.channel("wordle"): 0.5})
    levels.hear(levels.message("Moth", channel="wordle"), levels.message("Wren"))
    assert (levels.xp("Moth"), levels.xp("Wren")) == (30, 20)


def test_a_tiny_multiplier_still_pays_something(levels):
    levels.configure(multiplier=0.01)
    levels.hear(levels.message("Wren"))
    assert levels.xp("Wren") == 1


def test_a_no_xp_role_beats_any_multiplier(levels):
    levels.guild["members"][levels.id("Moth")]["roles"].append(levels.role("Veteran"))
    levels.configure(no_xp_roles=[levels.role("Regular")], role_multipliers={levels.role("Veteran"): 3})
    levels.hear(levels.message("Moth"), levels.message("Wren"))
    assert levels.everyone() == {int(levels.id("Wren")): 10}


@pytest.mark.parametrize("place", ["channel", "category"])
def test_a_thread_inherits_no_xp_and_starts_no_cooldown(levels, thread, place):
    listed = levels.channel("general") if place == "channel" else str(CATEGORY)
    levels.configure(no_xp_channels=[listed], channel_multipliers={thread: 5}, cooldown_seconds=60)
    levels.hear(levels.message("Wren", channel_id=thread), levels.message("Wren", channel="wordle"))
    assert levels.xp("Wren") == 10


def test_a_thread_takes_the_nearest_multiplier(levels, thread):
    levels.configure(channel_multipliers={str(CATEGORY): 5, levels.channel("general"): 2})
    levels.hear(levels.message("Wren", channel_id=thread))
    assert levels.xp("Wren") == 20


def test_a_proxied_message_earns_once_on_the_account_and_bots_earn_nothing(levels):
    repost = levels.message("Wren", author={"id": "600000000000000001", "username": "Mirri"}, webhook_id="6")
    levels.hear(levels.message("Wren", "m: hi"), repost, levels.message("Tomori"), levels.message("Fox", type=8))
    assert levels.everyone() == {int(levels.id("Wren")): 10}


def test_an_admin_sees_the_rule_that_denies_xp(levels, api, thread):
    def why(person, channel):
        answer = api.get(f"{levels.path}earning/", {"member": levels.id(person), "channel": channel}).json()
        return answer["earns"], " ".join(answer["reasons"])

    wordle = levels.channel("wordle")
    levels.configure(no_xp_roles=[levels.role("Regular")], no_xp_channels=[str(CATEGORY)], cooldown_seconds=600)
    levels.configure(channel_multipliers={wordle: 1.5})
    levels.hear(levels.message("Fox", channel="wordle"))
    assert why("Moth", wordle) == (False, "@Regular is set to “No XP”.")
    assert why("Wren", thread) == (False, "#Chat is set to “No XP”.")
    assert why("Fox", wordle)[1].startswith("Their cooldown has")
    assert why("Wren", levels.channel("staff"))[1].startswith("The bot cannot see #staff")
    assert why("Wren", wordle) == (True, "A message there earns 15 to 15 XP. #wordle multiplies it by 1.5.")
    levels.configure(enabled=False)
    assert why("Wren", wordle) == (False, "Levels are off on this server.")


def test_a_new_server_is_silent_even_once_levels_are_on(api, server, request):
    settings = api.get(f"servers/{server.pk}/levels/").json()
    assert (settings["enabled"], settings["announce"]) == (False, "off")
    levels = request.getfixturevalue("levels")
    levels.configure(xp_min=500, xp_max=500)
    levels.hear(levels.message("Wren"))
    assert (levels.xp("Wren"), OutboxItem.objects.count()) == (500, 0)


@pytest.mark.parametrize(("announce", "channel"), [("same_channel", "general"), ("channel", "levels"), ("dm", "dm")])
def test_a_level_up_is_announced_where_the_admin_chose(levels, discord, announce, channel):
    levels.configure(announce=announce, announce_channel=levels.channel("levels"), xp_min=300, xp_max=300)
    discord.say("Wren")
    discord.settle()
    said = [each["content"] for each in discord.bot_messages(channel, "Wren")]
    assert said == [f"<@{levels.id('Wren')}> reached level 2 in Lantern Hall!"]


def test_an_announcement_respects_an_opt_out_and_keeps_a_name_as_text(levels):
    levels.configure(announce="dm", announce_text="{name} has {xp}", xp_min=100, xp_max=100)
    HostAccount.objects.create(pk=levels.id("Fox"), accepts_reward_dms=False)
    levels.hear(levels.message("Fox"), levels.message("Wren", member={"nick": "@everyone"}))
    [dm] = levels.queued("send_dm")
    assert dm["body"] == {"content": "\\@everyone has 100", "allowed_mentions": {"parse": []}}


def test_an_unwritable_announcement_channel_is_refused_at_save(levels, api):
    response = api.patch(levels.path, {"announce": "channel", "announce_channel": levels.channel("rules")})
    assert response.json()["announce_channel"][0].startswith("The bot cannot write in #rules.")


def test_a_refused_announcement_is_explained_in_the_dashboard_and_the_role_still_comes(levels, api, discord):
    save(api, levels.server, graph(("level_reached", {"level": 1}), ("give_role", {"role": "Veteran"})))
    levels.configure(announce="same_channel", xp_min=100, xp_max=100)
    discord.wiretap.refuse("POST", "/messages", 403, {"message": "Missing Permissions", "code": 50013})
    discord.say("Wren")
    discord.settle()
    assert discord.has_role("Wren", "Veteran")
    assert "The bot may not write there." in api.get(f"/{levels.path}").content.decode()


def test_a_jump_fires_each_level_once_and_in_order(levels, api):
    save(api, levels.server, EVERY_LEVEL)
    levels.configure(xp_min=1200, xp_max=1200)
    levels.hear(levels.message("Wren"))
    assert levels.posted() == ["1", "2", "3", "4", "5"]


def test_every_nth_level_and_a_range_are_judged_at_each_level_of_a_jump(levels, api):
    cards = [("level_up", {"every": 3}), ("level_range", {"min_level": 6, "max_level": 12})]
    save(api, levels.server, graph(*cards, ("send_message", {"channel": "levels", "text": "{level}"})))
    levels.configure(xp_min=42_000, xp_max=42_000)
    levels.hear(levels.message("Wren"))
    assert levels.posted() == ["6", "9", "12"]


def test_a_level_range_must_not_end_before_it_starts(levels, api):
    document = graph(("level_up", {}), ("level_range", {"min_level": 9, "max_level": 3}), ("send_dm", {"text": "Hi"}))
    response = api.put(f"servers/{levels.server.pk}/reward-graph/", {"version": 0, "graph": document})
    assert [(each["card"], each["field"]) for each in response.json()["problems"]] == [("c2", "max_level")]


def test_lagging_and_replayed_messages_pay_and_announce_once(levels):
    levels.configure(announce="same_channel", announce_text="{level}", xp_min=40, xp_max=40)
    first, second, third = (levels.message("Wren") for _ in range(3))
    levels.hear(first, second, first, third, third)
    levels.hear(third, second)
    assert (levels.xp("Wren"), levels.posted()) == (120, ["1"])


def test_a_batch_takes_as_many_queries_as_one_message(levels, django_assert_max_num_queries):
    levels.configure(xp_min=1, xp_max=1)
    batch = [levels.message("Wren", author={"id": str(10**17 + number)}) for number in range(500)]
    levels.hear(batch.pop())
    with django_assert_max_num_queries(9):
        levels.hear(*batch)
    assert levels.server.xp.count() == 500


def test_activity_counts_what_was_earned_and_not_what_was_imported(levels, api):
    save(api, levels.server, graph(("level_reached", {"level": 1}), ("grant_xp", {"amount": 200})))
    levels.bring([{"id": levels.id("Fox"), "xp": 9000}])
    levels.hear(*(levels.message("Wren") for _ in range(10)), levels.message("Fox"))
    today = timezone.now().date()
    levels.server.daily_xp.create(day=today - timedelta(days=100), account_id=levels.id("Fox"), xp=999, level_ups=3)
    week = activity_since(levels.server, today - timedelta(days=6))
    assert [(each.name, each.xp, each.level_ups) for each in week.earners] == [("Wren", 300, 2), ("Fox", 10, 0)]
    assert (week.members, week.xp, week.level_ups) == (2, 310, 2)
    days = api.get(f"{levels.path}activity/?days=2").json()
    assert [(day["xp"], day["members"], day["level_ups"]) for day in days] == [(0, 0, 0), (310, 2, 2)]
    prune_history()
    assert set(levels.server.daily_xp.values_list("day", flat=True)) == {today}


def test_erased_xp_does_not_come_back_with_an_undo(levels, api):
    wren = int(levels.id("Wren"))
    levels.hear(levels.message("Wren"), levels.message("Fox"))
    path = levels.bring([{"id": str(wren), "xp": 5}])
    assert [len(export_account(wren)[name]) for name in ("xp", "daily_xp", "imported_xp")] == [1, 1, 1]
    erase_account(wren)
    levels.finish(api.post(f"{path}undo/"))
    assert [len(export_account(wren)[name]) for name in ("xp", "daily_xp", "imported_xp")] == [0, 0, 0]
    assert levels.xp("Fox") == 10
