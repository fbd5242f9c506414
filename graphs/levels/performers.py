from graphs.levels.cards import AddXp
from graphs.levels.curves import level_at
from graphs.levels.xp import add_xp, xp_of
from graphs.performing import Occasion, Outcome, finds_facts, performs
from tomori.servers.models import Server


@performs(AddXp)
def grant_xp(effect: AddXp, occasion: Occasion) -> Outcome:
    event = occasion.event
    return Outcome(caused=add_xp(occasion.server, event.member, effect.amount, channel_id=event.channel_id))


@finds_facts
def standing(server: Server, account_id: int) -> dict[str, int]:
    xp = xp_of(server, account_id)
    return {"xp": xp, "level": level_at(xp)}
