"""Previews of messages, and pressing their buttons in Test."""

import pytest

from graphs.editor.starter_previews import filled_in
from graphs.editor.starters import starters_for
from graphs.language.catalogue import Trigger, card_types_for
from graphs.runtime.versions import reward_graph_of
from tests.support.commands import Commands
from tests.support.graphs import graph
from tests.support.people import role_id

JOINED = ("member_joined", {})
HELLO = {"channel": "general", "text": "Hello", "buttons": [{"name": "go", "label": "Go"}]}


@pytest.fixture
def ask(api, server):
    def ask(route, document, graph_id=None, **body):
        response = api.post(f"graphs/{graph_id or reward_graph_of(server).pk}/{route}/", {"graph": document, **body})
        assert response.status_code == 200, response.json()
        return response.json()

    return ask


def press(name, by=0, message=0, **more):
    return {"kind": "press", "message": message, "name": name, "by": by, **more}


def texts(tried):
    bodies = [each["body"] for each in tried["chat"]["messages"]]
    return [each.get("content") or each["embeds"][0]["description"] for each in bodies]


def test_a_preview_has_what_earlier_cards_set_and_leaves_out_only_what_is_wrong(ask):
    buttons = [{"label": "Take {prize}", "emoji": "wrong"}, ""]
    message = ("send_message", {"text": "{prize} for {member}", "buttons": buttons})
    preview = ask("preview", graph(JOINED, ("set_value", {"value": "prize", "to": "6 * 7"}), message), card="c3")
    (body,) = preview["messages"]
    assert (body["content"], preview["names"]) == ("42 for <@1>", {"1": "Alex"})
    assert [each["label"] for each in body["components"][0]["components"]] == ["Take 42"]


@pytest.mark.parametrize("junk", [None, "", 5, "text", [], ["x"], [{"name": 1.5}], {"name": []}, {"options": {}}])
def test_a_preview_takes_any_fields(ask, junk):
    for card_type in card_types_for("reward"):
        if card_type.fields.keys() & {"buttons", "questions"}:
            document = graph((card_type.type, dict.fromkeys(card_type.fields, junk)))
            assert ask("preview", document, card="c1").keys() == {"messages", "form", "names"}


def test_only_the_addressee_can_press_and_a_messages_values_carry_on(ask):
    counting = ("set_value", {"value": "message.presses", "to": "{message.presses} + 1"})
    cards = [JOINED, ("send_message", HELLO), ("button_pressed", {"name": "go", "only_addressee": True}), counting]
    document = graph(
        *cards, ("edit_message", {"text": "{message.presses}"}), links=["c1 next c2", "c3 next c4", "c4 next c5"]
    )
    tried = ask("test", document, steps=[press("go"), press("gone"), press("go"), press("go", by=1)])
    assert texts(tried) == ["2", "This is for someone else."]
    assert (tried["event"], tried["fails"]) == ("Robin presses “go”", True)
    assert texts(ask("test", document, trigger="c3")) == ["1"]
    assert texts(ask("test", document, trigger="c3", given={"addressee": "Sam"})) == ["This is for someone else."]


def test_a_press_whose_run_is_undone_is_told_so_and_keeps_nothing(ask):
    cards = [JOINED, ("send_message", HELLO), ("button_pressed", {"name": "go"}), ("edit_message", {"text": "Changed"})]
    links = ["c1 next c2", "c3 next c4", "c4 next c5"]
    document = graph(*cards, ("set_value", {"value": "share", "to": "1 / {xp}"}), links=links)
    sent, answer = texts(ask("test", document, steps=[press("go")]))
    assert sent == "Hello"
    assert answer.startswith("Nothing was done.")


