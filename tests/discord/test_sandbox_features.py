"""The sandbox's rules for components, messages, reactions, threads, moderation and voice, asked as the bot asks."""

import json
from datetime import UTC, datetime, timedelta
from urllib.parse import quote

import pytest
import requests

from tests.discord.test_sandbox import button, row, select
from tests.support.discord import Discord
from tests.support.people import person_id, role_id
from tomori.sandbox import commands, component_use, messages, people, systems
from tomori.sandbox.bounds import check_body
from tomori.sandbox.component_bounds import check_modal
from tomori.sandbox.gateway import Session
from tomori.sandbox.hosting import hosted_sandbox
from tomori.sandbox.limits import Window
from tomori.sandbox.server import Sandbox
from tomori.sandbox.world import BOT_ID, TIMEOUT, ApiError, World
from tomori.servers.permissions import ChannelType, Permission


class Caller(Discord):
    """The test stands in for the bot, and sends requests that are wrong on purpose."""

    def call(self, method, path, body=None):
        self.sandbox.limits.windows.clear()
        headers = {"Authorization": f"Bot {self.world.token}"}
        response = requests.request(method, self.sandbox.api_url + path, json=body, headers=headers)
        return response.json() if response.content else {}

    def code(self, *request):
        return self.call(*request).get("code")

    def post(self, channel="general", **body):
        return self.call("POST", f"/channels/{self.channel(channel)}/messages", {"content": "Hello", **body})

    def start_thread(self, **body):
        return self.call("POST", f"/channels/{self.channel('general')}/threads", {"name": "Ticket", **body})

    def take_away(self, permission):
        for role in self.guild["roles"].values():
            role["permissions"] = str(int(role["permissions"]) & ~int(permission))

    def used_command(self):
        commands.overwrite(self.world, commands.GLOBAL, [{"name": "go", "description": "Go"}])
        return self.sandbox.interactions.start(person_id(self.guild, "Fox"), self.channel("general"), "go", {})

    def pressed(self, message, person="Fox"):
        use = component_use.checked_use_of(message, "a", None)
        return self.sandbox.interactions.use(person_id(self.guild, person), message, use)

    def answer(self, interaction, kind, data=None, query=""):
        path = "/interactions/{id}/{token}/callback".format(**interaction.payload)
        return self.call("POST", path + query, {"type": kind, "data": data})

    def change(self, person, **body):
        return self.code("PATCH", f"/guilds/{self.guild['id']}/members/{person_id(self.guild, person)}", body)


@pytest.fixture
def caller(world, guild):
    with Sandbox(world) as sandbox:
        sandbox.limits.everything = Window(10**6, 1)
        yield Caller(sandbox, guild, None)


def path_of(message):
    return "/channels/{channel_id}/messages/{id}".format(**message)


def pin_of(message):
    return "/channels/{channel_id}/messages/pins/{id}".format(**message)


def reaction_on(message, emoji):
    return f"{path_of(message)}/reactions/{quote(emoji)}/@me"


def webhook_of(interaction):
    return f"/webhooks/{BOT_ID}/{interaction.payload['token']}"


def refused(action, *arguments, **named):
    with pytest.raises(ApiError) as refusal:
        action(*arguments, **named)
    return refusal.value.code


def modal(title="Form", label="Why?", count=1, **field):
    fields = [{"type": 4, "custom_id": f"q{number}", "style": 1, **field} for number in range(count)]
    return {
        "custom_id": "f",
        "title": title,
        "components": [{"type": 18, "label": label, "component": f} for f in fields],
    }


def in_days(days):
    return (datetime.now(UTC) + timedelta(days=days)).isoformat()


@pytest.mark.parametrize(
    "body",
    [
        {"components": [row(button(label=""))]},
        {"components": [row(button(style=5, url="https://example.org"))]},
        {"components": [row({"type": 2, "style": 5, "label": "Go", "url": "javascript:go()"})]},
        {"components": [row(button(emoji={"name": ":smile:"}))]},
        {"components": [row(button("x" * 101))]},
        {"components": [row(select(2), button())]},
        {"components": [row(select(2) | {"max_values": 3})]},
        {"components": [row(select(1) | {"options": select(1)["options"] * 2})]},
        {"embeds": [{"image": {"url": "cat.png"}}]},
        {"embeds": [{"footer": {"text": "x" * 2049}}]},
    ],
)
def test_a_malformed_component_or_embed_is_refused(body):
    assert refused(check_body, body) == 50035


