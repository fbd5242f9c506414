from collections import defaultdict

from graphs.levels.catching_up import plan_catch_up
from graphs.levels.earning import earn_xp, may_earn
from graphs.levels.models import MemberXp
from graphs.levels.role_updates import restore_roles
from graphs.levels.tasks import catch_up
from graphs.levels.voice import count_time_in_voice
from graphs.levels.wordle.paying import may_hold_results, pay_results
from tomori.core.queueing import wake
from tomori.discord.events import MemberChanged, MemberJoined, MemberLeft, Message, ServerSeen, TimeInVoice
from tomori.discord.inbox import listens_to
from tomori.servers.configuration import configurations_of


@listens_to(Message)
def award_xp(messages: list[Message]) -> None:
    by_server = defaultdict(list)
    for message in messages:
        if message.server_id and message.is_from_person:
            by_server[message.server_id].append(message)
    batches = {
        server_id: batch
        for server_id, configuration in configurations_of(by_server).items()
        if (batch := may_earn(configuration, by_server[server_id]))
    }
    if batches:
        earn_xp(batches)


@listens_to(TimeInVoice)
def award_voice_xp(times: list[TimeInVoice]) -> None:
    count_time_in_voice(times)


@listens_to(ServerSeen)
def catch_up_on_messages(seen: list[ServerSeen]) -> None:
    for each in seen:
        if each.outage and (planned := plan_catch_up(each.server_id, each.outage)):
            wake(catch_up, planned.pk)


@listens_to(MemberLeft)
def keep_names(departures: list[MemberLeft]) -> None:
    for each in departures:
        MemberXp.objects.filter(server=each.server_id, account_id=each.member.id).update(former_name=each.member.name)


@listens_to(Message)
def read_wordle(messages: list[Message]) -> None:
    for message in filter(may_hold_results, messages):
        pay_results(message)


@listens_to(MemberJoined)
def welcome_back(joins: list[MemberJoined]) -> None:
    for join in joins:
        restore_roles(join.server_id, join.member)


@listens_to(MemberChanged)
def welcome_back_after_screening(changes: list[MemberChanged]) -> None:
    for change in changes:
        if change.before and change.before.pending:
            restore_roles(change.server_id, change.member)
