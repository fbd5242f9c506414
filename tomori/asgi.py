"""For an ASGI server that is started directly, as in `daphne tomori.asgi:application`."""

from tomori.web.routing import application

# isort: split
from tomori.management.base import exit_unless_database_is_current

__all__ = ["application"]

exit_unless_database_is_current()
