"""Whether the bot is allowed what each card needs."""

from collections.abc import Iterator

from django.utils.translation import gettext as _

from graphs.document.graph import Graph
from graphs.document.problems import Problem, warning
from graphs.document.scope import Scope
from graphs.engine import runner
from tomori.servers.permissions import permission_name


def permission_problems(graph: Graph, scope: Scope) -> Iterator[Problem]:
    """Where a card's channel is known only in a run, the permission in any one channel will do."""
    snapshot, bot = scope.snapshot, scope.snapshot.bot
    for card in runner.compiled(graph).cards.values() if bot else ():
        if not (bot and card.needs):
            continue
        channel = snapshot.channels.get(int(card.values["channel"])) if "channel" in card.filled else None
        if snapshot.may(bot, card.needs, channel) if channel else snapshot.may_somewhere(bot, card.needs):
            continue
        message = _(
            "The bot lacks %(permission)s. Turn that on for its role in Server Settings → Roles, or in the channel."
        )
        message %= {"permission": permission_name(card.needs)}
        if card.works_without_permission:
            message += " " + _("Until then, this works only on its own messages.")
            yield warning("missing_permission", message, card.id)
        else:
            yield Problem("missing_permission", message, card.id)
