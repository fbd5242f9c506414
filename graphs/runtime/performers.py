from datetime import timedelta

from graphs.language import skipping
from graphs.language.effects import AddRole, DirectMessage, MarkPassed, Pause, PostMessage, RemoveRole, SendReply
from graphs.language.events import COMMAND_USED
from graphs.language.value_effects import ChangeValue, ClearForEveryone
from graphs.models import StoredValue, ValueDefinition
from graphs.runtime import timed_roles, value_loading
from graphs.runtime.anonymity import passage_of
from graphs.runtime.performer_registry import EffectContext, Outcome, performs
from graphs.runtime.run_state import stored_iteration
from graphs.runtime.stored_values import write_value
from tomori.discord import outbox
from tomori.discord.messages import message_body

# Importing it registers its loaders.
__all__ = ["value_loading"]


@performs(AddRole)
def add_role(effect: AddRole, context: EffectContext) -> Outcome:
    member = context.member
    if effect.seconds is None:
        timed_roles.stop_timer(context.server, member.id, effect.role)
    else:
        timed_roles.start_timer(context, effect.role, effect.seconds)
    return Outcome(outbox.add_role(context.key, context.server, member.id, effect.role, reason=context.reason))


@performs(RemoveRole)
def remove_role(effect: RemoveRole, context: EffectContext) -> Outcome:
    member = context.member
    timed_roles.stop_timer(context.server, member.id, effect.role)
    return Outcome(outbox.remove_role(context.key, context.server, member.id, effect.role, reason=context.reason))


@performs(PostMessage)
def post_message(effect: PostMessage, context: EffectContext) -> Outcome:
    about = context.event.member.id or next(iter(effect.text.ping), None)
    return Outcome(outbox.send_message(context.key, context.server, effect.channel, effect.body(), about=about))


@performs(DirectMessage)
def send_dm(effect: DirectMessage, context: EffectContext) -> Outcome:
    member = context.member
    return Outcome(outbox.send_dm(context.key, context.server, member.id, message_body(effect.text.content)))


@performs(SendReply)
def answer(effect: SendReply, context: EffectContext) -> Outcome:
    event = context.event
    if event.kind == COMMAND_USED and not context.is_after_wait:
        # Whoever runs the command sends its replies, as the answer to the interaction.
        return Outcome()
    if event.channel_id is None:
        return Outcome(skipped=skipping.NO_CHANNEL)
    body = message_body(effect.text.content, ping=effect.text.ping, reply_to=event.message_id)
    return Outcome(outbox.send_message(context.key, context.server, event.channel_id, body, about=event.member.id))


@performs(Pause)
def pause(effect: Pause, context: EffectContext) -> Outcome:
    due_at = context.at + timedelta(seconds=effect.seconds)
    context.run.waits.create(card=context.card, due_at=due_at, iteration=stored_iteration(context.iteration))
    return Outcome()


@performs(MarkPassed)
def mark_passed(effect: MarkPassed, context: EffectContext) -> Outcome:
    run = context.run
    passage = passage_of(run.version.graph_id, context.member.id, anonymous=run.anonymous)
    passage.cards[context.card] = context.at.isoformat()
    passage.save(update_fields=["cards"])
    return Outcome()


@performs(ChangeValue)
def change_value(effect: ChangeValue, context: EffectContext) -> Outcome:
    """A version that is still waiting may set a value whose name has been deleted since."""
    assert effect.result
    definitions = ValueDefinition.objects.filter(server=context.server, name=effect.value)
    if not (definition := definitions.first()) and effect.result.is_empty:
        return Outcome()
    definition = definition or definitions.create(server=context.server, name=effect.value, type=effect.result.type)
    account_id = context.member.id if definition.is_of_members else StoredValue.THE_SERVER
    write_value(definition, account_id, effect.result.value, effect.expires_at)
    return Outcome()


@performs(ClearForEveryone)
def clear_for_everyone(effect: ClearForEveryone, context: EffectContext) -> Outcome:
    StoredValue.objects.filter(definition__server=context.server, definition__name=effect.value).delete()
    return Outcome()
