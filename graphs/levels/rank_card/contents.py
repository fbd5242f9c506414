"""What a rank card says and how it looks, read from the database and put into words before anything is drawn."""

from dataclasses import dataclass

from django.utils.translation import gettext

from graphs.levels.models import RankCardStyle
from graphs.levels.rank_card.themes import THEMES, Theme
from graphs.levels.standings import Standing
from tomori.core.text import grouped
from tomori.discord.events import Member
from tomori.servers.models import Server


@dataclass(frozen=True)
class RankCard:
    name: str
    username: str
    rank: str
    level: str
    progress: str
    # How full the bar is, from 0 to 1.
    share: float
    alt_text: str
    theme: Theme
    color: str
    background: bytes


def style_of(server: Server) -> RankCardStyle:
    """The defaults, unsaved, for a server that has never changed them."""
    return RankCardStyle.objects.filter(server=server).first() or RankCardStyle(server=server)


def rank_card(member: Member, standing: Standing, style: RankCardStyle, own_color: str | None = None) -> RankCard:
    figures = {"name": member.name, "rank": grouped(standing.rank or 0), "level": standing.level}
    summary = gettext("%(name)s is level %(level)d and rank %(rank)s, with %(xp)s XP.")
    done, needed = grouped(standing.xp_into_level), grouped(standing.xp_of_level)
    return RankCard(
        name=member.name,
        username=member.username or str(member.id),
        rank=f"#{figures['rank']}",
        level=gettext("Level %(level)d") % figures,
        progress=f"{done} / {needed} XP" if standing.xp_of_level else f"{grouped(standing.xp)} XP",
        share=standing.xp_into_level / standing.xp_of_level if standing.xp_of_level else 1,
        alt_text=f"{summary % (figures | {'xp': grouped(standing.xp)})} {way_to_next_level(standing)}",
        theme=THEMES[style.theme],
        color=own_color if own_color and style.members_choose_color else style.color,
        background=bytes(style.background),
    )


def way_to_next_level(standing: Standing) -> str:
    if not standing.xp_of_level:
        return gettext("That is the highest level.")
    figures = {"xp": grouped(standing.xp_of_level - standing.xp_into_level), "level": standing.level + 1}
    return gettext("%(xp)s XP to level %(level)d") % figures
