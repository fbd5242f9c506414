"""What the model is told about cards, the server and the other pages, and what that costs."""

import json
import re
from dataclasses import replace

import pytest

from assistant.answers import Said
from assistant.catalogue import COMMON
from assistant.examples import STARTS
from assistant.guides import GUIDES
from assistant.pages import split_off_page
from assistant.tokens import estimated_tokens
from assistant.topics import topics_for
from benchmarks.assistant_scene import ABOUT_EVERYTHING, SERVER, add_servers, twenty_cards
from graphs.document.command_rules import CommandRules, OptionRules
from graphs.document.fields import NumberField
from graphs.document.graph import Graph
from graphs.document.scope import Scope
from graphs.language import catalogue
from tests.assistant.test_answers import allows
from tests.support.assistant import Talk, add_card
from tests.support.commands import USED, Commands, option
from tests.support.endpoint import calls, proposes, refuses, says
from tests.support.graphs import graph
from tomori.servers.models import Channel, Role
from tomori.servers.snapshot import snapshot_of

PLAIN = "Give the Veteran role at level 25, but only to boosters"
SET_VALUE_IN_FULL = "action set_value(value: value_name, to: formula"
# It names no card in a language of the dashboard.
JAPANESE = "レベルが上がるたびにコインを5枚あげて"


@pytest.fixture(autouse=True)
def noted(endpoint):
    endpoint.otherwise = says("Noted.")


def after_c1(operation):
    return operation | {"after": "c1"} if operation["op"] == "add_card" else operation


def test_the_prompt_for_twenty_cards_stays_within_its_budget(llm, api, team):
    """The margin is for the estimate, and for tools that are sent twice where an endpoint takes no schema."""
    add_servers(range(1))
    server = team.servers.get(pk=SERVER)
    for number in range(200):
        server.value_definitions.create(name=f"member.value_{number}", type="number")
    api.patch("me/assistant/", {"other_servers": False})
    for words in (PLAIN, ABOUT_EVERYTHING):
        Talk(api, server).ask(words, twenty_cards())
        assert estimated_tokens(llm.prompt()) < 3450
        assert llm.prompt().count("An admin asks") >= 1


def test_a_new_card_is_named_described_and_allowed_with_no_change_to_the_assistant(monkeypatch, talk, llm, server):
    monkeypatch.setattr(catalogue, "_card_types", dict(catalogue.card_types()))

    @catalogue.card("ring_bell", label="Ring bell", icon="🔔", help="Rings.")
    class RingBell(catalogue.Action):
        times = NumberField("Times", low=1, high=9, help="How often.")

    Role.objects.bulk_create(Role(pk=at, server=server, name=f"r{at}", position=1) for at in range(1, 240))
    Channel.objects.bulk_create(Channel(pk=at, server=server, name=f"c{at}", type=0) for at in range(1, 240))
    talk.ask(PLAIN, graph(*101 * [("grant_xp", {"amount": 5})]))
    assert ("ring_bell(times)" in llm.prompt(), "action ring_bell" in llm.prompt()) == (True, False)
    talk.ask("Use ring_bell")
    assert "action ring_bell(times: 1..9 (How often.))" in llm.prompt()
    assert [request["response_format"]["json_schema"]["strict"] for request in llm.requests] == [True, True]
    assert allows(llm.requests[-1], add_card("a", "ring_bell", "c1", times=2))


@pytest.mark.parametrize("kind", ["reward", "command"])
def test_every_card_is_common_or_in_one_topic(kind):
    in_topics = [each.type for topic in topics_for(kind).values() for each in topic.cards]
    usable = {each.type for each in catalogue.card_types_for(kind)}
    assert sorted([*in_topics, *(COMMON & usable)]) == sorted(usable)
    assert COMMON.union(*(guide.cards for guide in GUIDES.values())) <= catalogue.card_types().keys()


