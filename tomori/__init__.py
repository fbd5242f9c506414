"""Settings, entry points, and the code that every app uses."""

import django_stubs_ext

from tomori.celery import app as celery_app

__all__ = ["celery_app"]

# Lets Django's classes take type arguments at run time, as in ModelAdmin[Team].
django_stubs_ext.monkeypatch()
