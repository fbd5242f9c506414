import signal
import threading
from typing import Any

from django.conf import settings
from django.core.management.base import CommandError

from tomori.core.memory_use import freeze_loaded_objects
from tomori.core.scheduler import Scheduler
from tomori.discord.supervisor import BotSupervisor
from tomori.management.base import TomoriCommand


class Command(TomoriCommand):
    help = "Run the Discord bot on its own, beside separate web and worker processes."

    def handle(self, *args: Any, **options: Any) -> None:
        if not settings.REDIS_URL:
            raise CommandError("Set REDIS_URL, so that the bot can reach the workers. Or use `tomori serve`.")
        stopping = threading.Event()
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, lambda *_: stopping.set())
        bot, scheduler = BotSupervisor(), Scheduler()
        bot.start()
        if bot.worker is None:
            self.stdout.write("Waiting for a bot token. Paste one under “Connect Discord”, or set DISCORD_TOKEN.")
        scheduler.start()
        freeze_loaded_objects()
        stopping.wait()
        scheduler.stop()
        bot.stop()
