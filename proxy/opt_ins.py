"""Which authors have turned PluralKit support on. A cached list rules out all other authors without a query."""

from functools import lru_cache

from tomori.accounts.models import HostAccount
from tomori.discord.events import Message
from tomori.servers.configuration import configurations_of
from tomori.servers.models import Server


def opted_in_authors(messages: list[Message]) -> dict[int, HostAccount]:
    configurations = configurations_of({message.server_id for message in messages if message.server_id})
    listed = {server_id: each.get(_opted_in_ids) for server_id, each in configurations.items()}
    likely = {message.author.id for message in messages if message.author.id in listed.get(message.server_id or 0, ())}
    return HostAccount.objects.filter(uses_pluralkit=True).in_bulk(likely) if likely else {}


def _opted_in_ids(_server: Server) -> frozenset[int]:
    return _one_copy(frozenset(HostAccount.objects.filter(uses_pluralkit=True).values_list("pk", flat=True)))


@lru_cache(maxsize=1)
def _one_copy(ids: frozenset[int]) -> frozenset[int]:
    """Every server's list is the same, so they share one copy in memory."""
    return ids
