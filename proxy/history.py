"""A channel's messages as a model may read them: each line once, under its real speaker."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta

from django.conf import settings
from django.utils import timezone

from proxy.models import Hold, Repost
from proxy.reading import is_pluralkit_command, webhook_name
from proxy.speakers import Speaker, hosts_of, strictest_privacy
from tomori.accounts.models import HostAccount, Privacy
from tomori.discord.events import Message
from tomori.servers.models import ServerMember

MENTION = re.compile(r"<@!?(\d{1,19})>")


@dataclass(frozen=True)
class Line:
    message: Message
    speaker: Speaker
    text: str


def lines_of(messages: Sequence[Message], server_id: int | None) -> list[Line]:
    """In the order given, without people on full privacy, PluralKit's commands and the originals that it reposts.

    A webhook's message is kept only if PluralKit vouched for it: any other could be anybody's, under any name.
    """
    spoken = [message for message in messages if message.is_spoken and not is_pluralkit_command(message)]
    ids = [message.id for message in spoken]
    reposts = Repost.objects.filter(deleted=False).select_related("member__system").in_bulk(ids)
    holds = dict(Hold.objects.filter(pk__in=ids).values_list("pk", "state"))
    people = {person.id: person.name for message in spoken for person in (message.author, *message.mentions)}
    in_server = ServerMember.objects.filter(server_id=server_id or 0, account_id__in=people)
    names = people | dict(in_server.values_list("account_id", "name"))
    lines = [
        Line(message, speaker, text)
        for message in spoken
        if (speaker := _speaker(message, reposts.get(message.id), names)) and (text := text_of(message, names))
    ]
    hosts = hosts_of([line.speaker for line in lines])
    return [
        line
        for line in lines
        if strictest_privacy(hosts[line.speaker.key]) != Privacy.FULL
        and (
            line.speaker.is_proxied
            or server_id is None
            or _is_their_own(line.message, holds, hosts[line.speaker.key][0])
        )
    ]


def speaker_of_repost(message: Message, repost: Repost) -> Speaker:
    name = repost.member.shown_name if repost.member else webhook_name(message)
    return Speaker(repost.account_id, name, repost.member, is_proxied=True)


def text_of(message: Message, names: dict[int, str]) -> str:
    """With names for mentions, and a note for each file."""
    text = MENTION.sub(lambda mention: f"@{names.get(int(mention[1]), 'someone')}", message.content)
    files = [f"[attached: {file.get('filename', 'a file')}]" for file in message.payload.get("attachments") or ()]
    return " ".join([text, *files]).strip()


def _speaker(message: Message, repost: Repost | None, names: dict[int, str]) -> Speaker | None:
    if message.webhook_id:
        return speaker_of_repost(message, repost) if repost else None
    return Speaker(message.author.id, names[message.author.id], is_bot=message.author.is_bot)


def _is_their_own(message: Message, holds: dict[int, str], account: HostAccount) -> bool:
    if message.id in holds:
        return holds[message.id] == Hold.State.RELEASED
    # Discord's history can be ahead of its events, so a message this new may not be held yet.
    is_new = timezone.now() - message.posted_at < timedelta(milliseconds=settings.MESSAGE_PROXY_WAIT_MS)
    return not (account.uses_pluralkit and is_new)
