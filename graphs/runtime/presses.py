"""Answers a button, a menu or a form. Its id only says where to look: what may be pressed is in the database."""

import re
from dataclasses import dataclass, replace
from functools import partial
from hmac import compare_digest
from typing import Any

from django.db import transaction
from django.utils.translation import gettext as _

from graphs.cards.interactions import ADDRESSEE, FormSubmitted, Named, ShowForm
from graphs.document.values import Mention, ValueType
from graphs.engine import runner
from graphs.language import events
from graphs.language.events import ON_PRIVATE_MESSAGE, Event
from graphs.language.facts import COMMAND_RULES
from graphs.language.message_effects import COMPONENT_PREFIX
from graphs.language.samples import TEXT
from graphs.models import GraphVersion, PostedMessage, SavedGraph
from graphs.runtime import answers, live
from graphs.runtime.fact_loading import LiveFacts
from graphs.runtime.listening import versions_by_event
from graphs.runtime.live_graphs import graph_in
from tomori.core.errors import Refused
from tomori.discord import provisional_ids
from tomori.discord.components import ComponentHandler
from tomori.discord.events import ComponentUsed, Member
from tomori.discord.slash import Reply
from tomori.servers.configuration import Configuration, configuration_of, lock_server

CUSTOM_ID = re.compile(
    rf"({COMPONENT_PREFIX}|{answers.FORM_PREFIX}):([0-9a-f]{{1,15}}|[0-7][0-9a-f]{{15}}):([\w-]+)(:\w+)?"
)


@dataclass(frozen=True)
class Press:
    server_id: int
    graph_id: int
    kind: str
    name: str
    values: dict[str, Any]
    message_id: int | None


def find_handler(use: ComponentUsed) -> ComponentHandler | None:
    if not (parts := CUSTOM_ID.fullmatch(use.custom_id)):
        return None
    press = (_pressed if parts[1] == COMPONENT_PREFIX else _submitted)(use, int(parts[2], 16), parts[3])
    if press is None or use.server_id not in (None, press.server_id):
        return None
    version, triggers = _handlers(press, configuration_of(press.server_id))
    if version is None:
        return None
    graph = graph_in(version)
    opens_form = any(
        graph.by_id[each].type == ShowForm.type for each in graph.reached_from(card.id for card in triggers)
    )
    return ComponentHandler(partial(_answer, press), opens_form=opens_form)


def _pressed(use: ComponentUsed, message_id: int, name: str) -> Press | None:
    posted = PostedMessage.objects.filter(pk=message_id).select_related("graph").first()
    # An answer can be pressed before its id has been stored.
    discord_id = provisional_ids.discord_ids([message_id]).get(message_id, message_id) or use.message_id
    if posted is None or discord_id != use.message_id or use.answers is not None:
        return None
    values = _about_the_message(posted, use)
    press = Press(posted.graph.server_id, posted.graph_id, events.BUTTON_PRESSED, name, values, message_id)
    if use.chosen is None:
        return press if name in posted.buttons else None
    menu, chosen = posted.menu, list(dict.fromkeys(use.chosen))
    if not (
        menu and menu["name"] == name and 0 < len(chosen) <= menu["most"] and set(chosen) <= menu["options"].keys()
    ):
        return None
    labels = tuple(menu["options"][each] for each in chosen)
    roles = tuple(Mention(each, f"@{menu['options'][each]}") for each in chosen if each.startswith("<@&"))
    values |= {"choice": labels[0], "choices": labels, "role": roles[0] if roles else None, "roles": roles}
    return replace(press, kind=events.MENU_CHOSEN)


def _about_the_message(posted: PostedMessage | None, use: ComponentUsed) -> dict[str, Any]:
    addressee = Mention.of(ValueType.MEMBER, posted.addressee) if posted and posted.addressee else None
    return {ADDRESSEE: addressee} | ({ON_PRIVATE_MESSAGE: True} if use.is_message_private else {})


def _submitted(use: ComponentUsed, graph_id: int, name: str) -> Press | None:
    """Only someone to whom the form was shown has its id."""
    expected = answers.form_id(graph_id, name, use.member.id)
    if use.answers is None or not compare_digest(use.custom_id.encode(), expected.encode()):
        return None
    if (server_id := SavedGraph.objects.filter(pk=graph_id).values_list("server", flat=True).first()) is None:
        return None
    message_id = use.message_id and provisional_ids.own_message_ids([use.message_id]).get(
        use.message_id, use.message_id
    )
    posted = PostedMessage.objects.filter(pk=message_id).first() if message_id else None
    return Press(server_id, graph_id, events.FORM_SUBMITTED, name, _about_the_message(posted, use), message_id)


def _handlers(press: Press, configuration: Configuration) -> tuple[GraphVersion | None, list[Named]]:
    for version in configuration.get(versions_by_event).get(press.kind, ()):
        triggers = runner.compiled(graph_in(version)).triggers[press.kind] if version.graph_id == press.graph_id else []
        if named := [each for each in triggers if isinstance(each, Named) and each.name == press.name]:
            return version, named
    return None, []


def _answer(press: Press, use: ComponentUsed) -> Reply:
    with transaction.atomic():
        configuration = lock_server(press.server_id)
        version, triggers = _handlers(press, configuration)
        member = use.member if use.server_id else _in_the_server(use.member, configuration)
        if version is None or member is None:
            raise Refused(_("Sorry, this is no longer in use."))
        values = {TEXT: press.name, **press.values, **_answers_to(triggers[0], use)}
        event = Event(press.kind, member, values, use.channel_id, press.message_id, press.name)
        if all(refusals := [each.refusal(event) for each in triggers]):
            raise Refused(refusals[0])
        rules = graph_in(version).kind == "command" and LiveFacts(configuration, graph_id=press.graph_id)(COMMAND_RULES)
        result = live.run_interaction(
            configuration, version, f"press:{use.id}", event, anonymous=bool(rules and rules.anonymous)
        )
    # Outside the transaction, so that the run log keeps the reason for a refusal.
    return answers.reply_for(result, member, is_press=use.message_id is not None, private=bool(rules and rules.private))


def _answers_to(trigger: Named, use: ComponentUsed) -> dict[str, str]:
    """The form may have changed while it was open."""
    given = use.answers or {}
    return {name: given.get(name, "") for name in trigger.own_names()} if isinstance(trigger, FormSubmitted) else {}


def _in_the_server(member: Member, configuration: Configuration) -> Member | None:
    """For a press in a DM."""
    row = configuration.server.members.filter(account_id=member.id).first()
    return Member.from_row(row) if row else None
