from datetime import timedelta

from django.utils import timezone

from graphs import timed_roles
from graphs.anonymity import passage_of
from graphs.effects import AddRole, Answer, DirectMessage, MarkPassed, Pause, PostMessage, RemoveRole
from graphs.events import COMMAND_USED
from graphs.performing import Occasion, Outcome, performs
from graphs.runs import OPTED_OUT
from tomori.accounts.models import HostAccount
from tomori.discord import outbox
from tomori.discord.messages import message_body


@performs(AddRole)
def add_role(effect: AddRole, occasion: Occasion) -> Outcome:
    member = occasion.event.member
    if effect.seconds is None:
        timed_roles.stop_timer(occasion.server, member.id, effect.role)
    elif not timed_roles.start_timer(occasion, effect.role, effect.seconds):
        return Outcome(skipped="held_for_good")
    return Outcome(outbox.add_role(occasion.key, occasion.server, member.id, effect.role, reason=occasion.reason))


@performs(RemoveRole)
def remove_role(effect: RemoveRole, occasion: Occasion) -> Outcome:
    member = occasion.event.member
    timed_roles.mark_taken(occasion.server, member.id, effect.role)
    return Outcome(outbox.remove_role(occasion.key, occasion.server, member.id, effect.role, reason=occasion.reason))


@performs(PostMessage)
def post_message(effect: PostMessage, occasion: Occasion) -> Outcome:
    about = occasion.event.member.id
    return Outcome(outbox.send_message(occasion.key, occasion.server, effect.channel, effect.body(), about=about))


@performs(DirectMessage)
def send_dm(effect: DirectMessage, occasion: Occasion) -> Outcome:
    member = occasion.event.member
    if HostAccount.objects.filter(pk=member.id, accepts_reward_dms=False).exists():
        return Outcome(skipped=OPTED_OUT)
    return Outcome(outbox.send_dm(occasion.key, occasion.server, member.id, message_body(effect.text.content)))


@performs(Answer)
def answer(effect: Answer, occasion: Occasion) -> Outcome:
    event = occasion.event
    if event.kind == COMMAND_USED:
        # Whoever runs the command sends its replies, as the answer to the interaction.
        return Outcome()
    if event.channel_id is None:
        return Outcome(skipped="no_channel")
    body = message_body(effect.text.content, ping=effect.text.ping, reply_to=event.message_id)
    return Outcome(outbox.send_message(occasion.key, occasion.server, event.channel_id, body, about=event.member.id))


@performs(Pause)
def pause(effect: Pause, occasion: Occasion) -> Outcome:
    occasion.run.waits.create(card=occasion.card, due_at=timezone.now() + timedelta(seconds=effect.seconds))
    return Outcome()


@performs(MarkPassed)
def mark_passed(effect: MarkPassed, occasion: Occasion) -> Outcome:
    run = occasion.run
    passage = passage_of(run.version.graph_id, occasion.event.member.id, anonymous=run.anonymous)
    passage.cards[occasion.card] = timezone.now().isoformat()
    passage.save(update_fields=["cards"])
    return Outcome()
