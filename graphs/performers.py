from graphs.effects import AddRole, DirectMessage, PostMessage
from graphs.performing import Occasion, Outcome, performs
from tomori.accounts.models import HostAccount
from tomori.discord import outbox
from tomori.discord.messages import message_body


@performs(AddRole)
def add_role(effect: AddRole, occasion: Occasion) -> Outcome:
    reason = f"Tomori: {occasion.event.kind}"
    return Outcome(outbox.add_role(occasion.key, occasion.server, occasion.event.member.id, effect.role, reason=reason))


@performs(PostMessage)
def post_message(effect: PostMessage, occasion: Occasion) -> Outcome:
    body = message_body(effect.text.content, ping=effect.text.ping)
    return Outcome(
        outbox.send_message(occasion.key, occasion.server, effect.channel, body, about=occasion.event.member.id)
    )


@performs(DirectMessage)
def send_dm(effect: DirectMessage, occasion: Occasion) -> Outcome:
    member = occasion.event.member
    if HostAccount.objects.filter(pk=member.id, accepts_reward_dms=False).exists():
        return Outcome(skipped="opted_out")
    return Outcome(outbox.send_dm(occasion.key, occasion.server, member.id, message_body(effect.text.content)))
