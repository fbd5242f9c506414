from collections.abc import Iterator

from django.conf import settings

from proxy import pluralkit
from tomori.discord.connections import has_token
from tomori.ops.doctor import Finding

# It has the shape of a message's id, and is older than PluralKit.
NO_SUCH_MESSAGE = 10**17


def check_pluralkit() -> Iterator[Finding]:
    if not has_token():
        yield Finding("PluralKit", "off", "The sandbox has its own. The real one is used once there is a bot token.")
        return
    try:
        pluralkit.find_message(NO_SUCH_MESSAGE)
    except pluralkit.Unavailable as error:
        fix = "Check PLURALKIT_API_URL and this machine's network. Until then, proxied messages get no answer."
        yield Finding("PluralKit", "failed", f"It cannot be used ({error}). {fix}")
        return
    except (pluralkit.NotFound, pluralkit.Throttled):
        pass
    yield Finding("PluralKit", "ok", f"{settings.PLURALKIT_API_URL} answers.")


checkups = [check_pluralkit]
