from django.core.management import call_command

from tomori.core.scheduler import every


@every(seconds=24 * 3600)
def prune_sessions() -> None:
    call_command("clearsessions")
