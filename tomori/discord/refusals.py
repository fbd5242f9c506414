from django.utils.translation import gettext as _

from tomori.discord.models import OutboxItem
from tomori.servers.permissions import Permission, permission_name

Kind = OutboxItem.Kind

NEEDED: dict[str, Permission] = {
    Kind.TIME_OUT: Permission.MODERATE_MEMBERS,
    Kind.SET_NICKNAME: Permission.MANAGE_NICKNAMES,
    Kind.DELETE_MESSAGE: Permission.MANAGE_MESSAGES,
    Kind.ADD_REACTION: Permission.ADD_REACTIONS | Permission.READ_MESSAGE_HISTORY,
    Kind.PIN_MESSAGE: Permission.PIN_MESSAGES,
    Kind.UNPIN_MESSAGE: Permission.PIN_MESSAGES,
    Kind.START_THREAD: Permission.CREATE_PUBLIC_THREADS | Permission.CREATE_PRIVATE_THREADS,
    Kind.CLOSE_THREAD: Permission.MANAGE_THREADS,
}


def explain(item: OutboxItem) -> str:
    """Why an item did not happen, and how to fix it. Empty while nothing is wrong."""
    if item.state == OutboxItem.State.UNKNOWN:
        return _("Discord never confirmed this message. It was not sent again, so that it cannot appear twice.")
    if item.state != OutboxItem.State.FAILED:
        return ""
    no_permission = _missing_permission(item.kind)
    no_dms = _("This member does not accept DMs from the bot.")
    closed_thread = _("The thread is archived or locked. Reopen it, or choose a channel.")
    fixes = {
        10003: _("The channel no longer exists. Choose another."),
        10004: _("The bot is no longer in this server. Invite it again."),
        10007: _("The member had left the server."),
        10008: _("The message no longer exists."),
        10011: _("The role no longer exists. Choose another."),
        10013: _("The account no longer exists."),
        10014: _("Discord does not know this emoji, or the bot cannot use it. Choose another."),
        30003: _("This channel has as many pinned messages as Discord allows. Unpin some."),
        30010: _("This message has as many different reactions as Discord allows."),
        30032: _("This server has as many commands as Discord allows. Delete some."),
        30034: _("Discord allows 200 new commands a day in a server. Try again tomorrow."),
        50001: no_permission,
        50005: _("The bot can edit only its own messages."),
        50007: no_dms,
        50013: no_permission,
        50083: closed_thread,
        50278: no_dms,
        160004: _("This message has a thread already."),
        160005: closed_thread,
        200000: _("AutoMod blocked the message. Change its text, or exempt the bot's role."),
    }
    return fixes.get(item.error_code or 0) or _("Discord said: %(error)s") % {"error": item.error}


def _missing_permission(kind: str) -> str:
    if kind in (Kind.ADD_ROLE, Kind.REMOVE_ROLE):
        return _(
            "The bot may not manage this role. In Server Settings → Roles, give it Manage Roles and drag its role "
            "above this one."
        )
    if kind in (Kind.TIME_OUT, Kind.SET_NICKNAME):
        message = _("The bot needs %(permission)s, and a role above this member's. Nobody can do this to the owner.")
        return message % {"permission": permission_name(NEEDED[kind])}
    if kind in NEEDED:
        message = _("The bot may not do this there. Allow it %(permission)s in that channel.")
        return message % {"permission": permission_name(NEEDED[kind])}
    return _("The bot may not write there. Allow it View Channel, Send Messages and Embed Links in that channel.")
