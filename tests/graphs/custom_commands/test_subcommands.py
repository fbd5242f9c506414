import pytest

from graphs.custom_commands.models import CustomCommand
from tests.support.commands import Commands, option
from tomori.sandbox.commands import registered, usable


@pytest.fixture
def commands(api, server):
    return Commands(api, server)


def store(server, names):
    CustomCommand.objects.bulk_create(CustomCommand(server=server, name=name, description="x") for name in names)


def refusal(response):
    assert response.status_code == 400
    return response.json()["detail"]


def test_subcommands_and_groups_share_a_parent_and_each_answers(discord, commands, guild):
    opening = commands.add("/ticket  open", reply="About {topic}", options=[option("topic")])
    closing = commands.add_graph("ticket staff close", ("reply", {"text": "Closed"}))
    commands.add("ticket-help")
    discord.settle()
    assert sorted(each["name"] for each in registered(discord.world, guild["id"])) == ["ticket", "ticket-help"]
    assert discord.command("Fox", "ticket open", topic="bees")["content"] == "About bees"
    assert discord.command("Fox", "ticket staff close")["content"] == "Closed"

    commands.change(opening, enabled=False)
    discord.settle()
    assert "ticket open" not in usable(discord.world, guild["id"])
    commands.delete(closing)
    discord.settle()
    assert [each["name"] for each in registered(discord.world, guild["id"])] == ["ticket-help"]


def test_the_longest_name_is_registered_and_can_be_duplicated(discord, commands):
    name = " ".join(letter * 32 for letter in "abc")
    command = commands.add_graph(name, ("reply", {"text": "Here"}))
    discord.settle()
    assert discord.command("Fox", name)["content"] == "Here"
    assert commands.duplicate(command).json()["name"] == name[:-2] + "-2"


@pytest.mark.parametrize(("first", "second"), [("a", "a b"), ("a b", "a"), ("a b", "a b c"), ("a b c", "a")])
def test_a_name_cannot_be_both_a_command_and_a_parent(commands, first, second):
    command = commands.add(first, enabled=False)
    assert f"this server has /{first}." in refusal(commands.post(second))
    assert commands.change(command, name=second).status_code == 200


@pytest.mark.parametrize("parent", ["shop", "shop item"])
def test_a_parent_holds_25(commands, server, parent):
    store(server, (f"{parent} n{number}" for number in range(24)))
    last = commands.add(f"{parent} last")
    for response in (commands.post(f"{parent} more"), commands.duplicate(last)):
        assert f"25 subcommands under /{parent}." in refusal(response)
    assert commands.change(last, name=f"{parent} renamed").status_code == 200


def test_only_first_words_count_towards_the_hundred(commands, server):
    store(server, (f"c{number} a" for number in range(100)))
    extra = commands.add("c1 b")
    assert "100 commands" in refusal(commands.change(extra, name="another"))


def test_a_server_has_a_limit_in_all(commands, server):
    store(server, (f"c{number % 50} n{number}" for number in range(500)))
    assert "500 commands and subcommands" in refusal(commands.post("c1 more"))


def test_a_parents_subcommands_share_its_characters(commands):
    options = [option("a", choices=[f"{number:0100}" for number in range(21)])]
    large = commands.add("shop buy", options=options)
    for response in (commands.post("shop sell", options=options), commands.duplicate(large)):
        assert "all that is under /shop" in refusal(response)
    commands.add("market sell", options=options)


def test_a_copy_stays_under_its_parent_and_takes_no_groups_name(commands):
    original = commands.add("ticket open")
    commands.add("ticket open-2 now")
    assert commands.duplicate(original).json()["name"] == "ticket open-3"
