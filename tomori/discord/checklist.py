"""The steps from a bot token to a working server, each with whether it is done and what to do if not."""

from dataclasses import dataclass
from datetime import timedelta
from urllib.parse import urlencode

from django.conf import settings
from django.utils import timezone
from django.utils.translation import gettext as _

from tomori.discord.connections import has_token
from tomori.discord.models import BotStatus, BotToken
from tomori.servers.models import Server
from tomori.servers.permissions import BOT_PERMISSIONS, Permission
from tomori.servers.snapshot import snapshot_of
from tomori.teams.models import Team

State = BotStatus.State

PORTAL = "https://discord.com/developers/applications"
STARTS_WITHIN = timedelta(seconds=20)


@dataclass(frozen=True)
class ChecklistItem:
    name: str
    title: str
    done: bool
    text: str
    failed: bool = False
    link: tuple[str, str] | None = None


def checklist(team: Team, *, claimable: list[Server]) -> list[ChecklistItem]:
    status, pasted = BotStatus.current() if has_token() else BotStatus(), BotToken.in_use()
    servers = list(team.servers.filter(is_sandbox=False, has_bot=True))
    return [
        token_step(status, pasted),
        intents_step(status, pasted),
        invite_step(pasted.application_id if pasted else status.application_id, servers + claimable),
        claim_step(servers),
        role_step(servers),
    ]


def is_starting(status: BotStatus, pasted: BotToken | None) -> bool:
    """A token that was checked a moment ago, and that the bot is about to connect with."""
    return bool(pasted and status.state == State.CONNECTING and timezone.now() - pasted.saved_at < STARTS_WITHIN)


def token_step(status: BotStatus, pasted: BotToken | None) -> ChecklistItem:
    portal = (_("Open the developer portal"), PORTAL)
    title = _("Give Tomori a bot token")
    if not (pasted or settings.DISCORD_TOKEN):
        text = _(
            "Create an application in Discord's developer portal. On its Bot page, turn on Server Members Intent and "
            "Message Content Intent, then press Reset Token and copy the token."
        )
        return ChecklistItem("token", title, False, text, link=portal)
    if is_starting(status, pasted):
        return ChecklistItem("token", title, True, _("Discord accepted the token."))
    if not status.is_running:
        return ChecklistItem(
            "token",
            title,
            False,
            _("The bot worker is not running. Start “tomori serve”, or “tomori bot” beside separate workers."),
            failed=True,
        )
    if status.state == State.BAD_TOKEN:
        text = (
            _("Discord refused the token. Press Reset Token on the application's Bot page, and paste the new one.")
            if pasted
            else _(
                "Discord refused the token. Press Reset Token on the application's Bot page, put the new one in "
                "DISCORD_TOKEN, and restart Tomori."
            )
        )
        return ChecklistItem("token", title, False, text, failed=True, link=portal)
    if status.state == State.UNREACHABLE:
        return ChecklistItem(
            "token",
            title,
            False,
            _("Discord cannot be reached, and Tomori keeps trying. %(detail)s") % {"detail": status.detail},
            failed=True,
        )
    if status.state == State.CONNECTING:
        return ChecklistItem("token", title, False, _("Connecting to Discord…"))
    return ChecklistItem("token", title, True, _("Discord accepted the token."))


def intents_step(status: BotStatus, pasted: BotToken | None) -> ChecklistItem:
    title = _("Turn on two intents")
    if status.is_running and status.state == State.CONNECTED:
        return ChecklistItem("intents", title, True, _("Connected as %(name)s.") % {"name": status.bot_name})
    if is_starting(status, pasted):
        return ChecklistItem("intents", title, True, _("Both are on."))
    failed = status.state == State.MISSING_INTENTS
    names = (failed and status.detail) or "Server Members Intent, Message Content Intent"
    text = _("On the application's Bot page, under Privileged Gateway Intents, turn on: %(names)s.") % {"names": names}
    return ChecklistItem("intents", title, False, text, failed=failed, link=(_("Open the developer portal"), PORTAL))


def invite_step(application_id: int | None, servers: list[Server]) -> ChecklistItem:
    text = _(
        "The link asks for what the cards can use, and not for Administrator. You can untick moderation, threads, pins "
        "and role pings: the editor flags a card that needs one of them."
    )
    link = (_("Invite the bot"), invite_url(application_id)) if application_id else None
    return ChecklistItem("invite", _("Invite the bot to your server"), bool(servers), text, link=link)


def invite_url(application_id: int) -> str:
    query = {"client_id": application_id, "scope": "bot applications.commands", "permissions": int(BOT_PERMISSIONS)}
    return f"https://discord.com/oauth2/authorize?{urlencode(query)}"


def claim_step(servers: list[Server]) -> ChecklistItem:
    text = (
        _("Your team has: %(names)s.") % {"names": ", ".join(map(str, servers))}
        if servers
        else _(
            "Type /dashboard in your server and open its link in this browser. That links your Discord account, and "
            "the servers where you have Manage Server appear here."
        )
    )
    return ChecklistItem("claim", _("Claim the server for your team"), bool(servers), text)


def role_step(servers: list[Server]) -> ChecklistItem:
    title = _("Put the bot's role above your reward roles")
    faults = [fault for server in servers if (fault := role_fault(server))]
    if servers and not faults:
        return ChecklistItem(
            "role",
            title,
            True,
            _("The bot can hand out the roles below its own. The editor flags any that is out of its reach."),
        )
    how = _("In Server Settings → Roles, drag the bot's role above every role that it should hand out.")
    return ChecklistItem("role", title, False, " ".join([*faults, how]), failed=bool(faults))


def role_fault(server: Server) -> str | None:
    snapshot = snapshot_of(server)
    if snapshot.bot is None or not snapshot.may(snapshot.bot, Permission.MANAGE_ROLES):
        return _("In %(server)s the bot lacks Manage Roles.") % {"server": server}
    roles = [role for role in snapshot.live_roles() if not role.managed and role.pk not in snapshot.bot.role_ids]
    if roles and not any(snapshot.may_give(snapshot.bot, role) for role in roles):
        return _("In %(server)s every role is above the bot's.") % {"server": server}
    return None
