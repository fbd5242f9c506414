"""The checks that Discord's bounds are made of. Each refuses with "Invalid Form Body"."""

import re
from collections.abc import Sized

from tomori.sandbox.world import invalid


def at_most(name: str, value: Sized, limit: int) -> None:
    if len(value) > limit:
        raise invalid(f"{name}: Must be {limit} or fewer in length.")


def between(name: str, value: Sized | None, limit: int) -> None:
    if not 1 <= len(value or "") <= limit:
        raise invalid(f"{name}: Must be between 1 and {limit} in length.")


def within(name: str, number: int, low: int, high: int) -> None:
    if not low <= number <= high:
        raise invalid(f"{name}: Must be between {low} and {high}.")


def check_address(name: str, address: str | None, limit: int, schemes: tuple[str, ...] = ("http", "https")) -> None:
    between(name, address, limit)
    if not re.fullmatch(rf"({'|'.join(schemes)})://[^\s/]\S*", address or ""):
        raise invalid(f"{name}: Not a well formed URL.")
