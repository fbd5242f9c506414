from tests.support.people import Client
from tests.support.waiting import until

GIVE, TAKE = ("give_role", {"role": "Veteran"}), ("remove_role", {"role": "Veteran"})
REPLY, WAIT = ("reply", {"text": "Hi!"}), ("wait", {"duration": "1h"})


def use(discord, name):
    discord.settle()
    discord.command("Wren", name)
    discord.settle()


def test_a_role_that_a_deleted_commands_wait_would_remove_still_goes_on_time(commands, discord, later):
    command = commands.add_graph("lend", GIVE, REPLY, WAIT, ("send_dm", {"text": "Soon"}), WAIT, TAKE)
    use(discord, "lend")
    assert [each["waits"] for each in commands.listed()] == [1]
    assert commands.delete(command).status_code == 204
    later(minutes=90)
    discord.settle()
    assert (discord.has_role("Wren", "Veteran"), discord.bot_messages("dm", "Wren")) == (True, [])
    later(minutes=30)
    until(lambda: not discord.has_role("Wren", "Veteran"))


def test_a_waits_role_also_goes_when_staff_delete_the_graph(commands, discord, later, staff):
    command = commands.add_graph("lend", GIVE, REPLY, WAIT, TAKE)
    use(discord, "lend")
    assert Client(staff).submit(f"/admin/graphs/savedgraph/{command['graph']}/delete/", post="yes").status_code == 302
    later(hours=1)
    until(lambda: not discord.has_role("Wren", "Veteran"))


def test_a_role_that_the_waits_would_have_left_with_the_member_stays(commands, discord, later):
    unless_booster = commands.add_graph("boost", GIVE, REPLY, WAIT, ("is_booster", {}), TAKE)
    given_back = commands.add_graph("pause", REPLY, WAIT, TAKE, WAIT, GIVE)
    for command in (unless_booster, given_back):
        use(discord, command["name"])
        commands.delete(command)
    later(days=1)
    discord.settle()
    assert discord.has_role("Wren", "Veteran")