@pytest.mark.parametrize(
    "wrong", [{"title": "x" * 46}, {"label": "x" * 46}, {"count": 6}, {"count": 0}, {"max_length": 4001}, {"style": 3}]
)
def test_a_modal_is_refused_past_its_bounds(wrong):
    check_modal(modal("x" * 45, "x" * 45, 5, max_length=4000))
    assert refused(check_modal, modal(**wrong)) == 50035


def test_a_modal_is_only_a_first_answer_and_never_answers_a_modal(caller, guild):
    deferred, used, fox = caller.used_command(), caller.used_command(), person_id(guild, "Fox")
    caller.answer(deferred, 5)
    assert caller.answer(deferred, 9, modal())["code"] == 40060
    assert [caller.answer(used, kind)["code"] for kind in (6, 7)] == [50035, 50035]
    caller.answer(used, 9, modal(max_length=3))
    submit, opener = caller.sandbox.interactions.submit, used.payload["id"]
    assert [refused(submit, fox, opener, answers) for answers in ({}, {"q0": "four"})] == [50035, 50035]
    assert refused(submit, person_id(guild, "Moth"), opener, {"q0": "ok"}) == 10062
    sent = submit(fox, opener, {"q0": "ok"})
    assert [caller.answer(sent, kind, modal())["code"] for kind in (6, 7, 9)] == [50035] * 3


def test_after_an_acknowledgement_the_original_is_the_pressed_message(caller):
    message = caller.post(components=[row(button())])
    press = caller.pressed(message)
    caller.answer(press, 6)
    caller.call("PATCH", webhook_of(press) + "/messages/@original", {"content": "Changed"})
    assert (caller.current(message)["content"], press.message) == ("Changed", None)
    caller.answer(press := caller.pressed(message), 7, {"components": []})
    assert (caller.current(message)["content"], caller.current(message)["components"]) == ("Changed", [])
    caller.call("DELETE", webhook_of(press) + "/messages/@original")
    assert caller.current(message) is None


def test_a_follow_up_to_thinking_replaces_it_and_stays_public(caller):
    caller.answer(used := caller.used_command(), 5)
    caller.call("POST", webhook_of(used), {"content": "Secret", "flags": 64})
    assert [(each["content"], each["flags"]) for each in caller.bot_messages()] == [("Secret", 0)]


def test_a_private_answer_cannot_be_reached_through_its_channel(caller):
    body = {"content": "Yours", "flags": 64, "components": [row(button())]}
    message = caller.answer(caller.used_command(), 4, body, "?with_response=true")["resource"]["message"]
    attempts = [(method, path_of(message), {"content": "x"}) for method in ("GET", "PATCH", "DELETE")]
    attempts += [("PUT", reaction_on(message, "👍")), ("PUT", pin_of(message))]
    assert {caller.code(*each) for each in attempts} == {10008}
    assert refused(caller.pressed, message, "Moth") == 10008
    assert caller.pressed(message).payload["message"]["flags"] == 64


def test_many_private_answers_do_not_push_out_the_pressed_message(caller):
    message = caller.post(components=[row(button())])
    for _ in range(messages.KEPT_PER_CHANNEL + 1):
        token = caller.pressed(message).payload["token"]
        caller.sandbox.interactions.respond(token, {"type": 4, "data": {"content": "Counted", "flags": 64}})
    assert caller.current(message)


def test_a_role_is_pinged_only_if_allowed_and_mentionable_or_by_permission(caller, guild):
    role = role_id(guild, "Regular")

    def pinged(**allowed):
        return caller.post(content=f"<@&{role}>", allowed_mentions=allowed)["mention_roles"]

    assert (pinged(parse=[]), pinged(roles=[role])) == ([], [role])
    caller.take_away(Permission.MENTION_EVERYONE)
    assert pinged(roles=[role]) == []
    guild["roles"][role]["mentionable"] = True
    assert pinged(roles=[role]) == [role]


