from django.db.models import Q

from graphs.models import Backlog, GraphRun, HeldEvent, Passage, PostedMessage, RunEffect, StoredValue, TimedRole
from graphs.runtime import stored_values, timed_roles
from tomori.accounts.export_and_erasure import PersonalData

data_sets = [
    PersonalData(
        "graph_runs",
        lambda account_id: GraphRun.objects.filter(account_id=account_id),
        ("server_id", "member_name", "event", "values", "scratch", "at"),
    ),
    PersonalData(
        "graph_run_effects",
        lambda account_id: RunEffect.objects.filter(
            Q(run__account_id=account_id, account_id=None) | Q(account_id=account_id)
        ),
        ("run__server_id", "run__at", "kind", "details"),
    ),
    PersonalData(
        "waiting_graph_runs",
        lambda account_id: Backlog.objects.filter(account_id=account_id),
        ("server_id", "member_name", "starts"),
    ),
    PersonalData(
        "once_per_member_rewards",
        lambda account_id: Passage.objects.filter(account_id=account_id),
        ("graph__server_id", "cards"),
    ),
    PersonalData(
        "timed_roles",
        lambda account_id: TimedRole.objects.filter(account_id=account_id),
        ("server_id", "role_id", "until"),
        erase=timed_roles.end_early,
    ),
    PersonalData(
        "stored_values",
        lambda account_id: StoredValue.objects.filter(account_id=account_id),
        ("definition__server_id", "definition__name", "value", "expires_at"),
    ),
    PersonalData(
        "values_of_system_members",
        lambda account_id: StoredValue.objects.filter(speaker__system__accounts=account_id),
        ("definition__server_id", "speaker_id", "definition__name", "value", "expires_at"),
    ),
    PersonalData(
        "messages_addressed_to_you",
        lambda account_id: PostedMessage.objects.filter(addressee=account_id),
        ("graph__server_id", "buttons", "created_at"),
        erase=lambda rows: rows.update(addressee=None),
    ),
    PersonalData(
        "messages_waiting_for_a_repost",
        lambda account_id: HeldEvent.objects.filter(account_id=account_id),
        ("server_id", "message_id"),
    ),
    PersonalData(
        "values_that_name_you",
        stored_values.values_naming,
        ("definition__server_id", "definition__name"),
        erase=stored_values.remove_from_values,
    ),
]
