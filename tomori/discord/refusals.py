from django.utils.translation import gettext as _

from tomori.discord.models import OutboxItem


def explain(item: OutboxItem) -> str:
    """Why an effect did not happen, and how to fix it. Empty while nothing is wrong."""
    if item.state == OutboxItem.State.UNKNOWN:
        return _("Discord never confirmed this message. It was not sent again, so that it cannot appear twice.")
    if item.state != OutboxItem.State.FAILED:
        return ""
    about_role = item.kind in (OutboxItem.Kind.ADD_ROLE, OutboxItem.Kind.REMOVE_ROLE)
    no_permission = (
        _(
            "The bot may not manage this role. In Server Settings → Roles, give it Manage Roles and drag its role "
            "above this one."
        )
        if about_role
        else _("The bot may not write there. Allow it View Channel, Send Messages and Embed Links in that channel.")
    )
    no_dms = _("This member does not accept DMs from the bot.")
    closed_thread = _("The thread is archived or locked. Reopen it, or choose a channel.")
    fixes = {
        10003: _("The channel no longer exists. Choose another."),
        10004: _("The bot is no longer in this server. Invite it again."),
        10007: _("The member had left the server."),
        10011: _("The role no longer exists. Choose another."),
        10013: _("The account no longer exists."),
        30032: _("This server has as many commands as Discord allows. Delete some."),
        30034: _("Discord allows 200 new commands a day in a server. Try again tomorrow."),
        50001: no_permission,
        50007: no_dms,
        50013: no_permission,
        50083: closed_thread,
        50278: no_dms,
        160005: closed_thread,
        200000: _("AutoMod blocked the message. Change its text, or exempt the bot's role."),
    }
    return fixes.get(item.error_code or 0) or _("Discord said: %(error)s") % {"error": item.error}
