"""What is kept about a message that a graph has posted: whom it was for, and what its buttons and menu offer."""

from datetime import timedelta

from django.db.models import Q
from django.utils import timezone

from graphs.language import events
from graphs.language.message_effects import EditMessage, SendsText
from graphs.models import Panel, PostedMessage, StoredValue
from graphs.runtime.listening import versions_by_event
from graphs.runtime.stored_values import definitions_of
from tomori.core.database import delete_in_batches
from tomori.discord import provisional_ids
from tomori.discord.events import MessageDeleted
from tomori.servers.configuration import Configuration, configurations_of

# Discord's app drops a private message when it restarts.
KEEP_PRIVATE = timedelta(days=30)
# The "Message deleted" runs of a message can still read its values.
KEEP_VALUES_OF_DELETED = timedelta(minutes=10)
WITH_POSTED_MESSAGES = {events.BUTTON_PRESSED, events.MENU_CHOSEN, events.PANEL}


def note_components(effect: SendsText, graph_id: int, *, addressee: int | None = None, private: bool = False) -> None:
    """An edit keeps the message's addressee."""
    if isinstance(effect, EditMessage) and effect.removes_components and not effect.has_components:
        # At once, since Discord shows the buttons until the edit arrives.
        PostedMessage.objects.filter(pk=effect.message_id).delete()
    if effect.has_components:
        menu = effect.menu and {
            "name": effect.menu.name,
            "options": dict(effect.menu.options),
            "most": effect.menu.most,
        }
        offers = {"graph_id": graph_id, "buttons": [each.name for each in effect.buttons if not each.url], "menu": menu}
        first = offers | {"addressee": addressee or None, "is_private": private}
        PostedMessage.objects.update_or_create(pk=effect.message_id, defaults=offers, create_defaults=first)


def _keeps_anything(configuration: Configuration) -> bool:
    has_values = any(name.startswith("message.") for name in configuration.get(definitions_of))
    return has_values or bool(configuration.get(versions_by_event).keys() & WITH_POSTED_MESSAGES)


def note_deletions(deletions: list[MessageDeleted]) -> None:
    configurations = configurations_of({each.server_id for each in deletions if each.server_id})
    keeping = {pk for pk, each in configurations.items() if _keeps_anything(each)}
    if not (ids := [each.id for each in deletions if each.server_id in keeping]):
        return
    ids += provisional_ids.own_message_ids(ids).values()
    PostedMessage.objects.filter(pk__in=ids).delete()
    Panel.objects.filter(message_id__in=ids).update(message_id=None, is_stale=True)
    forget_at = timezone.now() + KEEP_VALUES_OF_DELETED
    values = StoredValue.objects.filter(account_id__in=ids, definition__name__startswith="message.")
    values.filter(Q(expires_at=None) | Q(expires_at__gt=forget_at)).update(expires_at=forget_at)


def doubt_panels(server_ids: list[int]) -> None:
    """One may have been deleted while the bot was away. Editing it will tell."""
    Panel.objects.filter(server__in=server_ids).update(fingerprint="", is_stale=True)


def prune() -> None:
    delete_in_batches(PostedMessage.objects.filter(is_private=True, created_at__lt=timezone.now() - KEEP_PRIVATE))
