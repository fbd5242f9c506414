from graphs.models import Backlog, GraphRun, Passage, RunEffect, TimedRole
from graphs.runtime import timed_roles
from tomori.accounts.export_and_erasure import PersonalData

data_sets = [
    PersonalData(
        "graph_runs",
        lambda account_id: GraphRun.objects.filter(account_id=account_id),
        ("server_id", "member_name", "event", "values", "at"),
    ),
    PersonalData(
        "graph_run_effects",
        lambda account_id: RunEffect.objects.filter(run__account_id=account_id),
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
]
