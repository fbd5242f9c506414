from collections import defaultdict

from graphs.levels.earning import earn_xp, may_earn
from graphs.levels.role_updates import restore_roles
from graphs.levels.wordle.paying import may_hold_results, pay_results
from tomori.discord.events import MemberChanged, MemberJoined, Message
from tomori.discord.inbox import listens_to
from tomori.servers.configuration import configurations_of


@listens_to(Message)
def award_xp(messages: list[Message]) -> None:
    by_server = defaultdict(list)
    for message in messages:
        if message.server_id and message.is_from_person:
            by_server[message.server_id].append(message)
    for server_id, configuration in configurations_of(by_server).items():
        if batch := may_earn(configuration, by_server[server_id]):
            earn_xp(server_id, batch)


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
