from graphs.levels.cards import AddXp
from graphs.levels.xp import add_xp, settings_of, xp_of
from graphs.performing import Occasion, Outcome, finds_facts, performs
from tomori.servers.models import Server


@performs(AddXp)
def grant_xp(effect: AddXp, occasion: Occasion) -> Outcome:
    event = occasion.event
    if event.member.is_bot:
        return Outcome()
    level_ups = add_xp(occasion.server, occasion.key, event.member, effect.amount, channel_id=event.channel_id)
    return Outcome(caused=level_ups)


@finds_facts
def standing(server: Server, account_id: int) -> dict[str, int]:
    xp = xp_of(server, account_id)
    return {"xp": xp, "level": settings_of(server).curve.level_at(xp)}
