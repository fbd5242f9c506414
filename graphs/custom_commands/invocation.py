"""One use of a custom command: the role gate, the cooldown, then the reply or the graph."""

from contextlib import nullcontext
from dataclasses import replace
from datetime import timedelta
from math import ceil
from typing import Any

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from graphs.custom_commands import use_log
from graphs.custom_commands.models import CustomCommand, LastUse
from graphs.custom_commands.options import rules_of, values_of
from graphs.language.effects import Effect
from graphs.language.events import COMMAND_USED, Event, Situation
from graphs.language.facts import COMMAND_RULES, Facts
from graphs.language.message_effects import Embed, SendReply
from graphs.language.placeholders import fill_messages, fill_title
from graphs.models import CommandUse
from graphs.runtime import answers, live
from graphs.runtime.anonymity import pseudonym
from graphs.runtime.fact_loading import LiveFacts
from tomori.core.errors import NotAllowed, Refused
from tomori.discord.events import CommandUsed, Member
from tomori.discord.slash import Reply
from tomori.servers.configuration import configuration_of, lock_server

Outcome = CommandUse.Outcome


def answer(command: CustomCommand, call: CommandUsed) -> Reply:
    _pass_gate(command, call.member)
    # Before the transaction, since the first date takes a while to read.
    values = _read_options(command, call)
    # A plain reply writes nothing, and a transaction would make it wait for SQLite's writer.
    with transaction.atomic() if command.graph_id or command.cooldown_seconds else nullcontext():
        result = _run(command, call, values)
    if not command.graph_id:
        use_log.note(command, call.member, Outcome.ANSWERED, options=values)
    # A refusal is raised after the transaction, so that the run log keeps the reason.
    return answers.reply_for(result, call.member)


def _run(command: CustomCommand, call: CommandUsed, values: dict[str, Any]) -> live.InteractionResult:
    configuration = lock_server(command.server_id) if command.graph_id else configuration_of(command.server_id)
    cooldown = _start_cooldown(command, call.member)
    read = LiveFacts(configuration, call.member, loaded={COMMAND_RULES: rules_of(command)})
    situation = Situation(Event(COMMAND_USED, call.member, values, call.channel_id), Facts(read, timezone.now()))
    if command.graph:
        key, anonymous = f"command:{call.id}", command.anonymous
        result = live.run_command(
            command.graph, key, call.member, values, channel_id=call.channel_id, anonymous=anonymous
        )
    else:
        replies = [SendReply(text) for text in fill_messages(command.reply, situation)]
        result = live.InteractionResult([each for each in replies if not each.is_empty])
    if result.is_refused and cooldown:
        cooldown.delete()
    return replace(result, answers=[_in_the_commands_style(command, each, situation) for each in result.answers])


def _pass_gate(command: CustomCommand, member: Member) -> None:
    if refusal := rules_of(command).refusal(member.role_ids, lambda role_id: f"<@&{role_id}>"):
        blocking = [role_id for role_id in command.blocked_roles if role_id in member.role_ids]
        outcome = Outcome.BLOCKED_ROLE if blocking else Outcome.MISSING_ROLE
        use_log.note(command, member, outcome, role_ids=blocking or command.allowed_roles)
        raise NotAllowed(refusal)


def _read_options(command: CustomCommand, call: CommandUsed) -> dict[str, Any]:
    try:
        return values_of(command, call)
    except Refused:
        use_log.note(command, call.member, Outcome.UNREADABLE_OPTION)
        raise


def _start_cooldown(command: CustomCommand, member: Member) -> LastUse | None:
    if not command.cooldown_seconds:
        return None
    now, cooldown = timezone.now(), timedelta(seconds=command.cooldown_seconds)
    last, is_first = LastUse.objects.select_for_update().get_or_create(
        command=command, account_id=_who_waits(command, member), defaults={"at": now}
    )
    if not is_first and now < last.at + cooldown:
        use_log.note(command, member, Outcome.COOLDOWN)
        # Discord draws this as "in 5 minutes", in the member's language.
        when = f"<t:{ceil((last.at + cooldown).timestamp())}:R>"
        raise Refused(_("This command is cooling down. You can use it again %(when)s.") % {"when": when})
    last.at = now
    last.save(update_fields=["at"])
    return last


def _who_waits(command: CustomCommand, member: Member) -> int:
    if command.cooldown_is_shared:
        return LastUse.EVERYONE
    return pseudonym(f"cooldown:{command.pk}", member.id) if command.anonymous else member.id


def _in_the_commands_style(command: CustomCommand, answer: Effect, situation: Situation) -> Effect:
    if not (command.embed and isinstance(answer, SendReply) and answer.embed is None):
        return answer
    return replace(answer, embed=Embed(fill_title(command.embed_title, situation), int(command.embed_color[1:], 16)))
