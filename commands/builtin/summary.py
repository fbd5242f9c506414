"""/summarize: the latest messages of a channel that everyone can read, since the whole team sees the result."""

from functools import partial

from django.utils.translation import gettext as _

from commands.naming import named_in, words_of
from commands.tools import Context, Result, subject_of
from graphs.document.graph import Json
from proxy.audience import READING, is_public, public_channels
from proxy.history import Line, lines_of
from tomori.core.errors import Refused
from tomori.core.masking import mask
from tomori.core.text import shorten
from tomori.discord.http import DiscordError
from tomori.discord.rest import recent_messages
from tomori.servers.models import Channel
from tomori.servers.permissions import HOLDS_MESSAGES
from tomori.servers.snapshot import Snapshot

MAX_MESSAGES = 100
MAX_MESSAGE_CHARACTERS = 600
MAX_CHARACTERS = 12_000
MAX_SUGGESTED = 30
# Shorter words, such as "the", are in too many names to point at one.
SHORTEST_TELLING_WORD = 4


def summarize(context: Context, arguments: Json) -> Result:
    snapshot = context.scope.snapshot
    channel = _channel_named_in(subject_of(arguments), snapshot)
    named = {"channel": channel}
    if not is_public(snapshot.server, channel.pk):
        raise Refused(_("Not everyone on the server can read %(channel)s, and your whole team would see this.") % named)
    if not (snapshot.bot and snapshot.may(snapshot.bot, READING, channel)):
        raise Refused(_("The bot cannot read %(channel)s. Allow it View Channel and Read Message History.") % named)
    try:
        messages = recent_messages(channel.pk, limit=MAX_MESSAGES)
    except DiscordError as error:
        raise Refused(_("Discord did not hand over the messages: %(cause)s") % {"cause": error}) from None
    lines = _newest_that_fit(
        lines_of(messages, snapshot.server, keep=partial(_without_the_bot, bot_id=snapshot.server.bot_id))
    )
    if not lines:
        return Result(_("There are no messages to sum up in %(channel)s.") % named)
    address = f"https://discord.com/channels/{snapshot.server.pk}/{channel.pk}"
    told = (f"{context.cite(f'{address}/{line.message.id}')} {text}" for line, text in lines)
    return Result(
        "\n".join([_("The latest messages in %(channel)s, oldest first:") % named, *told]),
        "Sum these up. After each point, put the numbers of the messages that it leans on, such as [2].",
        about=[host.pk for line, _text in lines for each in (line, line.forwarded) if each for host in each.hosts],
    )


def _without_the_bot(lines: list[Line], bot_id: int | None) -> list[Line]:
    """Leaves out the bot's answers. They can repeat personal memories, which the assistant must not get."""
    return [line for line in lines if line.speaker.account_id != bot_id]


def _channel_named_in(text: str, snapshot: Snapshot) -> Channel:
    channels = {each.pk: each for each in snapshot.live_channels() if each.type in HOLDS_MESSAGES}
    found = named_in(text, {key: [each.name] for key, each in channels.items()}) or _partly_named_in(text, channels)
    # "The pricing thread in #general" means the thread.
    found = [key for key in found if key not in {channels[other].parent_id for other in found}]
    if len(found) == 1:
        return channels[found[0]]
    public = {each.pk for each in public_channels(snapshot.server, channels)}
    # The whole team reads this list, so it names no private channel.
    choices = [f"{channels[key]} ({key})" for key in found if key in public] or [
        str(each) for each in channels.values() if each.pk in public
    ]
    raise Refused(_("Name one channel or thread: %(names)s") % {"names": ", ".join(choices[:MAX_SUGGESTED])})


def _partly_named_in(text: str, channels: dict[int, Channel]) -> list[int]:
    telling = {word for word in words_of(text) if len(word) >= SHORTEST_TELLING_WORD} - {"thread", "channel"}
    shared = {key: len(telling.intersection(words_of(each.name))) for key, each in channels.items()}
    most = max(shared.values(), default=0)
    return [key for key, count in shared.items() if count == most > 0]


def _newest_that_fit(lines: list[Line]) -> list[tuple[Line, str]]:
    kept, room = [], MAX_CHARACTERS
    for line in reversed(lines):
        # On one line, so that nobody can write a line that passes for someone else's.
        said = shorten(mask(" ".join(line.text.split())), MAX_MESSAGE_CHARACTERS)
        text = f"{line.message.posted_at:%b %d %H:%M} {line.speaker.name}: {said}"
        if (room := room - len(text)) < 0:
            break
        kept.append((line, text))
    return kept[::-1]
