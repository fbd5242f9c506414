"""Who may change a persona, and which persona speaks in which channel."""

from collections.abc import Mapping

from django.db.models import Q
from django.utils.translation import gettext as _

from memory.models import Persona
from proxy.message_kinds import name_key
from tomori.core.errors import NotAllowed, Refused
from tomori.servers.models import Server
from tomori.teams.models import User

MAX_TRIGGER_WORDS = 20
MAX_TRIGGER_LENGTH = 50


def may_write(user: User, persona: Persona) -> bool:
    """Changing a persona changes every server that uses it, so it takes the right to edit them all."""
    if persona.team.owner_id == user.pk:
        return True
    servers, key = Server.objects.filter(team=persona.team), persona.pk or 0
    editable = servers.filter(editors__user=user, editors__team=persona.team)
    using = servers.filter(Q(chat_settings__persona=key) | Q(channel_personas__persona=key))
    return editable.exists() and not using.exclude(pk__in=editable).exists()


def require_write(user: User, persona: Persona) -> None:
    if not may_write(user, persona):
        raise NotAllowed(
            _("Writing a persona takes the right to edit every server that uses it. Ask the team's owner.")
        )


def checked_trigger_words(typed: list[str]) -> list[str]:
    words = list(dict.fromkeys(filter(None, map(str.strip, typed))))
    if len(words) > MAX_TRIGGER_WORDS or not all(name_key(each) and len(each) <= MAX_TRIGGER_LENGTH for each in words):
        raise Refused(
            _("Give at most %(count)d trigger words, each of 1 to %(length)d letters, digits and spaces.")
            % {"count": MAX_TRIGGER_WORDS, "length": MAX_TRIGGER_LENGTH}
        )
    return words


def set_channel_personas(server: Server, persona_ids: Mapping[int, int | None]) -> None:
    """By channel id. Channels that are not listed go back to the server's persona."""
    server.channel_personas.exclude(channel_id__in=persona_ids).delete()
    for channel_id, persona_id in persona_ids.items():
        server.channel_personas.update_or_create(channel_id=channel_id, defaults={"persona_id": persona_id})
