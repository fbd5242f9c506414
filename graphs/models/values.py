"""What graphs remember from one run to the next."""

from datetime import datetime
from typing import Any

from django.db import models
from django.db.models import Q
from django.utils.translation import gettext_lazy as _

from graphs.document.values import ValueType, from_json
from graphs.models.saved_graphs import SavedGraph
from proxy.models import SystemMember
from tomori.servers.models import Server
from tomori.servers.revisions import Revisioned


class Passage(models.Model):
    """When a member last passed each "Once per member" card of a graph."""

    graph = models.ForeignKey(SavedGraph, models.CASCADE, related_name="+", db_index=False)
    account_id = models.BigIntegerField(db_index=True)
    cards = models.JSONField(default=dict, help_text=_("The time, by card id."))
    shadow_cards = models.JSONField(
        default=dict, help_text=_("The same, where shadow mode withheld the whole reward. Going live empties it.")
    )

    class Meta:
        constraints = [models.UniqueConstraint(fields=["graph", "account_id"], name="one_passage_per_member")]

    def __str__(self) -> str:
        return f"{self.account_id} in graph {self.graph_id}"

    def times(self) -> dict[str, datetime]:
        return {card: datetime.fromisoformat(at) for card, at in (self.cards | self.shadow_cards).items()}


class ValueDefinition(Revisioned):
    """The name and type of a stored value. Saving a graph that sets a new one adds it."""

    server = models.ForeignKey(Server, models.CASCADE, related_name="value_definitions", db_index=False)
    name = models.CharField(max_length=50, help_text=_("Such as member.points or server.pot."))
    type = models.CharField(max_length=20, choices=[(each.value, each.value) for each in ValueType])
    only_graph = models.ForeignKey(
        SavedGraph,
        models.SET_NULL,
        null=True,
        blank=True,
        related_name="+",
        help_text=_("The one graph that has used it. That graph may change its type while nothing is stored."),
    )

    class Meta:
        constraints = [models.UniqueConstraint(fields=["server", "name"], name="one_value_per_name")]

    def __str__(self) -> str:
        return self.name

    @property
    def value_type(self) -> ValueType:
        return ValueType(self.type)

    @property
    def is_of_members(self) -> bool:
        return self.name.startswith("member.")


class StoredValue(models.Model):
    """What one member, or the server, holds under a name."""

    THE_SERVER = 0

    definition = models.ForeignKey(ValueDefinition, models.CASCADE, related_name="stored", db_index=False)
    account_id = models.BigIntegerField(
        db_index=True, help_text=_("0 for a value of the server, and a message's id for one of a message.")
    )
    speaker = models.ForeignKey(SystemMember, models.CASCADE, null=True, blank=True, related_name="+")
    value = models.JSONField()
    number = models.FloatField(null=True, blank=True, help_text=_("What it is sorted by."))
    expires_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["definition", "account_id"], name="one_value_per_member")]
        indexes = [
            models.Index(fields=["definition", "-number", "account_id"], name="values_by_rank"),
            models.Index(fields=["expires_at"], condition=Q(expires_at__isnull=False), name="values_that_expire"),
        ]

    def __str__(self) -> str:
        return f"{self.definition} of {self.account_id or 'the server'}"

    @property
    def loaded(self) -> Any:
        return from_json(self.definition.value_type, self.value)
