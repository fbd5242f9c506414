from typing import Any

from django.core.exceptions import ValidationError
from django.core.validators import MaxValueValidator, MinValueValidator, RegexValidator
from django.db import models
from django.db.models import Q
from django.utils.translation import gettext_lazy as _

from graphs.document.curves import MAX_LEVEL, MEE6, Curve
from graphs.levels.periods import Period
from graphs.levels.rank_card.themes import HEX_COLOR, THEMES
from tomori.core.leases import Leased
from tomori.servers.models import Server
from tomori.servers.revisions import Revisioned
from tomori.teams.models import User

MAX_XP_PER_MESSAGE = 100_000
MAX_COOLDOWN_SECONDS = 7 * 24 * 3600
MAX_MULTIPLIER = 100
MAX_ROUNDING = 1_000_000


def default_coefficients() -> list[str]:
    return list(MEE6.coefficients)


def between(low: float, high: float) -> list[Any]:
    return [MinValueValidator(low), MaxValueValidator(high)]


class LevelSettings(Revisioned):
    """Ids in its JSON fields are strings."""

    class Announce(models.TextChoices):
        OFF = "off"
        SAME_CHANNEL = "same_channel"
        CHANNEL = "channel"
        DM = "dm"

    class RoleStacking(models.TextChoices):
        LARGEST = "largest", _("The largest counts")
        SMALLEST = "smallest", _("The smallest counts")
        HIGHEST = "highest", _("The highest role counts")
        ADD = "add", _("Add the bonuses")
        MULTIPLY = "multiply", _("Multiply them")

    class ChannelStacking(models.TextChoices):
        MULTIPLY = "multiply", _("Multiply them")
        ADD = "add", _("Add the bonuses")
        LARGEST = "largest", _("The largest counts")
        CHANNEL = "channel", _("The channel counts")
        ROLE = "role", _("The role counts")

    server = models.OneToOneField(Server, models.CASCADE, primary_key=True, related_name="level_settings")
    enabled = models.BooleanField(_("Members earn XP by chatting"), default=False)
    xp_min = models.PositiveIntegerField(
        _("Least XP per message"), default=15, validators=[MaxValueValidator(MAX_XP_PER_MESSAGE)]
    )
    xp_max = models.PositiveIntegerField(
        _("Most XP per message"), default=25, validators=[MaxValueValidator(MAX_XP_PER_MESSAGE)]
    )
    cooldown_seconds = models.PositiveIntegerField(
        _("Cooldown in seconds"),
        default=60,
        validators=[MaxValueValidator(MAX_COOLDOWN_SECONDS)],
        help_text=_("A member earns XP at most once in this time."),
    )
    multiplier = models.FloatField(default=1, validators=between(0.01, MAX_MULTIPLIER))
    role_multipliers = models.JSONField(default=dict, blank=True)
    channel_multipliers = models.JSONField(default=dict, blank=True)
    role_stacking = models.CharField(max_length=10, choices=RoleStacking, default=RoleStacking.LARGEST)
    channel_stacking = models.CharField(max_length=10, choices=ChannelStacking, default=ChannelStacking.MULTIPLY)
    scheduled_multipliers = models.JSONField(default=list, blank=True)
    no_xp_roles = models.JSONField(default=list, blank=True)
    no_xp_channels = models.JSONField(default=list, blank=True)
    curve_coefficients = models.JSONField(default=default_coefficients)
    curve_rounding = models.PositiveIntegerField(default=1, validators=between(1, MAX_ROUNDING))
    max_level = models.PositiveIntegerField(default=MAX_LEVEL, validators=between(1, MAX_LEVEL))
    announce = models.CharField(max_length=20, choices=Announce, default=Announce.OFF)
    announce_channel = models.BigIntegerField(null=True, blank=True)
    announce_text = models.CharField(max_length=2000, blank=True)
    restore_roles_on_rejoin = models.BooleanField(default=False)
    secret_roles = models.JSONField(default=list, blank=True)
    voice_enabled = models.BooleanField(_("Members earn XP in voice channels"), default=False)
    voice_xp = models.PositiveIntegerField(_("XP per minute"), default=10, validators=between(1, MAX_XP_PER_MESSAGE))
    voice_when_alone = models.BooleanField(default=False)
    voice_when_muted = models.BooleanField(default=False)
    voice_when_deafened = models.BooleanField(default=False)
    voice_in_afk_channel = models.BooleanField(default=False)
    public_leaderboard = models.BooleanField(default=False)

    class Meta:
        verbose_name_plural = "level settings"

    def __str__(self) -> str:
        return str(self.server)

    @property
    def curve(self) -> Curve:
        return Curve(tuple(self.curve_coefficients), self.curve_rounding, self.max_level)

    def clean(self) -> None:
        if self.xp_min > self.xp_max:
            raise ValidationError({"xp_max": _("The most XP cannot be below the least.")})
        if self.announce == self.Announce.CHANNEL and not self.announce_channel:
            raise ValidationError({"announce_channel": _("Choose the channel for announcements.")})
        try:
            self.curve.check()
        except ValidationError as error:
            raise ValidationError({"curve_coefficients": error}) from error


