from django.utils.translation import gettext_lazy as _

from graphs.catalogue import Condition, card
from graphs.events import Situation


@card("is_booster", label=_("Is a booster"), icon="💎", help=_("Whether the member boosts this server."))
class IsBooster(Condition):
    def holds(self, situation: Situation) -> bool:
        return situation.member.boosting_since is not None
