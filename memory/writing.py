"""Saving, correcting and forgetting personal memories. Each returns what it changed, or raises `Refused`."""

from copy import copy
from dataclasses import dataclass

from django.db import transaction
from django.utils.translation import gettext as _

from memory.models import Memory, Persona, Profile, ServerNote
from memory.reach import Reach
from tomori.accounts.privacy import withdraw_answers
from tomori.core.errors import Refused
from tomori.core.text import storable

MAX_MEMORIES = 50
MAX_LENGTH = 500


@dataclass(frozen=True)
class Change:
    """One row as it was and as it is. An addition has no `before`, and a deletion no `after`."""

    before: Memory | ServerNote | None
    after: Memory | ServerNote | None


def checked_text(text: object) -> str:
    """Makes the text one line, so that it cannot imitate another entry of a list or a confirmation."""
    line = " ".join(storable(text).split()) if isinstance(text, str) else ""
    if not 0 < len(line) <= MAX_LENGTH:
        raise Refused(_("A memory needs some text, of at most %(limit)d characters.") % {"limit": MAX_LENGTH})
    return line


def fact_key(text: str) -> str:
    """The same for two copies of one fact."""
    return " ".join(text.casefold().split()).rstrip(".!。")


@transaction.atomic
def remember(
    profile: Profile,
    text: str,
    reach: Reach,
    *,
    team_id: int | None,
    is_global: bool = True,
    persona: Persona | None = None,
) -> list[Change]:
    """Changes nothing if the same fact is already stored with a reach that covers this one."""
    text, persona = checked_text(text), None if is_global else persona
    kept = _locked_memories(profile)
    if any(
        fact_key(each.text) == fact_key(text)
        and each.reach.covers(reach)
        and team_id in (None, each.team_id)
        and (each.is_global or (not is_global and each.persona == persona))
        for each in kept
    ):
        return []
    if len(kept) >= MAX_MEMORIES:
        raise Refused(
            _("The bot keeps at most %(limit)d memories of one person. Forget one with `/personal memories`.")
            % {"limit": MAX_MEMORIES}
        )
    memory = Memory(profile=profile, text=text, is_global=is_global, persona=persona, team_id=team_id)
    memory.reach = reach
    memory.save()
    return [Change(None, memory)]


@transaction.atomic
def correct(memory: Memory, text: str, reach: Reach, *, team_id: int | None) -> list[Change]:
    """The new text's reach is no wider than the old text's or than `reach`.

    Other copies of the old text are deleted.
    """
    text, kept = checked_text(text), _locked_memories(memory.profile)
    if (before := next((each for each in kept if each == memory), None)) is None:
        raise Refused(_("That memory no longer exists."))
    if before.text == text:
        return []
    after = copy(before)
    after.text, after.reach, after.team_id = text, before.reach.within(reach), team_id
    after.save()
    return [Change(before, after), *_delete([each for each in _copies_of([before], kept) if each != before])]


@transaction.atomic
def forget(profile: Profile, memories: list[Memory] | None) -> list[Change]:
    """Deletes the memories and all other copies of the same facts. `None` forgets all of the profile's memories."""
    kept = _locked_memories(profile)
    changes = _delete(kept if memories is None else _copies_of(memories, kept))
    if changes:
        _withdraw_answers_about(profile)
    return changes


@transaction.atomic
def set_reach(profile: Profile, memories: list[Memory], reach: Reach, *, team_id: int | None) -> None:
    """Sets the reach that the owner chose.

    Choosing a server, or one of its channels, lets that team's model read the memories.
    """
    for memory in filter(memories.__contains__, _locked_memories(profile)):
        if not reach.covers(memory.reach):
            _withdraw_answers_about(profile)
        memory.reach, memory.team_id = reach, team_id if reach.server_id else memory.team_id
        memory.save()


def _locked_memories(profile: Profile) -> list[Memory]:
    # One person can be answered in two channels at once.
    Profile.objects.select_for_update(no_key=True).filter(pk=profile.pk).first()
    return list(profile.memories.order_by("pk"))


def _copies_of(memories: list[Memory], kept: list[Memory]) -> list[Memory]:
    facts = {fact_key(memory.text) for memory in memories}
    return [each for each in kept if each in memories or fact_key(each.text) in facts]


def _delete(memories: list[Memory]) -> list[Change]:
    Memory.objects.filter(pk__in=[memory.pk for memory in memories]).delete()
    return [Change(memory, None) for memory in memories]


def _withdraw_answers_about(profile: Profile) -> None:
    """The bot's earlier answers may recite what is now forgotten, or now kept out of their channel."""
    if profile.member:
        withdraw_answers(profile.member.system.accounts.values_list("pk", flat=True))
    elif profile.account_id:
        withdraw_answers([profile.account_id])
