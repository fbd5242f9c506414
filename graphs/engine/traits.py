"""Which traits of a made-up event a card reads, whether through its own boundaries or through names."""

from contextlib import suppress
from functools import cache

from graphs.document.formulas import Call, parts_of
from graphs.document.scope import Scope
from graphs.document.values import ValueType
from graphs.language.catalogue import Boundaries, CardType
from graphs.language.facts import Types
from graphs.language.names import SPEAKER, UnknownName, parts_of_name
from graphs.language.samples import BOOSTER, MEMBER_COUNT, OWNED_VALUE, ROLL, SECONDS_IN_SERVER, TEXT, TIME, trait_of

NUMBER = ValueType.NUMBER
OF_A_MEMBER = {
    "level": ("level", NUMBER),
    "xp": ("xp", NUMBER),
    "xp_rank": ("xp", NUMBER),
    "is_booster": (BOOSTER, ValueType.BOOLEAN),
    "joined": (SECONDS_IN_SERVER, NUMBER),
}


class Traits:
    """`cards` are those of the graphs in question, and `types` what their names have."""

    def __init__(self, cards: list[CardType], types: Types, scope: Scope) -> None:
        self.types, self.scope = types, scope
        # A run works these out, so no event can set them.
        self.scratch = {each.name for card in cards for each in card.assignments()} - scope.variables.keys()
        self.boundaries, self.named_by = cache(self._boundaries), cache(self._named_by)

    def _boundaries(self, card: CardType) -> Boundaries:
        owner = card.subject.rpartition(".")[2] if "who" in card.fields else ""
        return {
            self._trait(trait_of(owner, trait)): each
            for trait, each in card.boundaries().items()
            if trait not in self.scratch
        }

    def _trait(self, name: str) -> str:
        """A trigger takes {text} from its event's text."""
        return TEXT if name == "text" and name not in self.scope.variables else name

    def _named_by(self, card: CardType, *, in_text: bool = False) -> dict[str, ValueType]:
        """Beyond its boundaries. With `in_text`, also the values and times that its messages show."""
        found: dict[str, ValueType] = {}
        for field, names in card.names_read.items():
            is_text = card.fields[field].is_text
            for name in names:
                if not is_text or (in_text and ("." in name or name in ("now", "today"))):
                    with suppress(UnknownName):
                        found |= self._behind(name)
        parts = (part for formulas in card.formulas.values() for each in formulas for part in parts_of(each))
        if any(isinstance(part, Call) and part.function in ("random", "pick") for part in parts):
            found[f"{ROLL}{card.id}"] = NUMBER
        if card.reads_the_clock:
            found[TIME] = ValueType.DATE
        return {trait: each for trait, each in found.items() if trait not in self.boundaries(card)}

    def _behind(self, name: str) -> dict[str, ValueType]:
        (root, *words), parts = name.split("."), parts_of_name(name, self.types)
        if root == "server":
            return {parts[0].stored_as: parts[0].type} if parts[0].stored_as else _count_of_members(name)
        if root in ("message", SPEAKER) and root not in self.types:
            stored = next((part.stored_as for part in parts if part.stored_as), "")
            return {OWNED_VALUE + stored: self.types.get(stored, NUMBER)} if stored else {}
        found = {}
        if root in self.types and root not in self.scratch:
            found[self._trait(root)] = self.types[root]
        elif root not in self.types and root in ("level", "xp", "now", "today"):
            found[TIME if parts[0].type == ValueType.DATE else root] = parts[0].type
        if words and parts[0].type == ValueType.MEMBER:
            if stored := parts[1].stored_as:
                found[trait_of(root, stored)] = self.types.get(stored, NUMBER)
            elif words[0] in OF_A_MEMBER:
                trait, value_type = OF_A_MEMBER[words[0]]
                found[trait_of(root, trait)] = value_type
        return found


def _count_of_members(name: str) -> dict[str, ValueType]:
    return {MEMBER_COUNT: NUMBER} if name == MEMBER_COUNT else {}
