"""The `/personal` commands, and what a host's settings cover."""

import json

import pytest
from django.db import connection

from memory.chat.models import Block
from memory.chat.places import block_fingerprint
from memory.models import Memory
from proxy.history import lines_of
from proxy.models import SystemMember
from tomori.discord import rest
from tomori.discord.slash import built_in_commands


def block(chat, server, person):
    Block.objects.create(
        server=server, fingerprint=block_fingerprint(chat.id_of(person)), account_id=chat.id_of(person)
    )


def share_system(chat, person):
    chat.system["accounts"].append(str(chat.id_of(person)))
    chat.opt_in(person)


def test_every_personal_command_is_private_and_works_anywhere():
    personal = [command for path, command in built_in_commands().items() if path.startswith("personal ")]
    assert len(personal) >= 7
    assert all(command.private and command.anywhere for command in personal)


def test_support_gives_the_operators_link(chat, settings):
    assert "has not set a support server" in chat.command("Fox", "support discord")["content"]
    settings.SUPPORT_URL = "https://discord.gg/example"
    assert chat.command("Fox", "support discord")["content"] == "https://discord.gg/example"


@pytest.mark.parametrize("how", ["privacy", "block"])
def test_full_privacy_or_a_block_covers_the_host_and_all_members_new_ones_too(plural, server, how):
    plural.proxy("Mirri", "said before")
    if how == "block":
        block(plural, server, "Wren")
    else:
        plural.command("Wren", "personal privacy", level="full")
    plural.proxy("Mirri")
    plural.proxy("Rowan")
    plural.ask("Wren")
    plural.ask("Wren", channel="dm")
    plural.ask("Fox", "how is Mirri?")
    assert len(plural.model.requests) == Memory.objects.count() == 1
    assert plural.lines() == [("Fox", "@Tomori how is Mirri?")]
    assert plural.known() == {"server": "Lantern Hall", "speaker": {"name": "Fox"}}


@pytest.mark.parametrize("is_opted_in", [True, False])
def test_history_for_summaries_leaves_out_people_on_full_privacy_proxied_or_not(chat, server, is_opted_in):
    if is_opted_in:
        chat.opt_in()
    for person in ("Wren", "Heron"):
        chat.command(person, "personal privacy", level="full")
        chat.say(person, "hidden")
    chat.proxy("Mirri", "hidden")
    chat.say("Fox", "shown")
    assert [line.text for line in lines_of(rest.recent_messages(int(chat.channel("general"))), server)] == ["shown"]
    assert not SystemMember.objects.exists()


def test_partial_privacy_chats_but_keeps_and_uses_no_memories(plural):
    plural.proxy("Mirri")
    plural.command("Wren", "personal privacy", level="partial")
    plural.will_call("remember", text="Collects fossils")
    plural.proxy("Mirri")
    assert "green tea" not in plural.model.prompt()
    assert "No personal memories are kept" in plural.replies()[-1]["content"]
    assert "keeps no memories" in plural.command("Wren", "personal memories", add="Anything")["content"]
    assert Memory.objects.count() == 1


@pytest.mark.parametrize(("level", "requests"), [("partial", 1), ("full", 0)])
def test_the_strictest_account_of_a_system_protects_its_members(plural, level, requests):
    share_system(plural, "Heron")
    plural.proxy("Mirri", "from the first account")
    plural.command("Heron", "personal privacy", level=level)
    plural.proxy("Mirri", "from the strict account", host="Heron")
    plural.proxy("Mirri")
    assert len(plural.model.requests) == requests
    assert all("green tea" not in plural.model.prompt(index) for index in range(requests))


def test_a_member_is_one_person_on_both_accounts_until_one_moves_to_another_system(plural):
    share_system(plural, "Heron")
    plural.proxy("Mirri")
    plural.proxy("Mirri", host="Heron")
    assert "green tea" in plural.command("Heron", "personal memories", identity="Mirri")["content"]
    plural.system["accounts"].pop()
    plural.add_system("Heron", "Reeds", "Sedge")
    plural.proxy("Sedge", host="Heron")
    assert "Pick one of" in plural.command("Heron", "personal memories", identity="Mirri")["content"]


