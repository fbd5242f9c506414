from graphs.document.curves import Curve
from graphs.language import facts
from graphs.levels.cards import AddXp
from graphs.levels.xp import add_xp, settings_of, xp_of
from graphs.runtime.fact_loading import LiveFacts, loads
from graphs.runtime.performer_registry import EffectContext, Outcome, performs
from tomori.servers.models import Server


@performs(AddXp)
def grant_xp(effect: AddXp, context: EffectContext) -> Outcome:
    event = context.event
    if event.member.is_bot:
        return Outcome()
    level_ups = add_xp(context.server, context.key, event.member, effect.amount, channel_id=event.channel_id)
    return Outcome(caused=level_ups)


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
