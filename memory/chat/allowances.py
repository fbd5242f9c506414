"""The cooldown and the daily quota. They belong to the account, so its members share them."""

from datetime import timedelta

from django.db.models import F
from django.utils import timezone
from django.utils.translation import gettext as _

from memory.chat.models import Allowance, ChatSettings, Turn
from tomori.accounts.fingerprints import fingerprint
from tomori.core.errors import Refused


class OverTheLimit(Refused):
    """The text is usually empty, so that nobody can make the bot post repeatedly by hitting the limit."""


def charge(turn: Turn, chat: ChatSettings) -> None:
    """Call in a transaction. A turn is paid for when it is queued, since a deleted message costs a model call too."""
    now, mine = timezone.now(), Allowance.objects.filter(fingerprint=_fingerprint(turn))
    today = mine.select_for_update().get_or_create(fingerprint=_fingerprint(turn), day=now.date())[0]
    cooling = mine.filter(last_used_at__gt=now - timedelta(seconds=chat.cooldown_seconds))
    if chat.cooldown_seconds and cooling.exists():
        raise OverTheLimit("")
    if today.used >= chat.daily_quota:
        mine.filter(pk=today.pk).update(told_of_quota=True)
        text = _("This account has had its %(quota)d replies for today. The count starts again at midnight UTC.")
        raise OverTheLimit("" if today.told_of_quota else text % {"quota": chat.daily_quota})
    mine.filter(pk=today.pk).update(used=F("used") + 1, last_used_at=now, told_of_quota=False)


def refund(turn: Turn) -> None:
    """Gives back the reply, and ends the cooldown that it started."""
    charged = Allowance.objects.filter(fingerprint=_fingerprint(turn), day=turn.created_at.date(), used__gt=0)
    charged.filter(last_used_at__lte=turn.created_at).update(last_used_at=None)
    charged.update(used=F("used") - 1)


def _fingerprint(turn: Turn) -> str:
    return fingerprint("allowance", f"{turn.account_id} {turn.server_id}")
