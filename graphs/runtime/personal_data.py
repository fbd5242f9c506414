from django.db.models import Q

from graphs.models import (
    Backlog,
    CommandUse,
    GraphRun,
    HeldEvent,
    MemberReadings,
    Passage,
    PostedMessage,
    RunEffect,
    StoredValue,
    TimedRole,
)
from graphs.runtime import readings, stored_values, timed_roles
from tomori.accounts.export_and_erasure import PersonalData

data_sets = [
    PersonalData(
        "graph_runs",
        lambda account_id: GraphRun.objects.filter(account_id=account_id),
        ("server_id", "member_name", "event", "values", "scratch", "own_readings", "at"),
    ),
    PersonalData(
        "read_about_you_in_runs_of_others",
        lambda account_id: MemberReadings.objects.filter(account_id=account_id),
        ("run__server_id", "run__at", "readings"),
        erase=readings.forget_runs_of,
    ),
    PersonalData(
        "command_uses",
        lambda account_id: CommandUse.objects.filter(account_id=account_id),
        ("server_id", "member_name", "command_name", "outcome", "role_ids", "options", "times", "at", "last_at"),
    ),
    PersonalData(
        "command_options_that_name_you",
        lambda account_id: CommandUse.objects.filter(confidential=True, options__icontains=f'"{account_id}"'),
        ("server_id", "command_name"),
        erase=lambda rows: rows.update(options=[]),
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
        ("graph__server_id", "cards", "shadow_cards"),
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