@pytest.mark.parametrize("kind", ["reward", "command"])
def test_each_guides_example_is_a_valid_edit(server, kind):
    server.roles.filter(name="Regular").update(name="Sailor")
    server.roles.filter(name="Veteran").update(name="Painter")
    server.channels.filter(name="general").update(name="gallery")
    scope = Scope(snapshot_of(server), kind)
    options = {"mate": OptionRules("user"), "colour": OptionRules("role")}
    with_options = replace(scope, variables=dict.fromkeys(options, ""), command=CommandRules(options))
    cards = [{key: card[key] for key in ("id", "type", "fields")} for card in STARTS[kind]]
    links = [{"from": card["after"], "to": card["id"]} for card in STARTS[kind] if "after" in card]
    screen = Graph.model_validate({"kind": kind, "cards": cards, "links": links})
    for topic in topics_for(kind).values():
        if topic.example:
            operations, page = split_off_page(topic.guide.example.operations)
            used = with_options if topic.guide.example_has_options else scope
            findings = Said("", "", "", operations).check(screen, used, highest_number=2)
            assert page or not findings.blocks, findings.problems


def test_a_plain_request_pays_for_no_topic_and_is_told_the_limits_and_the_other_pages(talk, llm):
    talk.ask(PLAIN)
    prompt = llm.prompt()
    assert not [topic.name for topic in topics_for("reward").values() if topic.text and topic.text in prompt]
    assert prompt.count("An admin asks") == 7
    for told in ("set_value(value, to)", "chance(percent: 1..99)", "<#name> links a channel", "multipliers"):
        assert told in prompt


@pytest.mark.parametrize("words", ["Give 5 coins at each level", "Dê 5 moedas por nível", "Donne 5 pièces"])
def test_a_request_about_values_gets_their_cards_rules_and_example(talk, llm, words):
    talk.ask(words)
    for told in (SET_VALUE_IN_FULL, "A formula has", "6 shells become a pearl"):
        assert told in llm.prompt()
    assert "action for_each" not in llm.prompt()


def test_a_reply_to_a_question_keeps_the_topics_of_the_request_before_it(talk, llm):
    talk.ask("Give coins at each level")
    talk.ask("Five")
    assert SET_VALUE_IN_FULL in llm.prompt()


def test_the_cards_on_screen_are_described_in_full(talk, llm):
    talk.ask(JAPANESE, graph(("level_up", {}), ("set_value", {"value": "member.coins", "to": "5"})))
    assert SET_VALUE_IN_FULL in llm.prompt()


def test_in_any_language_a_model_can_look_a_card_up_or_is_told_of_it_after_a_refusal(talk, llm):
    wrong = [add_card("a", "level_up"), add_card("b", "set_value", "a", value="member.coins", to="{member.coins} +")]
    llm.will(calls("describe_cards", subject="for_each"), proposes(wrong))
    talk.ask(JAPANESE)
    assert ["action for_each" in llm.prompt(at) for at in (0, 1)] == [False, True]
    assert [SET_VALUE_IN_FULL in llm.prompt(at) for at in (1, 2)] == [False, True]


def test_a_repair_only_adds_to_the_prompt_so_that_an_endpoint_can_reuse_the_rest(talk, llm):
    llm.will(
        proposes(
            [add_card("a", "level_up"), add_card("b", "set_value", "a", value="member.coins", to="{member.coins} +")]
        )
    )
    talk.ask(JAPANESE)
    first, repair = (request["messages"] for request in llm.requests)
    assert repair[: len(first)] == first
    assert SET_VALUE_IN_FULL in repair[-1]["content"]


def test_requests_on_different_topics_share_their_system_message(talk, llm):
    for words in (PLAIN, "Set their nickname"):
        talk.ask(words)
    assert "action set_nickname" in llm.prompt()
    assert llm.requests[0]["messages"][0] == llm.requests[1]["messages"][0]


def test_the_server_is_told_with_its_zone_values_and_what_the_bot_cannot_use(talk, llm, server):
    server.timezone = "Europe/Paris"
    server.save()
    for name in [*(f"member.a{number}" for number in range(20)), "member.zloty"]:
        server.value_definitions.create(name=name, type="number")
    server.value_definitions.create(name="server.zoo", type="member_list")
    talk.ask("Pay a zloty to the zoo")
    told = re.search('<data about="this server">(.*)</data>', llm.prompt())[1]
    assert '"time_zone":"Europe/Paris"' in told
    assert sorted(re.search(r'"roles_only_to_check":\[(.*?)\]', told)[1].split(",")) == [
        '"Admin"',
        '"Server Booster"',
        '"Tomori"',
    ]
    assert '"channels_only_to_check":["rules","staff"]' in told
    for value in ('"number":["member.zloty"', '"member_list":["server.zoo"]', '"more_values":10'):
        assert value in told
    assert SET_VALUE_IN_FULL in llm.prompt()


