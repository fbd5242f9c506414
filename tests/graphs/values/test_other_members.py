"""“Who”, loops, and the roles and channels that come from an option."""

import pytest

from graphs.document.values import Mention, ValueType
from graphs.levels.xp import set_xp, xp_of
from graphs.models import Waiting
from tests.support.cards import BOOSTS, append, each, give, post, put, reply, wait, when
from tests.support.commands import option
from tests.support.graphs import graph, save, sent, work_through_backlogs
from tests.support.people import Client, channel_id, person_id, role_id
from tomori.accounts.models import HostAccount

TARGET = [option("target", "user")]
EITHER = ["c1 next c2", "c2 yes c3", "c2 no c4"]


def test_a_card_acts_on_the_member_whom_an_option_names(commands, say, discord, guild, server):
    cards = [give(who="target"), ("grant_xp", {"amount": 120, "who": "target"}), reply("{target.name}: {target.level}")]
    commands.add_graph("approve", *cards, options=TARGET)
    assert say("Heron", "approve", target=person_id(guild, "Wren")) == "Wren: 1"
    assert (discord.has_role("Wren", "Veteran"), discord.has_role("Heron", "Veteran")) == (True, False)
    assert "is empty, or is not a member" in say("Heron", "approve")
    assert not discord.has_role("Heron", "Veteran")


def test_xp_for_another_member_sets_off_their_rewards(commands, use, api, server, member):
    save(api, server, graph(("level_reached", {"level": 1}), post("{name}")))
    gift = commands.add_graph("gift", ("grant_xp", {"amount": 120, "who": "target"}), reply(), options=TARGET)
    use(gift, "Heron", target=member("Fox"))
    work_through_backlogs()
    assert sent() == ["Fox"]


def test_a_transfer_to_oneself_makes_no_money(commands, use, stored, member):
    cards = [put("member.coins", "{member.coins} - 30"), put("target.coins", "{target.coins} + 30"), reply()]
    pay = commands.add_graph("pay", *cards, options=TARGET)
    stored("member.coins", "Wren", to=100)
    for name in ("Wren", "Fox"):
        use(pay, target=member(name))
    assert "is empty" in use(pay, target="")
    assert (stored("member.coins", "Wren"), stored("member.coins", "Fox")) == (70, 30)


def test_take_xp_stops_at_nothing(commands, use, server, member):
    fine = commands.add_graph("fine", ("take_xp", {"amount": 100}), reply("{xp} at {level}"))
    set_xp(server, member("Wren").id, 150)
    assert [use(fine), use(fine), xp_of(server, member("Wren").id)] == ["50 at 0", "0 at 0", 0]


@pytest.mark.parametrize("kind", ["user", "role", "channel", "boolean"])
def test_compare_matches_an_option_of_each_type_live(commands, say, guild, kind):
    written, same, other = {
        "user": [person_id(guild, name) for name in ("Fox", "Fox", "Wren")],
        "role": ["@Veteran", role_id(guild, "Veteran"), role_id(guild, "Regular")],
        "channel": ["#levels", channel_id(guild, "levels"), channel_id(guild, "general")],
        "boolean": ["Yes", True, False],
    }[kind]
    cards = [("compare", {"value": "it", "test": "=", "to": written}), reply("same"), reply("other")]
    commands.add_graph("is", *cards, links=EITHER, options=[option("it", kind)])
    assert [say("Wren", "is", **given) for given in ({"it": same}, {"it": other}, {})] == ["same", "other", "other"]


def test_a_graph_can_tell_that_an_option_was_left_out(commands, say):
    cards = [("compare", {"value": "n", "test": "empty"}), reply("left out"), reply("given")]
    commands.add_graph("ask", *cards, links=EITHER, options=[option("n", "integer")])
    assert [say("Wren", "ask"), say("Wren", "ask", n=0)] == ["left out", "given"]


def test_cards_follow_a_renamed_choice(commands, use):
    cards = [("switch", {"value": "{drink}", "cases": ["tea"]}), reply("hot")]
    cards += [("compare", {"value": "drink", "test": "=", "to": "cola"}), reply("cold"), reply("what?")]
    links = ["c1 next c2", "c2 tea c3", "c2 other c4", "c4 yes c5", "c4 no c6"]
    order = commands.add_graph("order", *cards, links=links, options=[option("drink", choices=["tea", "cola", "milk"])])
    assert commands.change(order, options=[option("drink", choices=["Chai", "Soda", "milk"])]).status_code == 200
    assert [use(order, drink=each) for each in ("Chai", "Soda", "milk")] == ["hot", "cold", "what?"]


def test_a_random_pick_follows_its_weights(commands, use):
    cards = [("random_pick", {"weights": [9, "{xp}", 1]}), reply("often"), reply("never"), reply("seldom")]
    spin = commands.add_graph("spin", *cards, links=["c1 next c2", "c2 1 c3", "c2 2 c4", "c2 3 c5"])
    answers = [use(spin) for _ in range(60)]
    assert ("never" in answers, answers.count("often") > 40) == (False, True)


def test_a_role_from_an_option_must_be_among_those_allowed(commands, say, discord, guild):
    commands.add_graph("take", give("{wish}", allowed_roles=["Veteran"]), reply(), options=[option("wish", "role")])
    assert "does not allow" in say("Wren", "take", wish=role_id(guild, "Moderator"))
    assert say("Wren", "take", wish=role_id(guild, "Veteran")) == "ok"
    assert (discord.has_role("Wren", "Moderator"), discord.has_role("Wren", "Veteran")) == (False, True)


