"""Who used a command, and what they typed."""

import json

import pytest
from django.apps import apps
from django.core.serializers import serialize

from graphs.models import GraphRun, RunEffect
from graphs.runtime.runlog import runs_in_words
from tests.support.commands import option
from tests.support.people import Client, person_id

SECRET = "I dread Mondays"
POST = ("send_message", {"channel": "levels", "text": "{text}", "style": "embed", "title": "Vent: {text}"})
SENT = ("reply", {"text": "Sent: {text}"})


@pytest.fixture
def vent(commands, discord):
    def vent(*cards, **fields):
        command = commands.add_graph("vent", *cards or (POST, SENT), options=[option("text")], private=True, **fields)
        discord.settle()
        assert SECRET in discord.command("Wren", "vent", text=SECRET)["content"]
        discord.settle()
        return command

    return vent


def traces(guild):
    """The member's id or name, or their text, in anything stored about graphs, commands and the outbox."""
    models = [model for app in ("graphs", "custom_commands", "bot") for model in apps.get_app_config(app).get_models()]
    stored = json.dumps([serialize("python", model.objects.all()) for model in models], default=str)
    return [each for each in (SECRET, "Wren", person_id(guild, "Wren")) if each in stored]


def test_only_an_editor_sees_who_used_a_command_and_what_they_typed(vent, server, editor, teammate):
    vent()
    path = f"/servers/{server.pk}/runs/"
    edits, reads = Client(editor), Client(teammate)
    assert SECRET in edits.get(path, {"member": "Wren"}).text
    page = reads.get(path).text
    assert ("A member uses the command /vent" in page, SECRET in page, "Wren" in page) == (True, False, False)
    assert reads.get(path, {"member": "Wren"}).context["entries"] == []
    assert "vent" not in runs_in_words(server, "Wren")


def test_staff_see_neither_in_the_admin(vent, staff):
    vent(cooldown_seconds=60)
    admin = Client(staff)
    pages = ["graphs/graphrun/", "graphs/runeffect/", "custom_commands/lastuse/"]
    pages += [
        f"graphs/graphrun/{GraphRun.objects.get().pk}/change/",
        f"graphs/runeffect/{RunEffect.objects.first().pk}/change/",
    ]
    for page in pages:
        text = admin.get(f"/admin/{page}", follow=True).text
        assert (SECRET in text, "Wren" in text) == (False, False), page


def test_an_anonymous_command_keeps_no_record_and_still_has_its_cooldown(vent, discord, guild, api, server):
    vent(anonymous=True, cooldown_seconds=60)
    assert discord.bot_messages("levels")[0]["embeds"][0]["description"] == SECRET
    assert traces(guild) == []
    assert "keeps no record" in api.get(f"/servers/{server.pk}/runs/").text
    assert "cooling down" in discord.command("Wren", "vent", text="more")["content"]
    assert discord.command("Fox", "vent", text="mine")["content"] == "Sent: mine"


def test_an_anonymous_wait_is_unseen_and_forgotten_once_it_is_over(vent, discord, guild, api, server, later):
    vent(SENT, ("wait", {"duration": "1h"}), POST, ("send_dm", {"text": "Posted: {text}"}), anonymous=True)
    page = api.get(f"/servers/{server.pk}/runs/").text
    assert (SECRET in page, "Wren" in page) == (False, False)
    later(hours=1)
    discord.settle()
    assert discord.bot_messages("dm", "Wren")[0]["content"] == f"Posted: {SECRET}"
    assert traces(guild) == []


def test_making_a_command_anonymous_clears_its_earlier_uses(vent, commands, guild, api, server):
    command = vent(cooldown_seconds=60)
    assert len(traces(guild)) == 3
    commands.change(command, anonymous=True)
    assert traces(guild) == []
    assert "is posted in #levels" in api.get(f"/servers/{server.pk}/runs/").text


@pytest.mark.parametrize("from_the_start", [True, False])
def test_once_per_member_counts_without_naming_them(vent, commands, discord, guild, from_the_start):
    links = ["c1 next c2", "c2 yes c3", "c2 no c4"]
    command = vent(("once", {}), SENT, ("reply", {"text": "Only once"}), links=links, anonymous=from_the_start)
    for anonymous in (True, False):
        commands.change(command, anonymous=anonymous)
        assert traces(guild) == []
        assert discord.command("Wren", "vent", text=SECRET)["content"] == "Only once"


def test_an_anonymous_command_needs_a_private_reply(commands):
    assert "Make the reply private" in commands.post(anonymous=True).json()["anonymous"][0]