@pytest.mark.parametrize("path", ["personal memories", "personal config"])
def test_identity_offers_and_accepts_only_the_callers_own(plural, path):
    plural.proxy("Mirri", "hello")
    plural.proxy("Rowan", "hello")
    mirri = plural.member("Mirri")["uuid"]

    def offered(person, typed):
        return [choice["name"] for choice in plural.command(person, path, typing_in="identity", identity=typed)]

    assert offered("Wren", "") == ["Wren (your account)", "Mirri", "Rowan"]
    assert offered("Wren", "mi") == ["Mirri"]
    assert offered("Fox", "") == ["Fox (your account)"]
    assert "Mirri" in plural.command("Wren", path, identity=mirri)["content"]
    for typed in (mirri, "Mirri", "☕"):
        assert plural.command("Fox", path, identity=typed)["content"].startswith("Pick one of")


def test_memories_are_added_corrected_and_forgotten_for_one_member(plural):
    plural.proxy("Kestrel", "hello")

    def run(**options):
        return plural.command("Wren", "personal memories", identity="kestrel", **options)

    run(add="Collects fossils")
    listed = run(add="Likes *puns*", **{"this-persona-only": True})["content"]
    assert "(in Lantern Hall) Collects fossils" in listed
    assert r"(in Lantern Hall, default persona) Likes \*puns\*" in listed
    fossils, puns = (choice["value"] for choice in run(typing_in="forget", forget=""))
    assert "no such memory" in plural.command("Fox", "personal memories", forget=fossils)["content"]
    assert plural.command("Fox", "personal memories", typing_in="forget", forget="", identity="Kestrel") == []
    assert "`to:`" in run(correct=puns)["content"]
    run(forget=f"#{fossils}", correct=puns, to="Hates puns")
    assert (plural.memories("Kestrel"), plural.memories("Wren")) == (["Hates puns"], [])


def test_a_list_too_long_for_a_message_comes_as_a_file(chat):
    for index in range(5):
        reply = chat.command("Fox", "personal memories", add=f"{index} " + "x" * 490)
    assert reply["file"][1].count(b"x" * 490) == 5


def test_config_changes_and_clears_a_members_profile(plural):
    plural.proxy("Mirri", "hello")
    plural.command("Wren", "personal config", identity="Mirri", nickname="Mimi", appearance="Tall")
    shown = plural.command("Wren", "personal config", identity="Mirri", pronouns="fae/faer", clear="appearance")
    assert shown["content"] == "**Mirri**\n- Nickname: Mimi\n- Pronouns: fae/faer\n- Appearance: not set"
    assert "Mimi" not in plural.command("Wren", "personal config")["content"]


def test_keys_and_memories_are_encrypted_and_a_key_goes_only_to_its_provider(chat, settings):
    assert "no spaces" in chat.command("Fox", "personal api-key", key="two words")["content"]
    assert "foxs-key" not in chat.command("Fox", "personal api-key", key="foxs-key")["content"]
    chat.command("Fox", "personal memories", add="foxs-secret")
    with connection.cursor() as cursor:
        cursor.execute("SELECT key FROM accounts_hostaccount UNION SELECT text FROM memory_memory")
        assert [len(text) > 50 and "foxs" not in text for (text,) in cursor.fetchall()] == [True, True]
    settings.LLM_BASE_URL = chat.model.url.replace("127.0.0.1", "localhost")
    chat.ask("Fox")
    assert (chat.model.headers, "key" in chat.replies()[-1]["content"]) == ([], True)
    assert "no key stored" in chat.command("Fox", "personal api-key", remove=True)["content"]


def test_an_export_holds_ones_own_data_and_no_key(plural):
    plural.proxy("Mirri")
    plural.command("Wren", "personal api-key", key="wrens-key")
    plural.command("Fox", "personal memories", add="Fox's own")
    text = plural.command("Wren", "personal export")["file"][1].decode()
    data = json.loads(text)
    assert data["account"][0]["id"] == str(plural.id_of("Wren"))
    assert [memory["text"] for memory in data["memories"]] == plural.memories("Mirri")
    assert data["profiles"][0]["pronouns"] == "she/her"
    assert "wrens-key" not in text
