"""What the two commands that serve pages share."""

import socket
from argparse import ArgumentParser

from django.conf import settings
from django.core.management.base import CommandError

from tomori.core.addresses import public_url, remember_address
from tomori.teams.links import operator_link


def add_address_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--host", default="127.0.0.1")
    parser.add_argument("--port", type=int, default=8000)


def take_address(host: str, port: int) -> None:
    try:
        socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET).close()
    except (OSError, OverflowError) as error:
        raise CommandError(
            f"Cannot listen on {host}:{port} ({error}). Choose another with --host or --port."
        ) from error
    name = "127.0.0.1" if host in ("0.0.0.0", "::") else f"[{host}]" if ":" in host else host
    settings.ALLOWED_HOSTS.append(name)
    remember_address(f"http://{name}:{port}")


def greeting(*notes: str) -> str:
    lines = [f"Tomori is running at {public_url()} with its data in {settings.DATA_DIR}", *notes]
    if link := operator_link():
        lines.append(f"\nOpen this link to create your account. It works once:\n\n  {link}\n")
    return "\n".join(lines)
