from django.db import models
from django.utils.translation import gettext_lazy as _

from tomori.teams.models import User


class SavedValue(models.Model):
    """Who last saved this value in this field, so that a clash can name them."""

    fingerprint = models.CharField(max_length=64, primary_key=True)
    user = models.ForeignKey(User, models.CASCADE, related_name="+")
    saved_at = models.DateTimeField(auto_now=True)

    def __str__(self) -> str:
        return self.fingerprint


class Submission(models.Model):
    """The answer to a page's request, for when the page did not receive it and sends the request again."""

    key = models.CharField(max_length=64, primary_key=True)
    user = models.ForeignKey(User, models.CASCADE, related_name="+")
    status = models.IntegerField()
    location = models.TextField(blank=True, help_text=_("Where a form's answer leads."))
    body = models.TextField(blank=True)
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return self.key
