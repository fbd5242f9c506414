"""Which endpoint, key and model a call uses."""

from dataclasses import replace
from urllib.parse import urlsplit

from django.conf import settings
from django.utils.translation import gettext as _

from tomori.llm.calls import Endpoint, ModelError
from tomori.llm.models import EndpointSettings, Payer, PlatformEndpoint, PlatformModel, TeamEndpoint
from tomori.teams.models import Team


def origin_of(url: str) -> str:
    parts = urlsplit(url)
    return f"{parts.scheme}://{parts.hostname}:{parts.port or (443 if parts.scheme == 'https' else 80)}" if url else ""


def key_for(row: EndpointSettings, url: str) -> str:
    return row.key if row.key_origin == origin_of(url) else ""


def platform_endpoint() -> Endpoint:
    """Its address and model are empty until the operator sets them."""
    if settings.LLM_BASE_URL:
        return Endpoint(settings.LLM_BASE_URL, settings.LLM_MODEL, Payer.PLATFORM, settings.LLM_API_KEY)
    row = PlatformEndpoint.objects.first() or PlatformEndpoint()
    return Endpoint(row.base_url, row.model, Payer.PLATFORM, key_for(row, row.base_url))


def with_own_parts(platform: Endpoint, *, base_url: str, key: str, model: str) -> Endpoint:
    """A team's address, key and model each replace the platform's.

    The platform's key is never sent to a team's address.
    """
    model = model or platform.model
    if base_url:
        return Endpoint(base_url, model, Payer.TEAM, key, public_only=True)
    return replace(platform, model=model, key=key, payer=Payer.TEAM) if key else replace(platform, model=model)


def endpoint_for(team: Team | None) -> Endpoint:
    """The team's endpoint, or the platform's for `None`. Raises `ModelError`, saying what to set."""
    endpoint = platform = platform_endpoint()
    if own := TeamEndpoint.objects.filter(team=team).first():
        key = key_for(own, address := own.base_url or platform.base_url)
        if own.key and address and not key:
            raise ModelError(
                _(
                    "The platform's address has changed since your team's key was saved, so the key is not sent "
                    "there. Under “Assistant model”, the team's owner can enter a key for the new address, or remove "
                    "the old one to use credits."
                )
            )
        endpoint = with_own_parts(platform, base_url=own.base_url, key=key, model=own.model)
    if not endpoint.base_url or not endpoint.model:
        raise ModelError(
            _(
                "No model is set. The team's owner can set one under “Assistant model”, or the operator can set "
                "LLM_BASE_URL and LLM_MODEL (and LLM_API_KEY, if the endpoint needs one)."
            )
        )
    require_allowed(endpoint, platform)
    return endpoint


def require_allowed(endpoint: Endpoint, platform: Endpoint) -> None:
    if endpoint.payer == Payer.PLATFORM and endpoint.model and endpoint.model not in allowed_models(platform):
        raise ModelError(
            _("Staff have not allowed %(model)s on the platform's key. Choose another model, or add your own key.")
            % {"model": endpoint.model}
        )


def allowed_models(platform: Endpoint) -> list[str]:
    """The platform's own model needs no row, but its row can forbid it."""
    allowed = {platform.model: True} | dict(PlatformModel.objects.values_list("name", "allowed"))
    return sorted(name for name, is_allowed in allowed.items() if name and is_allowed)


def why_no_model(team: Team) -> str | None:
    try:
        endpoint_for(team)
    except ModelError as error:
        return str(error)
    return None


def stored_keys(team: Team | None) -> list[str]:
    """The platform's and the team's keys, so that they can be masked."""
    return [platform_endpoint().key, *TeamEndpoint.objects.filter(team=team).values_list("key", flat=True)]
