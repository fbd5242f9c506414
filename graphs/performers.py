from datetime import timedelta

from graphs import skipping, timed_roles
from graphs.anonymity import passage_of
from graphs.effects import AddRole, Answer, DirectMessage, MarkPassed, Pause, PostMessage, RemoveRole
from graphs.events import COMMAND_USED
from graphs.performing import Occasion, Outcome, performs
from tomori.discord import outbox
from tomori.discord.messages import message_body


@performs(AddRole)
def add_role(effect: AddRole, occasion: Occasion) -> Outcome:
    member = occasion.event.member
    if effect.seconds is None:
        timed_roles.stop_timer(occasion.server, member.id, effect.role)
    else:
        timed_roles.start_timer(occasion, effect.role, effect.seconds)
    return Outcome(outbox.add_role(occasion.key, occasion.server, member.id, effect.role, reason=occasion.reason))


@performs(RemoveRole)
def remove_role(effect: RemoveRole, occasion: Occasion) -> Outcome:
    member = occasion.event.member
    timed_roles.stop_timer(occasion.server, member.id, effect.role)
    return Outcome(outbox.remove_role(occasion.key, occasion.server, member.id, effect.role, reason=occasion.reason))


@performs(PostMessage)
def post_message(effect: PostMessage, occasion: Occasion) -> Outcome:
    about = occasion.event.member.id
    return Outcome(outbox.send_message(occasion.key, occasion.server, effect.channel, effect.body(), about=about))


@performs(DirectMessage)
def send_dm(effect: DirectMessage, occasion: Occasion) -> Outcome:
    member = occasion.event.member
    return Outcome(outbox.send_dm(occasion.key, occasion.server, member.id, message_body(effect.text.content)))


@performs(Answer)
def answer(effect: Answer, occasion: Occasion) -> Outcome:
    event = occasion.event
    if event.kind == COMMAND_USED:
        # Whoever runs the command sends its replies, as the answer to the interaction.
        return Outcome()
    if event.channel_id is None:
        return Outcome(skipped=skipping.NO_CHANNEL)
    body = message_body(effect.text.content, ping=effect.text.ping, reply_to=event.message_id)
    return Outcome(outbox.send_message(occasion.key, occasion.server, event.channel_id, body, about=event.member.id))


@performs(Pause)
def pause(effect: Pause, occasion: Occasion) -> Outcome:
    occasion.run.waits.create(card=occasion.card, due_at=occasion.at + timedelta(seconds=effect.seconds))
    return Outcome()


@performs(MarkPassed)
def mark_passed(effect: MarkPassed, occasion: Occasion) -> Outcome:
    run = occasion.run
    passage = passage_of(run.version.graph_id, occasion.event.member.id, anonymous=run.anonymous)
    passage.cards[occasion.card] = occasion.at.isoformat()
    passage.save(update_fields=["cards"])
    return Outcome()
