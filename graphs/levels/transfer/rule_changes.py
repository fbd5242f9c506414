"""The XP rules that an import changes: shown with their old and new values, and put back by an undo."""

from collections.abc import Iterator
from copy import copy
from dataclasses import dataclass
from typing import Any

from django.utils.formats import number_format
from django.utils.translation import gettext as _

from graphs.levels.models import LevelSettings
from graphs.levels.transfer.extras import Json
from tomori.servers.snapshot import snapshot_of

# Half of either could be a curve that nobody chose, or a range whose ends are the wrong way round.
CURVE, XP_RANGE = ("curve_coefficients", "curve_rounding"), ("xp_min", "xp_max")


@dataclass(frozen=True)
class RuleChange:
    name: str
    old: str
    new: str


def rule_changes(settings: LevelSettings, values: Json) -> Iterator[RuleChange]:
    changed, snapshot = copy(settings), snapshot_of(settings.server)
    vars(changed).update(values)
    numbers = {
        "xp_min": _("Least XP per message"),
        "xp_max": _("Most XP per message"),
        "cooldown_seconds": _("Cooldown in seconds"),
        "multiplier": _("Server multiplier"),
    }
    for name, label in numbers.items():
        if (old := getattr(settings, name)) != (new := getattr(changed, name)):
            yield RuleChange(label, _number(old), _number(new))
    for name, label in {"role_stacking": _("Several roles"), "channel_stacking": _("A role and a channel")}.items():
        if getattr(settings, name) != getattr(changed, name):
            yield RuleChange(label, *(getattr(each, f"get_{name}_display")() for each in (settings, changed)))
    for kind, name_of in (("role", snapshot.role_name), ("channel", snapshot.channel_name)):
        before, after = _rules_in_words(settings, kind), _rules_in_words(changed, kind)
        for key in before | after:
            if before.get(key) != after.get(key):
                yield RuleChange(name_of(int(key)), before.get(key, _("No rule")), after.get(key, _("No rule")))


def _number(value: float) -> str:
    return number_format(int(value) if value == int(value) else value)


def _rules_in_words(settings: LevelSettings, kind: str) -> dict[str, str]:
    multipliers = {key: f"×{_number(value)}" for key, value in getattr(settings, f"{kind}_multipliers").items()}
    return multipliers | dict.fromkeys(getattr(settings, f"no_xp_{kind}s"), _("No XP"))


def put_back(settings: LevelSettings, before: Json, after: Json) -> bool:
    """Sets each value that is still as the import left it. Returns whether someone has changed any of the others."""
    now = dict(vars(settings))
    values = {name: _put_back(now[name], before[name], after[name]) for name in before}
    if any(now[name] != after.get(name, now[name]) for name in CURVE):
        values |= {name: now[name] for name in CURVE}
    if values.get("xp_min", settings.xp_min) > values.get("xp_max", settings.xp_max):
        values |= {name: now[name] for name in XP_RANGE}
    vars(settings).update(values)
    return any(now[name] != after[name] for name in after)


def _put_back(now: Any, before: Any, after: Any) -> Any:
    """A list of ids, or a mapping from them, is put back one id at a time."""
    if now == after:
        return before
    if isinstance(now, dict):
        values = {key: _put_back(now.get(key), before.get(key), after.get(key)) for key in now | before}
        return {key: value for key, value in values.items() if value is not None}
    if isinstance(now, list):
        return list(_put_back(*(dict.fromkeys(each, True) for each in (now, before, after))))
    return now
