"""Leases keep two workers from doing the same work at once, and let work be found again when its worker has died.

A worker holds a row while the row's `attempts` keeps the value that the worker set. An expired lease only allows
another worker to lease the row. Until one does, the first worker can still finish.
"""

from datetime import timedelta
from typing import Any, Self

from django.db import models
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext_lazy as _


def expired() -> Q:
    """Matches rows whose lease has run out, which usually means that their worker died."""
    return Q(lease_until__lte=timezone.now())


def unexpired() -> Q:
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
        """Leases the row, and returns whether that succeeded. If several workers try at once, only one succeeds."""
        changes |= {"attempts": self.attempts + 1, "lease_until": timezone.now() + length}
        if not self._as_read().exclude(unexpired()).update(**changes):
            return False
        vars(self).update(changes)
        return True

    def renew(self, length: timedelta, **changes: Any) -> bool:
        """Extends the lease. Returns False, and changes nothing, if this worker no longer holds the row."""
        return bool(self.held().update(lease_until=timezone.now() + length, **changes))

    def release(self, **changes: Any) -> bool:
        return bool(self.held().update(lease_until=None, **changes))
