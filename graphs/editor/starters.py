"""Small graphs to start from. Their roles and channels are left for the person to choose."""

from dataclasses import dataclass, field

from django.utils.translation import gettext as _

from graphs.document.graph import Card, Graph, Json, Kind, Link


@dataclass(frozen=True)
class Starter:
    label: str
    help: str
    graph: Graph
    # The options that its cards use, for a command.
    options: list[Json] = field(default_factory=list)


def _graph(kind: Kind, cards: list[tuple[str, Json]], links: str) -> Graph:
    """Links read "1 next 2, 2 yes 3", counting the cards from 1."""
    ends = [link.split() for link in links.split(",")]
    return Graph(
        kind=kind,
        cards=tuple(Card(id=f"c{number}", type=name, fields=fields) for number, (name, fields) in enumerate(cards, 1)),
        links=tuple(Link(source=f"c{source}", port=port, to=f"c{to}") for source, port, to in ends),
    )


def starters_for(kind: Kind) -> list[Starter]:
    return _rewards() if kind == "reward" else [*_commands(), *_commands_with_values()]


def _rewards() -> list[Starter]:
    ladder: list[tuple[str, Json]] = [
        ("level_reached", {"level": 5}),
        ("give_role", {}),
        ("level_reached", {"level": 10}),
        ("give_role", {}),
        ("remove_role", {}),
    ]
    welcome: list[tuple[str, Json]] = [
        ("member_joined", {}),
        ("send_message", {"text": _("Welcome to {server}, {member}!")}),
        ("give_role", {"duration": "7d"}),
    ]
    wordle: list[tuple[str, Json]] = [
        ("wordle_solved", {"max_guesses": 3}),
        ("grant_xp", {"amount": 200}),
        ("send_message", {"text": _("{member} solved the Wordle in {guesses}!")}),
    ]
    boost: list[tuple[str, Json]] = [
        ("boost_started", {}),
        ("once", {"period": "30d"}),
        ("grant_xp", {"amount": 500}),
        ("send_message", {"text": _("Thank you for the boost, {member}!")}),
    ]
    chain = "1 next 2, 2 next 3"
    return [
        Starter(
            _("A ladder of roles"),
            _("A role at level 5, which another replaces at level 10."),
            _graph("reward", ladder, "1 next 2, 3 next 4, 4 next 5"),
        ),
        Starter(_("Welcome"), _("Greet newcomers, and give them a role for a week."), _graph("reward", welcome, chain)),
        Starter(_("Wordle bonus"), _("XP and praise for three guesses or fewer."), _graph("reward", wordle, chain)),
        Starter(
            _("Thank boosters"),
            _("XP and thanks for a boost, at most once in 30 days."),
            _graph("reward", boost, "1 next 2, 2 yes 3, 3 next 4"),
        ),
    ]


def _commands() -> list[Starter]:
    daily: list[tuple[str, Json]] = [
        ("command_used", {}),
        ("once", {"period": "1d"}),
        ("grant_xp", {"amount": 100}),
        ("reply", {"text": _("Here are 100 XP. Come back tomorrow!")}),
        ("reply", {"text": _("You have had today's bonus.")}),
    ]
    toggle: list[tuple[str, Json]] = [
        ("command_used", {}),
        ("has_role", {}),
        ("remove_role", {}),
        ("reply", {"text": _("The role is gone.")}),
        ("give_role", {}),
        ("reply", {"text": _("The role is yours.")}),
    ]
    return [
        Starter(
            _("Daily bonus"),
            _("XP that each member can claim once a day."),
            _graph("command", daily, "1 next 2, 2 yes 3, 3 next 4, 2 no 5"),
        ),
        Starter(
            _("Toggle a role"),
            _("Members give themselves a role, or drop it."),
            _graph("command", toggle, "1 next 2, 2 yes 3, 3 next 4, 2 no 5, 5 next 6"),
        ),
    ]


def _option(name: str, description: str, kind: str, *choices: str) -> Json:
    limits = {"min_value": None, "max_value": None}
    return {
        "name": name,
        "description": description,
        "type": kind,
        "required": True,
        "choices": list(choices),
        **limits,
    }


def _commands_with_values() -> list[Starter]:
    return [_streak(), _shop(), _reminders(), _birthdays(), _question_of_the_day(), _member_of_the_week()]


def _streak() -> Starter:
    cards: list[tuple[str, Json]] = [
        ("command_used", {}),
        ("if", {"formula": "{member.last_daily} = {today}"}),
        ("reply", {"text": _("You have had today's coins. Come back tomorrow!")}),
        (
            "set_value",
            {"value": "member.streak", "to": "if({member.last_daily} = {today} - 1d, {member.streak} + 1, 1)"},
        ),
        ("set_value", {"value": "member.last_daily", "to": "{today}"}),
        ("set_value", {"value": "member.coins", "to": "{member.coins} + 100 * min({member.streak}, 7)"}),
        ("reply", {"text": _("Day {member.streak} in a row! You now have {member.coins} coins.")}),
    ]
    return Starter(
        _("Daily reward with a streak"),
        _("Coins once a day, and more for each day in a row."),
        _graph("command", cards, "1 next 2, 2 yes 3, 2 no 4, 4 next 5, 5 next 6, 6 next 7"),
    )


