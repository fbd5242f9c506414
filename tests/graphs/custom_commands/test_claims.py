"""Nothing claims an effect that is known not to happen."""

import pytest

from graphs.custom_commands.models import LastUse
from graphs.models import Passage
from tests.support.commands import option
from tests.support.graphs import graph, save
from tests.support.people import channel_id, person_id, role_id
from tests.support.waiting import until
from tomori.accounts.models import HostAccount
from tomori.discord.models import OutboxItem

GIVE, CLAIM = ("give_role", {"role": "Veteran"}), ("reply", {"text": "The role is yours"})


def tried(commands, command, **given):
    body = {"graph": commands.graph_of(command)["graph"], "given": given}
    return commands.api.post(f"graphs/{command['graph']}/test/", body).json()


@pytest.mark.parametrize(
    ("change", "cause"), [({"deleted": True}, "was deleted"), ({"position": 50}, "is above the bot's role")]
)
def test_a_command_that_cannot_give_its_role_does_nothing_and_says_so(commands, discord, server, api, change, cause):
    links = ["c1 next c2", "c2 yes c3", "c3 next c4", "c4 next c5", "c2 no c6"]
    cards = [("once", {}), ("grant_xp", {"amount": 5}), GIVE, CLAIM, ("reply", {"text": "Again?"})]
    command = commands.add_graph("join", *cards, links=links, cooldown_seconds=60)
    discord.settle()
    server.roles.filter(name="Veteran").update(**change)

    answer = discord.command("Fox", "join")

    assert (answer["content"].startswith("Nothing was done"), answer["flags"]) == (True, 64)
    assert (server.xp.count(), LastUse.objects.count(), Passage.objects.count()) == (0, 0, 0)
    assert cause in commands.listed()[0]["warning"]
    assert (
        cause.replace("'", "&#x27;")
        in api.get(f"/servers/{server.pk}/runs/", {"failed": "on"}).text.split("<article")[1]
    )
    test = tried(commands, command)
    assert (test["fails"], [line.startswith("not done") for line in test["outcome"]]) == (True, [True] * 3)

    server.roles.filter(name="Veteran").update(deleted=False, position=3)
    assert discord.command("Fox", "join")["content"] == "The role is yours"
    assert (commands.listed()[0]["warning"], tried(commands, command)["fails"]) == ("", False)


def test_a_role_that_comes_after_a_wait_counts_too(commands, discord, server):
    commands.add_graph("soon", CLAIM, ("wait", {"duration": "1m"}), GIVE)
    discord.settle()
    server.roles.filter(name="Veteran").update(deleted=True)
    assert discord.command("Fox", "soon")["content"].startswith("Nothing was done")


def test_a_reward_does_not_announce_a_role_that_it_cannot_give(api, server, discord):
    posts = [("send_message", {"channel": "levels", "text": text}) for text in ("{name} is a veteran!", "Well played")]
    save(api, server, graph(("message_matches", {"text": "gg"}), GIVE, *posts))
    server.roles.filter(name="Veteran").update(deleted=True)
    discord.say("Fox", "gg")
    discord.settle()
    assert [each["content"] for each in discord.bot_messages("levels")] == ["Well played"]


def test_a_message_that_an_omitted_option_leaves_empty_is_not_sent_and_test_says_so(commands, discord):
    cards = [("send_message", {"channel": "levels", "text": "{note}"}), ("send_dm", {"text": " {note} "})]
    command = commands.add_graph("note", *cards, ("reply", {"text": "{note}"}), options=[option("note")])
    discord.settle()
    assert discord.command("Fox", "note")["content"] == "Done."
    assert not OutboxItem.objects.filter(kind__in=["send_message", "send_dm"]).exists()
    assert ["text is empty" in line for line in tried(commands, command, note="")["outcome"]] == [True] * 3
    assert not tried(commands, command, note="tea")["fails"]


def test_a_reply_is_corrected_when_the_member_has_turned_dms_off(commands, discord, guild):
    commands.add_graph("rules", ("send_dm", {"text": "Be kind"}), ("reply", {"text": "See your DMs"}))
    HostAccount.objects.create(pk=person_id(guild, "Fox"), accepts_reward_dms=False)
    discord.settle()
    discord.command("Fox", "rules")
    until(lambda: "No DM was sent" in discord.bot_messages()[-1]["content"])


def test_a_cards_embed_title_names_what_was_chosen_even_after_a_wait(commands, discord, guild, later):
    post = {"channel": "levels", "text": "{n}", "style": "embed", "title": "{who} {where} {role} {word}"}
    options = [option("who", "user"), option("where", "channel"), option("role", "role"), option("word")]
    cards = [("reply", {"text": "ok"}), ("wait", {"duration": "1m"}), ("send_message", post)]
    commands.add_graph("tell", *cards, options=[*options, option("n", "number")])
    discord.settle()
    ids = {"who": person_id(guild, "Wren"), "where": channel_id(guild, "rules"), "role": role_id(guild, "Regular")}
    discord.command("Fox", "tell", word="a_b", n=0.00005, **ids)
    later(minutes=1)
    discord.settle()
    assert discord.bot_messages("levels")[0]["embeds"] == [
        {"title": "Wren #rules @Regular a_b", "description": "0.00005"}
    ]
