"""What a card's declaration cannot tell a model: the rules that several cards share, each with a worked example.

A card needs no guide. Without one, it is described from its declaration, together with those of its module.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from assistant.catalogue import function_names, hint
from assistant.examples import Example, add
from assistant.pages import SUGGEST_PAGE
from graphs.cards.message_content import WritesMessage
from graphs.cards.message_triggers import CONTENT, PEOPLE
from graphs.language.names import AFTER_A_DOT


@dataclass(frozen=True)
class Guide:
    rules: str
    # Leave the example's screen empty. It is filled in with a graph that has only a trigger.
    example: Example | None = None
    cards: Sequence[str] = ()
    # Matches the starts of words, in lower case and without accents. If it misses, the model can still look the guide
    # up.
    cues: str = ""
    # The guide is included for a command that has an option of one of these types.
    options: Sequence[str] = ()
    builds_on: Sequence[str] = ()
    # If true, the example is shown only for a command's graph.
    example_has_options: bool = False


def _after_a_dot(owner: str) -> str:
    return " ".join(f".{name}" for name in AFTER_A_DOT[owner])


def _described(field: str) -> str:
    return f"{field}: {hint(vars(WritesMessage)[field])}"


GUIDES = {
    "formulas": Guide(
        "A formula has {names}, numbers, durations, 'text', yes, no, + - * / % = != < <= > >= and or not contains, "
        f"and the functions {' '.join(function_names())}, as in if(test, then, otherwise) or random(1, 6). "
        f"{{now}} and {{today}} are dates, so {{today}} - 1d is yesterday. A date has {_after_a_dot('date')}, and "
        f"server has {_after_a_dot('server')}. Text works out no formula: set a value first.",
        Example(
            [],
            "Also, past level 6, give 4 XP for each level.",
            "add if, then grant_xp with a formula.",
            [add("a", "if", "c1", formula="{level} > 6"), add("b", "grant_xp", "a.yes", amount="{level} * 4")],
            "Past level 6, it would give 4 XP a level.",
        ),
        cards=["if"],
        cues="formul|calcul|times (the|their)|vezes o|fois (le|son)|per level|por nivel|par niveau|random|aleatoi?r",
        options=["duration", "date"],
    ),
    "values": Guide(
        "member.x is stored for each member, server.x once, and a name with no dot lasts one run. Graphs share them. "
        "Set one to create it; unset, it is 0 or empty. {member.x.rank} is their place. Check a balance with if before "
        "spending it.",
        Example(
            [],
            "Also, 6 shells become a pearl, for those who have enough.",
            "add if, then set_value twice.",
            [
                add("a", "if", "c1", formula="{member.shells} >= 6"),
                add("b", "set_value", "a.yes", value="member.shells", to="{member.shells} - 6"),
                add("c", "set_value", "b", value="member.pearls", to="{member.pearls} + 1"),
            ],
            "6 shells would become a pearl.",
        ),
        cards=["set_value", "clear_value"],
        cues="count|conta[dg]|conte\\b|compte|coin|moeda|pieces|points|pontos|streak|in a row|seguid|affilee|de suite"
        "|balance|saldo|solde|shop|loja|boutique|buy|compra|achet|store|guard[ae]|remember|reset|score|vot[eo]",
        builds_on=["formulas"],
    ),
    "lists": Guide(
        "A list is a value, such as server.queue. {server.queue.count} is its length.",
        Example(
            [],
            "Also, put them in the crew, once.",
            "add if, then add_to_list if no.",
            [
                add("a", "if", "c1", formula="{server.crew} contains {member}"),
                add("b", "add_to_list", "a.no", value="server.crew", item="{member}"),
            ],
            "They would join the crew.",
        ),
        cards=["add_to_list", "remove_from_list", "take_from_list"],
        cues="list|queue|fila|file d|raffle|giveaway|sorteio|tirage",
        builds_on=["values"],
    ),
    "who": Guide(
        'A card acts on the event\'s member, unless "who" names a member option or value, without braces. For "mate", '
        f"{{mate}} is a mention, mate.x their stored x, and they have {_after_a_dot('member')}.",
        Example(
            [],
            "Also, give Sailor to the option mate.",
            "add give_role with who.",
            [add("a", "give_role", "c1", role="Sailor", who="mate")],
            "The chosen member would get Sailor.",
        ),
        options=["user"],
        example_has_options=True,
    ),
    "chosen_roles": Guide(
        'A role or channel may be an option or value, as "{colour}". List what it may be in "allowed_roles" or '
        '"allowed_channels". Anything else undoes the run.',
        Example(
            [],
            "Also, give the role in the option colour, if it is Sailor or Painter.",
            "add give_role with allowed_roles.",
            [add("a", "give_role", "c1", role="{colour}", allowed_roles=["Sailor", "Painter"])],
            "They could choose Sailor or Painter.",
        ),
        options=["role", "channel"],
        example_has_options=True,
    ),
    "schedules": Guide(
        "cron is minute hour day month weekday, in the server's time_zone.",
        Example(
            [],
            "Saturdays at 18:30, say 'Doors open' in #gallery.",
            "add schedule, then send_message.",
            [
                add("a", "schedule", cron="30 18 * * 6"),
                add("b", "send_message", "a", channel="gallery", text="Doors open"),
            ],
            "It would be posted on Saturdays at 18:30.",
        ),
        cards=["schedule"],
        cues=r"schedul|agend|program|planifi|[0-9]{1,2}(:[0-9]{2}|h[0-9]{2}| ?[ap]m\b)|as? [0-9]{1,2} ?h\b|noon|midi\b"
        "|midnight|minuit|meio-dia|meia-noite|weekly|monthly|(every|each) (day|week|month|morning|evening)|tod[oa]s? "
        "(os |as )?(dia|semana|mes\\b)|(chaque|tous les) (jour|semaine|mois|matin|soir)|birthday|anivers|annivers"
        "|(mon|tues|wednes|thurs|fri|satur|sun)day|(lun|mar|mercre|jeu|vendre|same)di|dimanche|feira|sabado|domingo",
    ),
    "loops": Guide(
        'among "top" takes value (xp or member.x) and count; "role" takes role; "list" takes list; "matching" takes '
        'value, test and to. Cards after "a.each" use name as who, and those after "a.next" run once, at the end.',
        Example(
            [],
            "Also, every Sailor gets 7 XP.",
            "add for_each, then grant_xp with who.",
            [
                add("a", "for_each", "c1", among="role", role="Sailor", name="sailor"),
                add("b", "grant_xp", "a.each", amount=7, who="sailor"),
            ],
            "Every Sailor would get 7 XP.",
        ),
        cards=["for_each"],
        cues="top\\b|winner|the most|highest|(everyone|everybody|all members) with|vencedor|melhores|todos (os membros "
        ")?com|gagnant|meilleur|tous les membres|ranking|classement|birthday|anivers|annivers",
        builds_on=["who"],
    ),
    "branches": Guide(
        'A switch has a port for each case, as "a.Red", and "a.other". A random_pick has "a.1", "a.2" and so on.',
        Example(
            [],
            "Also, at random, give Sailor five times as often as Painter.",
            "add random_pick, then give_role on each port.",
            [
                add("a", "random_pick", "c1", weights=[5, 1]),
                add("b", "give_role", "a.1", role="Sailor"),
                add("c", "give_role", "a.2", role="Painter"),
            ],
            "It would mostly give Sailor.",
        ),
        cards=["switch", "random_pick"],
        cues="random|aleatoi?r|hasard|acaso|sortei|weight|loot|depending|conforme|dependendo|selon|switch",
        options=["choices"],
    ),
    "embeds": Guide(
        f"Every card with a text also takes style embed, with title, color, {_described('embed_fields')}, footer, and "
        "the addresses image and thumbnail, such as {member.avatar}. reply and send_message take ping_members "
        '(names, as for "who") and ping_roles. Nothing else pings, but {member} in plain text.',
        cues="embed|avatar|thumbnail|footer|image|imagem|rodape|ping|notif",
    ),
    "buttons": Guide(
        f"Every card with a text takes {_described('buttons')} and {_described('menu')}. Each needs a trigger with its "
        "name, which starts a path of its own about whoever presses; {addressee} is whom the message was for. A panel "
        "needs no link.",
        Example(
            [],
            "Post a panel in #gallery where people press to become a Sailor.",
            "add panel with a button, and button_pressed with its name.",
            [
                add("a", "panel", channel="gallery", text="Come aboard", buttons=[{"name": "sail", "label": "Sail"}]),
                add("b", "button_pressed", name="sail"),
                add("c", "give_role", "b", role="Sailor"),
                add("d", "reply", "c", text="Ahoy!", private=True),
            ],
            "Pressing the button would give Sailor.",
        ),
        cards=["panel", "button_pressed", "menu_chosen", "edit_message"],
        cues="button|bot[ao]|bouton|menu|dropdown|panel|painel|panneau|poll|enquete|sondage|giveaway|ticket|verif",
    ),
    "forms": Guide(
        "show_form is the one answer to a command or a press. form_submitted with the same name holds the questions, "
        "and each question's name is a placeholder after it.",
        cards=["show_form", "form_submitted"],
        cues="forms?\\b|formula[ir]|modal|applica|candidat|questionn?a",
    ),
    "messages": Guide(
        f"Message triggers supply {' '.join(f'{{{name}}}' for name in (*CONTENT, *PEOPLE))}. An empty message "
        'field means the event\'s. "save_as" on reply or send_message names that message for later cards. '
        "message.x is a value stored on a message, and speaker.x one for the PluralKit member who spoke.",
        cards=["message_sent", "message_edited", "message_deleted", "delete_message", "pin_message"],
        cues="(any|every|each) message|(toda|qualquer|cada) mensagem|(chaque|tout) message|delet|apag|supprim"
        "|edit|modifi|pin\\b|unpin|fix[ae]|epingl|regex|pattern|mentions|mentioned|mencionad|links?\\b|attach|anexo|pluralkit",
    ),
    "reactions": Guide(
        "After a reaction, {text} is the message's text.",
        cards=["reaction_added", "reaction_removed", "react"],
        cues="react|reac|reag|emoji|starboard",
    ),
    "threads": Guide(
        'To post in a new thread, give it "save_as", use that in braces as the channel, and allow its parent channel.',
        cards=["start_thread", "close_thread"],
        cues="thread|topico|fils?\\b|ticket",
    ),
    "moderation": Guide(
        "", cards=["time_out", "set_nickname"], cues="time.{0,20}out|mute|silenci|castig|exclu|nick|apelido|pseudo"
    ),
    "members": Guide(
        "",
        cards=["member_left", "boost_ended", "role_gained", "role_lost", "voice_joined", "voice_left"],
        cues="leav|left|sai[ru]?\\b|quitt|voice|voz|vocal|gains|loses|ganha|perd|obtient|stops? boost|arrete|para de",
    ),
    "level_roles": Guide(
        "For roles at several levels, use one level_roles card. It needs no other card. To change its rows, send them "
        "all. keep_highest takes the lower roles away. announcement may use {role}.",
        Example(
            [],
            "Sailor at level 3 and Painter at level 8, keeping only the highest.",
            "add one level_roles.",
            [
                add(
                    "a",
                    "level_roles",
                    rewards=[{"level": 3, "role": "Sailor"}, {"level": 8, "role": "Painter"}],
                    keep_highest=True,
                )
            ],
            "Painter would replace Sailor at level 8.",
        ),
        cards=["level_roles"],
        cues="ladder|table|tabela|escada|echelle|palier|level roles|cargos (de|por) nivel|roles (de|par) niveau|highest"
        "|mais alto|plus (haut|eleve)",
    ),
    "pages": Guide(
        "",
        Example(
            [],
            "No XP for chatting in #gallery.",
            "the page levels does that. Add no card.",
            [{"op": SUGGEST_PAGE, "page": "levels"}],
            "That is a setting under Levels.",
        ),
        cues="multipl|doubl|dobr|tripl|twice|cooldown|curv|courbe|no.xp|per message|por mensagem|par message|persona"
        "|(new|novo|nouvelle|a|um|une) (/|slash|comm?and|option|opcao)|uma (nova )?opcao",
    ),
}
