"""Secrets are planted wherever Tomori keeps one, and then looked for wherever it shows or sends anything."""

import logging
import zipfile

import pytest
from django.apps import apps
from django.contrib import admin
from django.urls import reverse

from tests.support.assistant import Chat
from tests.support.endpoint import proposes, refuses
from tests.support.packages import OUR_PACKAGES
from tests.support.people import Client
from tests.support.routes import our_routes
from tomori.accounts.export_and_erasure import export_account
from tomori.accounts.models import HostAccount
from tomori.core.masking import MaskingFormatter
from tomori.llm.endpoints import origin_of
from tomori.llm.models import PlatformEndpoint, TeamEndpoint
from tomori.ops.backups.writing import write_backup
from tomori.teams.models import User
from tomori.teams.tokens import create_token

# None has the shape of a key, so that masking by shape cannot hide a leak.
OPERATORS = {name: f"planted-{name.lower()}" for name in ("DISCORD_TOKEN", "DISCORD_CLIENT_SECRET", "LLM_API_KEY")}
TEAM_KEY, PLATFORM_KEY, HOST_KEY = "planted-team-key", "planted-platform-key", "planted-host-key"


@pytest.fixture
def leaked(model, settings, things, team, owner):
    """Plants the secrets, and gives the function that lists those in a text."""
    for name, value in OPERATORS.items():
        setattr(settings, name, value)
    origin = origin_of(model.url)
    TeamEndpoint.objects.create(team=team, key=TEAM_KEY, key_origin=origin)
    PlatformEndpoint.objects.create(base_url=model.url, key=PLATFORM_KEY, key_origin=origin)
    HostAccount.objects.create(pk=things["member_id"], key=HOST_KEY, key_origin=origin)
    secrets = ["planted-", create_token(owner, name="planted"), settings.SECRET_KEY, settings.ENCRYPTION_KEY]
    return lambda text: [secret for secret in secrets if secret in text]


def test_no_page_api_answer_admin_page_or_export_shows_a_secret(leaked, things, owner, tmp_path):
    User.objects.filter(pk=owner.pk).update(is_staff=True, is_superuser=True)
    paths = ["/" + route.format(**things) for route in our_routes() if not route.startswith("discord/login/")]
    for model in [each for each in apps.get_models() if each.__module__.split(".")[0] in OUR_PACKAGES]:
        if admin.site.is_registered(model):
            name = f"admin:{model._meta.app_label}_{model._meta.model_name}"
            paths += [reverse(f"{name}_changelist")]
            paths += [reverse(f"{name}_change", args=[pk]) for pk in model.objects.values_list("pk", flat=True)[:1]]
    client = Client(owner)
    shown = {path: client.get(path).getvalue().decode(errors="replace") for path in paths}
    shown["personal export"] = str(export_account(things["member_id"]))
    write_backup(tmp_path / "backup.zip")
    with zipfile.ZipFile(tmp_path / "backup.zip") as archive:
        shown |= {name: archive.read(name).decode() for name in archive.namelist()}
    assert {where: found for where, text in shown.items() if (found := leaked(text))} == {}


def test_no_prompt_conversation_or_log_holds_a_secret(leaked, model, api, server, caplog):
    caplog.set_level(logging.DEBUG, logger="tomori")
    caplog.handler.setFormatter(MaskingFormatter())
    server.notes.create(text=f"The key is {TEAM_KEY}")
    api.patch("me/assistant/", {"server_notes": True})
    chat = Chat(api, server)
    model.will(refuses(f"Incorrect API key provided: {TEAM_KEY}", 401), proposes())
    failure = chat.ask("First")
    chat.ask(f"Are {TEAM_KEY} and {OPERATORS['DISCORD_TOKEN']} right?")
    logging.getLogger("tomori").error("A library quotes %s", OPERATORS["LLM_API_KEY"])
    assert model.headers[0]["Authorization"] == f"Bearer {TEAM_KEY}"
    assert "Incorrect API key" in failure["text"]
    assert "The key is" in model.prompt()
    assert leaked(str(model.requests)) == leaked(str(chat.state())) == leaked(caplog.text) == []
