import signal
import threading
from typing import Any

from django.conf import settings
from django.core.management.base import CommandError

from tomori.core.scheduler import Scheduler
from tomori.discord.http import Connection
from tomori.discord.worker import BotWorker
from tomori.management.base import TomoriCommand


class Command(TomoriCommand):
    help = "Run the Discord bot on its own, beside separate web and worker processes."

    def handle(self, *args: Any, **options: Any) -> None:
        connection = Connection.from_settings()
        if connection is None:
            raise CommandError("Set DISCORD_TOKEN. The sandbox runs only under `tomori serve`.")
        if not settings.REDIS_URL:
            raise CommandError("Set REDIS_URL, so that the bot can reach the workers. Or use `tomori serve`.")
        stopping = threading.Event()
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, lambda *_: stopping.set())
        bot, scheduler = BotWorker(connection), Scheduler()
        bot.start()
        scheduler.start()
        stopping.wait()
        scheduler.stop()
        bot.stop()
