from datetime import timedelta

from graphs.language.effects import AddRole, MarkPassed, Pause, RemoveRole
from graphs.language.events import PANEL, SPEAKER_ID
from graphs.language.value_effects import ChangeValue, ClearForEveryone
from graphs.models import Panel, StoredValue, ValueDefinition
from graphs.runtime import message_performers, timed_roles, value_loading
from graphs.runtime.anonymity import passage_of
from graphs.runtime.listening import versions_by_event
from graphs.runtime.performer_registry import EffectContext, Outcome, performs
from graphs.runtime.run_state import stored_iteration
from graphs.runtime.stored_values import definitions_of, write_value
from proxy.models import SystemMember
from tomori.discord import outbox

# Importing them registers their performers and loaders.
__all__ = ["message_performers", "value_loading"]


@performs(AddRole)
def add_role(effect: AddRole, context: EffectContext) -> Outcome:
    member = context.member
    if effect.seconds is None:
        timed_roles.stop_timer(context, effect.role)
    else:
        timed_roles.start_timer(context, effect.role, effect.seconds)
    return Outcome(outbox.add_role(context.key, context.server, member.id, effect.role, reason=context.reason))


@performs(RemoveRole)
def remove_role(effect: RemoveRole, context: EffectContext) -> Outcome:
    member = context.member
    timed_roles.stop_timer(context, effect.role)
    return Outcome(outbox.remove_role(context.key, context.server, member.id, effect.role, reason=context.reason))


@performs(Pause)
def pause(effect: Pause, context: EffectContext) -> Outcome:
    due_at = context.at + timedelta(seconds=effect.seconds)
    context.run.waits.create(card=context.card, due_at=due_at, iteration=stored_iteration(context.iteration))
    return Outcome()


@performs(MarkPassed)
def mark_passed(effect: MarkPassed, context: EffectContext) -> Outcome:
    run = context.run
    if context.is_unpaid and not context.server.shadow_since:
        return Outcome()
    passage = passage_of(run.version.graph_id, context.member.id, anonymous=run.anonymous)
    passage.shadow_cards.pop(context.card, None)
    (passage.shadow_cards if context.is_unpaid else passage.cards)[context.card] = context.at.isoformat()
    passage.save(update_fields=["cards", "shadow_cards"])
    return Outcome()


@performs(ChangeValue)
def change_value(effect: ChangeValue, context: EffectContext) -> Outcome:
    """A version that is still waiting may set a value whose name has been deleted since."""
    assert effect.result
    if not (definition := context.configuration.get(definitions_of).get(effect.value)):
        if (
            effect.result.is_empty
            and not ValueDefinition.objects.filter(server=context.server, name=effect.value).exists()
        ):
            return Outcome()
        named = {"server": context.server, "name": effect.value}
        definition = ValueDefinition.objects.get_or_create(**named, defaults={"type": effect.result.type})[0]
    owner_id = context.member.id if definition.is_of_members else effect.owner_id
    speaker = context.event.values[SPEAKER_ID] if owner_id < 0 else None
    # Their system may have been erased during a wait.
    if speaker is None or SystemMember.objects.filter(pk=speaker).exists():
        write_value(definition, owner_id, effect.result.value, effect.expires_at, speaker)
    if owner_id == StoredValue.THE_SERVER and PANEL in context.configuration.get(versions_by_event):
        Panel.objects.filter(server=context.server, is_stale=False).update(is_stale=True)
    return Outcome()


@performs(ClearForEveryone)
def clear_for_everyone(effect: ClearForEveryone, context: EffectContext) -> Outcome:
    StoredValue.objects.filter(definition__server=context.server, definition__name=effect.value).delete()
    return Outcome()
