"""What one card on the way to a role asks of a member, in words that the member may read."""

from collections.abc import Collection
from dataclasses import dataclass

from django.utils.translation import gettext as _

from graphs.cards.compare import TESTS, Compare
from graphs.cards.conditions import Chance, HasRole, InChannel, IsBooster, TimeInServer
from graphs.document.durations import in_words
from graphs.document.values import ValueType
from graphs.language.catalogue import CardType
from graphs.language.comparing import read_number
from graphs.language.events import Situation
from graphs.language.names import UnknownName, look_up
from tomori.core.text import grouped
from tomori.discord.markdown import escape_name
from tomori.servers.snapshot import Snapshot

OPPOSITES = {"=": "!=", "!=": "=", "<": ">=", ">=": "<", ">": "<=", "<=": ">"}


@dataclass(frozen=True)
class Requirement:
    """`need` follows "Gold needs". `lack` says how the member falls short, and is empty if they do not."""

    need: str
    lack: str = ""
    # Only the level-up itself can tell.
    is_uncertain: bool = False


@dataclass(frozen=True)
class Reader:
    """The member who asks, and what may be said to them."""

    situation: Situation
    snapshot: Snapshot
    secret_roles: Collection[int]

    def may_hear_of(self, role_id: int) -> bool:
        role = self.snapshot.roles.get(role_id)
        return role is not None and not role.deleted and role_id not in self.secret_roles

    def role_name(self, role_id: int) -> str:
        return f"**{escape_name(self.snapshot.roles[role_id].name)}**"


def requirement_of(card: CardType, port: str, reader: Reader) -> Requirement:
    """A formula may hold an answer to a riddle or another member's value, so what is not plain is not spelled out."""
    wanted, found = port == "yes", None
    if card.is_plain:
        match card:
            case IsBooster():
                found = _boost(card, wanted, reader)
            case HasRole() if reader.may_hear_of(card.role):
                found = _role(card, wanted, reader)
            case TimeInServer():
                found = _time(card, wanted, reader)
            case Compare():
                found = _own_number(card, wanted, reader)
            case Chance():
                percent = card.percent if wanted else 100 - card.percent
                found = Requirement(_("luck (%(percent)d in 100)") % {"percent": percent}, is_uncertain=True)
            case InChannel():
                # Discord shows its name only to those who can see it.
                need = _("a level-up in %(channel)s") if wanted else _("a level-up outside %(channel)s")
                found = Requirement(need % {"channel": f"<#{card.channel}>"}, is_uncertain=True)
    return found or Requirement(_("something more"), is_uncertain=True)


def _unless(is_met: bool, need: str, lack: str, **names: object) -> Requirement:
    return Requirement(need % names, "" if is_met else lack % names)


def _boost(card: IsBooster, wanted: bool, reader: Reader) -> Requirement:
    words = (_("a boost"), _("you are not boosting")) if wanted else (_("no boost"), _("you are boosting"))
    return _unless(card.holds(reader.situation) == wanted, *words)


def _role(card: HasRole, wanted: bool, reader: Reader) -> Requirement:
    need = _("the role %(role)s") if wanted else _("being without %(role)s")
    lack = _("you do not have %(role)s") if wanted else _("you have %(role)s")
    return _unless(card.holds(reader.situation) == wanted, need, lack, role=reader.role_name(card.role))


def _time(card: TimeInServer, wanted: bool, reader: Reader) -> Requirement:
    need = _("%(time)s in the server") if wanted else _("less than %(time)s in the server")
    joined_at = reader.situation.member.joined_at or reader.situation.facts.now
    # Discord draws this as "3 days ago", in the member's language.
    names = {"time": in_words(card.at_least), "when": f"<t:{int(joined_at.timestamp())}:R>"}
    return _unless(card.holds(reader.situation) == wanted, need, _("you joined %(when)s"), **names)


def _own_number(card: Compare, wanted: bool, reader: Reader) -> Requirement | None:
    """Their XP, or a number that is stored for them, which their export shows too."""
    is_theirs = card.value == "xp" or card.value.startswith("member.")
    if not is_theirs or card.test not in OPPOSITES or read_number(card.to) is None:
        return None
    try:
        theirs = look_up(card.value, reader.situation)
    except UnknownName:
        return None
    if theirs.type != ValueType.NUMBER:
        return None
    name = "XP" if card.value == "xp" else escape_name(card.value.removeprefix("member."))
    test = TESTS[card.test if wanted else OPPOSITES[card.test]]
    names = {"name": name, "test": test, "number": escape_name(card.to), "theirs": grouped(theirs.or_empty)}
    need, lack = _("“%(name)s %(test)s %(number)s”"), _("you have %(theirs)s %(name)s")
    return _unless(card.holds(reader.situation) == wanted, need, lack, **names)
