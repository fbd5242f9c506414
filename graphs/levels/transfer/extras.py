"""What a file brings beside XP: its curve, its settings and its role rewards. What is unsound is left, with a note."""

from collections.abc import Callable, Iterator
from dataclasses import asdict, dataclass, field
from decimal import Decimal
from typing import Any

from django.utils.translation import gettext as _
from rest_framework.exceptions import ValidationError

from graphs.document.curves import MAX_LEVEL, PRESETS, Curve
from graphs.levels.models import LevelSettings
from graphs.levels.role_table import Reward
from graphs.levels.settings_shape import LevelSettingsShape, curve_settings
from graphs.levels.transfer.cells import BadCell, read_id
from graphs.levels.transfer.contents import Contents

# A bot is known by the name of its list of members.
BOTS = {"players": "mee6", "levels": "lurkr", "data": "amari"}
# Other bots update a member's level only at their next message, so a few may be behind.
AGREEMENT = 0.9
NAMED_WITHOUT_XP = 10
UNSOUND = (KeyError, TypeError, ValueError, AttributeError, ArithmeticError, BadCell, ValidationError)

Json = dict[str, Any]


@dataclass
class Extras:
    """`curve` and `settings` are fields of `LevelSettings`. `rewards` are fields of `Reward`."""

    curve: Json = field(default_factory=dict)
    settings: Json = field(default_factory=dict)
    rewards: list[Json] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    from_other_server: bool = False


def extras_in(contents: Contents, current: LevelSettings) -> Extras:
    parts, extras = contents.parts, Extras()

    def attempt(read: Callable[[], Any], note: str) -> Any:
        try:
            return read()
        except UNSOUND:
            extras.notes.append(note)
            return None

    curve = attempt(lambda: _checked(_curve(contents, current)), _("The file's curve is not one that Tomori can use."))
    settings = attempt(lambda: _checked(_settings(parts)), _("The file's settings could not be read."))
    rewards = attempt(lambda: _rewards(parts), _("The file's role rewards could not be read."))
    extras.curve, extras.settings, extras.rewards = curve or {}, settings or {}, [*map(asdict, rewards or ())]
    if not curve and contents.stated_levels and not _agrees(current.curve, contents):
        extras.notes.append(_curve_note(contents))
    extras.from_other_server = contents.source_id not in (None, current.pk)
    extras.notes += _notes_on_members(contents)
    return extras


def _curve_note(contents: Contents) -> str:
    if any(_agrees(curve, contents) for curve in PRESETS.values()):
        return _("The levels in the file do not fit this server's curve. Check the curve.")
    return _(
        "The levels in the file fit no known curve, so members keep their XP but get other levels. You can keep this "
        "server's curve, choose a bot's, or enter the old bot's formula as a Custom curve under Levels."
    )


def _notes_on_members(contents: Contents) -> Iterator[str]:
    if without_xp := contents.members.without_xp:
        ids = ", ".join([*map(str, without_xp[:NAMED_WITHOUT_XP]), *(["…"] if without_xp[NAMED_WITHOUT_XP:] else [])])
        yield _("Left as they are, since the file gives them no XP (%(count)d): %(ids)s.") % {
            "count": len(without_xp),
            "ids": ids,
        }
    if hidden := len(contents.members.hidden):
        yield _("Hidden from the leaderboard until they next earn XP, as in the file: %(count)d.") % {"count": hidden}
    if contents.by_server:
        yield _("The file also holds other servers' members, who were left out.")
    if contents.amounts.has_fractions:
        yield _("Fractions of XP were rounded down.")


def _checked(values: Json) -> Json:
    shape = LevelSettingsShape(LevelSettings(), data=values, partial=True)
    shape.is_valid(raise_exception=True)
    return dict(shape.validated_data)


def _curve(contents: Contents, current: LevelSettings) -> Json:
    if polaris := contents.parts.get("settings", {}).get("curve"):
        settings = contents.parts["settings"]
        coefficients = ("0", *(_plain(polaris.get(power, 0)) for power in "123"))
        top = min(int(settings.get("maxLevel") or MAX_LEVEL), MAX_LEVEL)
        return curve_settings(Curve(coefficients, int(settings.get("rounding") or 1))) | {"max_level": top}
    named = next((PRESETS[bot] for part, bot in BOTS.items() if part in contents.parts), None)
    # MEE6 has one curve. The others let a server change it, so their levels have to bear it out.
    if named and (named is PRESETS["mee6"] or _agrees(named, contents)):
        return curve_settings(named)
    fitting = [curve for curve in PRESETS.values() if _agrees(curve, contents)]
    return curve_settings(fitting[0]) if len(fitting) == 1 and not _agrees(current.curve, contents) else {}


def _plain(number: Any) -> str:
    value = Decimal(str(number))
    if abs(value.adjusted()) > 20:
        raise ValueError
    return format(value.normalize(), "f")


def _agrees(curve: Curve, contents: Contents) -> bool:
    stated = contents.stated_levels
    return sum(curve.level_at(xp) == level for xp, level in stated) >= AGREEMENT * len(stated)


def _settings(parts: Json) -> Json:
    found: Json = {}
    if "xppermessage" in parts:
        found["xp_min"], found["xp_max"] = parts["xppermessage"]
    if "xprate" in parts:
        found["multiplier"] = parts["xprate"]
    polaris = parts.get("settings", {})
    if gain := polaris.get("gain"):
        found |= {"xp_min": gain["min"], "xp_max": gain["max"], "cooldown_seconds": round(gain["time"])}
    for kind in ("role", "channel") if "multipliers" in polaris else ():
        boosts = {str(read_id(each["id"])): each["boost"] for each in polaris["multipliers"].get(f"{kind}s", ())}
        found[f"{kind}_multipliers"] = {key: boost for key, boost in boosts.items() if boost}
        found[f"no_xp_{kind}s"] = [key for key, boost in boosts.items() if not boost]
    if "multipliers" in polaris:
        of_roles = polaris["multipliers"].get("rolePriority", "largest")
        found["role_stacking"] = "multiply" if of_roles == "combine" else of_roles
        found["channel_stacking"] = polaris["multipliers"].get("channelStacking", "multiply")
    return found


def _rewards(parts: Json) -> list[Reward]:
    """MEE6's roles pile up. One of Polaris's goes at the next reward, unless it is marked to keep."""
    mee6 = parts.get("rolerewards") or ()
    listed = [(each["rank"], each.get("role_id") or each["role"]["id"], True) for each in mee6]
    polaris = parts.get("settings", {}).get("rewards") or ()
    listed += [(each["level"], each["id"], bool(each.get("keep"))) for each in polaris]
    stated = sorted({(int(level), read_id(role), keep) for level, role, keep in listed})
    rewards = []
    for level, role_id, _keep in stated:
        below = max((each for each, _role, _keep in stated if each < level), default=None)
        staying = {role for each, role, keep in stated if each == level or (keep and each < level)}
        replaced = [role for each, role, _keep in stated if each == below and role not in staying]
        rewards.append(Reward(level, role_id, replaced))
    return rewards
