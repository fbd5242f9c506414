from collections.abc import Iterator

from django.urls import reverse
from django.utils.translation import gettext as _

from tomori.discord.checklist import intents_step, role_fault, token_step
from tomori.discord.connections import has_token, hosted_sandboxes
from tomori.discord.models import BotStatus, BotToken
from tomori.servers.home import Trouble
from tomori.servers.permissions import Permission, permission_name
from tomori.servers.snapshot import Snapshot

# What only some cards need is named by those cards.
ALWAYS_NEEDED = (
    Permission.VIEW_CHANNEL
    | Permission.SEND_MESSAGES
    | Permission.EMBED_LINKS
    | Permission.ATTACH_FILES
    | Permission.READ_MESSAGE_HISTORY
)


def _with_checklist(snapshot: Snapshot, text: str) -> Trouble:
    assert snapshot.server.team
    return Trouble(text, _("Connect Discord"), reverse("connect_discord", args=[snapshot.server.team.slug]))


def connection_troubles(snapshot: Snapshot) -> Iterator[Trouble]:
    if snapshot.server.is_sandbox:
        if not hosted_sandboxes:
            yield Trouble(_("The sandbox runs only under “tomori serve”."), tone="warning")
        return
    if not has_token():
        yield _with_checklist(snapshot, _("The bot is offline, because it has no token. The operator can paste one."))
        return
    status, pasted = BotStatus.current(), BotToken.in_use()
    if failed := [step for step in (token_step(status, pasted), intents_step(status, pasted)) if step.failed]:
        yield _with_checklist(snapshot, failed[0].text)
    elif not snapshot.server.has_bot:
        yield _with_checklist(snapshot, _("The bot is no longer in this server. Invite it again."))


def permission_troubles(snapshot: Snapshot) -> Iterator[Trouble]:
    if not (snapshot.server.has_bot and snapshot.bot):
        return
    if fault := role_fault(snapshot.server):
        fix = _("In Server Settings → Roles, give the bot's role Manage Roles and drag it above the reward roles.")
        yield Trouble(f"{fault} {fix}")
    if lacking := sum(each for each in ALWAYS_NEEDED if not snapshot.may_somewhere(snapshot.bot, each)):
        text = _("The bot lacks %(permission)s. Add that to its role, or open the invite link again.")
        yield _with_checklist(snapshot, text % {"permission": permission_name(Permission(lacking))})


troubles = [connection_troubles, permission_troubles]
