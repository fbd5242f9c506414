"""Decides whether a line gets a turn, and where in its channel's queue. All of it runs under the channel's lock."""

from datetime import timedelta

from django.utils import translation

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
# An interrupted answer starts again after this long, so that a run of quick messages costs one more model call.
PAUSE = timedelta(seconds=1.5)
# Others in the channel wait during a pause, so one person can extend it only this often.
MAX_PAUSES = 8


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
        if turn.profile != profile:
            turns.resume_replaced(turn)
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
        turn.state, turn.message, turn.place = State.INTERRUPTED, "", latest.place
        turn.save()
    elif latest and (latest != waiting[0] or latest.interruptions < MAX_INTERRUPTIONS or turns.is_paused(latest)):
        _replace(latest, turn, is_first=latest == waiting[0])
    else:
        if is_follow_up:
            # This turn goes next, but cannot be interrupted or followed up, so that other people are answered too.
            turn.place, turn.interruptions = waiting[0].place, MAX_INTERRUPTIONS + 1
        _charge_and_enqueue(turn, place)


def _replace(earlier: Turn, turn: Turn, *, is_first: bool) -> None:
    """The new turn takes the earlier one's place in the queue, and is not charged again."""
    turns.end(earlier, State.INTERRUPTED)
    replaced = Turn.objects.filter(channel_id=turn.channel_id, place=earlier.place)
    may_pause = is_first and replaced.count() <= MAX_PAUSES
    extends_a_pause = may_pause and turns.is_paused(earlier)
    turn.place, turn.heard_before_at = earlier.place, earlier.heard_before_at
    turn.interruptions = earlier.interruptions + (is_first and not extends_a_pause)
    turns.enqueue(turn, after=PAUSE if may_pause else timedelta())


def _charge_and_enqueue(turn: Turn, place: Place) -> None:
    with translation.override(language_of(place.server)):
        try:
            if turn.pk is None:
                charge(turn, place.chat)
        except OverTheLimit as refusal:
            turn.state, turn.message = State.REFUSED, ""
            turn.save()
            send_reply(turn, str(refusal))
        else:
            turns.enqueue(turn)
