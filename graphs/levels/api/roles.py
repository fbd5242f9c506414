from collections import Counter
from collections.abc import Iterator
from typing import Any

from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from graphs.cards.actions import GiveRole, TakeRole
from graphs.document.curves import MAX_LEVEL
from graphs.document.durations import in_words
from graphs.document.scope import id_across_graphs
from graphs.levels.folding import row_prefix
from graphs.levels.models import RoleSync, XpImport
from graphs.levels.reward_cards import add_rewards
from graphs.levels.role_sync import preview_sync, start_sync, stop_sync
from graphs.levels.role_table import LevelRoles, Reward
from graphs.levels.sync_plans import SyncPlan
from graphs.runtime.live_graphs import live_graph
from graphs.runtime.versions import reward_graph_of
from tomori.core.errors import Refused
from tomori.discord.models import OutboxItem
from tomori.servers.access import editable_server_for, server_for
from tomori.servers.models import Server
from tomori.web.api import MAX_ID, DiscordIdField, Shape, View


class RewardRole(Shape):
    role = DiscordIdField()
    name = serializers.CharField()
    level = serializers.IntegerField(help_text="The lowest at which it can be earned.")
    note = serializers.CharField(help_text="Why a sync cannot, or does not always, look after it.")
    action = serializers.ChoiceField(["give", "take"], default="give")
    in_table = serializers.BooleanField(default=False, help_text="It is a row of a table in the first graph.")


class RewardRolesQuery(Shape):
    every_card = serializers.BooleanField(default=False, help_text="A row for each card that gives or takes a role.")


class NewRewardRole(Shape):
    level = serializers.IntegerField(min_value=1, max_value=MAX_LEVEL)
    role = DiscordIdField()
    replaces = DiscordIdField(required=False, allow_null=True, help_text="A role to take away at the same time.")


class RewardRolesView(View):
    @extend_schema(parameters=[RewardRolesQuery], responses=RewardRole(many=True))
    def get(self, request: Request, server_id: int) -> Response:
        """The roles that the server's graphs give for levels."""
        plan, query = SyncPlan(server_for(self.user, server_id)), RewardRolesQuery(data=request.query_params)
        query.is_valid(raise_exception=True)
        if query.validated_data["every_card"]:
            return Response(RewardRole(_card_rows(plan), many=True).data)
        roles = [
            {"role": role, "name": plan.scope.snapshot.role_name(role), "level": level, "note": _note_on(role, plan)}
            for role, level in plan.rewards.first_levels.items()
        ]
        return Response(RewardRole(roles, many=True).data)

    @extend_schema(request=NewRewardRole, responses=RewardRole(many=True))
    def post(self, request: Request, server_id: int) -> Response:
        """Add the cards for a role reward to the reward graph."""
        server, body = editable_server_for(self.user, server_id), self.read(NewRewardRole)
        if body["role"] == body.get("replaces"):
            raise Refused(_("A role cannot replace itself."))
        reward = Reward(body["level"], body["role"], [body["replaces"]] if body.get("replaces") else [])
        add_rewards(server, [reward], by=self.user, note=_("Added a role reward"))
        return self.get(request, server_id)


def _card_rows(plan: SyncPlan) -> Iterator[dict[str, Any]]:
    levels = plan.rewards.card_levels
    cards = [
        card for card in plan.rewards.cards.values() if isinstance(card, GiveRole | TakeRole) and card.id in levels
    ]
    first = reward_graph_of(plan.server)
    tables = [card.id for card in live_graph(first).cards if card.type == LevelRoles.type]
    rows = tuple(id_across_graphs(first.pk, row_prefix(each)) for each in tables if first.enabled)
    givers = Counter(card.role for card in cards if isinstance(card, GiveRole))
    for card in sorted(cards, key=lambda card: (levels[card.id], isinstance(card, TakeRole))):
        notes = [_note_on(card.role, plan)]
        if isinstance(card, GiveRole) and card.duration:
            notes = [_("For %(time)s.") % {"time": in_words(card.duration)}]
        if isinstance(card, GiveRole) and givers[card.role] > 1:
            notes.append(_("Another card also gives this role."))
        yield {
            "role": card.role,
            "name": plan.scope.snapshot.role_name(card.role),
            "level": levels[card.id],
            "action": "give" if isinstance(card, GiveRole) else "take",
            "in_table": card.id.startswith(rows),
            "note": " ".join(notes).strip(),
        }


