"""Templates with buttons, forms, threads, message triggers and moderation."""

from django.utils.translation import gettext as _

from graphs.document.graph import Json
from graphs.editor.starters.building import Ask, Cards, Starter, option, starter

EMBED = {"style": "embed", "color": "#5b4be0"}


def rewards() -> list[Starter]:
    return [_role_menu(), _verification(), _tickets(), _starboard(), _counting(), _thanks()]


def commands() -> list[Starter]:
    return [_application(), _poll(), _giveaway(), _warnings()]


def _privately(text: str) -> tuple[str, Json]:
    return "reply", {"text": text, "private": True}


def _role_menu() -> Starter:
    channel, roles = Ask(_("Where the menu is"), "channel"), Ask(_("The roles to choose from"), "role", many=True)
    menu = {"name": "roles", "placeholder": _("Choose a role"), "roles": roles}
    cards: Cards = [
        ("panel", {"channel": channel, "text": _("Choose a role to get it, and again to drop it."), "menu": menu}),
        ("menu_chosen", {"name": "roles"}),
        ("has_role", {"role": "{role}"}),
        ("remove_role", {"role": "{role}", "allowed_roles": roles}),
        _privately(_("You no longer have {role}.")),
        ("give_role", {"role": "{role}", "allowed_roles": roles}),
        _privately(_("You now have {role}.")),
    ]
    about = _("Members pick their own roles from a menu.")
    return starter(_("Role menu"), about, "reward", cards, "2 next 3, 3 yes 4, 4 next 5, 3 no 6, 6 next 7")


def _verification() -> Starter:
    channel, role = Ask(_("Where newcomers see it"), "channel"), Ask(_("The role that lets them in"), "role")
    button = {"name": "verify", "label": _("I agree"), "style": "green"}
    text = _("Please read the rules, and then press the button to come in.")
    cards: Cards = [
        ("panel", {"channel": channel, "title": _("Welcome to {server}"), "text": text, **EMBED, "buttons": [button]}),
        ("button_pressed", {"name": "verify"}),
        ("give_role", {"role": role}),
        _privately(_("Thank you, and welcome!")),
    ]
    about = _("Newcomers press a button to get the role that opens the server.")
    return starter(_("Join verification"), about, "reward", cards, "2 next 3, 3 next 4")


def _tickets() -> Starter:
    channel = Ask(_("Where tickets are opened"), "channel")
    staff = Ask(_("The role to ping for each ticket, which must allow mentions"), "role", acts=False)
    opening = {"name": "open-ticket", "label": _("Open a ticket"), "emoji": "🎫"}
    closing = {"name": "close-ticket", "label": _("Close the ticket"), "style": "red"}
    greeting = {"text": _("{member}, how can we help?"), "ping_roles": [staff], "buttons": [closing]}
    cards: Cards = [
        (
            "panel",
            {"channel": channel, "text": _("Need help? Only you and the staff see your ticket."), "buttons": [opening]},
        ),
        ("button_pressed", {"name": "open-ticket"}),
        ("once", {"period": "10m"}),
        (
            "start_thread",
            {"name": _("Ticket of {name}"), "kind": "private", "members": ["member"], "save_as": "ticket"},
        ),
        ("send_message", {"channel": "{ticket}", "allowed_channels": [channel], **greeting}),
        _privately(_("Here is your ticket: {ticket}")),
        _privately(_("You have just opened a ticket. Please use that one.")),
        ("button_pressed", {"name": "close-ticket"}),
        ("reply", {"text": _("{name} closed this ticket.")}),
        ("close_thread", {"lock": True}),
    ]
    links = "2 next 3, 3 yes 4, 4 next 5, 5 next 6, 3 no 7, 8 next 9, 9 next 10"
    return starter(_("Tickets"), _("A button opens a private thread with the staff."), "reward", cards, links)