class MemberXp(models.Model):
    """It stays when the member leaves. Their level follows from the XP and the server's curve."""

    server = models.ForeignKey(Server, models.CASCADE, related_name="xp", db_index=False)
    account_id = models.BigIntegerField()
    xp = models.BigIntegerField(default=0)
    earned_ms = models.BigIntegerField(
        default=0, db_default=0, help_text=_("When a message last earned XP, in milliseconds since 1970.")
    )
    voice_ms = models.BigIntegerField(
        default=0, db_default=0, help_text=_("Until when time in voice has been paid, in milliseconds since 1970.")
    )
    week = models.IntegerField(null=True, blank=True, help_text=_("The latest in which they earned XP."))
    week_xp = models.BigIntegerField(default=0, db_default=0)
    month = models.IntegerField(null=True, blank=True, help_text=_("The latest in which they earned XP."))
    month_xp = models.BigIntegerField(default=0, db_default=0)
    hidden = models.BooleanField(
        default=False, db_default=False, help_text=_("Has no rank until they next earn XP by chatting or in voice.")
    )
    former_name = models.CharField(
        max_length=100, blank=True, default="", db_default="", help_text=_("Their name when they left the server.")
    )

    class Meta:
        verbose_name = verbose_name_plural = "member XP"
        constraints = [models.UniqueConstraint(fields=["account_id", "server"], name="one_xp_row_per_member")]
        indexes = [
            models.Index(fields=["server", "hidden", "-xp", "account_id"], name="leaderboard"),
            # Partial, so that an import writes to neither.
            models.Index(
                fields=["server", "hidden", "week", "-week_xp", "account_id"],
                condition=Q(week__isnull=False),
                name="weekly_leaderboard",
            ),
            models.Index(
                fields=["server", "hidden", "month", "-month_xp", "account_id"],
                condition=Q(month__isnull=False),
                name="monthly_leaderboard",
            ),
        ]

    def __str__(self) -> str:
        return f"{self.account_id}: {self.xp} XP"


class XpBand(models.Model):
    """How many members on a large leaderboard have XP from `start` up to the next band's."""

    server = models.ForeignKey(Server, models.CASCADE, related_name="xp_bands", db_index=False)
    period = models.CharField(max_length=5, choices=Period, default=Period.ALL_TIME)
    period_number = models.IntegerField(default=0, help_text=_("Which week or month."))
    start = models.BigIntegerField()
    members = models.IntegerField()

    class Meta:
        verbose_name = "XP band"
        constraints = [
            models.UniqueConstraint(
                fields=["server", "period", "period_number", "start"], name="one_count_per_board_band"
            )
        ]

    def __str__(self) -> str:
        return f"{self.members} from {self.start} XP"


class PaidEvent(models.Model):
    """Marks a message or a command that has changed XP, so that a replay of it changes none."""

    id = models.BigIntegerField(_("Discord id"), primary_key=True)
    at = models.DateTimeField()

    def __str__(self) -> str:
        return str(self.pk)


class CatchUp(Leased):
    """A time in which the bot did not hear a server. The row goes once the messages from then have earned their XP."""

    server = models.ForeignKey(Server, models.CASCADE, related_name="+")
    since = models.DateTimeField()
    until = models.DateTimeField()
    channel_ids = models.JSONField()

    def __str__(self) -> str:
        return f"{self.server_id} from {self.since}"


class DailyXp(models.Model):
    """What one member earned on one day (UTC), by chatting, in voice or from a graph. Imports and /xp do not count."""

    server = models.ForeignKey(Server, models.CASCADE, related_name="daily_xp", db_index=False)
    day = models.DateField()
    account_id = models.BigIntegerField()
    xp = models.BigIntegerField()
    level_ups = models.IntegerField()

    class Meta:
        verbose_name = verbose_name_plural = "daily XP"
        constraints = [models.UniqueConstraint(fields=["server", "day", "account_id"], name="one_row_per_member_day")]

    def __str__(self) -> str:
        return f"{self.account_id} on {self.day}"


class RankCardStyle(models.Model):
    server = models.OneToOneField(Server, models.CASCADE, primary_key=True, related_name="+")
    theme = models.CharField(max_length=20, choices={key: each.label for key, each in THEMES.items()}, default="dark")
    color = models.CharField(max_length=7, default="#7c6cf5", validators=[RegexValidator(f"^{HEX_COLOR}$")])
    members_choose_color = models.BooleanField(default=True)
    # In the database, so that every process and every backup has it.
    background = models.BinaryField(default=bytes)

    def __str__(self) -> str:
        return str(self.server)


class RankCardColor(models.Model):
    """The colour that a member has chosen, for every server that allows it."""

    account_id = models.BigIntegerField(primary_key=True)
    color = models.CharField(max_length=7)

    def __str__(self) -> str:
        return f"{self.account_id}: {self.color}"


