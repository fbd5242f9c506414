"""What validation and the rehearsal say about buttons, forms, messages and permissions."""

import pytest

from graphs.document.graph import read_graph
from graphs.engine.rehearsal import rehearse
from tests.support.cards import BOOSTS, button, give, matches, post, pressed, reply, wait
from tests.support.commands import USED, option
from tests.support.graphs import graph

SHOW = ("show_form", {"name": "ask"})
FORM = ("form_submitted", {"name": "ask", "title": "Ask", "questions": [{"name": "what", "label": "What?"}]})
HI = matches("hi")


@pytest.fixture
def found(api, saved, commands):
    def found(*cards, links=None, **settings):
        kind, graph_id = (
            ("command", commands.add(mode="graph", **settings)["graph"]) if USED in cards else ("reward", saved.pk)
        )
        answer = api.post(f"graphs/{graph_id}/check/", {"graph": graph(*cards, links=links, kind=kind)}).json()
        return [(each["code"], each["message"]) for each in (*answer["problems"], *answer["warnings"])]

    return found


@pytest.mark.parametrize(
    ("cards", "code", "words"),
    [
        ([HI, post("A", buttons=[button("go")])], "unhandled", "button “go”"),
        ([HI, post("A", menu={"name": "pick", "options": ["a"]})], "unhandled", "menu “pick”"),
        ([USED, SHOW], "unhandled", "no form “ask”"),
        ([pressed("go"), reply()], "never_offered", "earlier message"),
        ([HI, reply(private=True)], "late_reply", "only straight after"),
        ([USED, reply(), wait("1h"), reply(private=True)], "late_reply", "only straight after"),
        ([BOOSTS, ("delete_message", {})], "no_message", "about no message"),
        ([BOOSTS, ("close_thread", {})], "no_channel", "no channel"),
        ([HI, ("pin_message", {"message": "level"})], "wrong_type", "not a message"),
        ([HI, post("A", ping_members=["text"])], "wrong_type", "not a member"),
        ([("message_deleted", {}), give()], "no_member", "about no member"),
        ([HI, ("react", {"emoji": "star"})], "invalid", "one emoji"),
        ([matches("(a)\\1", match="pattern"), reply()], "invalid", "backreferences"),
        ([matches("(?P<level>a)", match="pattern"), reply()], "name_taken", "{level}"),
        ([HI, post("A", style="embed", image="cat.png")], "invalid", "https://"),
        ([HI, post("A", style="embed", embed_fields=6 * [{"name": "a", "value": "b" * 1000}])], "too_long", "6000"),
        ([HI, post("A", buttons=[{"name": "go"}])], "required", "Label"),
        ([HI, post("A", buttons=["go"])], "invalid", "only these parts"),
        ([HI, post("A", buttons=2 * [button("go", url="https://example.org")])], "invalid", "name of its own"),
        ([HI, ("time_out", {"duration": "29d"})], "invalid", "28 days"),
        ([HI, ("time_out", {"duration": "1h", "who": "mentioned"})], "open_to_anyone", "anyone they choose"),
        ([("reaction_added", {}), ("grant_xp", {"amount": 5})], "unlimited", "without limit"),
    ],
)
def test_a_problem_says_what_to_change(found, cards, code, words):
    assert [(each, words in message) for each, message in found(*cards)] == [(code, True)]


def test_a_form_cannot_follow_a_reply(found):
    links = ["c1 next c2", "c2 next c3", "c4 next c5"]
    assert [code for code, _message in found(USED, reply(), SHOW, FORM, reply("{what}"), links=links)] == ["late_form"]


def test_in_a_command_every_press_needs_an_answer(found):
    cards = [USED, reply(buttons=[button("go")]), pressed("go"), give()]
    assert [code for code, _message in found(*cards, links=["c1 next c2", "c3 next c4"])] == ["no_reply"]


def test_an_option_and_a_trigger_cannot_give_one_name_two_types(found):
    cards = [USED, reply(), HI, reply("{text}")]
    assert [
        code
        for code, _message in found(*cards, links=["c1 next c2", "c3 next c4"], options=[option("text", "integer")])
    ] == ["name_taken"]


@pytest.mark.parametrize(
    ("card", "permission"),
    [
        (("time_out", {"duration": "1h"}), "Timeout Members"),
        (("pin_message", {}), "Pin Messages"),
        (("start_thread", {"name": "a", "kind": "private"}), "Create Private Threads"),
        (("delete_message", {}), "Manage Messages"),
        (post("A", ping_roles=["Regular"]), "cannot ping @Regular"),
    ],
)
def test_a_permission_that_the_bot_lacks_is_named(found, server, card, permission):
    server.roles.filter(name="Tomori").update(permissions=0)
    assert [(code, permission in message) for code, message in found(HI, card)] == [("missing_permission", True)]


def test_the_rehearsal_tells_who_can_no_longer_press(scope):
    def panel(**gate):
        cards = [
            ("panel", {"channel": "levels", "text": "Hi", "buttons": [button("go")]}),
            pressed("go", **gate),
            give(),
        ]
        return read_graph(graph(*cards, links=["c2 next c3"]))

    (row,) = rehearse(panel(), panel(roles=["Regular"]), scope)["rows"]
    assert (row["event"].startswith("A member presses “go”"), row["lost"]) == (True, ["gets @Veteran"])
    assert "without @Regular" in row["event"]


def test_the_rehearsal_tells_a_changed_panel_and_a_changed_pattern(scope):
    def rows(before, after):
        return [row["text"] for row in rehearse(read_graph(graph(*before)), read_graph(graph(*after)), scope)["rows"]]

    old, new = ([("panel", {"channel": "levels", "text": text})] for text in ("Old", "New"))
    assert rows(old, new) == [
        "A panel is kept posted: before, “Old” is posted in #levels; after, “New” is posted in #levels"
    ]
    old, new = ([matches(pattern, match="pattern"), give()] for pattern in (r"^\d+$", r"^\d\d$"))
    assert len(rows(old, new)) == 2