def test_a_real_member_presses_a_panels_button_with_their_own_roles(ask, server, guild):
    veteran, fox = role_id(guild, "Veteran"), server.members.get(name="Fox")
    server.members.filter(pk=fox.pk).update(role_ids=[int(veteran)])
    gate = ("button_pressed", {"name": "go", "roles": [veteran]})
    document = graph(("panel", HELLO), gate, ("reply", {"text": "Hi {name}"}), links=["c2 next c3"])
    tried = ask("test", document, member=str(fox.account_id), steps=[press("go"), press("go", by=1)])
    assert texts(tried) == ["Hello", "Hi Fox", f"This needs one of these roles: <@&{veteran}>"]


def test_a_role_from_a_menu_is_held_at_the_next_choice_and_the_panel_follows_its_values(ask, guild):
    veteran = role_id(guild, "Veteran")
    document = graph(
        ("panel", {"channel": "general", "text": "Given: {server.given}", "menu": {"name": "m", "roles": [veteran]}}),
        ("menu_chosen", {"name": "m"}),
        ("has_role", {"role": "{role}"}),
        ("reply", {"text": "You have it"}),
        ("give_role", {"role": "{role}", "allowed_roles": [veteran]}),
        ("set_value", {"value": "server.given", "to": "{server.given} + 1"}),
        links=["c2 next c3", "c3 yes c4", "c3 no c5", "c5 next c6"],
    )
    steps = [press("m", by, chosen=[f"<@&{veteran}>"]) for by in (0, 0, 2)]
    assert texts(ask("test", document, steps=steps)) == ["Given: 2", "You have it"]
    tried = ask("test", document, trigger="c2")
    assert (tried["inputs"][0]["value"], tried["fails"]) == ("Veteran", False)


def test_a_giveaway_is_entered_before_its_wait_ends(api, server, ask):
    starter = next(each for each in starters_for("command") if each.label == "Giveaway")
    command = Commands(api, server).add("give", mode="graph", options=starter.options)
    saved = server.graphs.get(command=command["id"])
    document, steps = filled_in(starter).as_json(), [press("enter", by=2), press("enter", by=2)]
    tried = ask("test", document, saved.pk, steps=steps)
    assert texts(tried)[0] == "Entries: 1"
    assert tried["chat"]["wait"]
    chat = (tried := ask("test", document, saved.pk, steps=[*steps, {"kind": "wait"}]))["chat"]
    assert texts(tried)[-1] == "<@99> wins ‹prize›!"
    assert (chat["names"]["99"], chat["wait"], chat["messages"][0]["body"]["components"]) == ("Kim", "", [])


def test_every_trigger_can_be_tested_and_asks_for_no_name_or_id(ask):
    needed = {"name": "go", "title": "Form", "questions": [{"name": "why", "label": "Why?"}], "cron": "0 9 * * *"}
    needed |= {"channel": "general", "text": "hello", "level": 5, "every": 5}
    needed["rewards"] = [{"level": 5, "role": "Regular"}]
    for card_type in (each for each in card_types_for("reward") if issubclass(each, Trigger)):
        fields = {name: needed.get(name, 5) for name, field in card_type.fields.items() if field.required}
        tried = ask("test", graph((card_type.type, fields)))
        assert tried["path"], card_type.type
        asks_for_text = any(each["name"] == ":text" for each in tried["inputs"])
        assert asks_for_text == ("text" in card_type.supplies), card_type.type
        assert not [each["label"] for each in tried["inputs"] if ":" in each["label"]]


def test_names_include_those_of_speakers_messages_and_named_groups(ask):
    setting = [("set_value", {"value": name, "to": "1"}) for name in ("speaker.mood", "message.stars")]
    document = graph(("message_matches", {"text": r"(?P<sides>\d+)", "match": "pattern"}), *setting, ("reply", {}))
    names = {each["name"]: each["settable"] for each in ask("names", document, card="c4")["names"]}
    wanted = {"speaker.mood": True, "message.stars": True, "speaker.name": False, "message.link": False, "sides": False}
    assert wanted.items() <= names.items()
