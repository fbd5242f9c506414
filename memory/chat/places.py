"""Where the bot chats, as whom, and with whom."""

from collections.abc import Collection
from dataclasses import dataclass, field
from functools import cached_property

from memory.chat.models import Block, ChatSettings
from memory.chat.triggers import has_trigger_word
from memory.models import Persona
from proxy.history import Line
from proxy.message_text import ROLE_MENTION, ids_in
from proxy.outcomes import Resolved
from proxy.speakers import Speaker, hosts_of, is_opted_in, strictest_privacy
from tomori.accounts.fingerprints import fingerprint
from tomori.accounts.models import Privacy
from tomori.discord.connections import is_in_sandbox
from tomori.discord.models import BotStatus
from tomori.servers.configuration import configuration_of, configurations_of
from tomori.servers.models import Channel, Server
from tomori.servers.permissions import THREADS
from tomori.servers.snapshot import parents_of, roles_in


@dataclass
class Place:
    """A claimed server, or the DMs. A server's is cached and shared between threads, so nobody may change it."""

    server: Server | None
    chat: ChatSettings
    channel_personas: dict[int, Persona | None] = field(default_factory=dict)

    def persona_in(self, channel_id: int | None) -> Persona | None:
        """A thread follows its channel, and a channel its category."""
        persona = self.chat.persona
        if self.server and self.channel_personas:
            around = (channel_id or 0, *parents_of(channel_id, configuration_of(self.server.pk)))
            persona = next((self.channel_personas[each] for each in around if each in self.channel_personas), persona)
        # A server that changed teams does not keep the old team's persona.
        return persona if persona and persona.team_id == self.team_id else None

    @property
    def bot_id(self) -> int | None:
        return self.server.bot_id if self.server else None

    @cached_property
    def bot_ids(self) -> set[int | None]:
        """A DM may be with Discord's bot or with the sandbox's."""
        return {self.bot_id} if self.server else set(BotStatus.objects.values_list("bot_id", flat=True))

    @property
    def team_id(self) -> int | None:
        return self.server.team_id if self.server else None

    def is_addressed(self, resolved: Resolved) -> bool:
        text = resolved.message.content
        if self.server is None or f"<@{self.bot_id}>" in text or f"<@!{self.bot_id}>" in text:
            return True
        if resolved.replies_to_account and resolved.replies_to_account == self.bot_id:
            return True
        # Discord's picker offers the bot's own role first, under the bot's name.
        role_ids = ids_in(text, ROLE_MENTION)
        roles = roles_in(configuration_of(self.server.pk)) if role_ids else {}
        if any(each in roles and roles[each].bot_id == (self.bot_id or 0) for each in role_ids):
            return True
        # In shadow mode, a word in passing is not enough to make the bot speak.
        persona = None if self.server.shadow_since else self.persona_in(resolved.message.channel_id)
        return persona is not None and has_trigger_word(text, persona.answers_to)

    def chats_in(self, channel_id: int) -> bool:
        """A thread follows its channel."""
        chosen = self.chat.channel_ids
        return self.chat.enabled and (
            not chosen
            or channel_id in chosen
            or Channel.objects.filter(pk=channel_id, type__in=THREADS, parent_id__in=chosen).exists()
        )

    def blocked_among(self, account_ids: Collection[int]) -> set[int]:
        prints = {block_fingerprint(account_id): account_id for account_id in account_ids}
        blocks = (
            Block.objects.filter(server=self.server, fingerprint__in=prints) if self.server else Block.objects.none()
        )
        return {prints[each] for each in blocks.values_list("fingerprint", flat=True)}

    def unblocked(self, lines: list[Line]) -> list[Line]:
        blocked = self.blocked_among({host.pk for line in lines for host in line.hosts})
        return [line for line in lines if not any(host.pk in blocked for host in line.hosts)]

    def privacy_of(self, speaker: Speaker) -> Privacy:
        """The speaker's privacy level. Someone whom the bot may not talk to here counts as being on full privacy."""
        hosts = hosts_of([speaker])[speaker.key]
        is_welcome = not self.blocked_among([host.pk for host in hosts]) if self.server else _may_dm(speaker.account_id)
        return strictest_privacy(hosts) if is_welcome and is_opted_in(speaker, hosts) else Privacy.FULL


def block_fingerprint(account_id: int) -> str:
    return fingerprint("block", account_id)


def _may_dm(account_id: int) -> bool:
    """Only members of a claimed server may DM the bot, so that strangers never spend the operator's key."""
    shared = Server.objects.filter(members__account_id=account_id, team__isnull=False, has_bot=True)
    return (
        shared.filter(is_sandbox=is_in_sandbox(account_id))
        .exclude(chat_settings__enabled=False)
        .exclude(chat_blocks__fingerprint=block_fingerprint(account_id))
        .exists()
    )


def place_of(server_id: int | None) -> Place | None:
    """None for a server that no team has claimed."""
    if server_id is None:
        return Place(None, ChatSettings())
    configuration = configurations_of([server_id]).get(server_id)
    return configuration.get(_load_place) if configuration else None


def _load_place(cached: Server) -> Place | None:
    claimed = Server.objects.filter(pk=cached.pk, team__isnull=False)
    server = claimed.select_related("team", "chat_settings__persona").first()
    if server is None:
        return None
    personas = {each.channel_id: each.persona for each in server.channel_personas.select_related("persona")}
    return Place(server, getattr(server, "chat_settings", None) or ChatSettings(server=server), personas)
