from django.utils.translation import gettext, gettext_lazy

from graphs.levels.member_rewards.explaining import explain_rewards
from graphs.levels.xp import settings_of, xp_of
from tomori.discord.events import CommandUsed
from tomori.discord.slash import Reply, slash_command
from tomori.servers.models import Server

MOST_HELD, MOST_MISSED, MOST_AHEAD = 30, 15, 5


@slash_command("rewards", gettext_lazy("Show your level roles, the next ones, and what each needs"), private=True)
def rewards(call: CommandUsed) -> Reply:
    server = Server.objects.get(pk=call.server_id or 0)
    settings, xp = settings_of(server), xp_of(server, call.member.id)
    if not (settings.enabled or xp):
        return Reply(gettext("Levels are off on this server. An admin can turn them on in the dashboard."))
    found = explain_rewards(server, call.member, xp)
    sections = [
        _section(gettext("You have"), found.held[::-1], MOST_HELD),
        _section(gettext("You did not get"), found.missed[::-1], MOST_MISSED),
        _section(gettext("Still ahead"), found.ahead, MOST_AHEAD),
    ]
    level = gettext("You are level %(level)d.") % {"level": settings.curve.level_at(xp)}
    return Reply.in_parts("\n".join([level, *(filter(None, sections) if any(sections) else [_nothing()])]))


def _nothing() -> str:
    """The same whether there are no rewards or only secret ones."""
    return gettext("There are no level roles to show.")


def _section(title: str, lines: list[str], most: int) -> str:
    more = [gettext("%(count)d more") % {"count": len(lines) - most}] if len(lines) > most else []
    return "\n- ".join([f"### {title}", *lines[:most], *more]) if lines else ""
