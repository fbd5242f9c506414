from django.utils.translation import gettext, gettext_lazy

from graphs.levels.models import RankCardColor
from graphs.levels.rank_card.contents import RankCard, rank_card, style_of, way_to_next_level
from graphs.levels.rank_card.themes import NAMED_COLORS, read_color
from graphs.levels.standings import Standing, standing_of
from graphs.levels.xp import settings_of
from tomori.core.errors import Refused
from tomori.core.text import grouped
from tomori.discord import cdn
from tomori.discord.events import CommandUsed, Member
from tomori.discord.markdown import escape_name
from tomori.discord.messages import File, embed
from tomori.discord.slash import Option, OptionType, Reply, slash_command
from tomori.servers.models import Server
from tomori.servers.permissions import Permission

BAR_LENGTH = 12


@slash_command(
    "rank",
    gettext_lazy("Show your level, or another member's"),
    options=[Option("member", gettext_lazy("Whose level to show"), OptionType.USER)],
)
def rank(call: CommandUsed) -> Reply:
    server, member = Server.objects.get(pk=call.server_id or 0), call.options.get("member") or call.member
    if member.is_bot:
        raise Refused(gettext("Bots have no XP."))
    standing = standing_of(server, member.id)
    if standing.hidden:
        raise Refused(gettext("%(name)s has no rank until they next earn XP.") % {"name": escape_name(member.name)})
    if standing.rank is None:
        if not settings_of(server).enabled:
            return Reply(gettext("Levels are off on this server. An admin can turn them on in the dashboard."))
        return Reply(gettext("%(name)s has no XP yet.") % {"name": escape_name(member.name)})
    own_color = RankCardColor.objects.filter(pk=member.id).values_list("color", flat=True).first()
    card = rank_card(member, standing, style_of(server), own_color)
    in_words = embed(title=member.name, description=_in_words(standing), color=int(card.color[1:], 16))
    if not call.bot_permissions & (Permission.ATTACH_FILES | Permission.ADMINISTRATOR):
        return Reply(embeds=[in_words])
    return Reply(embeds=[in_words], picture=lambda: _draw(card, None if server.is_sandbox else member))


def _draw(card: RankCard, member: Member | None) -> File:
    from graphs.levels.rank_card.drawing import draw_card

    return draw_card(card, cdn.avatar_of(member) if member else None)


def _in_words(standing: Standing) -> str:
    figures = {"rank": grouped(standing.rank or 0), "level": standing.level, "xp": grouped(standing.xp)}
    lines = [gettext("Rank **#%(rank)s** · Level **%(level)d** · **%(xp)s** XP") % figures, way_to_next_level(standing)]
    if standing.xp_of_level:
        filled = BAR_LENGTH * standing.xp_into_level // standing.xp_of_level
        lines[1] = f"{'▰' * filled}{'▱' * (BAR_LENGTH - filled)} {lines[1]}"
    return "\n".join(lines)


def _suggest_colors(call: CommandUsed) -> dict[str, str]:
    typed = str(call.options.get("color", "")).strip().casefold()
    return {color: str(name) for color, name in NAMED_COLORS.items() if typed in name.casefold()}


@slash_command(
    "rank-color",
    gettext_lazy("Choose the colour of your rank card"),
    options=[
        Option(
            "color",
            gettext_lazy("A name, or a code such as #ff8800. Leave it out for the server's colour"),
            limits={"max_length": 30},
            suggest=_suggest_colors,
        )
    ],
    private=True,
)
def rank_color(call: CommandUsed) -> Reply:
    if "color" not in call.options:
        RankCardColor.objects.filter(pk=call.member.id).delete()
        return Reply(gettext("Your rank card has the server's colour again."))
    if not style_of(Server.objects.get(pk=call.server_id or 0)).members_choose_color:
        raise Refused(gettext("On this server, every rank card has the server's colour."))
    if not (color := read_color(call.options["color"])):
        raise Refused(gettext("That is not a colour. Choose one from the list, or give a code such as #ff8800."))
    RankCardColor.objects.update_or_create(pk=call.member.id, defaults={"color": color})
    return Reply(gettext("Your rank card's colour is now %(color)s. See it with `/rank`.") % {"color": color})