def test_the_bot_edits_only_its_own_messages_and_needs_permission_for_others(caller):
    own, theirs = caller.post(embeds=[{"title": "Kept"}]), caller.say("Fox")
    edited = caller.call("PATCH", path_of(own), {"content": None})
    assert (edited["content"], edited["embeds"], bool(edited["edited_timestamp"])) == ("", own["embeds"], True)
    assert caller.code("PATCH", path_of(own), {"embeds": []}) == 50006
    assert caller.code("PATCH", path_of(theirs), {"content": "x"}) == 50005
    caller.call("PUT", pin_of(theirs))
    assert (theirs["pinned"], theirs["edited_timestamp"]) == (True, None)
    caller.take_away(Permission.PIN_MESSAGES)
    assert caller.code("DELETE", pin_of(theirs)) == 50013
    caller.take_away(Permission.MANAGE_MESSAGES)
    assert [caller.code("DELETE", path_of(each)) for each in (theirs, own)] == [50013, None]


def test_reactions_are_counted_and_only_a_new_one_needs_permission(caller):
    message = caller.say("Fox")
    for emoji in ("👩🏽‍🚀", "1️⃣", "🇧🇷", "❤️"):
        caller.react("Moth", message, emoji)
    unknown = ("smile", "👍👍", "gone:123456789012345678")
    assert {caller.code("PUT", reaction_on(message, each)) for each in unknown} == {10014}
    caller.take_away(Permission.ADD_REACTIONS)
    assert [caller.code("PUT", reaction_on(message, each)) for each in ("⭐", "❤️", "❤️")] == [50013, None, None]
    caller.unreact("Moth", message, "1️⃣")
    shown = caller.call("GET", path_of(message))["reactions"]
    assert [(each["count"], each["me"]) for each in shown] == [(1, False), (1, False), (2, True)]
    for number in range(17):
        caller.react("Otter", message, chr(0x1F600 + number))
    assert refused(caller.react, "Otter", message, "⭐") == 30010


def test_a_private_thread_is_for_its_members_and_a_closed_one_takes_nothing(caller, guild):
    thread = caller.start_thread()
    path, member = f"/channels/{thread['id']}", f"/channels/{thread['id']}/thread-members/{person_id(guild, 'Fox')}"
    assert (thread["type"], refused(caller.say, "Fox", channel="Ticket")) == (ChannelType.PRIVATE_THREAD, 50001)
    caller.call("PUT", member)
    inside = caller.say("Fox", channel="Ticket")
    caller.call("PATCH", path, {"archived": True})
    attempts = [("PUT", member), ("PUT", reaction_on(inside, "👍")), ("PATCH", path, {"locked": True})]
    assert {caller.code(*each) for each in attempts} == {50083}
    caller.say("Fox", channel="Ticket")
    assert caller.code("PATCH", path, {"archived": True, "locked": True}) is None
    assert refused(caller.say, "Fox", channel="Ticket") == 160005


def test_starting_a_thread_has_its_rules(caller):
    path = path_of(message := caller.say("Fox")) + "/threads"
    assert caller.call("POST", path, {"name": "First"})["id"] == message["id"]
    assert caller.code("POST", path, {"name": "Second"}) == 160004
    assert caller.code("POST", f"/channels/{message['id']}/threads", {"name": "Inner"}) == 50024
    assert caller.start_thread(name="x" * 101)["code"] == 50035
    caller.take_away(Permission.CREATE_PRIVATE_THREADS)
    assert (caller.start_thread()["code"], caller.start_thread(type=11)["type"]) == (50013, 11)


