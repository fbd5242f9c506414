"""Which of a channel's messages a document may hold."""

from dataclasses import dataclass

from proxy.history import Line, LineFilter, lines_of
from proxy.message_text import names_in, text_of
from tomori.discord.events import Message
from tomori.servers.models import Server


@dataclass(frozen=True)
class Written:
    """`line` is there where someone's privacy covers the text."""

    text: str
    message_id: int | None = None
    line: Line | None = None

    @property
    def account_id(self) -> int | None:
        return (self.line.message.command_user_id or self.line.speaker.account_id) if self.line else None


def readable_messages(messages: list[Message], server: Server, *, keep: LineFilter = list) -> list[Written]:
    """By the same rules as chat's history, except that an admin's own webhook counts.

    Forwards and the bot's own messages do not, since they can quote someone whom we could not find again to erase.
    """
    own = [each for each in messages if not each.forwarded and each.author.id != server.bot_id]
    found = [Written(line.text, line.message.id, line) for line in lines_of(own, server, keep=keep)]
    # Rules are often posted through a webhook. Proxy bots, which repost people's words, have an application's id.
    if posted := [each for each in own if each.webhook_id and not each.application_id]:
        names = names_in(posted, server, posted[0].channel_id)
        found += [Written(names.fill_in(text_of(each.payload)), each.id) for each in posted]
    return list({each.message_id: each for each in reversed(found)}.values())
