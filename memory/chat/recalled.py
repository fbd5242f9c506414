"""Which memories and notes an answer was written from, as far as one account may be told."""

import re

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from memory.chat.models import Turn
from memory.chat.replies import line_id_of
from memory.identities import profiles_of
from memory.models import Memory, ServerNote
from memory.notes import notes_reaching
from proxy.links import confirm_links
from tomori.core.errors import Refused
from tomori.discord.models import OutboxItem
from tomori.servers.models import Server

_MESSAGE_ID = re.compile(r"([0-9]{15,19})\W*$")


def answered_turn(channel_id: int, account_id: int, link: str) -> Turn:
    """The turn behind a link to the bot's answer or to the question. With no link, this account's latest."""
    answered = Turn.objects.filter(channel_id=channel_id, state=Turn.State.ANSWERED, recalled__isnull=False)
    turn = _linked(answered, link) if link else answered.filter(account_id=account_id).order_by("line_id").last()
    if turn is None:
        raise Refused(_("No such answer is known here. Run this in the channel of an answer from the last 30 days."))
    return turn


def _linked(answered: QuerySet[Turn], link: str) -> Turn | None:
    if not (found := _MESSAGE_ID.search(link[-100:])) or int(found[1]) >= 2**63:
        return None
    keys = OutboxItem.objects.filter(message_id=int(found[1]), key__startswith="chat:").values_list("key", flat=True)
    key = keys.first()
    return (answered.filter(line_id=line_id_of(key) or 0) if key else answered.filter(message_id=int(found[1]))).first()


def within_reach_of(account_id: int, server: Server | None, channel_id: int) -> list[Memory | ServerNote]:
    """The account's and its members' memories, and the notes that may be read in this channel."""
    confirm_links(account_id)
    memories = Memory.objects.filter(profile__in=profiles_of(account_id)).select_related("profile__member")
    return [*memories.order_by("pk"), *(notes_reaching(server, channel_id) if server else [])]
