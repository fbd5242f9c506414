"""Refusals that a person can act on. The API, the pages, the bot and the CLI each show them their own way."""

from typing import Any


class Refused(Exception):
    status = 400

    def __init__(self, message: object, **details: Any) -> None:
        super().__init__(str(message))
        self.details = details


class NotAllowed(Refused):
    status = 403


class Conflict(Refused):
    status = 409