def _starboard() -> Starter:
    watched = Ask(_("The channel or category whose messages can be starred"), "channel", acts=False)
    board = Ask(_("The starboard"), "channel")
    fields = [
        {"name": _("By"), "value": "{author}", "inline": True},
        {"name": _("Original"), "value": "{message.link}", "inline": True},
    ]
    shown = {"text": "{text}", "style": "embed", "color": "#f5b301", "image": "{attachment}", "embed_fields": fields}
    cards: Cards = [
        ("reaction_added", {"emoji": "⭐", "channel": watched}),
        ("if", {"formula": "{count} >= 3 and empty({message.starred})"}),
        ("set_value", {"value": "message.starred", "to": "yes"}),
        ("send_message", {"channel": board, **shown, "thumbnail": "{author.avatar}"}),
    ]
    about = _("A message with three ⭐ is copied to a channel of its own.")
    return starter(_("Starboard"), about, "reward", cards, "1 next 2, 2 yes 3, 3 next 4")


def _counting() -> Starter:
    cards: Cards = [
        ("message_sent", {"channel": Ask(_("Where members count"), "channel")}),
        ("if", {"formula": "not empty(number({text}))"}),
        ("if", {"formula": "number({text}) = {server.counted} + 1 and {member} != {server.last_counter}"}),
        ("set_value", {"value": "server.counted", "to": "{server.counted} + 1"}),
        ("set_value", {"value": "server.last_counter", "to": "{member}"}),
        ("react", {"emoji": "✅"}),
        ("reply", {"text": _("{name} broke the count at {server.counted}. Start again from 1.")}),
        ("clear_value", {"value": "server.counted"}),
        ("clear_value", {"value": "server.last_counter"}),
    ]
    links = "1 next 2, 2 yes 3, 3 yes 4, 4 next 5, 5 next 6, 3 no 7, 7 next 8, 8 next 9"
    return starter(
        _("Counting channel"), _("Members count up together, and nobody twice in a row."), "reward", cards, links
    )


def _thanks() -> Starter:
    cards: Cards = [
        ("message_matches", {"text": _(r"\b(thanks|thank you|thx)\b"), "match": "pattern"}),
        ("set_value", {"value": "helper", "to": "if(empty({mentioned}), {replied_to}, {mentioned})"}),
        ("if", {"formula": "not empty({helper.joined}) and {helper} != {member}"}),
        ("once", {"period": "10m"}),
        ("set_value", {"value": "helper.reputation", "to": "{helper.reputation} + 1"}),
        ("reply", {"text": _("{helper} now has {helper.reputation} reputation.")}),
    ]
    about = _("Thanking someone, in a reply or with a mention, gives them a point.")
    return starter(_("Thanks for reputation"), about, "reward", cards, "1 next 2, 2 next 3, 3 yes 4, 4 yes 5, 5 next 6")


def _application() -> Starter:
    channel, role = (
        Ask(_("Where applications arrive"), "channel"),
        Ask(_("The role for those who are accepted"), "role"),
    )
    judges = Ask(_("The roles that may decide"), "role", acts=False, many=True)
    questions = [
        {"name": "age", "label": _("How old are you?")},
        {"name": "why", "label": _("Why do you apply?"), "long": True},
    ]
    answers = [{"name": _("Age"), "value": "{age}"}, {"name": _("Why"), "value": "{why}"}]
    buttons = [
        {"name": "accept", "label": _("Accept"), "style": "green"},
        {"name": "refuse", "label": _("Refuse"), "style": "red"},
    ]
    shown = {"text": _("{member} applies."), **EMBED, "thumbnail": "{member.avatar}", "embed_fields": answers}
    cards: Cards = [
        ("command_used", {}),
        ("show_form", {"name": "application"}),
        ("form_submitted", {"name": "application", "title": _("Application"), "questions": questions}),
        ("send_message", {"channel": channel, **shown, "buttons": buttons}),
        _privately(_("Thank you! You will get the answer in a DM.")),
        ("button_pressed", {"name": "accept", "roles": judges}),
        ("give_role", {"role": role, "who": "addressee"}),
        ("edit_message", {"text": _("Accepted by {member}."), "remove_buttons": True}),
        ("send_dm", {"text": _("Your application to {server} was accepted!"), "who": "addressee"}),
        ("button_pressed", {"name": "refuse", "roles": judges}),
        ("edit_message", {"text": _("Refused by {member}."), "remove_buttons": True}),
        ("send_dm", {"text": _("Sorry, your application to {server} was refused."), "who": "addressee"}),
    ]
    links = "1 next 2, 3 next 4, 4 next 5, 6 next 7, 7 next 8, 8 next 9, 10 next 11, 11 next 12"
    return starter(
        _("Application form"), _("Members fill in a form, and the staff accept or refuse it."), "command", cards, links
    )


