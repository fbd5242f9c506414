from graphs.document.curves import Curve
from graphs.language import facts
from graphs.language.facts import Search
from graphs.levels.boards import ranked, shown
from graphs.levels.cards import AddXp, RemoveXp
from graphs.levels.ranks import rank_of
from graphs.levels.xp import add_xp, set_xp, settings_of, xp_of
from graphs.runtime.fact_loading import LiveFacts, loads
from graphs.runtime.performer_registry import EffectContext, Outcome, performs
from graphs.runtime.value_loading import Found, is_in_the_server
from tomori.servers.models import Server


@performs(AddXp)
def grant_xp(effect: AddXp, context: EffectContext) -> Outcome:
    if context.member.is_bot:
        return Outcome()
    level_ups = add_xp(context.server, context.key, context.member, effect.amount, channel_id=context.event.channel_id)
    return Outcome(caused=level_ups)


@performs(RemoveXp)
def take_xp(effect: RemoveXp, context: EffectContext) -> Outcome:
    set_xp(context.server, context.member.id, max(0, xp_of(context.server, context.member.id) - effect.amount))
    return Outcome()


def _curve_of(server: Server) -> Curve:
    return settings_of(server).curve


@loads(facts.CURVE)
def curve(read: LiveFacts, _about: None) -> Curve:
    return read.configuration.get(_curve_of)


@loads(facts.XP)
def xp(read: LiveFacts, _about: None) -> int:
    return xp_of(read.configuration.server, read.member.id)


@loads(facts.LEVEL)
def level(read: LiveFacts, _about: None) -> int:
    return read(facts.CURVE).level_at(read(facts.XP))


@loads(facts.XP_RANK)
def xp_rank(read: LiveFacts, xp: int) -> int:
    """Their own stored total is not ahead of them, where this run has lowered it."""
    server, account_id = read.configuration.server, read.member.id
    is_ahead = read(facts.XP) > xp and shown(server).filter(account_id=account_id).exists()
    return rank_of(server, account_id, xp) - is_ahead


@loads(facts.TOP_BY_XP)
def top_by_xp(read: LiveFacts, search: Search) -> Found:
    present = ranked(read.configuration.server).filter(is_in_the_server(read.server_id))
    return list(present.values_list("account_id", "xp")[: search.limit])
