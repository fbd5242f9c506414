"""{member} and its like. They are looked up by name, and nothing is evaluated."""

import re
from typing import Any

from django.utils.translation import gettext_lazy as _

from graphs.effects import Text
from graphs.events import Situation
from graphs.fields import PLACEHOLDER_NAME
from tomori.discord.events import Member
from tomori.discord.messages import escape

PLACEHOLDER = re.compile(rf"\{{({PLACEHOLDER_NAME})\}}")

ALWAYS_SUPPLIED = {
    "member": _("a mention of the member"),
    "name": _("the member's name"),
    "server": _("the server's name"),
    "level": _("the member's level"),
    "xp": _("the member's XP"),
}


def values_in(situation: Situation) -> dict[str, Any]:
    member, facts = situation.member, situation.facts
    always = {"member": member, "name": member.name, "server": facts.server_name, "level": facts.level, "xp": facts.xp}
    return always | dict(situation.event.values)


def fill(template: str, situation: Situation) -> Text:
    """Only {member} pings. What a member typed or is called stays text."""
    values = values_in(situation)

    def replace(match: re.Match[str]) -> str:
        value = values.get(match[1], match[0])
        return (
            f"<@{value.id}>" if isinstance(value, Member) else escape(value) if isinstance(value, str) else str(value)
        )

    return Text(PLACEHOLDER.sub(replace, template), ping=(situation.member.id,) if "{member}" in template else ())
