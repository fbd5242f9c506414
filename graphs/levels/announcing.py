"""The level-up message that needs no graph."""

from django.utils import timezone, translation
from django.utils.translation import gettext as _

from graphs.language.events import Event, Situation
from graphs.language.facts import SERVER_NAME, XP, Facts
from graphs.language.placeholders import fill
from graphs.language.supposing import SupposedFacts
from graphs.levels.models import LevelSettings
from tomori.accounts.models import HostAccount
from tomori.discord import outbox
from tomori.discord.messages import message_body
from tomori.discord.models import OutboxItem
from tomori.discord.refusals import explain
from tomori.discord.slash import language_for

Announce = LevelSettings.Announce
KEY_PREFIX = "announce:"


def default_text() -> str:
    return _("{member} reached level {level} in {server}!")


def announce_level(settings: LevelSettings, key: str, event: Event, xp: int) -> None:
    if settings.announce == Announce.OFF:
        return
    server, member, key = settings.server, event.member, KEY_PREFIX + key
    with translation.override(language_for(server.locale)):
        template = settings.announce_text or default_text()
    facts = Facts(SupposedFacts(member, {SERVER_NAME: str(server), XP: xp}), timezone.now())
    text = fill(template, Situation(event, facts))
    if settings.announce == Announce.DM:
        if not HostAccount.objects.filter(pk=member.id, accepts_reward_dms=False).exists():
            outbox.send_dm(key, server, member.id, message_body(text.content))
    elif channel_id := settings.announce_channel if settings.announce == Announce.CHANNEL else event.channel_id:
        outbox.send_message(key, server, channel_id, message_body(text.content, ping=text.ping), about=member.id)


def why_not_announced(settings: LevelSettings) -> str:
    """If Discord refused the latest announcement in a channel: the reason, and the fix."""
    if settings.announce in (Announce.OFF, Announce.DM):
        return ""
    latest = settings.server.outbox.filter(key__startswith=KEY_PREFIX, kind=OutboxItem.Kind.SEND_MESSAGE).last()
    return explain(latest) if latest else ""
