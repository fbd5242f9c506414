"""Erasing an account, checked against every model, those not yet written included."""

import itertools
import json
from datetime import date

import pytest
from django.apps import apps
from django.utils import timezone

from memory.chat.models import Block
from memory.chat.places import block_fingerprint
from memory.models import ImportMarker
from memory.notes import notes_for
from tests.support.packages import OUR_PACKAGES
from tomori.accounts.export_and_erasure import erase_account
from tomori.accounts.models import HostAccount
from tomori.core.offers import collect
from tomori.discord.models import OutboxItem
from tomori.servers.models import ServerMember
from tomori.teams.models import User

numbers = itertools.count(1000)


def models_about_accounts():
    ours = [model for model in apps.get_models() if model.__module__.partition(".")[0] in OUR_PACKAGES]
    return [model for model in ours if "account_id" in {field.attname for field in model._meta.fields}]


def filler(field):
    number = next(numbers)
    if field.is_relation:
        return make(field.related_model)
    if field.choices:
        return field.choices[0][0]
    by_type = {
        "DateTimeField": timezone.now(),
        "DateField": date.fromordinal(number),
        "JSONField": {},
        "BooleanField": False,
    }
    return by_type.get(field.get_internal_type(), str(number))


def make(model, **values):
    needed = [
        field
        for field in model._meta.fields
        if not (field.null or field.has_default() or field.auto_created or field.attname in values)
    ]
    return model.objects.create(**{field.name: filler(field) for field in needed}, **values)


def models_mentioning(*traces):
    """Rows are read through their models, so encrypted text is searched too."""
    return {
        model
        for model in apps.get_models(include_auto_created=True)
        if any(str(trace) in str(row) for row in model.objects.values() for trace in traces)
    }


def test_every_model_with_an_account_is_exported_and_erased(db):
    leaving, staying = 700_000_000_000_000_001, 700_000_000_000_000_002
    for account_id in (leaving, staying):
        HostAccount.objects.create(pk=account_id)
        for model in models_about_accounts():
            make(model, account_id=account_id)
    exported = {data_set.rows(leaving).model for data_set in collect("personal_data", "data_sets")}
    # A sign-in link holds only its own hash.
    assert {model.__name__ for model in set(models_about_accounts()) - exported} == {"OneTimeLink"}
    erase_account(leaving)
    OutboxItem.objects.filter(kind=OutboxItem.Kind.REMOVE_ROLE, settled_at=None).delete()
    assert models_mentioning(leaving) == {ServerMember}
    assert models_mentioning(staying) >= set(models_about_accounts())


def test_erasing_leaves_no_trace_of_a_system_but_a_hashed_marker_and_says_so(plural):
    plural.command("Wren", "personal api-key", key="wrens-key")
    plural.will_call("remember", text="Collects fossils")
    plural.proxy("Mirri")
    plural.will_call("save_server_note", text="The quiz is on Fridays")
    plural.ask("Wren")
    plural.command("Wren", "personal config", identity="Mirri", nickname="Mimi")
    plural.command("Fox", "personal memories", add="Fox's own")
    member, system = plural.member("Mirri")["uuid"], plural.system["uuid"]
    traces = ["Wren", "wrens-key", "Mirri", "Mimi", "Tidepool", "green tea", "fossils", "quiz", member, system]
    assert "cannot be undone" in plural.command("Wren", "personal erase")["content"]
    assert len(models_mentioning(*traces)) >= 8

    reply = plural.command("Wren", "personal erase", confirm=True)["content"]
    assert models_mentioning(plural.id_of("Wren"), *traces) == {ServerMember}
    assert "PluralKit support is off" in reply
    assert "hashed markers" in reply
    assert (ImportMarker.objects.count(), plural.memories("Fox")) == (1, ["Fox's own"])
    assert plural.proxy("Mirri")["id"] not in plural.answered()
    plural.opt_in()
    assert plural.proxy("Mirri")["id"] in plural.answered()
    assert plural.memories("Mirri") == []


def test_erasing_lifts_no_block_and_refills_no_quota(chat, server):
    heron = chat.id_of("Heron")
    Block.objects.create(server=server, fingerprint=block_fingerprint(heron), account_id=heron, name="Heron")
    chat.configure(daily_quota=1)
    chat.ask("Fox")
    for person in ("Fox", "Heron"):
        chat.command(person, "personal erase", confirm=True)
        chat.ask(person)
    assert len(chat.model.requests) == 1


@pytest.mark.parametrize("is_in_a_team", [True, False])
def test_erasing_removes_a_discord_sign_in_unless_a_team_depends_on_it(team, is_in_a_team):
    user = User.objects.create_user("discord-7")
    HostAccount.objects.create(pk=7, user=user, name="Fox", uses_pluralkit=True)
    if is_in_a_team:
        team.members.add(user)
    erase_account(7)
    assert User.objects.filter(pk=user.pk).exists() == is_in_a_team
    assert list(HostAccount.objects.values_list("name", "uses_pluralkit")) == [("", False)] * is_in_a_team


@pytest.mark.parametrize(
    "afterwards", [("personal erase", {"confirm": True}), ("personal privacy", {"level": "minimal"})]
)
def test_a_line_written_on_full_privacy_is_never_read(chat, afterwards):
    chat.command("Heron", "personal privacy", level="full")
    chat.say("Heron", "I fear geese")
    chat.command("Heron", afterwards[0], **afterwards[1])
    chat.say("Heron", "Lovely day")
    chat.ask("Fox")
    assert [text for _name, text in chat.lines()[:-1]] == ["Lovely day"] * (afterwards[0] == "personal privacy")


def test_a_line_edited_on_full_privacy_is_never_read(chat):
    line = chat.say("Heron", "Lovely day")
    chat.command("Heron", "personal privacy", level="full")
    chat.edit(line, "I fear geese")
    chat.command("Heron", "personal privacy", level="minimal")
    chat.ask("Fox")
    assert "geese" not in chat.model.prompt()


@pytest.fixture
def corrected(chat, server):
    """Heron told the bot a note, and Fox corrected it."""
    chat.will_call("save_server_note", text="Quiz on Monday")
    chat.ask("Heron")
    chat.will_call("correct_memory", id=f"n{server.notes.get().pk}", text="Quiz on Monday at six")
    chat.ask("Fox")
    return chat


def exported_notes(chat, person):
    return [note["text"] for note in json.loads(chat.command(person, "personal export")["file"][1])["server_notes"]]


@pytest.mark.parametrize(("eraser", "left"), [("Heron", []), ("Fox", ["Quiz on Monday"])])
def test_a_corrected_note_goes_with_its_writer_and_outlives_its_corrector(corrected, server, eraser, left):
    assert [note.text for note in notes_for(server)] == exported_notes(corrected, "Fox") == ["Quiz on Monday at six"]
    assert exported_notes(corrected, "Heron") == ["Quiz on Monday"]
    corrected.command(eraser, "personal erase", confirm=True)
    assert [note.text for note in notes_for(server)] == left
    assert models_mentioning("at six") <= {OutboxItem}


@pytest.mark.parametrize("text", ["Quiz on Monday", "Quiz on Mondays"])
def test_a_note_that_an_admin_saved_is_still_its_writers(chat, server, api, text):
    note = server.notes.create(text="Quiz on Monday", account_id=chat.id_of("Heron"))
    api.submit(f"/servers/{server.pk}/notes/{note.pk}/", text=text)
    assert exported_notes(chat, "Heron") == ["Quiz on Monday"]
    chat.command("Heron", "personal erase", confirm=True)
    assert not server.notes.exists()