def test_a_commands_options_are_told_with_their_types_and_bring_their_rules(talk, llm, api, server):
    options = [option("friend", "user", required=True), option("colour", "role")]
    Commands(api, server).add_graph("paint", ("reply", {"text": "Hi"}), options=options)
    talk.ask(JAPANESE, graph(USED, ("reply", {"text": "Hi"}), kind="command"), command="paint")
    assert '{"friend":"member: The friend","colour":"optional role: The colour"}' in llm.prompt()
    assert 'unless "who" names' in llm.prompt()
    assert '"allowed_roles"' in llm.prompt()


def test_the_schema_takes_formulas_lists_and_other_members_and_still_no_unknown_name(talk, llm):
    talk.ask(PLAIN)
    for right in (
        add_card("a", "grant_xp", amount="{level} * 5", who="winner"),
        add_card("a", "grant_xp", amount="max({level}, 20)"),
        add_card("a", "grant_xp", amount="0.5 * {xp}"),
        add_card("a", "grant_xp", amount="25"),
        add_card("a", "wait", duration="2d * {level}"),
        add_card("a", "give_role", role="{colour}", allowed_roles=["Regular", "Veteran"]),
        add_card("a", "send_message", channel="general", text="Hi"),
        add_card("a", "random_pick", weights=[3, "{level}"]),
        add_card("a", "compare", value="level", test="empty"),
        add_card("a", "for_each", among="top", value="xp", count=3),
        {"op": "connect", "from": "a", "port": "VIP", "to": "b"},
        {"op": "suggest_page", "page": "levels"},
    ):
        assert allows(llm.requests[0], after_c1(right)), right
    for wrong in (
        add_card("a", "grant_xp", amount="plenty"),
        add_card("a", "grant_xp", amount=0),
        add_card("a", "wait", duration="2 hours"),
        add_card("a", "give_role", role="Astronaut"),
        add_card("a", "give_role", role="{colour}"),
        add_card("a", "give_role", role="{colour}", allowed_roles=["Astronaut"]),
        add_card("a", "compare", value="level", test="="),
        add_card("a", "for_each", among="top", role="Regular"),
        {"op": "suggest_page", "page": "https://example.com/"},
        {"op": "suggest_page", "page": "command_settings"},
    ):
        assert not allows(llm.requests[0], after_c1(wrong)), wrong
    assert not allows(llm.requests[0], add_card("a", "grant_xp", amount=5))


def test_an_endpoint_with_no_schema_gets_the_same_topics(talk, llm):
    llm.will(refuses("response_format json_schema is not supported"))
    talk.ask("Give 5 coins at each level")
    assert SET_VALUE_IN_FULL in llm.prompt()
    assert "describe_cards" in llm.tools()


def links_of(talk, answer, screen=None):
    return [" ".join(link.values()) for link in talk.review(answer, screen)["graph"]["links"]]


def test_after_names_the_ports_of_switches_picks_and_loops(talk, llm):
    llm.will(
        proposes(
            [
                add_card("t", "level_up"),
                add_card("s", "switch", "t", value="{name}", cases=["v1.5", "Red, dark", "yes"]),
                add_card("p", "random_pick", "s.v1.5", weights=[1, 2]),
                add_card("l", "for_each", "s.red, dark", among="role", role="Regular"),
                add_card("x", "grant_xp", "p, p.2, s.yes", amount=5),
                add_card("y", "grant_xp", "l", amount=5, who="each"),
                add_card("z", "grant_xp", "l.next", amount=5),
            ]
        )
    )
    assert links_of(talk, talk.ask()) == [
        *("c1 next c2", "c2 v1.5 c3", "c2 Red, dark c4", "c3 1 c5", "c3 2 c5", "c2 yes c5", "c4 each c6", "c4 next c7")
    ]


