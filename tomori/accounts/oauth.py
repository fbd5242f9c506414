"""allauth proves which Discord account the visitor has. The rest is the same as for a `/dashboard` link."""

from typing import Any

from allauth.core.exceptions import ImmediateHttpResponse
from allauth.socialaccount.adapter import DefaultSocialAccountAdapter
from django.contrib import messages
from django.http import HttpRequest
from django.shortcuts import redirect
from django.utils.translation import gettext as _

from tomori.accounts.linking import remember_account, sign_in_or_link


class Adapter(DefaultSocialAccountAdapter):  # type: ignore[misc]
    def pre_social_login(self, request: HttpRequest, sociallogin: Any) -> None:
        account = remember_account(int(sociallogin.account.uid), sociallogin.account.extra_data.get("username", ""))
        sign_in_or_link(request, account.pk)
        raise ImmediateHttpResponse(redirect(sociallogin.get_redirect_url(request) or "home"))

    def on_authentication_error(self, request: HttpRequest, *args: Any, **kwargs: Any) -> None:
        messages.error(request, _("Discord did not confirm who you are. Try again, or type /dashboard in Discord."))
        raise ImmediateHttpResponse(redirect("account_login"))
