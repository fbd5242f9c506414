"""How a lower layer finds what the higher ones offer: by module name, as Django finds `admin.py`."""

from functools import cache
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import Any

from django.apps import apps
from django.utils.module_loading import module_has_submodule

PROJECT_DIR = Path(__file__).resolve().parent.parent
OUR_PACKAGES = {"assistant", "commands", "graphs", "memory", "proxy", "tomori"}


@cache
def discover(name: str) -> tuple[ModuleType, ...]:
    """Import the module of this name from each of our apps that has one."""
    return tuple(
        import_module(f"{app.name}.{name}")
        for app in apps.get_app_configs()
        if app.name.split(".")[0] in OUR_PACKAGES and app.module and module_has_submodule(app.module, name)
    )


def collect(module_name: str, list_name: str) -> list[Any]:
    """Join the lists of this name from those modules."""
    return [item for module in discover(module_name) for item in getattr(module, list_name, [])]
