"""Stores what PluralKit said about a repost."""

from django.db.models import Count

from proxy.history import speaker_of_repost
from proxy.message_kinds import name_key
from proxy.models import Hold, Repost, System, SystemMember
from proxy.outcomes import Resolved, announce_resolved, announce_retracted
from proxy.pluralkit import Proxied, PublicMember, PublicSystem
from tomori.accounts.fingerprints import fingerprint
from tomori.accounts.models import HostAccount, Privacy
from tomori.accounts.privacy import withdraw_answers
from tomori.discord.events import Message


def attribute(message: Message, proxied: Proxied, replies_to_account: int | None) -> None:
    """Call under the channel's lock."""
    # Locked, so that nothing is stored for an account that is erasing its data at this moment.
    account = HostAccount.objects.select_for_update(no_key=True).filter(pk=proxied.sender, uses_pluralkit=True).first()
    if account is None or Repost.objects.filter(pk=message.id).exists():
        return
    hold, unheard = Hold.objects.get_or_create(
        pk=proxied.original, defaults={"channel_id": message.channel_id, "account": account}
    )
    earlier = _reproxied(message, account, surely=hold.state == Hold.State.COMMAND, maybe=unheard)
    Hold.objects.filter(pk=hold.pk).update(state=Hold.State.PROXIED, message="")
    # PluralKit names no system for a deleted member.
    systems = [_link(proxied.system, account)] if proxied.system else account.systems.all()
    if (
        account.privacy == Privacy.FULL
        or HostAccount.objects.filter(systems__in=systems, privacy=Privacy.FULL).exists()
    ):
        announce_retracted(hold.pk)
        return
    member = _remember(proxied.system, proxied.member) if proxied.system and proxied.member else None
    repost = Repost.objects.create(
        pk=message.id,
        line_id=earlier.line_id if earlier else hold.pk,
        channel_id=message.channel_id,
        account=account,
        member=member,
        text_fingerprint=text_fingerprint(message),
    )
    if earlier:
        Repost.objects.filter(pk=earlier.pk).update(deleted=True)
    speaker = speaker_of_repost(message, repost)
    announce_resolved(Resolved(repost.line_id, message, speaker, replies_to_account, proxied.member))


def text_fingerprint(message: Message) -> str:
    return fingerprint("repost", message.content)


def _reproxied(message: Message, account: HostAccount, *, surely: bool, maybe: bool) -> Repost | None:
    """The earlier repost that a `pk;reproxy` replaces. PluralKit does not link the two, but their text is the same.

    `surely`: the bot saw the command. `maybe`: the bot never saw the original, so the command may have been sent where
    the bot cannot read.
    """
    if not surely and not maybe:
        return None
    newest = list(account.reposts.filter(channel_id=message.channel_id, pk__lt=message.id).order_by("-pk")[:10])
    same_text = next((each for each in newest if each.text_fingerprint == text_fingerprint(message)), None)
    return same_text or (newest[0] if surely and newest else None)


def _link(public: PublicSystem, account: HostAccount) -> System:
    linked = list(account.systems.all())
    if [each.pk for each in linked] == [public.uuid]:
        return linked[0]
    system = System.objects.get_or_create(pk=public.uuid)[0]
    hosts = list(system.accounts.values_list("pk", flat=True))
    if account.pk not in hosts:
        # Earlier answers about its members do not list this account, whose privacy covers them from now on.
        withdraw_answers(hosts)
        system.accounts.add(account)
    # An account that moved to another system is unlinked from the old one, unless it is the old one's last account:
    # without an account, nobody could see or erase that system's memories.
    former = System.objects.filter(pk__in=account.systems.exclude(pk=system.pk))
    account.systems.remove(*former.annotate(hosts=Count("accounts")).filter(hosts__gt=1))
    return system


def _remember(system: PublicSystem, member: PublicMember) -> SystemMember:
    System.objects.filter(pk=system.uuid).update(
        name=system.name, name_key=name_key(system.name), tag=system.tag, description=system.description
    )
    names = {
        "name": member.name,
        "name_key": name_key(member.name),
        "display_name": member.display_name,
        "display_name_key": name_key(member.display_name),
    }
    row = SystemMember(pk=member.uuid, system_id=system.uuid, **names)
    SystemMember.objects.bulk_create(
        [row], update_conflicts=True, unique_fields=["pk"], update_fields=["system", *names]
    )
    return row