def test_the_graph_on_screen_has_names_in_lists_formulas_and_links(talk, llm, server):
    general = server.channels.get(name="general").pk
    cards = [
        ("level_up", {}),
        ("set_value", {"value": "prize", "to": "@Veteran"}),
        ("for_each", {"among": "top", "value": "xp", "count": 1}),
        ("give_role", {"role": "{prize}", "allowed_roles": ["Regular", "Veteran"]}),
        ("send_dm", {"text": f"See <#{general}>"}),
    ]
    talk.ask(PLAIN, graph(*cards, links=["c1 next c2", "c2 next c3", "c3 each c4", "c3 next c5"]))
    for shown in ('"to":"<@&Veteran>"', '"allowed_roles":["Regular","Veteran"]', 'See <#general>"},"after":"c3.next"'):
        assert shown in llm.prompt()
    assert str(general) not in llm.prompt()


def test_a_channel_is_linked_by_its_name(talk, llm, server):
    def says_in_a_dm(text):
        return proposes([add_card("a", "level_up"), add_card("b", "send_dm", "a", text=text)])

    llm.will(says_in_a_dm("Read <#rule>"), says_in_a_dm("Read <#rules>, <@&Regular>"))
    text = talk.review(talk.ask())["added"][1]["fields"]["text"]
    assert text == f"Read <#{server.channels.get(name='rules').pk}>, <@&{server.roles.get(name='Regular').pk}>"
    assert "b text: This server has no channel “rule”. Did you mean #rules" in llm.prompt()


def test_a_deeply_nested_field_is_refused_like_any_other(talk, llm):
    nested = 400 * "[" + '"<#rules>"' + 400 * "]"
    llm.will(says(json.dumps({"operations": [add_card("a", "send_dm", text="NESTED")]}).replace('"NESTED"', nested)))
    assert talk.ask()["text"] == "Noted."
    assert [message["kind"] for message in talk.finished()] == ["question", "attempt", "answer"]


def test_another_servers_id_is_found_inside_a_list(talk, llm):
    switch = add_card("s", "switch", "t", value="{name}", cases=["a", "<#1234567890123456789>"])
    llm.will(proposes([add_card("t", "level_up"), switch]))
    talk.ask()
    assert "s cases: The id 1234567890123456789 is not one of this server's" in llm.prompt()


@pytest.mark.parametrize(
    ("operations", "advice"),
    [
        (
            [add_card("t", "schedule", cron="0 9 * * *"), add_card("a", "grant_xp", "t", amount=5)],
            "Add for_each before",
        ),
        (
            [add_card("t", "level_up"), add_card("a", "grant_xp", "t", amount="{coins} + 1")],
            "call it member.x or server.x",
        ),
        ([add_card("t", "level_up"), add_card("a", "grant_xp", "t", amount="{level} +")], "with text in single quotes"),
        (
            [add_card("t", "level_up"), add_card("a", "wait", "t", duration="{level} * 2")],
            "Change the formula to give that type",
        ),
        (
            [add_card("t", "level_up"), add_card("a", "is_booster", "t", who="boosters")],
            "Leave it out for the event's own",
        ),
        (
            [add_card("t", "level_up"), add_card("a", "give_role", "t", role="{prize}")],
            "a list of the names that the person",
        ),
        (
            [add_card("t", "level_up"), add_card("a", "set_value", "t", value="member.xp", to="1")],
            "only by grant_xp and take_xp",
        ),
        ([add_card("t", "random_pick", weights=[1, 1]), add_card("a", "send_dm", "t.3", text="Hi")], 'as "ref.port"'),
        (
            [add_card("t", "level_up"), add_card("a", "send_dm", "t.no", text="Hi")],
            'Only a condition has "yes" and "no"',
        ),
        (
            [add_card("t", "level_up"), add_card("a", "give_role", "t", role="Admin")],
            "Only those under roles can be given",
        ),
        (
            [add_card("t", "level_up"), add_card("a", "grant_xp", amount=5)],
            'Set its "after" to the card that it follows',
        ),
        ([add_card("t", "command_used")], "Send suggest_page in its place"),
    ],
)
def test_a_refusal_says_what_to_change(talk, llm, operations, advice):
    llm.will(proposes(operations))
    talk.ask()
    assert advice in llm.requests[1]["messages"][-1]["content"]
