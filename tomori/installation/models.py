from django.db import models
from django.utils.translation import gettext_lazy as _


class Installation(models.Model):
    """One row."""

    key_check = models.TextField(blank=True, editable=False, help_text=_("Only the right encryption key opens this."))
    locked_key = models.TextField(
        blank=True, editable=False, help_text=_("The encryption key, encrypted with the backup passphrase.")
    )
    restored_at = models.DateTimeField(null=True, blank=True)
    probed_at = models.DateTimeField(null=True, blank=True, help_text=_("When a health check last wrote here."))

    def __str__(self) -> str:
        return "Tomori"

    @classmethod
    def current(cls) -> "Installation":
        return cls.objects.filter(pk=1).first() or cls(pk=1)

    @classmethod
    def store(cls, **values: object) -> None:
        cls.objects.update_or_create(pk=1, defaults=values)
