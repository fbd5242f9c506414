from datetime import datetime

from django.contrib import messages
from django.db.models import Q
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from memory.chat.forms import BlockForm, ChannelPersonaForm, ChatSettingsForm
from memory.chat.models import ChannelPersona, Turn
from memory.chat.paying import why_chat_has_no_model
from memory.chat.places import block_fingerprint
from tomori.discord.models import OutboxItem
from tomori.saving.forms import one_save_at_a_time
from tomori.servers.access import editable_server_for, may_edit, require_edit, server_for
from tomori.servers.models import Channel, Server
from tomori.web.forms import posted
from tomori.web.pages import SignedInRequest

SHOWN_FAILURES = 10


@one_save_at_a_time
def chat_settings(request: SignedInRequest, server_id: int) -> HttpResponse:
    server = server_for(request.user, server_id)
    if request.method == "POST":
        require_edit(request.user, server)
    kind = next((name for name in ("account", "channel") if name in request.POST), "settings")
    sent = {kind: posted(request)}
    form, block_form = ChatSettingsForm(sent.get("settings"), server, request), BlockForm(sent.get("account"), server)
    channel_form = ChannelPersonaForm(sent.get("channel"), server)
    if channel_form.is_valid():
        chosen = channel_form.cleaned_data
        server.channel_personas.update_or_create(channel_id=chosen["channel"], defaults={"persona": chosen["speaker"]})
        messages.success(request, _("Saved."))
        return redirect("chat_settings", server.pk)
    if form.is_valid():
        form.save()
        form.record_author()
        messages.success(request, _("Saved."))
        return redirect("chat_settings", server.pk)
    if block_form.is_valid():
        account_id, name = block_form.cleaned_data["account"]
        server.chat_blocks.update_or_create(
            fingerprint=block_fingerprint(account_id), defaults={"account_id": account_id, "name": name}
        )
        messages.success(request, _("Chat now ignores %(name)s.") % {"name": name or account_id})
        return redirect("chat_settings", server.pk)
    context = {
        "server": server,
        "can_edit": may_edit(request.user, server),
        "form": form,
        "block_form": block_form,
        "channel_form": channel_form,
        "channel_personas": _channel_personas(server),
        "blocks": server.chat_blocks.order_by("name", "pk"),
        "failures": _failures(server),
        "trouble": why_chat_has_no_model(server),
    }
    return render(request, "chat/settings.html", context)


def _channel_personas(server: Server) -> list[tuple[Channel, ChannelPersona]]:
    ours = server.channel_personas.filter(Q(persona=None) | Q(persona__team=server.team_id))
    chosen = {each.channel_id: each for each in ours.select_related("persona")}
    channels = server.channels.filter(pk__in=chosen, deleted=False).order_by("position", "pk")
    return [(each, chosen[each.pk]) for each in channels]


def _failures(server: Server) -> list[tuple[datetime, Channel | None, str]]:
    """The newest answers that the model could not give, or that Discord would not take."""
    turns = server.chat_turns.filter(state=Turn.State.FAILED).order_by("-pk")[:SHOWN_FAILURES]
    refused = server.outbox.filter(key__startswith="chat:", state=OutboxItem.State.FAILED).order_by("-pk")
    advice = _("Discord refused the answer (%(error)s). Check that the bot may send messages in that channel.")
    found = [(turn.created_at, turn.channel_id, turn.error or _("The cause was not kept.")) for turn in turns] + [
        (effect.created_at, int(effect.lane.removeprefix("channel:")), advice % {"error": effect.error})
        for effect in refused[:SHOWN_FAILURES]
    ]
    channels = server.channels.in_bulk({channel_id for _at, channel_id, _error in found})
    return [(at, channels.get(channel_id), error) for at, channel_id, error in sorted(found, reverse=True)]


@require_POST
def unblock(request: SignedInRequest, server_id: int, block_id: int) -> HttpResponse:
    get_object_or_404(editable_server_for(request.user, server_id).chat_blocks, pk=block_id).delete()
    return redirect("chat_settings", server_id)


@require_POST
def remove_channel_persona(request: SignedInRequest, server_id: int, choice_id: int) -> HttpResponse:
    get_object_or_404(editable_server_for(request.user, server_id).channel_personas, pk=choice_id).delete()
    return redirect("chat_settings", server_id)