def _poll() -> Starter:
    buttons = [
        {"name": "first", "label": "{first}", "emoji": "1️⃣"},
        {"name": "second", "label": "{second}", "emoji": "2️⃣"},
    ]

    def vote(name: str) -> Cards:
        return [
            ("button_pressed", {"name": name}),
            ("if", {"formula": "{message.voters} contains {member}"}),
            ("set_value", {"value": f"message.{name}_votes", "to": f"{{message.{name}_votes}} + 1"}),
        ]

    cards: Cards = [
        ("command_used", {}),
        ("reply", {"text": "{question}", **EMBED, "title": _("Poll"), "buttons": buttons}),
        *vote("first"),
        *vote("second"),
        ("add_to_list", {"value": "message.voters", "item": "{member}"}),
        ("edit_message", {"text": "1️⃣ {message.first_votes} · 2️⃣ {message.second_votes}"}),
        _privately(_("You have voted already.")),
    ]
    links = "1 next 2, 3 next 4, 4 no 5, 4 yes 11, 5 next 9, 6 next 7, 7 no 8, 7 yes 11, 8 next 9, 9 next 10"
    options = [
        option("question", _("What you ask"), "text"),
        option("first", _("One answer"), "text"),
        option("second", _("The other answer"), "text"),
    ]
    return starter(
        _("Poll"),
        _("A question with two buttons, one vote each, and a running count."),
        "command",
        cards,
        links,
        options,
    )


def _giveaway() -> Starter:
    button = {"name": "enter", "label": _("Enter"), "emoji": "🎉"}
    text = _("Press the button to enter. The draw is in {lasts}.")
    cards: Cards = [
        ("command_used", {}),
        ("reply", {"text": text, **EMBED, "title": _("Giveaway: {prize}"), "buttons": [button], "save_as": "giveaway"}),
        ("wait", {"duration": "{lasts}"}),
        ("edit_message", {"message": "giveaway", "text": _("This giveaway is over."), "remove_buttons": True}),
        ("take_from_list", {"value": "giveaway.entrants", "which": "random", "name": "winner"}),
        ("reply", {"text": _("{winner} wins {prize}!"), "ping_members": ["winner"]}),
        ("button_pressed", {"name": "enter"}),
        ("if", {"formula": "{message.entrants} contains {member}"}),
        ("add_to_list", {"value": "message.entrants", "item": "{member}"}),
        ("edit_message", {"text": _("Entries: {message.entrants.count}")}),
        _privately(_("You are in. Good luck!")),
    ]
    links = "1 next 2, 2 next 3, 3 next 4, 4 next 5, 5 yes 6, 7 next 8, 8 no 9, 9 next 10, 10 next 11, 8 yes 11"
    options = [option("prize", _("What can be won"), "text"), option("lasts", _("Such as 30m or 2 days"), "duration")]
    about = _("Members enter with a button, and one is drawn. Limit the command to a role that you trust.")
    return starter(_("Giveaway"), about, "command", cards, links, options)


def _warnings() -> Starter:
    cards: Cards = [
        ("command_used", {}),
        ("has_role", {"role": Ask(_("The role that may warn"), "role", acts=False)}),
        ("set_value", {"value": "target.warnings", "to": "{target.warnings} + 1", "expires": "30d"}),
        ("if", {"formula": "{target.warnings} >= 3"}),
        ("time_out", {"duration": "1h", "who": "target"}),
        ("clear_value", {"value": "target.warnings"}),
        (
            "reply",
            {
                "text": _("{target} is timed out for an hour, after a third warning: {reason}"),
                "ping_members": ["target"],
            },
        ),
        (
            "reply",
            {"text": _("{target}, this is warning {target.warnings} of 3: {reason}"), "ping_members": ["target"]},
        ),
        _privately(_("Only moderators can warn.")),
    ]
    links = "1 next 2, 2 yes 3, 3 next 4, 4 yes 5, 5 next 6, 6 next 7, 4 no 8, 2 no 9"
    options = [option("target", _("Whom you warn"), "user"), option("reason", _("What for"), "text")]
    about = _("Moderators warn a member, and the third warning is a timeout.")
    return starter(_("Three warnings"), about, "command", cards, links, options)
