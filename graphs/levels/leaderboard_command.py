"""/leaderboard and its buttons."""

import re
from functools import partial

from django.utils.translation import gettext, gettext_lazy

from graphs.levels.periods import Period
from graphs.levels.standings import Page, Standing, leaderboard_page, rank_in
from graphs.levels.xp import settings_of
from tomori.core.addresses import link_to
from tomori.core.errors import Refused
from tomori.core.text import grouped
from tomori.discord.components import ComponentHandler, button, finds_components, rows
from tomori.discord.events import CommandUsed, ComponentUsed, Payload
from tomori.discord.markdown import escape_name
from tomori.discord.messages import embed, message_body
from tomori.discord.slash import Option, OptionType, Reply, slash_command
from tomori.servers.models import Server

PAGE_SIZE = 10
MAX_PAGE = 1_000_000
COLOR = 0x5B4BE0
# Who asked, the board, and the page or "me". Discord wants each of a message's ids to differ, so a word ends it.
CUSTOM_ID = re.compile(r"leaderboard:([0-9]{1,19}):(all|month|week):([0-9]{1,7}|me):\w+")

PAGE = Option(
    "page", gettext_lazy("Which page to show"), OptionType.INTEGER, limits={"min_value": 1, "max_value": MAX_PAGE}
)
PERIOD = Option("period", gettext_lazy("Which board to show"), choices=dict(Period.choices))


@slash_command("leaderboard", gettext_lazy("Show who has the most XP"), options=[PAGE, PERIOD])
def leaderboard(call: CommandUsed) -> Reply:
    server, number = Server.objects.get(pk=call.server_id or 0), max(1, min(call.options.get("page", 1), MAX_PAGE))
    period = Period(call.options.get("period", Period.ALL_TIME))
    page = leaderboard_page(server, number, size=PAGE_SIZE, period=period)
    if not page.standings and number > 1:
        raise Refused(gettext("The leaderboard has no page %(page)d.") % {"page": number})
    if not page.standings and period == Period.ALL_TIME:
        if settings_of(server).enabled:
            return Reply(gettext("Nobody has XP yet. Chat to earn some."))
        return Reply(gettext("Levels are off on this server. An admin can turn them on in the dashboard."))
    return Reply(body=_board(server, call.member.id, period, number, page))


@finds_components
def find_handler(use: ComponentUsed) -> ComponentHandler | None:
    parts = CUSTOM_ID.fullmatch(use.custom_id)
    return ComponentHandler(partial(_press, int(parts[1]), Period(parts[2]), parts[3]), private=True) if parts else None


def _press(asker_id: int, period: Period, wanted: str, use: ComponentUsed) -> Reply:
    """Anyone but the person who asked gets a private board of their own, so that two people never turn one's pages."""
    if not (server := Server.objects.filter(pk=use.server_id or 0, team__isnull=False).first()):
        raise Refused(gettext("Sorry, this is no longer in use."))
    if wanted != "me":
        number = max(1, int(wanted))
    elif rank := rank_in(server, period, use.member.id):
        number = (rank - 1) // PAGE_SIZE + 1
    else:
        raise Refused(gettext("You are not on this board yet. Chat to earn some XP."))
    page = leaderboard_page(server, number, size=PAGE_SIZE, period=period)
    if not page.standings:
        # A new week or month has begun since the buttons were drawn.
        number, page = 1, leaderboard_page(server, 1, size=PAGE_SIZE, period=period)
    return Reply(body=_board(server, use.member.id, period, number, page), edits=use.member.id == asker_id)


def _board(server: Server, asker_id: int, period: Period, number: int, page: Page) -> Payload:
    def going_to(board: str, wanted: int | str, word: str, label: str, *, style: str = "grey") -> Payload:
        return button(f"leaderboard:{asker_id}:{board}:{wanted}:{word}", label, style=style)

    paging = [
        going_to(period, number - 1, "previous", gettext("Previous")) | {"disabled": number == 1},
        going_to(period, number + 1, "next", gettext("Next")) | {"disabled": not page.has_more},
        going_to(period, "me", "me", gettext("Me")),
    ]
    if settings_of(server).public_leaderboard:
        address = f"{link_to('public_leaderboard', server.pk)}?period={period}"
        paging.append(button("", gettext("On the web"), style="grey", url=address))
    boards = [
        going_to(each, 1, "board", str(each.label), style="blue" if each == period else "grey") for each in Period
    ]
    lines = [_line(each, is_asker=each.account_id == asker_id) for each in page.standings]
    shown = embed(
        title=" · ".join([gettext("Leaderboard"), str(period.label)]),
        description="\n".join(lines) or gettext("Nobody has earned XP in this time."),
        footer=gettext("Page %(page)s") % {"page": grouped(number)},
        color=COLOR,
    )
    return message_body(embeds=[shown], components=rows(None, paging) + rows(None, boards))


def _line(standing: Standing, *, is_asker: bool) -> str:
    line = gettext("**#%(rank)s** %(name)s · Level %(level)d · %(xp)s XP") % {
        "rank": grouped(standing.rank or 0),
        "name": escape_name(standing.name or standing.former_name) or gettext("*Former member*"),
        "level": standing.level,
        "xp": grouped(standing.period_xp),
    }
    return f"{line} ◀" if is_asker else line
