"""Worked examples for the prompt, which small models follow far better than rules. They are model-written.

None is one of the evaluation's requests, and their roles and channels are on none of its servers.
"""

import json
from collections.abc import Sequence
from dataclasses import dataclass

from assistant.compact import data
from assistant.hints import hints
from graphs.document.graph import Json, Kind
from graphs.language.catalogue import CardType

SERVER = {"roles": ["Sailor", "Painter"], "channels": ["gallery"]}


@dataclass(frozen=True)
class Example:
    # Each card as `compact.graph_for_model` shows it.
    screen: list[Json]
    request: str
    plan: str
    operations: list[Json]
    message: str

    def text(self, card_types: Sequence[type[CardType]]) -> str:
        """Writes the example like a real request.

        Quoting the request first keeps a small model from answering an example instead.
        """
        reasoning = f"They ask: {self.request} So: {self.plan}"
        answer = {"reasoning": reasoning, "tool_call": None, "operations": self.operations, "message": self.message}
        said = json.dumps(answer, ensure_ascii=False, separators=(",", ":"))
        pointers = hints(self.request, card_types, self.screen, SERVER)
        screen = data("graph on screen", {"cards": self.screen})
        return "\n".join([screen, *pointers, f"An admin asks: {self.request}", said])


def _card(card_id: str, card_type: str, after: str = "", **fields: object) -> Json:
    return {"id": card_id, "type": card_type, "fields": fields} | ({"after": after} if after else {})


def add(ref: str, card_type: str, after: str = "", **fields: object) -> Json:
    return {"op": "add_card", "ref": ref, "type": card_type, "fields": fields} | ({"after": after} if after else {})


def _set(card_id: str, **fields: object) -> Json:
    return {"op": "set_fields", "card": card_id, "fields": fields}


_PAINTING = [
    _card("c7", "level_reached", level=12),
    _card("c8", "give_role", "c7", role="Painter"),
    _card("c9", "grant_xp", "c8", amount=15),
]
_HELLO = [_card("c1", "command_used"), _card("c2", "reply", "c1", text="Hi")]
# What is on screen in a guide's example.
STARTS: dict[Kind, list[Json]] = {"reward": [_card("c1", "level_up")], "command": _HELLO}

BY_KIND: dict[Kind, list[Example]] = {
    "reward": [
        Example(
            [],
            "Give Sailor at level 8.",
            "add level_reached, then give_role.",
            [add("a", "level_reached", level=8), add("b", "give_role", "a", role="Sailor")],
            "Level 8 would give Sailor.",
        ),
        Example(
            [],
            "Quando alguém escrever 'pronto', se for Painter, dê 35 XP e elogie em #gallery.",
            "add message_matches, then has_role, then grant_xp, then send_message.",
            [
                add("a", "message_matches", text="pronto"),
                add("b", "has_role", "a", role="Painter"),
                add("c", "grant_xp", "b.yes", amount=35),
                add("d", "send_message", "c", channel="gallery", text="Muito bem, {member}!"),
            ],
            "Um Painter que escrever 'pronto' ganharia 35 XP e um elogio.",
        ),
        Example(
            [],
            "Two hours after a level-up, boosters get Sailor for 3 days. DM the others.",
            "add level_up, then wait, then is_booster, then give_role if yes, and send_dm if no.",
            [
                add("a", "level_up"),
                add("b", "wait", "a", duration="2h"),
                add("c", "is_booster", "b"),
                add("d", "give_role", "c.yes", role="Sailor", duration="3d"),
                add("e", "send_dm", "c.no", text="Level {level}!"),
            ],
            "Boosters would get Sailor for 3 days, and the others a DM.",
        ),
        Example(
            _PAINTING,
            "Painter should need level 14.",
            "the level is on c7. Change c7.",
            [_set("c7", level=14)],
            "Painter would need level 14.",
        ),
        Example(
            _PAINTING,
            "Arrête de donner de l'XP avec Painter.",
            "the XP is on c9. Remove c9.",
            [{"op": "remove_card", "card": "c9"}],
            "Painter viendrait sans XP.",
        ),
        Example(
            _PAINTING,
            "Um novo Painter também ganha Sailor.",
            "add give_role after c9.",
            [add("a", "give_role", "c9", role="Sailor")],
            "Ganharia também Sailor.",
        ),
        Example([], "Make it better.", "it is unclear. Ask.", [], "What would you like to change?"),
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
                add("a", "is_booster", "c1"),
                add("b", "give_role", "a.yes", role="Sailor"),
                add("c", "reply", "b", text="Aboard"),
                add("d", "reply", "a.no", text="Sorry"),
            ],
            "Boosters would get Sailor, and the rest an apology.",
        ),
        Example(_HELLO, "Make it better.", "it is unclear. Ask.", [], "What would you like to change?"),
    ],
}
