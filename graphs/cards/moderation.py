from collections.abc import Iterator

from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from graphs.document import failures
from graphs.document.durations import DAY, DurationField
from graphs.document.failures import RunFailed
from graphs.document.fields import TemplateField
from graphs.document.problems import Problem
from graphs.document.scope import Scope
from graphs.document.value_fields import WhoField
from graphs.language import moderation_effects
from graphs.language.catalogue import Action, card
from graphs.language.effects import Effect
from graphs.language.events import Situation
from graphs.language.facts import RANK_LIMITS, SNAPSHOT
from graphs.language.placeholders import fill_title
from tomori.servers.permissions import Permission
from tomori.servers.snapshot import rank

LONGEST_TIMEOUT = 28 * DAY
MAX_NICKNAME = 32


class Moderation(Action):
    """It reaches only members below both the bot and the person who set it up."""

    changes_standing = True

    def require_reach(self, situation: Situation, *, spares_admins: bool) -> None:
        snapshot, member = situation.facts[SNAPSHOT], situation.member
        roles, limit = snapshot.roles_of(member.role_ids), situation.facts[RANK_LIMITS].get(self.id)
        is_admin = any(role.permissions & Permission.ADMINISTRATOR for role in roles)
        above_the_bot = snapshot.bot and not all(snapshot.outranks(snapshot.bot, role) for role in roles)
        above_its_maker = limit in snapshot.roles and any(rank(role) >= rank(snapshot.roles[limit]) for role in roles)
        if member.id == snapshot.server.owner_id or (is_admin and spares_admins) or above_the_bot or above_its_maker:
            raise RunFailed(failures.OUT_OF_REACH)


@card("time_out", label=_("Time out"), icon="🔇", help=_("Stops the member from writing and speaking for a time."))
class TimeOut(Moderation):
    needs = Permission.MODERATE_MEMBERS
    duration = DurationField(_("For"), help=_("Up to 28 days."))
    who = WhoField()

    def effects(self, situation: Situation) -> list[Effect]:
        self.require_reach(situation, spares_admins=True)
        return [moderation_effects.TimeOut(min(self.duration, LONGEST_TIMEOUT))]

    def check(self, scope: Scope) -> Iterator[Problem]:
        if self.duration > LONGEST_TIMEOUT:
            yield Problem("invalid", gettext("Discord allows a timeout of at most 28 days."), field="duration")


@card("set_nickname", label=_("Set nickname"), icon="🏷️", help=_("Changes the member's nickname in this server."))
class SetNickname(Moderation):
    needs = Permission.MANAGE_NICKNAMES
    nickname = TemplateField(
        _("Nickname"), max_length=200, required=False, help=_("Cut to 32 characters. Empty removes it.")
    )
    who = WhoField()

    def effects(self, situation: Situation) -> list[Effect]:
        self.require_reach(situation, spares_admins=False)
        nickname = " ".join(fill_title(self.nickname or "", situation).split())
        return [moderation_effects.SetNickname(nickname[:MAX_NICKNAME].strip())]
