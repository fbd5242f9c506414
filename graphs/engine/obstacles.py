"""Why an effect cannot happen, as far as the server's mirror tells. Tests, rehearsals and live runs all ask here."""

import re
from collections.abc import Iterable

from django.utils.translation import gettext as _

from graphs.cards.actions import GiveRole
from graphs.cards.message_content import embed_problems
from graphs.cards.messages import SendMessage
from graphs.document.problems import Problem, blocking
from graphs.document.scope import Scope
from graphs.language.channel_effects import NeedsPermission
from graphs.language.effects import AddRole, Effect, RemoveRole
from graphs.language.message_effects import PostMessage, SendsText
from tomori.servers.permissions import permission_name
from tomori.servers.snapshot import Snapshot

NEEDS_THE_SERVER = AddRole | RemoveRole | PostMessage | NeedsPermission


def obstacle_to(effect: Effect, snapshot: Snapshot) -> str:
    """The cause and its fix, where the effect's role or channel is gone or out of the bot's reach."""
    scope = Scope(snapshot, "reward")
    # Whoever had a deleted role has lost it already.
    if isinstance(effect, RemoveRole) and (role := snapshot.roles.get(effect.role)) and role.deleted:
        return ""
    if isinstance(effect, AddRole | RemoveRole):
        problems = GiveRole.role.check(effect.role, scope)
    elif isinstance(effect, PostMessage):
        problems = SendMessage.channel.check(effect.channel, scope)
        if effect.embed:
            return _first([*problems, *embed_problems(effect.channel, snapshot)])
    else:
        return _missing_permission(effect, snapshot) if isinstance(effect, NeedsPermission) else ""
    return _first(problems)


def _missing_permission(effect: NeedsPermission, snapshot: Snapshot) -> str:
    """Nothing is known of a DM, or of a thread that is yet to be started."""
    permission, channel_id = effect.needs()
    channel = snapshot.channels.get(channel_id or 0)
    if (
        snapshot.bot is None
        or (channel is None and channel_id is not None)
        or snapshot.may(snapshot.bot, permission, channel)
    ):
        return ""
    named = {"permission": permission_name(permission), "channel": channel}
    return (
        _("The bot lacks %(permission)s in %(channel)s.") if channel else _("The bot lacks %(permission)s.")
    ) % named


def _first(problems: Iterable[Problem]) -> str:
    return next((problem.message for problem in blocking(problems)), "")


def names_a_role(effect: Effect, role_ids: set[int], snapshot: Snapshot) -> bool:
    """A message that names a role, in a run that cannot give it, would tell the member that they have it."""
    if not isinstance(effect, SendsText):
        return False
    title = effect.embed.title if effect.embed else ""
    names = [name for each in role_ids for name in (f"<@&{each}>", snapshot.roles[each].name)]
    return any(re.search(rf"(?<!\w){re.escape(name)}(?!\w)", f"{title} {effect.text.content}", re.I) for name in names)
