import logging
import os
import socket
import sys
from argparse import ArgumentParser
from contextlib import ExitStack
from typing import Any

from django.conf import settings
from django.core.management.base import CommandError

from tomori.addresses import public_url, remember_address
from tomori.discord.http import Connection
from tomori.discord.worker import BotWorker
from tomori.management.base import TomoriCommand
from tomori.sandbox.hosting import hosted_sandbox
from tomori.sweeping import Sweeper
from tomori.teams.links import operator_link
from tomori.workers import start_workers

# The first requests should find the servers mirrored, but a slow Discord must not keep the dashboard down.
BOT_HEAD_START_SECONDS = 3


class Command(TomoriCommand):
    help = "Migrate, then run the dashboard, the workers and the bot in one process."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--host", default="127.0.0.1")
        parser.add_argument("--port", type=int, default=8000)

    def handle(self, *args: Any, host: str, port: int, **options: Any) -> None:
        # Importing Daphne installs Twisted's reactor, which no other command should pay for.
        from daphne.endpoints import build_endpoint_description_strings
        from daphne.server import Server

        from tomori.asgi import application

        check_port_is_free(host, port)
        use_address(host, port)
        with ExitStack() as running:
            start_workers()
            connection = Connection.from_settings() or running.enter_context(hosted_sandbox())
            bot, sweeper = BotWorker(connection), Sweeper()
            for part in (bot, sweeper):
                part.start()
                running.callback(part.stop)
            bot.settled.wait(BOT_HEAD_START_SECONDS)
            Server(
                application,
                endpoints=build_endpoint_description_strings(host=host, port=port),
                ready_callable=self.greeting(),
                verbosity=0,
            ).run()
        # Python would wait for every model call in flight. Their rows are swept up at the next start.
        logging.shutdown()
        sys.stdout.flush()
        os._exit(0)

    def greeting(self) -> Any:
        lines = [f"Tomori is running at {public_url()} with its data in {settings.DATA_DIR}"]
        if not settings.DISCORD_TOKEN:
            lines.append("DISCORD_TOKEN is not set, so the bot is connected to the sandbox.")
        if link := operator_link():
            lines.append(f"\nOpen this link to create your account. It works once:\n\n  {link}\n")

        def greet() -> None:
            self.stdout.write("\n".join(lines))
            self.stdout.flush()

        return greet


def check_port_is_free(host: str, port: int) -> None:
    try:
        socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET).close()
    except (OSError, OverflowError) as error:
        raise CommandError(
            f"Cannot listen on {host}:{port} ({error}). Choose another with --host or --port."
        ) from error


def use_address(host: str, port: int) -> None:
    name = "127.0.0.1" if host in ("0.0.0.0", "::") else f"[{host}]" if ":" in host else host
    settings.ALLOWED_HOSTS.append(name)
    remember_address(f"http://{name}:{port}")
