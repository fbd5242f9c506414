"""The skills that come with Tomori, by the key under which an agent stores them."""

from commands.builtin.community import COMMUNITY
from commands.builtin.graphs import GRAPHS

BUILTIN_SKILLS = {"graphs": GRAPHS, "community": COMMUNITY}
