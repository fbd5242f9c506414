"""The one way to hold work that must not be done twice at once, and to find it again when its worker has died.

A worker holds a row for as long as the row's `attempts` stay as they were when it took it. A lease that has run out
only lets someone else take the row: until they do, the first worker can still finish.
"""

from datetime import timedelta
from typing import Any, Self

from django.db import models
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext_lazy as _


def expired() -> Q:
    """Its worker has probably died."""
    return Q(lease_until__lte=timezone.now())


def in_hand() -> Q:
    return Q(lease_until__gt=timezone.now())


class Leased(models.Model):
    attempts = models.IntegerField(default=0, help_text=_("How often a worker has taken it."))
    lease_until = models.DateTimeField(null=True, blank=True, help_text=_("Empty while no worker has it."))

    class Meta:
        abstract = True

    def unfinished(self) -> Q:
        """A row that no longer matches this cannot be taken or held."""
        return Q()

    def held(self) -> models.QuerySet[Self]:
        """This row, unless it was finished, released or taken by someone else since we took it."""
        return self._as_read().exclude(lease_until=None)

    def _as_read(self) -> models.QuerySet[Self]:
        return type(self)._default_manager.filter(self.unfinished(), pk=self.pk, attempts=self.attempts)

    def take(self, length: timedelta, **changes: Any) -> bool:
        """Of all who try at once, one succeeds."""
        changes |= {"attempts": self.attempts + 1, "lease_until": timezone.now() + length}
        if not self._as_read().exclude(in_hand()).update(**changes):
            return False
        vars(self).update(changes)
        return True

    def renew(self, length: timedelta, **changes: Any) -> bool:
        """False if it is no longer ours, and then nothing is changed."""
        return bool(self.held().update(lease_until=timezone.now() + length, **changes))

    def release(self, **changes: Any) -> bool:
        return bool(self.held().update(lease_until=None, **changes))
