import logging
import os
import socket
import sys
from argparse import ArgumentParser
from contextlib import ExitStack
from functools import partial
from typing import Any

from django.conf import settings

from tomori.core.memory_use import freeze_loaded_objects
from tomori.core.scheduler import Scheduler
from tomori.core.sqlite3.base import start_sqlite_pool
from tomori.discord.supervisor import BotSupervisor
from tomori.discord.worker import BotWorker
from tomori.installation.notices import missing_token_text, token_is_missing
from tomori.installation.upgrading import sole_server, upgrade
from tomori.management.base import TomoriCommand
from tomori.management.listening import add_address_arguments, greeting, take_address
from tomori.ops.workers import start_workers
from tomori.sandbox.hosting import hosted_sandbox

# The first requests should find the servers mirrored, but a slow Discord must not keep the dashboard down.
BOT_HEAD_START_SECONDS = 3
ON_THE_SANDBOX = "There is no bot token yet, so the bot is connected to the sandbox. Paste one under “Connect Discord”."


class Command(TomoriCommand):
    help = "Migrate, then run the dashboard, the workers and the bot in one process."
    needs_current_database = False

    def add_arguments(self, parser: ArgumentParser) -> None:
        add_address_arguments(parser)

    def handle(self, *args: Any, host: str, port: int, **options: Any) -> None:
        from tomori.web.server import web_server

        with ExitStack() as running:
            running.enter_context(sole_server())
            take_address(host, port)
            upgrade()
            start_sqlite_pool()
            start_workers()
            sandbox = running.enter_context(hosted_sandbox())
            # Only one `serve` runs on a data folder, so after a crash it need not wait for its own lease to end.
            name = f"{socket.gethostname()}:{settings.DATA_DIR}"[-190:]
            supervisor, sandbox_bot = BotSupervisor(name), BotWorker(sandbox, f"{name}:sandbox")
            for part in (supervisor, sandbox_bot, Scheduler()):
                part.start()
                running.callback(part.stop)
            for bot in filter(None, (sandbox_bot, supervisor.worker)):
                bot.settled.wait(BOT_HEAD_START_SECONDS)
            notes = [] if supervisor.worker else [missing_token_text() if token_is_missing() else ON_THE_SANDBOX]
            text = greeting(*notes)
            server = web_server(host, port, ready=partial(print, text, flush=True))
            freeze_loaded_objects()
            server.run()
        # Python would wait for every model call in flight. The next start recovers their rows.
        logging.shutdown()
        sys.stdout.flush()
        os._exit(0)
