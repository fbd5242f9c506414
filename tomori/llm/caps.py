"""Enforces a team's monthly cap on credits, also when the team's own key would in fact bill the platform."""

import secrets
import time
from dataclasses import replace

from django.core.cache import cache
from django.utils.translation import gettext as _

from tomori.accounts.fingerprints import fingerprint
from tomori.llm.calls import Endpoint, EndpointRefused, ModelError
from tomori.llm.endpoints import origin_of, platform_endpoint, require_allowed
from tomori.llm.models import CreditCap, Payer, PlatformModel
from tomori.llm.refusals import is_about_the_key, is_busy
from tomori.llm.responses import Draft
from tomori.llm.retrying import Watcher, wait_for
from tomori.llm.usage import credits_this_month
from tomori.teams.models import Team

KEY_CHECK_KEPT_SECONDS = 3600
CHANGED_CHARACTERS = 8


def within_cap(endpoint: Endpoint, team: Team | None, *, seconds: float, watch: Watcher | None) -> Endpoint:
    """The endpoint with its real payer. Raises `ModelError` if the team's cap does not allow the call."""
    cap = CreditCap.objects.filter(team=team).first() if team else None
    if cap is None or team is None:
        return endpoint
    remedy = _("Ask staff to raise it, or add your own key under “Assistant model”.")
    if endpoint.payer != Payer.PLATFORM:
        platform = platform_endpoint()
        if origin_of(endpoint.base_url) != origin_of(platform.base_url):
            return endpoint
        if endpoint.key not in ("", platform.key) and _checks_keys(endpoint, seconds, watch):
            return endpoint
        endpoint = replace(endpoint, payer=Payer.PLATFORM)
        require_allowed(endpoint, platform)
        remedy = _("Ask staff to raise it. The platform's endpoint takes any key, so a key of your own pays nothing.")
    if credits_this_month(team) >= cap.monthly_credits:
        reached = _("Your team has reached its cap of %(cap)s credits for this month.")
        raise ModelError(f"{reached % {'cap': f'{cap.monthly_credits.normalize():f}'}} {remedy}")
    if not PlatformModel.objects.filter(name=endpoint.model).exists():
        raise ModelError(
            _(
                "Your team has a cap on credits, and %(model)s has no price to count against it. Ask staff to add one "
                "under Platform models."
            )
            % {"model": endpoint.model}
        )
    return endpoint


def missing_price() -> str | None:
    """A warning for staff if the platform's model has no price, which would block teams that have a cap."""
    model = platform_endpoint().model
    if not model or not CreditCap.objects.exists() or PlatformModel.objects.filter(name=model).exists():
        return None
    message = _("The model %(model)s has no price, so teams with a cap cannot use it. Add it under Platform models.")
    return message % {"model": model}


def _checks_keys(endpoint: Endpoint, seconds: float, watch: Watcher | None) -> bool:
    """Whether the endpoint refuses a made-up key of the same form.

    If it accepts any key, the team's key pays nothing.
    """
    name = "checks-keys:" + fingerprint("endpoint-key", (endpoint.base_url, endpoint.key))
    checks: bool | None = cache.get(name)
    if checks is None:
        checks = _refuses_a_made_up_key(endpoint, seconds, watch)
        cache.set(name, checks, KEY_CHECK_KEPT_SECONDS)
    return checks


def _refuses_a_made_up_key(endpoint: Endpoint, seconds: float, watch: Watcher | None) -> bool:
    from tomori.llm import wire

    made_up = replace(endpoint, key=endpoint.key[:-CHANGED_CHARACTERS] + secrets.token_hex(CHANGED_CHARACTERS // 2))
    # The model lists of OpenRouter and llama.cpp need no key, so only a completion tells.
    request = wire.complete(made_up, {"messages": [{"role": "user", "content": "Hi"}], "max_tokens": 1}, Draft())
    try:
        wait_for(request, time.monotonic() + seconds, lambda: watch and watch(""))
    except EndpointRefused as refusal:
        if is_about_the_key(refusal):
            return True
        if is_busy(refusal):
            # The endpoint's message could quote most of the real key.
            raise ModelError(refusal.cause) from None
    return False
