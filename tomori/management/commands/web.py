from argparse import ArgumentParser
from functools import partial
from typing import Any

from django.conf import settings
from django.core.management.base import CommandError
from django.db import connection

from tomori.core.memory_use import freeze_loaded_objects
from tomori.management.base import TomoriCommand
from tomori.management.listening import add_address_arguments, greeting, take_address


class Command(TomoriCommand):
    help = "Run the dashboard on its own, beside separate workers and the bot."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add_address_arguments(parser)

    def handle(self, *args: Any, host: str, port: int, **options: Any) -> None:
        from tomori.web.server import web_server

        if not settings.REDIS_URL:
            raise CommandError("Set REDIS_URL, so that the dashboard can reach the workers. Or use `tomori serve`.")
        take_address(host, port)
        ready = partial(print, greeting(), flush=True)
        connection.close()
        freeze_loaded_objects()
        web_server(host, port, ready=ready).run()
