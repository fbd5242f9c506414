import json
import re

from django.utils.translation import gettext as _

from graphs.document.graph import Json
from graphs.document.values import Mention
from graphs.language.facts import Facts
from graphs.language.showing import as_text
from tomori.discord.provisional_ids import is_provisional

MAX_NAMED = 200


def names_mentioned(bodies: list[Json], facts: Facts) -> dict[str, str]:
    """By id, for drawing these messages. The members, roles and channels may be made up."""
    markups = dict.fromkeys(re.findall(r"<(?:@&?|#)[1-9][0-9]{0,18}>", json.dumps(bodies)))
    return {
        str(each.id): _("new thread") if is_provisional(each.id) else re.sub("^[@#]", "", as_text(each, facts))
        for each in map(Mention, list(markups)[:MAX_NAMED])
    }
