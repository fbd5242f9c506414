"""Worked examples for the prompt, which small models follow far better than rules. They are model-written.

None is one of the evaluation's requests, and their roles and channels are on none of its servers.
"""

import json
from dataclasses import dataclass
from functools import cache

from assistant.compact import data
from assistant.hints import hints
from graphs.document import Json, Kind

SERVER = {"roles": ["Sailor", "Painter"], "channels": ["gallery"]}


@dataclass(frozen=True)
class Example:
    # Each card as `compact.graph_for_model` shows it.
    screen: list[Json]
    request: str
    plan: str
    operations: list[Json]
    message: str

    def text(self, kind: Kind) -> str:
        """In the form of a real request. Quoting it first keeps a small model from answering an example instead."""
        reasoning = f"They ask: {self.request} So: {self.plan}"
        answer = {"reasoning": reasoning, "tool_call": None, "operations": self.operations, "message": self.message}
        said = json.dumps(answer, ensure_ascii=False, separators=(",", ":"))
        asked = [data("graph on screen", {"cards": self.screen}), *hints(self.request, kind, self.screen, SERVER)]
        return "\n".join([*asked, f"An admin asks: {self.request}", said])


def _card(card_id: str, card_type: str, after: str = "", **fields: object) -> Json:
    return {"id": card_id, "type": card_type, "fields": fields} | ({"after": after} if after else {})


def _add(ref: str, card_type: str, after: str = "", **fields: object) -> Json:
    return {"op": "add_card", "ref": ref, "type": card_type, "fields": fields} | ({"after": after} if after else {})


def _set(card_id: str, **fields: object) -> Json:
    return {"op": "set_fields", "card": card_id, "fields": fields}


_JOINING = [_card("c1", "member_joined"), _card("c2", "grant_xp", "c1", amount=15)]
_HELLO = [_card("c1", "command_used"), _card("c2", "reply", "c1", text="Hi")]

BY_KIND: dict[Kind, list[Example]] = {
    "reward": [
        Example(
            [],
            "Give Sailor at level 8.",
            "add level_reached, then give_role.",
            [_add("a", "level_reached", level=8), _add("b", "give_role", "a", role="Sailor")],
            "Level 8 would give Sailor.",
        ),
        Example(
            [],
            "Quando alguém escrever 'pronto', se for Painter, dê 35 XP e elogie em #gallery.",
            "add message_matches, then has_role, then grant_xp, then send_message.",
            [
                _add("a", "message_matches", text="pronto"),
                _add("b", "has_role", "a", role="Painter"),
                _add("c", "grant_xp", "b.yes", amount=35),
                _add("d", "send_message", "c", channel="gallery", text="Muito bem, {member}!"),
            ],
            "Um Painter que escrever 'pronto' ganharia 35 XP e um elogio.",
        ),
        Example(
            [],
            "DM the members who boost, at each level-up.",
            "add level_up, then is_booster, then send_dm.",
            [
                _add("a", "level_up"),
                _add("b", "is_booster", "a"),
                _add("c", "send_dm", "b.yes", text="Level {level}!"),
            ],
            "At each level-up, boosters would get a DM.",
        ),
        Example(
            _JOINING,
            "Joining should be worth 60 XP.",
            "change c2.",
            [_set("c2", amount=60)],
            "Joining would give 60 XP.",
        ),
        Example(
            _JOINING,
            "Arrête de donner de l'XP à l'arrivée.",
            "remove c2.",
            [{"op": "remove_card", "card": "c2"}],
            "L'arrivée ne donnerait plus d'XP.",
        ),
        Example(_JOINING, "Make it better.", "it is unclear. Ask.", [], "What would you like to change?"),
    ],
    "command": [
        Example(
            _HELLO,
            "Answer 'Ahoy' and their name.",
            "change c2.",
            [_set("c2", text="Ahoy {name}")],
            "It would answer Ahoy and their name.",
        ),
        Example(
            _HELLO,
            "Rather than that, give boosters Sailor and say 'Aboard', and tell the rest 'Sorry'.",
            "remove c2. Add is_booster, then give_role and reply if yes, and reply if no.",
            [
                {"op": "remove_card", "card": "c2"},
                _add("a", "is_booster", "c1"),
                _add("b", "give_role", "a.yes", role="Sailor"),
                _add("c", "reply", "b", text="Aboard"),
                _add("d", "reply", "a.no", text="Sorry"),
            ],
            "Boosters would get Sailor, and the rest an apology.",
        ),
        Example(_HELLO, "Make it better.", "it is unclear. Ask.", [], "What would you like to change?"),
    ],
}


@cache
def examples_for(kind: Kind) -> str:
    texts = (each.text(kind) for each in BY_KIND[kind])
    return "\n\n".join(["Examples, from another server:", *texts, "End of the examples."])