class WordleResult(models.Model):
    """The first result heard from a member for a puzzle. No later one counts."""

    server = models.ForeignKey(Server, models.CASCADE, related_name="wordle_results", db_index=False)
    account_id = models.BigIntegerField()
    puzzle = models.IntegerField()
    guesses = models.IntegerField(null=True, blank=True, help_text=_("Empty if they did not solve it."))

    class Meta:
        constraints = [models.UniqueConstraint(fields=["account_id", "server", "puzzle"], name="one_result_per_puzzle")]

    def __str__(self) -> str:
        return f"Wordle {self.puzzle} of {self.account_id}"


class WordleStreak(models.Model):
    """A channel's latest recap. Recaps carry no puzzle number, so the next one is counted from this one."""

    channel_id = models.BigIntegerField(primary_key=True)
    server = models.ForeignKey(Server, models.CASCADE, related_name="+")
    days = models.IntegerField()
    puzzle = models.IntegerField()
    at = models.DateTimeField()

    def __str__(self) -> str:
        return f"{self.days} days at Wordle {self.puzzle}"


class RoleSync(models.Model):
    """A walk over a server's members, in order of id, that gives each the reward roles of their level.

    With `undone_import`, it puts back the roles that were synced after that import.
    """

    class State(models.TextChoices):
        RUNNING = "running"
        DONE = "done"
        STOPPED = "stopped"

    server = models.ForeignKey(Server, models.CASCADE, related_name="role_syncs")
    started_by = models.ForeignKey(User, models.SET_NULL, null=True, blank=True, related_name="+")
    started_at = models.DateTimeField(auto_now_add=True)
    rewards_fingerprint = models.IntegerField()
    take_unearned = models.BooleanField(default=False, help_text=_("Also takes roles from members below their level."))
    undone_import = models.ForeignKey("XpImport", models.CASCADE, null=True, blank=True, related_name="+")
    state = models.CharField(max_length=10, choices=State, default=State.RUNNING)
    last_account_id = models.BigIntegerField(default=0)
    in_flight = models.JSONField(default=list, blank=True, help_text=_("The ids of the effects now in the outbox."))
    total = models.IntegerField(help_text=_("How many changes the preview found."))
    changed = models.IntegerField(default=0)
    failed = models.IntegerField(default=0)
    trouble = models.TextField(blank=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["server"], condition=Q(state="running"), name="one_role_sync")]

    def __str__(self) -> str:
        return f"Role sync {self.pk}"


class XpImport(models.Model):
    class State(models.TextChoices):
        READING = "reading"
        READY = "ready"
        APPLYING = "applying"
        APPLIED = "applied"
        UNDOING = "undoing"
        UNDONE = "undone"

    class Mode(models.TextChoices):
        REPLACE = "replace"
        ADD = "add"

    server = models.ForeignKey(Server, models.CASCADE, related_name="xp_imports")
    file_name = models.CharField(max_length=200)
    uploaded_by = models.ForeignKey(User, models.SET_NULL, null=True, blank=True, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)
    moved_at = models.DateTimeField(auto_now=True)
    state = models.CharField(max_length=10, choices=State, default=State.READING)
    mode = models.CharField(max_length=10, choices=Mode, default=Mode.REPLACE)
    extras = models.JSONField(default=dict, help_text=_("The file's curve, settings and role rewards."))
    members = models.IntegerField(default=0)
    bots = models.IntegerField(default=0, help_text=_("How many rows were left out because they are bots."))
    done = models.IntegerField(default=0, help_text=_("How many members have been written, or put back."))
    last_account_id = models.BigIntegerField(default=0)
    applied_at = models.DateTimeField(null=True, blank=True)
    settings_before = models.JSONField(default=dict, blank=True)
    settings_after = models.JSONField(default=dict, blank=True)
    cards_added = models.JSONField(default=list, blank=True)

    class Meta:
        verbose_name = "XP import"
        constraints = [
            models.UniqueConstraint(
                fields=["server"], condition=Q(state__in=["applying", "undoing"]), name="one_import_at_work"
            )
        ]

    def __str__(self) -> str:
        return self.file_name


class ImportedXp(models.Model):
    source = models.ForeignKey(XpImport, models.CASCADE, related_name="rows", db_index=False)
    account_id = models.BigIntegerField()
    xp = models.BigIntegerField()
    xp_before = models.BigIntegerField(null=True, blank=True, help_text=_("Empty if the import brought them in."))
    hides = models.BooleanField(
        default=False, db_default=False, help_text=_("The file keeps them off the leaderboard.")
    )

    class Meta:
        verbose_name = verbose_name_plural = "imported XP"
        constraints = [models.UniqueConstraint(fields=["source", "account_id"], name="one_imported_row_per_member")]

    def __str__(self) -> str:
        return f"{self.account_id}: {self.xp} XP"
