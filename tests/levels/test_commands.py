from graphs.levels.slash_commands import give
from tests.support.graphs import graph, save
from tomori.discord.events import CommandUsed, Member
from tomori.discord.interactions import run_command
from tomori.discord.slash import built_in_commands
from tomori.servers.permissions import Permission


def text_of(reply):
    return "\n".join([reply["content"], *(each["description"] for each in reply["embeds"])]).strip()


def test_rank_is_text_where_the_bot_cannot_attach_files(levels, discord):
    denied = {"id": levels.guild["id"], "type": 0, "allow": "0", "deny": str(int(Permission.ATTACH_FILES))}
    levels.guild["channels"][levels.channel("general")]["permission_overwrites"].append(denied)
    levels.bring([{"id": levels.id("Wren"), "xp": 225198}, {"id": levels.id("Fox"), "xp": 137575}])
    assert text_of(discord.command("Wren", "rank")).splitlines() == [
        "Rank **#1** · Level **46** · **225,198** XP",
        "▰▰▰▰▰▰▰▰▰▰▱▱ 1,107 XP to level 47",
    ]
    assert "**#2** · Level **39**" in text_of(discord.command("Wren", "rank", member=levels.id("Fox")))
    assert text_of(discord.command("Moth", "rank")) == "Moth has no XP yet."
    levels.configure(enabled=False)
    assert "Levels are off" in text_of(discord.command("Moth", "rank"))


def test_xp_by_hand_fires_each_crossed_level_once(levels, api, discord):
    save(api, levels.server, graph(("level_up", {}), ("send_message", {"channel": "levels", "text": "{level}"})))
    wren = levels.id("Wren")
    reply = discord.command("Otter", "xp set", member=wren, level=3)
    assert text_of(reply) == "Wren went from 0 to 475 XP, and is level 3."
    discord.command("Otter", "xp set", member=wren, amount=476)
    discord.command("Otter", "xp give", member=wren, amount=700)
    discord.settle()
    assert [each["content"] for each in discord.bot_messages("levels")] == ["1", "2", "3", "4", "5"]
    discord.command("Otter", "xp give", member=wren, amount=-176)
    assert levels.xp("Wren") == 1000
    discord.command("Otter", "xp reset", member=wren)
    assert levels.xp("Wren") == 0


def test_xp_commands_refuse_members_bots_and_unclear_requests(levels, discord):
    levels.configure(max_level=50)
    wren = levels.id("Wren")
    replies = [
        discord.command("Wren", "xp give", member=wren, amount=5),
        discord.command("Otter", "xp give", member=levels.id("Tomori"), amount=5),
        discord.command("Otter", "xp set", member=wren),
        discord.command("Otter", "xp set", member=wren, level=51),
    ]
    assert [text_of(reply) for reply in replies] == [
        "You do not have the permission that this command needs.",
        "Bots have no XP.",
        "Give either an amount of XP or a level.",
        "The highest level here is 50.",
    ]
    assert levels.everyone() == {}


def test_a_command_replayed_after_a_restart_gives_once(levels):
    options = {"member": Member(int(levels.id("Wren"))), "amount": 7}
    call = CommandUsed(77, "xp give", levels.server.pk, None, Member(1), Permission.MANAGE_GUILD, options, "en-US")
    give(call)
    assert run_command(built_in_commands()["xp give"], call)[0].content == "That was already done."
    assert levels.xp("Wren") == 7