def test_a_channel_from_an_option_must_be_among_those_allowed(commands, use, guild):
    sending = post("Hi", channel="{where}", allowed_channels=["levels"])
    tell = commands.add_graph("tell", sending, reply(), options=[option("where", "channel")])
    general, levels = (Mention.of(ValueType.CHANNEL, channel_id(guild, name)) for name in ("general", "levels"))
    assert ("does not allow" in use(tell, where=general), use(tell, where=levels), sent()) == (True, "ok", ["Hi"])


@pytest.fixture
def put_as_editor(server, guild, editor):
    """As someone who could give no role in Discord. Gives the codes of the problems."""
    HostAccount.objects.create(pk=person_id(guild, "Wren"), user=editor)

    def put_as_editor(document, version):
        answer = Client(editor).put(f"servers/{server.pk}/reward-graph/", {"version": version, "graph": document})
        return [problem["code"] for problem in answer.json().get("problems", [])]

    return put_as_editor


def test_allowing_a_role_counts_as_handing_it_out(api, server, put_as_editor):
    server.value_definitions.create(name="server.prize", type="role")
    document = graph(BOOSTS, give("{server.prize}", allowed_roles=["Veteran"]))
    assert put_as_editor(document, 0) == ["role_not_yours"]


def test_setting_the_value_that_earns_a_role_counts_as_handing_it_out(api, server, put_as_editor):
    cards = [BOOSTS, when("{member.points} > 9"), give(), ("member_joined", {}), put("member.points", "1")]
    document = save(api, server, graph(*cards, links=["c1 next c2", "c2 yes c3", "c4 next c5"]))
    document["cards"][4]["fields"]["to"] = "100"
    assert put_as_editor(document, 1) == ["role_not_yours"]


@pytest.mark.parametrize(
    ("loop", "expected"),
    [
        (each("top", value="member.points", count=2), ["1 Heron", "2 Fox"]),
        (each("top", value="xp", count=5), ["1 Wren"]),
        (each("matching", value="member.points", test="<", to="6"), ["1 Wren"]),
        (each("role", role="Moderator"), ["1 Heron"]),
        (each("list", list="{server.team}"), ["1 Fox", "2 Wren"]),
    ],
)
def test_a_loop_goes_over_its_members_and_then_goes_on(api, server, happen, stored, member, loop, expected):
    server.value_definitions.create(name="member.points", type="number")
    server.value_definitions.create(name="server.team", type="member_list")
    for name, points in (("Wren", 5), ("Fox", 7), ("Heron", 9)):
        stored("member.points", name, to=points)
    gone = 123456789012345678
    stored(
        "server.team", to=tuple(Mention.of(ValueType.MEMBER, n) for n in (member("Fox").id, gone, member("Wren").id))
    )
    set_xp(server, member("Wren").id, 10)
    links = ["c1 next c2", "c2 each c3", "c2 next c4"]
    save(api, server, graph(BOOSTS, loop, post("{position} {each.name}"), post("done"), links=links))
    happen("boost_started")
    assert sent() == [*expected, "done"]


def test_a_loop_sees_what_its_run_has_done(api, server, happen, stored):
    cards = [put("member.points", "10"), each("top", value="member.points", count=1), post("{each.name}")]
    save(api, server, graph(BOOSTS, *cards, links=["c1 next c2", "c2 next c3", "c3 each c4"]))
    stored("member.points", "Fox", to=9)
    happen("boost_started", "Wren")
    assert sent() == ["Wren"]


def test_a_wait_in_a_loop_goes_on_for_each_item(api, server, happen, later):
    cards = [append("names", '"a"'), append("names", '"b"'), each("list", list="{names}")]
    cards += [put("shout", '{each} + "!"'), wait("{position} * 1h"), post("{position} {shout}")]
    links = [*(f"c{n} next c{n + 1}" for n in (1, 2, 3, 5, 6)), "c4 each c5"]
    save(api, server, graph(BOOSTS, *cards, links=links))
    happen("boost_started")
    later(hours=1)
    assert (sent(), Waiting.objects.count()) == (["1 a!"], 1)
    later(hours=1)
    assert sent() == ["1 a!", "2 b!"]


@pytest.mark.parametrize(("size", "reason"), [(14, "ok"), (30, "at most 600 actions"), (201, "at most 200 items")])
def test_loops_past_a_limit_are_undone_by_name(commands, use, server, stored, size, reason):
    server.value_definitions.create(name="server.numbers", type="number_list")
    stored("server.numbers", to=tuple(range(size)))
    loops = [each("list", list="{server.numbers}", name=name) for name in ("a", "b")]
    links = ["c1 next c2", "c2 each c3", "c3 each c4", "c2 next c5"]
    square = commands.add_graph("square", *loops, put("server.sum", "{server.sum} + 1"), reply(), links=links)
    assert reason in use(square)
    assert stored("server.sum") == (196 if reason == "ok" else None)


def test_a_graph_moves_to_another_server_with_its_allowed_roles(commands, api, guild):
    cards = [give("{wish}", allowed_roles=["Veteran", "Regular"]), reply()]
    command = commands.add_graph("take", *cards, options=[option("wish", "role")])
    exported = api.get(f"graphs/{command['graph']}/export/?names=true")
    assert exported.json()["cards"][1]["fields"] == {"role": "{wish}", "allowed_roles": ["@Veteran", "@Regular"]}
    imported = api.post(f"graphs/{command['graph']}/import/", {"text": exported.text}).json()["graph"]
    assert imported["cards"][1]["fields"]["allowed_roles"] == [role_id(guild, "Veteran"), role_id(guild, "Regular")]
