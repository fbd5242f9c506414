"""A channel's messages as a model may read them: each line once, under its real speaker."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from django.conf import settings
from django.utils import timezone

from proxy.message_kinds import is_pluralkit_command, webhook_name
from proxy.message_text import Names, names_in, text_of
from proxy.models import Hold, Repost
from proxy.speakers import Speaker, hosts_of, strictest_privacy
from tomori.accounts.models import HostAccount, Privacy
from tomori.accounts.privacy import PrivacyHistory
from tomori.discord import rest
from tomori.discord.events import Message
from tomori.discord.http import DiscordError
from tomori.servers.models import Server

# Each takes a request to Discord. Older forwards are left unread.
MAX_FETCHED_FORWARDS = 10
EPHEMERAL = 1 << 6
GONE_OR_CLOSED = (403, 404)


@dataclass(frozen=True)
class Line:
    """`privacy` is the strictest of its speaker's when it was written, when it was edited, and now.

    `forwarded` is the line that this one forwards, where its text is included and its writer is known.
    """

    message: Message
    speaker: Speaker
    text: str
    hosts: list[HostAccount]
    privacy: Privacy
    forwarded: "Line | None" = None


LineFilter = Callable[[list[Line]], list[Line]]


def lines_of(messages: Sequence[Message], server: Server | None, *, keep: LineFilter = list) -> list[Line]:
    """In the order given, for the readers of the last message's channel.

    `keep` is the caller's own rule on what may be read. Like privacy, it also covers a message that is forwarded.
    """
    if not messages:
        return []
    sources, untraceable = _forwarded_sources(messages)
    everything = list({message.id: message for message in (*sources, *messages)}.values())
    names = names_in(everything, server, messages[-1].channel_id)
    readable = {line.message.id: line for line in keep(_readable(everything, names, is_dm=server is None))}
    lines = (_with_forward(readable[each.id], readable, untraceable, names) for each in messages if each.id in readable)
    return [line for line in lines if line.text]


def _readable(messages: Sequence[Message], names: Names, *, is_dm: bool) -> list[Line]:
    """Leaves out messages under full privacy, PluralKit's commands, and originals that were reposted.

    A webhook's message is kept only if PluralKit attributed it to an account that still has support on. Anyone could
    have sent any other webhook message, under any name.
    """
    spoken = [message for message in messages if _is_conversation(message)]
    ids = [message.id for message in spoken]
    vouched = Repost.objects.filter(deleted=False, account__uses_pluralkit=True)
    reposts = vouched.select_related("member__system").in_bulk(ids)
    holds = dict(Hold.objects.filter(pk__in=ids).values_list("pk", "state"))
    said = [(message, speaker) for message in spoken if (speaker := _speaker(message, reposts.get(message.id), names))]
    hosts = hosts_of([_writer(message, speaker) for message, speaker in said])
    past = PrivacyHistory(host.pk for covering in hosts.values() for host in covering)
    lines = []
    for message, speaker in said:
        covering = hosts[_writer(message, speaker).key]
        then = [past.level_at(host, moment) for host in covering for moment in _written_at(message)]
        privacy = max([strictest_privacy(covering), *then])
        if privacy != Privacy.FULL and (
            speaker.is_proxied or speaker.is_bot or is_dm or _is_their_own(message, holds, covering[0])
        ):
            lines.append(Line(message, speaker, names.fill_in(text_of(message.payload)), covering, privacy))
    return lines


def _is_conversation(message: Message) -> bool:
    is_private_reply = message.payload.get("flags", 0) & EPHEMERAL
    return bool(message.is_spoken or message.command_user_id) and not (
        is_private_reply or is_pluralkit_command(message)
    )


def _writer(message: Message, speaker: Speaker) -> Speaker:
    """A bot's reply to a command may repeat what was typed, so the privacy of whoever used the command covers it."""
    return Speaker(message.command_user_id, "") if message.command_user_id else speaker


def _written_at(message: Message) -> list[datetime]:
    edited = message.payload.get("edited_timestamp")
    return [message.posted_at, *([datetime.fromisoformat(edited)] if edited else [])]


def _forwarded_sources(messages: Sequence[Message]) -> tuple[list[Message], set[int]]:
    """A forward does not say who wrote it, so its source is fetched. Also returns the ids that Discord withholds."""
    at_hand = {message.id for message in messages}
    origins = dict.fromkeys(filter(None, (message.forwarded_from for message in reversed(messages))))
    sources, untraceable = [], set()
    for channel_id, message_id in [origin for origin in origins if origin[1] not in at_hand][:MAX_FETCHED_FORWARDS]:
        try:
            sources.append(rest.fetch_message(channel_id, message_id))
        except DiscordError as error:
            if error.status not in GONE_OR_CLOSED:
                break
            untraceable.add(message_id)
    return sources, untraceable


def _with_forward(line: Line, readable: dict[int, Line], untraceable: set[int], names: Names) -> Line:
    """If the bot cannot read a forward's source, the forward counts as the words of whoever forwarded it, like pasted
    text.
    """
    if not line.message.forwarded:
        return line
    origin = line.message.forwarded_from
    source = readable.get(origin[1]) if origin else None
    if origin is None or origin[1] in untraceable or (source and not source.message.forwarded):
        copy = names.fill_in(" ".join(map(text_of, line.message.forwarded)))
        return replace(line, text=f"{line.text} [forwarded: {copy}]".strip(), forwarded=source)
    return replace(line, text=f"{line.text} [forwarded a message that you may not read]".strip())


def speaker_of_repost(message: Message, repost: Repost) -> Speaker:
    name = repost.member.shown_name if repost.member else webhook_name(message)
    return Speaker(repost.account_id, name, repost.member, is_proxied=True)


def _speaker(message: Message, repost: Repost | None, names: Names) -> Speaker | None:
    if message.webhook_id and not message.command_user_id:
        return speaker_of_repost(message, repost) if repost else None
    return Speaker(message.author.id, names.people[message.author.id], is_bot=message.author.is_bot)


def _is_their_own(message: Message, holds: dict[int, str], account: HostAccount) -> bool:
    if message.id in holds:
        return holds[message.id] == Hold.State.RELEASED
    # Discord's history can be ahead of its events, so a message this new may not be held yet.
    is_new = timezone.now() - message.posted_at < timedelta(milliseconds=settings.MESSAGE_PROXY_WAIT_MS)
    return not (account.uses_pluralkit and is_new)