def _note_on(role_id: int, plan: SyncPlan) -> str:
    if role_id in plan.rewards.maybe_given | plan.rewards.maybe_taken:
        unsure = _(
            "It also depends on chance, a wait or another trigger, so a sync changes it only where that is sure."
        )
        return plan.blocked.get(role_id, unsure)
    return plan.blocked.get(role_id, "")


class RoleCount(Shape):
    name = serializers.CharField()
    gained = serializers.IntegerField()
    lost = serializers.IntegerField()


class MemberChange(Shape):
    id = DiscordIdField()
    name = serializers.CharField()
    level = serializers.IntegerField()
    gains = serializers.ListField(child=serializers.CharField())
    loses = serializers.ListField(child=serializers.CharField())


class SyncPreview(Shape):
    members = serializers.IntegerField()
    roles = RoleCount(many=True)
    examples = MemberChange(many=True)
    skipped = serializers.ListField(child=serializers.CharField(), help_text="Why some roles are left as they are.")


class SyncChoices(Shape):
    take_unearned = serializers.BooleanField(
        default=False, help_text="Also take reward roles from members below their level, even if given by hand."
    )
    undone_import = serializers.IntegerField(
        required=False,
        min_value=1,
        max_value=MAX_ID,
        help_text="Instead, put back the roles that were synced between this import and its undo.",
    )


def _with_import(server: Server, choices: dict[str, Any]) -> dict[str, Any]:
    if "undone_import" not in choices:
        return choices
    undone = server.xp_imports.filter(state=XpImport.State.UNDONE)
    return choices | {"undone_import": get_object_or_404(undone, pk=choices["undone_import"])}


class SyncPreviewView(View):
    @extend_schema(parameters=[SyncChoices], responses=SyncPreview)
    def get(self, request: Request, server_id: int) -> Response:
        """What syncing roles would change now."""
        server, choices = server_for(self.user, server_id), SyncChoices(data=request.query_params)
        choices.is_valid(raise_exception=True)
        preview = preview_sync(server, **_with_import(server, choices.validated_data))
        name_of, roles = preview.plan.scope.snapshot.role_name, dict[int, dict[str, Any]]()
        for change, count in preview.counts.items():
            row = roles.setdefault(change.role_id, {"name": name_of(change.role_id), "gained": 0, "lost": 0})
            row["gained" if change.give else "lost"] = count
        examples = [
            {
                "id": due.member.id,
                "name": due.member.name,
                "level": due.level,
                "gains": [name_of(each.role_id) for each in due.changes if each.give],
                "loses": [name_of(each.role_id) for each in due.changes if not each.give],
            }
            for due in preview.examples
        ]
        found = {"members": preview.members, "roles": roles.values(), "examples": examples}
        return Response(SyncPreview({**found, "skipped": list(dict.fromkeys(preview.plan.blocked.values()))}).data)


class SyncProgress(serializers.ModelSerializer[RoleSync]):
    changed = serializers.SerializerMethodField()

    class Meta:
        model = RoleSync
        fields = ["state", "started_at", "total", "changed", "failed", "trouble"]

    def get_changed(self, sync: RoleSync) -> int:
        return sync.changed + OutboxItem.objects.filter(pk__in=sync.in_flight, state=OutboxItem.State.SENT).count()


class LatestSync(Shape):
    sync = SyncProgress(allow_null=True)


def _latest_sync(server: Server, status: int = 200) -> Response:
    return Response(LatestSync({"sync": server.role_syncs.order_by("pk").last()}).data, status)


class SyncView(View):
    @extend_schema(responses=LatestSync)
    def get(self, request: Request, server_id: int) -> Response:
        return _latest_sync(server_for(self.user, server_id))

    @extend_schema(request=SyncChoices, responses={202: LatestSync})
    def post(self, request: Request, server_id: int) -> Response:
        """Start giving every member the reward roles of their level. No message is sent."""
        server = editable_server_for(self.user, server_id)
        start_sync(server, by=self.user, **_with_import(server, self.read(SyncChoices)))
        return _latest_sync(server, 202)

    @extend_schema(responses={200: LatestSync})
    def delete(self, request: Request, server_id: int) -> Response:
        """Stop the sync. What it has changed stays."""
        stop_sync(server := editable_server_for(self.user, server_id))
        return _latest_sync(server)
