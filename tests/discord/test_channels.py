"""Hidden channels, threads that archive or lock, and voice channels."""

import pytest

from graphs.runtime.versions import reward_graph_of, scope_of
from tests.support.graphs import graph, save
from tomori.discord import rest
from tomori.discord.http import DiscordError
from tomori.sandbox import sample
from tomori.servers.permissions import ChannelType, Permission
from tomori.servers.snapshot import snapshot_of


@pytest.fixture
def add(discord):
    def add(name, kind=ChannelType.PUBLIC_THREAD, parent="general", **details):
        with discord.world.lock:
            channel = sample.channel(discord.guild["id"], discord.world.new_id(), name, **details)
            channel |= {"type": int(kind), "parent_id": parent and discord.channel(parent)}
            discord.guild["channels"][channel["id"]] = channel
            discord.world.emit("THREAD_CREATE" if parent else "CHANNEL_CREATE", channel)
        discord.settle()
        return channel

    return add


def offered(api, server):
    """The names in pickers, which must be those that the model is given."""
    names = [each["name"] for each in api.get(f"servers/{server.pk}/").json()["channels"]]
    assert list(scope_of(reward_graph_of(server)).channel_names.values()) == names
    return names


def posting_in(channel):
    return graph(("message_matches", {"text": "gg"}), ("send_message", {"channel": channel, "text": "Hi"}))


def problems(api, server):
    return [flag.message for flag in api.get(f"/servers/{server.pk}/runs/").context["flags"]]


def test_an_archived_thread_is_not_offered_and_a_graph_that_names_it_still_works(discord, add, api, server):
    thread = add("Seeds")
    stored = save(api, server, posting_in("Seeds"))
    with discord.world.lock:
        discord.world.change_thread(thread, archived=True)
    discord.settle()
    assert "Seeds" not in offered(api, server)
    assert save(api, server, stored) == stored
    assert api.get(f"/servers/{server.pk}/rewards/").context["props"]["server"]["channel_names"] == {
        thread["id"]: "Seeds"
    }
    discord.say("Fox", "gg")
    discord.settle()
    discord.settle()
    assert len(discord.bot_messages("Seeds")) == 1
    assert "Seeds" in offered(api, server)


@pytest.mark.parametrize("event", ["GUILD_CREATE", "THREAD_LIST_SYNC"])
def test_a_thread_that_discord_no_longer_lists_is_not_offered(discord, add, api, server, event):
    old, active = add("Old"), add("Active")
    add("Elsewhere", parent="levels")
    old["thread_metadata"] = {"archived": True}
    with discord.world.lock:
        sync = {"guild_id": discord.guild["id"], "channel_ids": [old["parent_id"]], "threads": [active]}
        discord.world.emit(event, discord.world.guild_payload(discord.guild) if event == "GUILD_CREATE" else sync)
    discord.settle()
    assert offered(api, server)[-2:] == ["Active", "Elsewhere"]
    assert "Old" not in offered(api, server)


def test_a_card_that_posts_in_a_locked_thread_is_flagged(discord, add, api, server):
    thread = add("Seeds")
    save(api, server, posting_in("Seeds"))
    with discord.world.lock:
        # With Manage Threads, the bot could still write there.
        parent = discord.world.channel(thread["parent_id"])
        denied = str(int(Permission.MANAGE_THREADS))
        parent["permission_overwrites"] = [{"id": discord.world.bot["id"], "type": 1, "allow": "0", "deny": denied}]
        discord.world.emit("CHANNEL_UPDATE", parent)
        discord.world.change_thread(thread, locked=True)
    discord.settle()
    assert problems(api, server) == ["#Seeds is locked. Unlock it, or choose another channel."]


def test_a_hidden_channel_and_its_threads_are_not_offered_and_a_card_still_names_it(discord, add, api, server):
    add("Scores", parent="wordle")
    save(api, server, posting_in("wordle"))
    world, wordle = discord.world, discord.guild["channels"][discord.channel("wordle")]
    with world.lock:
        world.hides_channels = True
        wordle["permission_overwrites"] = [{"id": world.bot["id"], "type": 1, "allow": "0", "deny": "1024"}]
        world.emit("CHANNEL_UPDATE", world.channel_payload(wordle))
        world.emit("CHANNEL_CREATE", world.channel_payload(wordle | {"id": world.new_id()}))
    discord.settle()
    assert offered(api, server) == ["general", "levels", "rules", "staff", "lounge"]
    assert "The bot cannot write in #wordle" in problems(api, server)[0]


@pytest.mark.parametrize("denied", [0, Permission.CONNECT])
def test_a_voice_channels_history_needs_connect(discord, add, server, denied):
    world = discord.world
    voice = int(add("Lounge", ChannelType.VOICE, None)["id"])
    with world.lock:
        overwrite = {"id": world.bot["id"], "type": 1, "allow": "0", "deny": str(int(denied))}
        world.channel(str(voice))["permission_overwrites"] = [overwrite]
        world.emit("CHANNEL_UPDATE", world.channel(str(voice)))
    discord.settle()
    snapshot = snapshot_of(server)
    assert snapshot.may(snapshot.bot, Permission.READ_MESSAGE_HISTORY, snapshot.channels[voice]) == (not denied)
    assert snapshot.may_write(snapshot.bot, snapshot.channels[voice])
    if denied:
        with pytest.raises(DiscordError, match="Missing Access"):
            rest.recent_messages(voice)
    else:
        assert rest.recent_messages(voice) == []
