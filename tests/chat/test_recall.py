"""Whose memories a prompt holds, and which endpoints may read them."""

import uuid
from datetime import UTC, datetime, timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from memory.models import Memory, Persona, Profile
from memory.notes import switch_memory
from proxy.models import System, SystemMember
from tests.support.chat import BOT
from tests.support.people import person_id
from tomori.accounts.models import HostAccount
from tomori.llm.models import TeamEndpoint, Usage
from tomori.sandbox import people


@pytest.fixture
def known(plural):
    """Mirri likes tea, Rowan keeps bees and Heron rows, and none of them has spoken lately."""
    plural.proxy("Mirri", "hello")
    plural.proxy("Rowan", "hello")
    plural.command("Heron", "personal memories", add="Rows on Sundays")
    plural.move_on()
    return plural


def recalled(chat):
    facts = {"Mirri": "green tea", "Rowan": "Keeps bees", "Heron": "Rows on Sundays"}
    return {name for name, fact in facts.items() if fact in chat.model.prompt()}


def rename(chat, person, nick):
    chat.world.change_member(chat.guild["id"], person_id(chat.guild, person), nick=nick)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("anything new?", set()),
        ("what did MIRRI think?", {"Mirri"}),
        ("is that Rowan's, or heron's?", {"Rowan", "Heron"}),
        ("Mirriはどう思う", {"Mirri"}),
        ("look in the mirrior", set()),
        ("how is Tidepool?", set()),
        ("how is Wren?", set()),
    ],
)
def test_only_people_who_are_named_are_recalled(known, text, expected):
    known.ask("Fox", text)
    assert recalled(known) == expected


def test_a_mention_and_a_nickname_name_someone_too(known):
    known.command("Wren", "personal config", identity="Rowan", nickname="Ró Bee")
    known.ask("Fox", f"ask ró bee and <@{known.id_of('Heron')}>")
    assert recalled(known) == {"Rowan", "Heron"}


def test_a_system_named_after_a_member_recalls_nobody(known):
    known.system["name"] = "Rowan Collective"
    known.proxy("Kestrel", f"{BOT} we are the Rowan Collective")
    assert recalled(known) == set()


@pytest.mark.parametrize("nick", ["Mirri", "mirri 🌸"])
def test_a_name_that_an_account_also_answers_to_recalls_nobody(known, nick):
    rename(known, "Heron", nick)
    known.ask("Fox", "what did Mirri think?")
    assert recalled(known) == set()


def test_a_name_that_two_members_answer_to_recalls_nobody(known):
    known.command("Wren", "personal config", identity="Rowan", nickname="Mirri")
    known.ask("Fox", "what did Mirri think?")
    assert recalled(known) == set()


def test_a_member_whose_host_left_the_server_or_opted_out_is_not_recalled(known):
    known.command("Wren", "personal message-proxy", service="none")
    known.ask("Fox", "what did Mirri think?")
    assert recalled(known) == set()
    known.opt_in()
    people.leave(known.world, known.guild["id"], person_id(known.guild, "Wren"))
    known.ask("Fox", "what did Mirri think?")
    assert recalled(known) == set()


def test_someone_present_is_recalled_until_they_have_been_quiet_for_a_while(known):
    repost = known.proxy("Rowan", "morning")
    known.ask("Fox")
    assert recalled(known) == {"Rowan"}
    repost["timestamp"] = (datetime.now(UTC) - timedelta(hours=1)).isoformat()
    known.ask("Fox")
    assert recalled(known) == set()


def test_a_dm_recalls_only_its_speaker(known):
    known.ask("Heron", "what did Mirri think?", "dm")
    assert recalled(known) == {"Heron"}
    known.ask("Wren", "what did Mirri think?", "dm")
    assert known.replies("dm", "Wren")
    assert recalled(known) == set()


def test_a_confirmation_in_the_history_does_not_carry_a_memory_into_later_prompts(plural):
    plural.will_call("remember", text="Collects fossils")
    plural.proxy("Kestrel")["timestamp"] = (datetime.now(UTC) - timedelta(hours=1)).isoformat()
    assert "Collects fossils" in plural.replies()[0]["content"]
    plural.ask("Fox")
    assert "Very well." in plural.model.prompt()
    assert "fossils" not in plural.model.prompt()


def test_a_persona_memory_is_known_to_that_persona_alone(chat, team):
    chat.configure(persona=Persona.objects.create(team=team, name="Pirate"))
    chat.will_call("remember", text="Is first mate", scope="persona")
    chat.ask("Fox")
    chat.ask("Fox")
    assert "first mate" in chat.model.prompt()
    chat.ask("Fox", channel="dm")
    assert "first mate" not in chat.model.prompt()


def test_with_ai_memory_off_nothing_is_recalled_offered_or_deleted(known, server):
    server.notes.create(text="Quiz on Fridays")
    switch_memory(server, on=False)
    known.will_call("remember", text="Likes coffee")
    known.proxy("Mirri")
    assert recalled(known) == set()
    assert "Quiz" not in known.model.prompt()
    assert "tools" not in known.model.requests[-1]
    assert (Memory.objects.count(), server.notes.count()) == (3, 1)


def test_a_teams_key_reads_only_memories_made_in_its_servers_unless_the_host_allows_more(known, team):
    known.command("Heron", "personal memories", "dm", add="Told in private", reach="anywhere")
    endpoint = TeamEndpoint.objects.create(team=team, key="team-key", key_origin=known.model.url.removesuffix("/v1"))
    known.ask("Heron")
    assert "Told in private" in known.model.prompt()
    endpoint.use_for_chat = True
    endpoint.save()
    known.ask("Heron")
    assert known.model.headers[-1]["Authorization"] == "Bearer team-key"
    assert recalled(known) == {"Heron"}
    assert "Told in private" not in known.model.prompt()
    known.command("Heron", "personal privacy", **{"share-memories": True})
    known.ask("Heron")
    assert "Told in private" in known.model.prompt()


def test_an_own_key_comes_first_covers_all_members_and_reads_nobody_elses_memories(known, team):
    TeamEndpoint.objects.create(team=team, key="team-key", key_origin=known.model.url[:-3], use_for_chat=True)
    known.command("Wren", "personal api-key", key=" wrens-key ")
    known.proxy("Mirri", f"{BOT} ask Rowan and Heron")
    assert known.model.headers[-1]["Authorization"] == "Bearer wrens-key"
    assert Usage.objects.get().payer == "host"
    assert recalled(known) == {"Mirri", "Rowan"}


def test_an_own_key_for_an_earlier_address_costs_nobody_else(known):
    known.command("Heron", "personal api-key", key="herons-key")
    HostAccount.objects.update(key_origin="https://earlier.example:443")
    known.ask("Heron")
    assert ("/personal api-key" in known.replies()[-1]["content"], Usage.objects.count()) == (True, 0)


def test_a_turn_takes_the_same_queries_however_many_members_are_known(known):
    def queries():
        known.move_on()
        known.say("Fox", f"{BOT} what did Mirri think?")
        known.hear()
        with CaptureQueriesContext(connection) as captured:
            known.answer()
        known.deliver()
        # The checks for an interruption go by the clock.
        return len([query for query in captured if "chat_turn" not in query["sql"]])

    # The first turn also reads the server's configuration.
    queries()
    few, system = queries(), System.objects.get()
    members = [SystemMember(uuid.uuid4(), system.pk, f"N{n}", name_key=f"n{n}") for n in range(300)]
    SystemMember.objects.bulk_create(members)
    Profile.objects.bulk_create(Profile(member=member) for member in members)
    assert queries() == few
    assert recalled(known) == {"Mirri"}
