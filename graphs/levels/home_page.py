from collections.abc import Iterator

from django.urls import reverse
from django.utils.translation import gettext as _

from graphs.levels.activity import activity_since
from graphs.levels.announcing import why_not_announced
from graphs.levels.models import LevelSettings, RoleSync, XpImport
from graphs.levels.rewards import reward_roles_of
from graphs.levels.xp import settings_of
from tomori.core.text import grouped
from tomori.servers.configuration import configuration_of
from tomori.servers.home import Feature, Figure, SetupStep, Trouble, activity_begins, first_few
from tomori.servers.snapshot import Snapshot


def _url(route: str, snapshot: Snapshot) -> str:
    return reverse(route, args=[snapshot.server.pk])


def _settings(snapshot: Snapshot) -> LevelSettings:
    return configuration_of(snapshot.server.pk).get(settings_of)


def level_troubles(snapshot: Snapshot) -> Iterator[Trouble]:
    server, to_settings = snapshot.server, (_("Levels"), _url("level_settings", snapshot))
    settings = _settings(snapshot)
    if not settings.enabled and reward_roles_of(server).first_levels:
        yield Trouble(_("Levels are off on this server, so nobody earns XP by chatting."), *to_settings, "warning")
    if cause := why_not_announced(settings):
        yield Trouble(_("The latest level-up was not announced. %(cause)s") % {"cause": cause}, *to_settings)
    sync = server.role_syncs.exclude(state=RoleSync.State.RUNNING).order_by("pk").last()
    if sync and sync.trouble and sync.started_at >= activity_begins():
        text = _("The last sync left some roles unchanged. %(cause)s") % {"cause": sync.trouble}
        yield Trouble(text, _("Reward roles"), _url("level_roles", snapshot), "warning")


def level_features(snapshot: Snapshot) -> Iterator[Feature]:
    settings, url = _settings(snapshot), _url("level_settings", snapshot)
    rate = {"least": grouped(settings.xp_min), "most": grouped(settings.xp_max), "seconds": settings.cooldown_seconds}
    earning = _("%(least)s to %(most)s XP a message, at most every %(seconds)d s.") % rate
    yield Feature(_("Levels"), settings.enabled, earning, url)
    in_voice = _("%(xp)s XP a minute.") % {"xp": grouped(settings.voice_xp)}
    yield Feature(_("XP in voice"), settings.voice_enabled, in_voice, url)
    first_levels = reward_roles_of(snapshot.server).first_levels
    names = [snapshot.role_name(each) for each in sorted(first_levels, key=first_levels.__getitem__)]
    roles = first_few(names) or _("No level gives a role yet.")
    yield Feature(_("Reward roles"), bool(names), roles, _url("level_roles", snapshot))
    announces = settings.announce != LevelSettings.Announce.OFF
    yield Feature(_("Level-up announcements"), announces, "", url)
    yield Feature(_("Public leaderboard"), settings.public_leaderboard, "", url)


def earned(snapshot: Snapshot) -> Iterator[Figure]:
    activity = activity_since(snapshot.server, activity_begins().date(), top=0)
    yield Figure(_("Members who earned XP"), activity.members)
    yield Figure(_("XP earned"), activity.xp)
    yield Figure(_("Level-ups"), activity.level_ups)


def moving_in(snapshot: Snapshot) -> Iterator[SetupStep]:
    """A server that is live with its levels on has moved in, by whichever way."""
    server = snapshot.server
    if not server.shadow_since and (server.live_since or _settings(snapshot).enabled):
        return
    yield SetupStep(
        _("Start shadow mode"),
        _("Try Tomori beside your old bot, and see what it would have done before it does anything."),
        bool(server.shadow_since),
        _url("shadow_mode", snapshot),
    )
    yield SetupStep(
        _("Import XP"),
        _("Bring your members’ XP from MEE6 or another bot, as one file, several or a zip."),
        server.xp_imports.filter(state=XpImport.State.APPLIED).exists(),
        _url("level_import", snapshot),
    )
    yield SetupStep(
        _("Choose reward roles"),
        _("An import brings them, if the file has them."),
        bool(reward_roles_of(server).first_levels),
        _url("level_roles", snapshot),
    )
    yield SetupStep(
        _("Read the report, and go live"),
        _("See whose roles differ. Going live syncs them."),
        False,
        _url("shadow_mode", snapshot),
    )


troubles = [level_troubles]
features = [level_features]
figures = [earned]
steps = [moving_in]