def test_timeouts_and_nicknames_follow_the_hierarchy_and_their_bounds(caller, guild):
    assert (caller.change("Fox", nick="x" * 33), caller.change("Fox", **{TIMEOUT: in_days(28.1)})) == (50035, 50035)
    guild["owner_id"] = person_id(guild, "Wren")
    assert [caller.change(each, nick="x" * 32) for each in ("Wren", "Otter", "Heron")] == [50013, 50013, None]
    guild["roles"][role_id(guild, "Regular")]["permissions"] = str(int(Permission.ADMINISTRATOR))
    assert (caller.change("Moth", nick="x"), caller.change("Moth", **{TIMEOUT: in_days(1)})) == (None, 50013)
    caller.take_away(Permission.MANAGE_NICKNAMES)
    assert caller.change("Fox", nick="x") == 50013


def test_a_timed_out_member_cannot_write_react_or_press_even_after_rejoining(caller, guild):
    message = caller.post(components=[row(button())])
    caller.react("Moth", message, "👍")
    caller.change("Fox", **{TIMEOUT: in_days(28)})
    people.join(caller.world, guild["id"], caller.leave("Fox"))
    assert refused(caller.say, "Fox") == refused(caller.react, "Fox", message, "👍") == 50013
    assert refused(caller.pressed, message) == 50013
    caller.change("Fox", **{TIMEOUT: None})
    assert caller.say("Fox")["content"] == "hello"


@pytest.mark.parametrize(
    ("intents", "expected"), [(0, []), (1 << 7, ["VOICE_STATE_UPDATE"] * 2), (1 << 10, ["MESSAGE_REACTION_ADD"])]
)
def test_voice_and_reactions_reach_only_a_bot_with_their_intent(caller, guild, intents, expected):
    session = caller.sandbox.gateway.sessions[0] = Session(None, intents, 0, 1)
    caller.voice("Fox", "lounge")
    (state,) = caller.world.guild_payload(guild)["voice_states"]
    assert state["channel_id"] == caller.channel("lounge")
    caller.react("Fox", caller.say("Fox"), "👍")
    caller.leave("Fox")
    assert [json.loads(frame)["t"] for _, frame in session.sent] == expected
    assert caller.world.guild_payload(guild)["voice_states"] == []


def test_a_members_attachment_gets_an_address_and_needs_permission(caller):
    files = [{"filename": "my cat.png"}]
    assert caller.say("Fox", "", attachments=files)["attachments"][0]["url"].endswith("/my%20cat.png")
    caller.take_away(Permission.ATTACH_FILES)
    assert refused(caller.say, "Fox", attachments=files) == 50013


def test_pluralkit_joins_when_someone_there_has_a_system(world, guild):
    world.state["systems"].clear()
    systems.invite_pluralkit(world, guild)
    assert systems.APPLICATION_ID not in guild["members"]
    systems.add_system(world, person_id(guild, "Heron"), "Reeds")
    assert systems.APPLICATION_ID in guild["members"]


def test_a_sandbox_from_an_earlier_release_gains_what_the_cards_need(db, world, guild, settings, tmp_path):
    guild["roles"][role_id(guild, "Tomori")]["permissions"] = "0"
    guild["channels"].popitem()
    parts = ("guilds", "dms", "closed_dms", "messages", "commands", "last_id", "systems")
    settings.DATA_DIR = tmp_path
    (tmp_path / "sandbox.json").write_text(json.dumps({name: world.state[name] for name in parts}))
    with hosted_sandbox():
        pass
    opened = World(json.loads((tmp_path / "sandbox.json").read_text()))
    assert opened.permissions(guild["id"], BOT_ID) & Permission.MODERATE_MEMBERS
    assert ChannelType.VOICE in [each["type"] for each in opened.guild(guild["id"])["channels"].values()]
    assert opened.member(guild["id"], systems.APPLICATION_ID)["user"]["bot"]


@pytest.mark.parametrize("types", [[[1], [3]], [[1, 1]], [[2, 2]], [[2, 3]], [[2, 1, 1]]])
def test_subcommands_nest_only_as_discord_allows(world, types):
    def chain(name, kinds):
        return [{"type": kinds[0], "name": name, "description": "x", "options": chain("a", kinds[1:])}] if kinds else []

    options = [option for number, kinds in enumerate(types) for option in chain(f"n{number}", kinds)]
    assert (
        refused(commands.overwrite, world, "global", [{"name": "a", "description": "x", "options": options}]) == 50035
    )
