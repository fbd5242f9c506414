"""Saving, correcting and deleting server notes. Each returns what it changed, or raises `Refused`."""

from copy import copy

from django.db import transaction
from django.db.models import Q
from django.utils.translation import gettext as _

from memory.models import ServerNote
from memory.notes import notes_for
from memory.reach import Reach
from memory.subjects import people_named_in
from memory.writing import Change, checked_text, fact_key
from proxy.message_text import MENTION
from proxy.models import SystemMember
from proxy.speakers import Speaker
from tomori.core.errors import Refused
from tomori.servers.models import Server

MAX_NOTES = 100


class NamesSomeone(Refused):
    """An admin may overrule this one."""


def checked_note(text: object, server: Server, *, allow_names: bool = False) -> str:
    line = checked_text(text)
    if MENTION.search(line):
        raise Refused(_("A server note cannot be about a person."))
    if not allow_names and (named := people_named_in(line, server)):
        message = _("A server note cannot be about a person, and “%(name)s” is someone's name here.")
        raise NamesSomeone(message % {"name": named[0].written})
    return line


@transaction.atomic
def add_note(
    server: Server, text: str, *, channel_id: int | None = None, by: Speaker | None = None, allow_names: bool = False
) -> list[Change]:
    """With no `channel_id` it is for the whole server, and with no `by` it is the team's."""
    note = ServerNote(server=server, text=checked_note(text, server, allow_names=allow_names), channel_id=channel_id)
    note.account_id, note.member = _writer(by)
    _lock(server)
    # The team's note is saved even if a member's says the same, since that member can delete theirs.
    known = notes_for(server, channel_id) if by else server.notes.filter(account_id=None, corrects=None)
    if any(fact_key(each.text) == fact_key(note.text) and each.reach.covers(note.reach) for each in known):
        return []
    if server.notes.filter(corrects=None).count() >= MAX_NOTES:
        raise Refused(_("A server has at most %(limit)d notes. Delete one first.") % {"limit": MAX_NOTES})
    note.save()
    return [Change(None, note)]


@transaction.atomic
def correct_note(
    note: ServerNote, text: str, reach: Reach, *, by: Speaker | None = None, allow_names: bool = False
) -> list[Change]:
    """The new text's reach is no wider than the old text's, and no wider than `reach`."""
    versions = _versions(note)
    if (before := next((each for each in versions if each == note), None)) is None:
        raise Refused(_("That memory no longer exists."))
    if by:
        _require_unchanged(note, versions)
    if checked_text(text) == before.text:
        return []
    after = copy(before)
    after.text = checked_note(text, note.server, allow_names=allow_names)
    after.channel_id = before.channel_id or reach.channel_id
    after.account_id, after.member = _writer(by)
    if (after.account_id, after.member_id, after.reach) == (before.account_id, before.member_id, before.reach):
        after.save()
        return [Change(before, after)]
    after.pk, after.corrects_id = None, before.first_id
    after.save(force_insert=True)
    return [Change(None, after), *_delete([each for each in versions if each.corrects_id and after.replaces(each)])]


@transaction.atomic
def delete_note(note: ServerNote, *, by: Speaker | None = None) -> list[Change]:
    """Also deletes the texts that the note replaced, which would otherwise be used again, and their corrections."""
    versions = _versions(note)
    if by:
        _require_unchanged(note, versions)
    gone = [each for each in versions if each == note or note.replaces(each)]
    return _delete(versions if any(each.corrects_id is None for each in gone) else gone)


@transaction.atomic
def save_for_team(note: ServerNote, text: str, *, in_whole_server: bool, allow_names: bool) -> None:
    """An edit in the dashboard keeps the note's reach, unless the team widens it."""
    changes = correct_note(note, text, note.reach, allow_names=allow_names)
    saved = changes[0].after if changes else note
    if saved and in_whole_server:
        ServerNote.objects.filter(pk=saved.pk).update(channel_id=None, place_is_unknown=False)


def _require_unchanged(seen: ServerNote, versions: list[ServerNote]) -> None:
    """Refuses a note that has changed, since a chat answer works from the notes as they were when it began."""
    if any(each.account_id is None and each.replaces(seen) for each in versions):
        raise Refused(_("The server's team has just edited that note, so it stays as they wrote it."))


def _writer(by: Speaker | None) -> tuple[int | None, SystemMember | None]:
    return (by.account_id, by.member) if by else (None, None)


def _lock(server: Server) -> None:
    Server.objects.select_for_update(no_key=True).get(pk=server.pk)


def _versions(note: ServerNote) -> list[ServerNote]:
    """The note's first text and all its corrections, newest first."""
    _lock(note.server)
    return list(note.server.notes.filter(Q(pk=note.first_id) | Q(corrects=note.first_id)).order_by("-pk"))


def _delete(notes: list[ServerNote]) -> list[Change]:
    ServerNote.objects.filter(pk__in=[note.pk for note in notes]).delete()
    return [Change(note, None) for note in notes]
