"""allauth proves which Discord account the visitor has. The rest is the same as for a `/dashboard` link."""

from typing import Any

from allauth.core.exceptions import ImmediateHttpResponse
from allauth.socialaccount.adapter import DefaultSocialAccountAdapter
from allauth.socialaccount.providers.discord.views import DiscordOAuth2Adapter
from allauth.socialaccount.providers.oauth2.client import OAuth2Error
from allauth.socialaccount.providers.oauth2.views import OAuth2CallbackView
from django.contrib import messages
from django.http import HttpRequest
from django.shortcuts import redirect
from django.utils.translation import gettext as _

from tomori.accounts.linking import remember_account, sign_in_or_link


class CheckedDiscordAdapter(DiscordOAuth2Adapter):  # type: ignore[misc]
    def complete_login(self, *args: Any, **kwargs: Any) -> Any:
        try:
            return super().complete_login(*args, **kwargs)
        except KeyError as error:
            # allauth does not look at the status, and reads an error's JSON as if it were a profile.
            raise OAuth2Error("Discord sent no profile") from error


oauth2_callback = OAuth2CallbackView.adapter_view(CheckedDiscordAdapter)


class Adapter(DefaultSocialAccountAdapter):  # type: ignore[misc]
    def pre_social_login(self, request: HttpRequest, sociallogin: Any) -> None:
        account = remember_account(int(sociallogin.account.uid), sociallogin.account.extra_data.get("username", ""))
        sign_in_or_link(request, account.pk)
        raise ImmediateHttpResponse(redirect(sociallogin.get_redirect_url(request) or "home"))

    def on_authentication_error(self, request: HttpRequest, *args: Any, **kwargs: Any) -> None:
        messages.error(request, _("Discord did not confirm who you are. Try again, or type /dashboard in Discord."))
        raise ImmediateHttpResponse(redirect("account_login"))
