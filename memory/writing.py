"""Saving and correcting memories and server notes, within their limits. Each raises `Refused`, saying why."""

from django.db import transaction
from django.utils.translation import gettext as _

from memory.models import Memory, Persona, Profile, ServerNote
from memory.naming import names_of_people_in
from proxy.message_text import MENTION
from tomori.errors import Refused
from tomori.servers.models import Server
from tomori.text import storable

MAX_MEMORIES = 50
MAX_NOTES = 100
MAX_LENGTH = 500


def checked_text(text: object) -> str:
    """One line, so that it cannot pass for anything else in a list or a confirmation."""
    line = " ".join(storable(text).split()) if isinstance(text, str) else ""
    if not 0 < len(line) <= MAX_LENGTH:
        raise Refused(_("A memory needs some text, of at most %(limit)d characters.") % {"limit": MAX_LENGTH})
    return line


@transaction.atomic
def remember(
    profile: Profile,
    text: str,
    *,
    team_id: int | None,
    is_global: bool = True,
    persona: Persona | None = None,
    line_id: int | None = None,
) -> None:
    text, persona = checked_text(text), None if is_global else persona
    # One person can be answered in two channels at once.
    Profile.objects.select_for_update(no_key=True).get(pk=profile.pk)
    kept = list(profile.memories.all())
    if any(
        (each.text, each.is_global, each.persona_id, each.team_id) == (text, is_global, persona and persona.pk, team_id)
        for each in kept
    ):
        return
    if len(kept) >= MAX_MEMORIES:
        raise Refused(
            _("The bot keeps at most %(limit)d memories of one person. Forget one with `/personal memories`.")
            % {"limit": MAX_MEMORIES}
        )
    profile.memories.create(text=text, is_global=is_global, persona=persona, team_id=team_id, line_id=line_id)


def correct(memory: Memory, text: str, *, team_id: int | None) -> None:
    """The new text belongs where it was said, which decides the endpoints that may read it."""
    if not Memory.objects.filter(pk=memory.pk).update(text=checked_text(text), team_id=team_id):
        raise Refused(_("That memory no longer exists."))


def checked_note(text: object, server: Server) -> str:
    line = checked_text(text)
    named = [naming.written for naming in names_of_people_in(line, server)] + MENTION.findall(line)
    if named:
        raise Refused(
            _("A server note cannot be about a person, and “%(name)s” is someone's name here.") % {"name": named[0]}
        )
    return line


@transaction.atomic
def add_note(server: Server, text: str, *, account_id: int | None = None, line_id: int | None = None) -> None:
    text = checked_note(text, server)
    Server.objects.select_for_update(no_key=True).get(pk=server.pk)
    if server.notes.filter(text=text).exists():
        return
    if server.notes.count() >= MAX_NOTES:
        raise Refused(_("A server has at most %(limit)d notes. Delete one first.") % {"limit": MAX_NOTES})
    server.notes.create(text=text, account_id=account_id, line_id=line_id)


@transaction.atomic
def correct_note(note: ServerNote, text: str, *, account_id: int | None = None) -> None:
    if not ServerNote.objects.select_for_update().filter(pk=note.pk).first():
        raise Refused(_("That memory no longer exists."))
    note.text, note.account_id = checked_note(text, note.server), account_id
    note.save()
