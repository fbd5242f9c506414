from graphs.levels.chat_facts import level_facts
from graphs.models import ValueDefinition
from graphs.runtime.stored_values import write_value
from tests.support.commands import Commands
from tests.support.graphs import VETERAN, Graphs, graph, save
from tests.support.levels import table
from tomori.sandbox import people


def rewards(discord, person, **options):
    discord.settle()
    reply = discord.command(person, "rewards", **options)
    assert reply["flags"] & 64
    return reply["content"].splitlines()


def test_a_member_is_told_what_they_have_what_is_next_and_why_not(levels, api, discord):
    save(api, levels.server, table(rows={5: "Newcomer", 10: "Regular", 40: "Wordle Wizard"}, keep_highest=True))
    boosters = Graphs(api, levels.server).add("Boosters", VETERAN)
    Graphs(api, levels.server).change(boosters, enabled=True)
    levels.put_at("Moth", 30)
    assert rewards(discord, "Moth") == [
        "You are level 30.",
        "### You have",
        "- **Regular**",
        "### You did not get",
        "- **Veteran** needs level 25 and a boost; you are not boosting.",
        "### Still ahead",
        "- **Wordle Wizard** needs level 40. 78,175 XP to go.",
    ]
    with discord.world.lock:
        people.set_boosting(discord.world, levels.guild["id"], levels.id("Moth"), boosting=True)
    assert rewards(discord, "Moth")[4].endswith(
        "a boost. You qualify now, but it is given only at that level-up. Ask an admin for it."
    )
    levels.server.roles.filter(name="Veteran").update(position=99)
    assert rewards(discord, "Moth")[4].endswith(
        "a boost. The bot is not allowed to give it at present, so tell an admin."
    )
    Graphs(api, levels.server).change(boosters, enabled=False)
    assert "Veteran" not in str(rewards(discord, "Moth"))


def test_conditions_are_put_into_words_and_the_nearest_way_is_told(levels, api, discord):
    coins = ValueDefinition.objects.create(server=levels.server, name="member.coins", type="number")
    write_value(coins, int(levels.id("Wren")), 40, None)
    cards = [
        *[("level_up", {}), ("level_range", {"min_level": 3}), ("has_role", {"role": "Veteran"})],
        *[("compare", {"value": "member.coins", "test": "<", "to": "100"}), ("give_role", {"role": "Veteran"})],
        *[("level_reached", {"level": 2}), ("chance", {"percent": 10}), ("wait", {"duration": "1h"})],
        ("give_role", {"role": "Newcomer", "duration": "7d"}),
        *[("level_reached", {"level": 9}), ("is_booster", {}), ("if", {"formula": "{member.coins} = 4711"})],
        ("give_role", {"role": "Regular"}),
    ]
    links = "1 next 2,2 yes 3,3 no 4,4 no 5,6 next 7,7 yes 8,8 next 9,10 next 11,11 yes 13,11 no 12,12 yes 13"
    save(api, levels.server, graph(*cards, links=["c{} {} c{}".format(*each.split()) for each in links.split(",")]))
    levels.put_at("Wren", 5)
    assert rewards(discord, "Wren")[2:] == [
        "- **Newcomer** needs level 2 and luck (10 in 100). It comes 1 hour after the level-up. It lasts 7 days.",
        "### Still ahead",
        "- **Veteran** needs level 6 and “coins is at least 100”; you have 40 coins. 475 XP to go.",
        "- **Regular** needs level 9, no boost and something more. 2,570 XP to go.",
    ]
    assert "- **Regular** needs level 9 and a boost. 3,720 XP to go." in rewards(discord, "Fox")


def test_a_secret_role_is_named_neither_as_a_reward_nor_as_a_condition_nor_to_the_chat(levels, api, discord):
    cards = [("level_reached", {"level": 5}), ("give_role", {"role": "Regular"})]
    cards += [("level_reached", {"level": 9}), ("has_role", {"role": "Regular"}), ("give_role", {"role": "Veteran"})]
    save(api, levels.server, graph(*cards, links=["c1 next c2", "c3 next c4", "c4 yes c5"]))

    def told():
        chat = level_facts(levels.server, int(levels.id("Wren")))
        return rewards(discord, "Wren"), rewards(discord, "Moth"), chat

    assert all("Regular" in str(each) for each in told())
    levels.configure(secret_roles=[levels.role("Regular")])
    without, holding, chat = told()
    assert without == holding
    assert without[1:] == ["### Still ahead", "- **Veteran** needs level 9 and something more. 3,720 XP to go."]
    assert "Regular" not in str(chat)
    levels.configure(secret_roles=[levels.role("Regular"), levels.role("Veteran")])
    assert rewards(discord, "Moth") == ["You are level 0.", "There are no level roles to show."]


def test_help_lists_the_servers_commands_that_the_person_may_use(levels, api, discord):
    commands, regulars = Commands(api, levels.server), [levels.role("Regular")]
    commands.add("club", description="For **regulars**", allowed_roles=regulars)
    commands.add("intro", blocked_roles=regulars)
    commands.add("off", enabled=False)
    for number in range(24):
        commands.add(f"zoo pen{number:02}", description="x" * 100)

    def help_for(person, channel="general"):
        before = len(discord.bot_messages(channel, person))
        discord.open_form(person, "help", channel)
        return "\n".join(each["content"] for each in discord.bot_messages(channel, person)[before:])

    for person, expected in {"Moth": ["club", "zoo pen23"], "Wren": ["intro", "zoo pen23"]}.items():
        said = help_for(person)
        assert [name for name in ("club", "intro", "off", "zoo pen23") if f"`/{name}`" in said] == expected
    assert r"`/club` For \*\*regulars\*\*" in help_for("Moth")
    assert "zoo" not in help_for("Moth", "dm")
    assert all(each["flags"] & 64 for each in discord.bot_messages())
