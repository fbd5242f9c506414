from graphs.models.entry_points import Panel, PostedMessage, Webhook
from graphs.models.pending import Backlog, HeldEvent, Schedule, TimedRole, Waiting
from graphs.models.run_log import AlertChannel, CardCount, CommandUse, FailuresSeen, GraphRun, MemberReadings, RunEffect
from graphs.models.saved_graphs import GraphVersion, SavedGraph
from graphs.models.values import Passage, StoredValue, ValueDefinition

__all__ = [
    "AlertChannel",
    "Backlog",
    "CardCount",
    "CommandUse",
    "FailuresSeen",
    "GraphRun",
    "GraphVersion",
    "HeldEvent",
    "MemberReadings",
    "Panel",
    "Passage",
    "PostedMessage",
    "RunEffect",
    "SavedGraph",
    "Schedule",
    "StoredValue",
    "TimedRole",
    "ValueDefinition",
    "Waiting",
    "Webhook",
]