def _shop() -> Starter:
    cards: list[tuple[str, Json]] = [
        ("command_used", {}),
        ("switch", {"value": "{item}", "cases": ["VIP", "XP"]}),
        ("if", {"formula": "{member.coins} >= 500"}),
        ("has_role", {}),
        ("set_value", {"value": "member.coins", "to": "{member.coins} - 500"}),
        ("give_role", {}),
        ("if", {"formula": "{member.coins} >= 200"}),
        ("set_value", {"value": "member.coins", "to": "{member.coins} - 200"}),
        ("grant_xp", {"amount": 100}),
        ("reply", {"text": _("You bought {item}, and have {member.coins} coins left.")}),
        ("reply", {"text": _("You cannot afford {item}. You have {member.coins} coins.")}),
        ("reply", {"text": _("You have {item} already.")}),
    ]
    links = "1 next 2, 2 VIP 3, 3 yes 4, 3 no 11, 4 yes 12, 4 no 5, 5 next 6, 6 next 10"
    return Starter(
        _("Shop"),
        _("Members spend their coins on a role or on XP."),
        _graph("command", cards, f"{links}, 2 XP 7, 7 yes 8, 7 no 11, 8 next 9, 9 next 10"),
        [_option("item", _("What to buy"), "text", "VIP", "XP")],
    )


def _reminders() -> Starter:
    cards: list[tuple[str, Json]] = [
        ("command_used", {}),
        ("reply", {"text": _("I will remind you in {after}.")}),
        ("wait", {"duration": "{after}"}),
        ("reply", {"text": _("{member}, you asked to be reminded: {about}")}),
    ]
    return Starter(
        _("Reminders"),
        _("Members ask to be reminded of something later."),
        _graph("command", cards, "1 next 2, 2 next 3, 3 next 4"),
        [
            _option("after", _("Such as 30m or 2 days"), "duration"),
            _option("about", _("What to remind you of"), "text"),
        ],
    )


def _birthdays() -> Starter:
    cards: list[tuple[str, Json]] = [
        ("command_used", {}),
        ("set_value", {"value": "member.birthday", "to": "{date}"}),
        ("reply", {"text": _("Your birthday is on {member.birthday.day_and_month}.")}),
        ("schedule", {"cron": "0 9 * * *"}),
        ("for_each", {"among": "matching", "value": "member.birthday", "test": "anniversary", "name": "person"}),
        ("send_message", {"text": _("Happy birthday, {person}!")}),
        ("give_role", {"who": "person", "duration": "1d"}),
    ]
    return Starter(
        _("Birthdays"),
        _("Members give their birthday, and on that day get a greeting and a role."),
        _graph("command", cards, "1 next 2, 2 next 3, 4 next 5, 5 each 6, 6 next 7"),
        [_option("date", _("Your birthday, such as 14 March"), "date")],
    )


def _question_of_the_day() -> Starter:
    cards: list[tuple[str, Json]] = [
        ("command_used", {}),
        ("add_to_list", {"value": "server.questions", "item": "{question}"}),
        ("reply", {"text": _("Your question is number {server.questions.count} in the queue.")}),
        ("schedule", {"cron": "0 12 * * *"}),
        ("take_from_list", {"value": "server.questions", "name": "todays"}),
        ("send_message", {"text": _("**Question of the day:** {todays}")}),
    ]
    return Starter(
        _("Question of the day"),
        _("The command adds to a queue, from which one is posted each noon. Limit it to a role that you trust."),
        _graph("command", cards, "1 next 2, 2 next 3, 4 next 5, 5 yes 6"),
        [_option("question", _("A question for everyone"), "text")],
    )


def _member_of_the_week() -> Starter:
    cards: list[tuple[str, Json]] = [
        ("command_used", {}),
        ("if", {"formula": "empty({member.voted}) and {nominee} != {member}"}),
        ("set_value", {"value": "member.voted", "to": "yes"}),
        ("set_value", {"value": "nominee.votes", "to": "{nominee.votes} + 1"}),
        ("reply", {"text": _("You voted for {nominee}.")}),
        ("reply", {"text": _("You have one vote a week, and it is for someone else.")}),
        ("schedule", {"cron": "0 9 * * 1"}),
        ("for_each", {"among": "top", "value": "member.votes", "count": 1, "name": "winner"}),
        ("give_role", {"who": "winner", "duration": "7d"}),
        ("send_message", {"text": _("{winner} is the member of the week! Votes: {winner.votes}")}),
        ("clear_value", {"value": "member.votes", "everyone": True}),
        ("clear_value", {"value": "member.voted", "everyone": True}),
    ]
    links = "1 next 2, 2 yes 3, 3 next 4, 4 next 5, 2 no 6, 7 next 8, 8 each 9, 9 next 10, 8 next 11, 11 next 12"
    return Starter(
        _("Member of the week"),
        _("Members vote, and each Monday the winner gets a role for the week."),
        _graph("command", cards, links),
        [_option("nominee", _("Whom you vote for"), "user")],
    )
