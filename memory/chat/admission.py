"""Decides whether a line gets a turn, and where in its channel's queue. All of it runs under the channel's lock."""

from django.utils import timezone, translation

from memory.chat import turns, undo
from memory.chat.allowances import OverTheLimit, charge
from memory.chat.models import Turn
from memory.chat.places import Place, place_of
from memory.chat.replies import language_of, send_reply
from memory.models import Profile
from memory.profiles import import_once, note_heard, profile_of
from proxy.outcomes import Resolved
from proxy.packing import pack
from tomori.accounts.models import Privacy

State = Turn.State

MAX_INTERRUPTIONS = 3


def consider(resolved: Resolved) -> None:
    message, speaker = resolved.message, resolved.speaker
    place = place_of(message.server_id)
    earlier = Turn.objects.filter(line_id=resolved.line_id).first()
    if place is None or (earlier and (earlier.message_id == message.id or not speaker.is_proxied)):
        return
    privacy = place.privacy_of(speaker)
    if privacy == Privacy.FULL or not place.chats_in(message.channel_id):
        if earlier:
            turns.retract(earlier.message_id)
        return
    is_addressed = place.is_addressed(resolved)
    profile = _profile(resolved, is_addressed=is_addressed)
    if profile and resolved.introduction and place.server:
        import_once(profile, resolved.introduction, place.server, privacy)
    turn = earlier or Turn(line_id=resolved.line_id, place=resolved.line_id)
    turn.heard_before_at = note_heard(profile) if profile else None
    if earlier and not _reassign(earlier, profile, privacy):
        turn.message_id, turn.profile = message.id, profile
        turn.save()
        return
    turn.server, turn.channel_id, turn.account_id = place.server, message.channel_id, speaker.account_id
    turn.message_id, turn.message, turn.profile = message.id, pack(message), profile
    _queue(turn, place, is_addressed=is_addressed)


def _profile(resolved: Resolved, *, is_addressed: bool) -> Profile | None:
    """An account that never talks to the bot gets no profile."""
    if is_addressed or resolved.speaker.is_proxied:
        return profile_of(resolved.speaker)
    return Profile.objects.filter(account_id=resolved.speaker.account_id).first()


def _reassign(turn: Turn, profile: Profile | None, privacy: Privacy) -> bool:
    """Handles a line that turns out to be another speaker's.

    Returns whether it can still be answered for that speaker.
    """
    if turns.cancel(turn):
        return True
    if turn.state == State.DROPPED or (turn.state == State.INTERRUPTED and turn.profile != profile):
        return True
    if profile and privacy == Privacy.MINIMAL:
        undo.move_to(turn, profile)
    else:
        undo.undo_all(turn)
    return False


def _queue(turn: Turn, place: Place, *, is_addressed: bool) -> None:
    waiting = list(turns.open_turns(turn.channel_id))
    theirs = [each for each in waiting if turn.profile and each.profile_id == turn.profile.pk]
    latest = theirs[-1] if theirs else None
    is_follow_up = bool(theirs) and theirs[0] == waiting[0] and theirs[0].interruptions <= MAX_INTERRUPTIONS
    if not is_addressed and not is_follow_up:
        return
    if latest and latest.line_id > turn.line_id:
        # Reposts can be verified out of order. The newer one's answer covers this one too.
        turn.state, turn.message = State.INTERRUPTED, ""
        turn.save()
    elif latest and (latest != waiting[0] or latest.interruptions < MAX_INTERRUPTIONS):
        turns.end(latest, State.INTERRUPTED)
        turn.place, turn.heard_before_at = latest.place, latest.heard_before_at
        turn.interruptions = latest.interruptions + (latest == waiting[0])
        _enqueue(turn)
    else:
        if is_follow_up:
            # This turn goes next, but cannot be interrupted or followed up, so that other people are answered too.
            turn.place, turn.interruptions = waiting[0].place, MAX_INTERRUPTIONS + 1
        _charge_and_enqueue(turn, place, is_follow_up=is_follow_up)


def _charge_and_enqueue(turn: Turn, place: Place, *, is_follow_up: bool) -> None:
    with translation.override(language_of(place.server)):
        try:
            if turn.pk is None:
                charge(turn, place.chat, is_follow_up=is_follow_up)
        except OverTheLimit as refusal:
            turn.state, turn.message = State.REFUSED, ""
            turn.save()
            send_reply(turn, str(refusal))
        else:
            _enqueue(turn)


def _enqueue(turn: Turn) -> None:
    turn.state, turn.queued_at, turn.error, turn.lease_until = State.QUEUED, timezone.now(), "", None
    turn.save()
    turns.wake_channel(turn.channel_id)
