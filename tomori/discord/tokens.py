"""Checking, storing and removing the bot token that the operator pastes in the dashboard."""

import asyncio

from django import forms
from django.conf import settings
from django.db import transaction
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from tomori.core.masking import mask
from tomori.discord.events import Payload
from tomori.discord.gateway import intents_missing_from
from tomori.discord.http import Connection, DiscordError, Http
from tomori.discord.models import BotToken
from tomori.servers.models import Server

CHECK_SECONDS = 15


def read_application(connection: Connection) -> Payload:
    """What Discord says about the token's application. Raises `DiscordError`."""

    async def ask() -> Payload:
        http = Http(connection)
        try:
            async with asyncio.timeout(CHECK_SECONDS):
                application = await http.request("GET", "/oauth2/applications/@me")
        except TimeoutError:
            raise DiscordError("Discord did not answer in time") from None
        finally:
            await http.close()
        if not (isinstance(application, dict) and str(application.get("id")).isdecimal()):
            raise DiscordError("The answer is not Discord's. Check DISCORD_API_URL.")
        return application

    return asyncio.run(ask())


class TokenForm(forms.Form):
    """A token that cannot work is not stored, so it never replaces one that does."""

    token = forms.CharField(
        label=gettext_lazy("Bot token"),
        max_length=200,
        widget=forms.PasswordInput(attrs={"autocomplete": "new-password"}),
    )

    def clean_token(self) -> str:
        token: str = self.cleaned_data["token"].removeprefix("DISCORD_TOKEN=").strip("\"'").removeprefix("Bot ")
        if not (token and token.isascii() and token.isprintable()) or " " in token:
            raise forms.ValidationError(_("That is not a bot token. Copy it again from the application's Bot page."))
        try:
            self.application = read_application(Connection(token, settings.DISCORD_API_URL))
        except DiscordError as error:
            raise forms.ValidationError(_why_refused(error, token)) from None
        if missing := intents_missing_from(self.application):
            message = _(
                "The token is right, but the bot cannot connect yet. On the application's Bot page, under Privileged "
                "Gateway Intents, turn on %(names)s. Save there, then here."
            )
            raise forms.ValidationError(message % {"names": ", ".join(missing)})
        return token

    @transaction.atomic
    def save(self) -> BotToken:
        BotToken.objects.all().delete()
        return BotToken.objects.create(
            token=self.cleaned_data["token"],
            application_id=int(self.application["id"]),
            application_name=str(self.application.get("name", ""))[:100],
        )


def _why_refused(error: DiscordError, token: str) -> str:
    if error.status == 401:
        return _(
            "Discord refused this token. Press Reset Token on the application's Bot page, and paste what it shows. "
            "The client secret and the public key do not work here."
        )
    return _("Discord could not check the token, so it was not saved. %(detail)s") % {
        "detail": mask(str(error), [token])
    }


@transaction.atomic
def remove_token() -> None:
    """The servers keep their data. They count as having no bot, so that the installation does not count as broken."""
    BotToken.objects.all().delete()
    if not settings.DISCORD_TOKEN:
        Server.objects.filter(is_sandbox=False, has_bot=True).update(has_bot=False)
