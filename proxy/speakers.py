"""Who is behind a message."""

from dataclasses import dataclass

from proxy.models import SystemMember
from tomori.accounts.models import HostAccount, Privacy


@dataclass(frozen=True)
class Speaker:
    """A proxied speaker has no `member` if PluralKit had already deleted them."""

    account_id: int
    name: str
    member: SystemMember | None = None
    is_proxied: bool = False
    is_bot: bool = False

    @property
    def key(self) -> str:
        """The same for all of one person's messages, whatever they were called at the time."""
        if self.member:
            return str(self.member.pk)
        return f"{self.account_id} {self.name}" if self.is_proxied else str(self.account_id)


def hosts_of(speakers: list[Speaker]) -> dict[str, list[HostAccount]]:
    """For each speaker's key, the accounts whose settings apply: the speaker's own, or all accounts of their system."""
    own = HostAccount.objects.in_bulk({speaker.account_id for speaker in speakers if not speaker.member})
    system_ids = {speaker.member.system_id for speaker in speakers if speaker.member}
    by_system: dict[object, list[HostAccount]] = {}
    if system_ids:
        for link in HostAccount.systems.through.objects.filter(system__in=system_ids).select_related("hostaccount"):
            by_system.setdefault(link.system_id, []).append(link.hostaccount)
    return {
        speaker.key: by_system.get(speaker.member.system_id, [])
        if speaker.member
        else [own.get(speaker.account_id) or HostAccount(pk=speaker.account_id)]
        for speaker in speakers
    }


def strictest_privacy(hosts: list[HostAccount]) -> Privacy:
    return Privacy(max((host.privacy for host in hosts), default=Privacy.FULL))


def is_opted_in(speaker: Speaker, hosts: list[HostAccount]) -> bool:
    """A member exists for the bot only while one of their accounts has PluralKit support on."""
    return not speaker.is_proxied or any(host.uses_pluralkit for host in hosts)
