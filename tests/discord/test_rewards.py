import pytest

from tests.support.graphs import VETERAN, graph, save
from tests.support.people import person_id
from tomori.discord.models import OutboxItem


@pytest.fixture
def reach(api, server, discord):
    api.patch(f"servers/{server.pk}/levels/", {"enabled": True})

    def reach(person, level):
        path = f"servers/{server.pk}/levels/members/{person_id(discord.guild, person)}/"
        api.put(path, {"one_short_of_level": level})
        message = discord.say(person)
        discord.settle()
        assert api.get(path).json()["level"] == level
        return message

    return reach


def test_a_booster_gets_the_role_and_a_non_booster_nothing(api, server, discord, reach):
    save(api, server, VETERAN)
    reach("Fox", 25)
    reach("Wren", 25)
    assert discord.has_role("Fox", "Veteran")
    assert not discord.has_role("Wren", "Veteran")


def test_nobody_earns_while_levels_are_off(server, discord):
    discord.say("Fox")
    discord.settle()
    assert not server.xp.exists()


def test_a_replayed_message_pays_once(api, server, discord, reach):
    api.patch(f"servers/{server.pk}/levels/", {"cooldown_seconds": 0, "xp_min": 10, "xp_max": 10})
    message = discord.say("Fox")
    with discord.world.lock:
        discord.world.emit("MESSAGE_CREATE", message | {"member": discord.guild["members"][message["author"]["id"]]})
    discord.settle()
    assert server.xp.get().xp == 10


def test_a_message_pings_the_member_and_nobody_else(api, server, discord, reach):
    text = "{member} is level {level} @everyone"
    save(api, server, graph(("level_reached", {"level": 2}), ("send_message", {"channel": "#levels", "text": text})))
    reach("Wren", 2)
    (posted,), wren = discord.bot_messages("levels"), person_id(discord.guild, "Wren")
    assert posted["content"] == f"<@{wren}> is level 2 @everyone"
    assert ([each["id"] for each in posted["mentions"]], posted["mention_everyone"]) == ([wren], False)


def test_a_refused_dm_is_recorded_and_does_not_stop_the_role(api, server, discord, reach):
    save(
        api,
        server,
        graph(("level_reached", {"level": 2}), ("send_dm", {"text": "Hi"}), ("give_role", {"role": "Veteran"})),
    )
    reach("Moth", 2)
    assert discord.has_role("Moth", "Veteran")
    assert OutboxItem.objects.get(kind="send_dm").error_code == 50007


def test_granted_xp_reaches_the_next_reward(api, server, discord):
    cards = [
        ("level_reached", {"level": 1}),
        ("grant_xp", {"amount": 200}),
        ("level_reached", {"level": 2}),
        ("send_dm", {"text": "Two"}),
    ]
    save(api, server, graph(*cards, links=["c1 next c2", "c3 next c4"]))
    api.patch(f"servers/{server.pk}/levels/", {"enabled": True, "xp_min": 100, "xp_max": 100})
    discord.say("Wren")
    discord.settle()
    assert [each["content"] for each in discord.bot_messages("dm", "Wren")] == ["Two"]
