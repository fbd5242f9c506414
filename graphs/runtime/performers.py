from datetime import timedelta

from graphs.language import skipping
from graphs.language.effects import AddRole, DirectMessage, MarkPassed, Pause, PostMessage, RemoveRole, SendReply
from graphs.language.events import COMMAND_USED
from graphs.runtime import timed_roles
from graphs.runtime.anonymity import passage_of
from graphs.runtime.performer_registry import EffectContext, Outcome, performs
from tomori.discord import outbox
from tomori.discord.messages import message_body


@performs(AddRole)
def add_role(effect: AddRole, context: EffectContext) -> Outcome:
    member = context.event.member
    if effect.seconds is None:
        timed_roles.stop_timer(context.server, member.id, effect.role)
    else:
        timed_roles.start_timer(context, effect.role, effect.seconds)
    return Outcome(outbox.add_role(context.key, context.server, member.id, effect.role, reason=context.reason))


@performs(RemoveRole)
def remove_role(effect: RemoveRole, context: EffectContext) -> Outcome:
    member = context.event.member
    timed_roles.stop_timer(context.server, member.id, effect.role)
    return Outcome(outbox.remove_role(context.key, context.server, member.id, effect.role, reason=context.reason))


@performs(PostMessage)
def post_message(effect: PostMessage, context: EffectContext) -> Outcome:
    about = context.event.member.id
    return Outcome(outbox.send_message(context.key, context.server, effect.channel, effect.body(), about=about))


@performs(DirectMessage)
def send_dm(effect: DirectMessage, context: EffectContext) -> Outcome:
    member = context.event.member
    return Outcome(outbox.send_dm(context.key, context.server, member.id, message_body(effect.text.content)))


@performs(SendReply)
def answer(effect: SendReply, context: EffectContext) -> Outcome:
    event = context.event
    if event.kind == COMMAND_USED:
        # Whoever runs the command sends its replies, as the answer to the interaction.
        return Outcome()
    if event.channel_id is None:
        return Outcome(skipped=skipping.NO_CHANNEL)
    body = message_body(effect.text.content, ping=effect.text.ping, reply_to=event.message_id)
    return Outcome(outbox.send_message(context.key, context.server, event.channel_id, body, about=event.member.id))


@performs(Pause)
def pause(effect: Pause, context: EffectContext) -> Outcome:
    context.run.waits.create(card=context.card, due_at=context.at + timedelta(seconds=effect.seconds))
    return Outcome()


@performs(MarkPassed)
def mark_passed(effect: MarkPassed, context: EffectContext) -> Outcome:
    run = context.run
    passage = passage_of(run.version.graph_id, context.event.member.id, anonymous=run.anonymous)
    passage.cards[context.card] = context.at.isoformat()
    passage.save(update_fields=["cards"])
    return Outcome()
