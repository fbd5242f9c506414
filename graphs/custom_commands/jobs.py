from datetime import timedelta

from django.db.models import Q
from django.utils import timezone

from graphs.custom_commands import use_log
from graphs.custom_commands.models import CustomCommand, LastUse
from graphs.custom_commands.registration import register
from tomori.core.database import delete_in_batches
from tomori.core.scheduler import every
from tomori.discord.models import OutboxItem
from tomori.servers.models import Server

RETRY_AFTER = timedelta(hours=1)


@every(seconds=1)
def log_uses() -> None:
    use_log.write_noted()


@every(seconds=30)
def keep_commands_registered() -> None:
    """A released server loses its commands, a server claimed again gets them back, and a refusal is tried again."""
    none_told = Q(command_registration__definitions=[])
    released = Q(team=None, command_registration__isnull=False) & ~none_told
    claimed = Q(team__isnull=False, custom_commands__enabled=True) & none_told
    refused = Q(
        command_registration__effect__state=OutboxItem.State.FAILED,
        command_registration__effect__settled_at__lt=timezone.now() - RETRY_AFTER,
    )
    for server in Server.objects.filter(released | claimed | refused, has_bot=True).distinct():
        register(server, retry=True)


@every(seconds=3600)
def forget_ended_cooldowns() -> None:
    lengths = (
        CustomCommand.objects.filter(last_uses__isnull=False).order_by().values_list("cooldown_seconds", flat=True)
    )
    for seconds in lengths.distinct():
        ended = timezone.now() - timedelta(seconds=seconds)
        delete_in_batches(LastUse.objects.filter(command__cooldown_seconds=seconds, at__lt=ended))
