"""A team's pages for chat, notes and personas."""

import pytest

from memory.chat.models import Block, ChatSettings
from memory.models import Memory, Persona
from memory.notes import memory_is_on
from tests.support.people import Client
from tomori.discord.models import OutboxItem
from tomori.servers.claims import give_server, release_server

SETTINGS = {"enabled": "on", "has_memory": "on", "cooldown_seconds": 0, "daily_quota": 100}


@pytest.fixture
def persona(team):
    return Persona.objects.create(team=team, name="Pirate", instructions="Say arr.", trigger_words=["captain"])


def test_settings_saved_on_the_page_govern_chat(chat, api, server, persona):
    chosen = {"persona": persona.pk, "channel_ids": [chat.channel("levels")], "has_memory": ""}
    assert api.submit(f"/servers/{server.pk}/chat/", **SETTINGS | chosen).status_code == 302
    chat.ask("Fox")
    chat.ask("Fox", channel="levels")
    assert (len(chat.model.requests), memory_is_on(server)) == (1, False)
    assert "Say arr." in chat.model.prompt()
    api.submit(f"/servers/{server.pk}/chat/", **SETTINGS)
    assert (ChatSettings.objects.get().channel_ids, memory_is_on(server)) == ([], True)


@pytest.mark.parametrize(
    "bad", [{"daily_quota": 0}, {"cooldown_seconds": -1}, {"channel_ids": ["5"]}, {"persona": 999}]
)
def test_bad_settings_are_refused_and_nothing_is_saved(api, server, bad):
    assert "errorlist" in api.submit(f"/servers/{server.pk}/chat/", **SETTINGS | bad).text
    assert not ChatSettings.objects.exists()


def test_an_account_is_blocked_by_name_or_id_and_unblocked(chat, api, server):
    path = f"/servers/{server.pk}/chat/"
    assert "exactly that name" in api.submit(path, account="Fo").text
    assert "too long" in api.submit(path, account="9" * 30).text
    api.submit(path, account="@fox")
    api.submit(path, account=chat.id_of("Fox"))
    chat.ask("Fox")
    assert chat.replies() == []
    api.submit(f"{path}blocks/{Block.objects.get().pk}/remove/")
    chat.ask("Fox")
    assert len(chat.replies()) == 1


def test_notes_are_written_corrected_and_deleted_but_never_about_a_person(api, server):
    path = f"/servers/{server.pk}/notes/"
    refused = api.submit(path, text="Heron is on holiday").text
    assert "cannot be about a person" in refused
    assert "Heron is on holiday</textarea>" in refused
    api.submit(path, text="Quiz on <b>Monday</b>")
    assert "&lt;b&gt;Monday" in api.get(path).text
    note = server.notes.get()
    api.submit(f"{path}{note.pk}/", text="Quiz on Friday")
    assert server.notes.get().text == "Quiz on Friday"
    api.submit(f"{path}{note.pk}/", delete="")
    assert not server.notes.exists()


def test_neither_teams_nor_staff_see_a_personal_memory(plural, api, server, staff):
    plural.will_call("remember", text="Collects fossils")
    plural.proxy("Kestrel")
    admin, memory = Client(staff), Memory.objects.get()
    pages = [api.get(f"/servers/{server.pk}/{page}/") for page in ("chat", "notes")]
    pages += [admin.get(f"/admin/memory/memory/{path}") for path in ("", f"{memory.pk}/change/")]
    pages += [admin.get(f"/admin/bot/outboxitem/{OutboxItem.objects.get().pk}/change/")]
    assert [(page.status_code, "fossils" in page.text) for page in pages] == [(200, False)] * 5


def test_a_persona_is_written_with_its_trigger_words_and_deleted(api, team):
    path = f"/teams/{team.slug}/personas/"
    assert "trigger words" in api.submit(f"{path}new/", name="Pirate", instructions="Arr.", trigger_words="!!").text
    api.submit(f"{path}new/", name="Pirate", instructions="Arr.", trigger_words="captain, old salt,, captain")
    persona = Persona.objects.get()
    assert persona.trigger_words == ["captain", "old salt"]
    assert 'value="captain, old salt"' in api.get(f"{path}{persona.pk}/").text
    api.submit(f"{path}{persona.pk}/", name="Pirate", instructions="Arr.", trigger_words="")
    assert Persona.objects.get().trigger_words == []
    api.submit(f"{path}{persona.pk}/", delete="")
    assert not Persona.objects.exists()


def test_a_persona_is_changed_only_by_someone_who_may_edit_all_its_servers(editor, team, server, persona):
    def save():
        return Client(editor).submit(f"/teams/{team.slug}/personas/{persona.pk}/", name="X", instructions="Y")

    ChatSettings.objects.create(server=server, persona=persona)
    assert save().status_code == 302
    ChatSettings.objects.create(server=team.servers.create(pk=5), persona=persona)
    assert save().status_code == 403


def test_a_server_that_changes_teams_leaves_the_persona_behind(chat, server, persona, outsider):
    chat.configure(persona=persona)
    release_server(server)
    give_server(server, outsider.teams.get())
    chat.ask("Fox")
    assert "Say arr." not in chat.model.prompt()


def test_teammates_look_but_do_not_change_and_outsiders_find_nothing(teammate, outsider, server, team, persona):
    note, base = server.notes.create(text="Be kind"), f"/servers/{server.pk}"
    personas = f"/teams/{team.slug}/personas"
    for path in (f"{base}/chat/", f"{base}/notes/{note.pk}/", f"{personas}/new/", f"{personas}/{persona.pk}/"):
        statuses = [
            (each.get(path).status_code, each.submit(path).status_code) for each in map(Client, (teammate, outsider))
        ]
        assert statuses == [(200, 403), (404, 404)], path
    assert Client(teammate).submit(f"{base}/chat/blocks/1/remove/").status_code == 403
