"""Keeps a server's revisions true: every write to its configuration replaces one, in the same transaction.

That covers the dashboard, the admin, the CLI, `.update()` and cascades, but not raw SQL. The revision is replaced
before the write, so a writer takes the server's lock first, as everything else does.
"""

import secrets
from collections.abc import Callable, Collection, Iterable, Mapping
from typing import Any, ClassVar, TypeVar

from django.apps import apps
from django.db import models, transaction
from django.db.models.signals import pre_delete

M = TypeVar("M", bound="Revisioned")

# Told the ids of the servers whose revision this process replaces.
on_new_revision: list[Callable[[Collection[int]], object]] = []


def new_revision() -> int:
    """Random, so that no rollback or restore can bring back a number that a process has cached."""
    return secrets.randbits(62)


def replace_revision(server_ids: Iterable[int | None], field: str = "revision") -> None:
    ids = {int(each) for each in server_ids if each}
    servers = models.QuerySet[Any](apps.get_model("servers", "Server"))
    servers.filter(pk__in=ids).update(**{field: new_revision()})
    for callback in on_new_revision:
        callback(ids)


class RevisionedQuerySet(models.QuerySet[M]):
    @transaction.atomic(savepoint=False)
    def update(self, **values: Any) -> int:
        self.model.replace_revision_for(self, values)
        return super().update(**values)

    @transaction.atomic(savepoint=False)
    def bulk_create(self, objs: Iterable[M], *args: Any, **options: Any) -> list[M]:
        rows = list(objs)
        replace_revision((each for row in rows for each in row.server_ids()), self.model.revision_field)
        return super().bulk_create(rows, *args, **options)


class Revisioned(models.Model):
    """A model whose rows are part of a server's `Configuration`."""

    revision_field: ClassVar[str] = "revision"
    # The lookup from a row to its server's id.
    server_lookup: ClassVar[str] = "server_id"

    objects = RevisionedQuerySet.as_manager()

    class Meta:
        abstract = True
        # Django uses this manager to empty a foreign key when its target is deleted.
        base_manager_name = "objects"

    def __init_subclass__(cls, **options: Any) -> None:
        super().__init_subclass__(**options)
        pre_delete.connect(_before_delete, sender=cls)

    @transaction.atomic(savepoint=False)
    def save(self, *args: Any, **options: Any) -> None:
        replace_revision(self.server_ids(), self.revision_field)
        super().save(*args, **options)

    @classmethod
    def replace_revision_for(cls, rows: models.QuerySet[Any], values: Mapping[str, Any]) -> None:
        """Called before these rows are given these values."""
        replace_revision(rows.order_by().values_list(cls.server_lookup, flat=True), cls.revision_field)

    def server_ids(self) -> Iterable[int | None]:
        return [getattr(self, self.server_lookup)]


def _before_delete(instance: Revisioned, **_: Any) -> None:
    replace_revision(instance.server_ids(), instance.revision_field)
