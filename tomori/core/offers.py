"""How a lower layer finds what the higher ones offer. Each app's config names its modules, in `offers`."""

from dataclasses import dataclass
from functools import cache
from importlib import import_module
from types import ModuleType
from typing import Any

from django.apps import apps


@dataclass(frozen=True)
class Offers:
    """Each is a module's dotted name. It is imported when first needed, so that a command starts quickly."""

    routes: str = ""
    cards: str = ""
    performers: str = ""
    notices: str = ""
    impact: str = ""
    chat_facts: str = ""
    listeners: str = ""
    slash_commands: str = ""
    jobs: str = ""
    personal_data: str = ""
    restores: str = ""
    checkups: str = ""
    home_page: str = ""


@cache
def import_offered(kind: str) -> tuple[ModuleType, ...]:
    """In the order of `INSTALLED_APPS`."""
    names = (getattr(getattr(app, "offers", Offers()), kind) for app in apps.get_app_configs())
    return tuple(import_module(name) for name in names if name)


def collect(kind: str, list_name: str) -> list[Any]:
    """Join the lists of this name from those modules."""
    return [item for module in import_offered(kind) for item in getattr(module, list_name, [])]
