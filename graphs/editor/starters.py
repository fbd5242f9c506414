"""Small graphs to start from. Their roles and channels are left for the person to choose."""

from dataclasses import dataclass

from django.utils.translation import gettext as _

from graphs.document.graph import Card, Graph, Json, Kind, Link


@dataclass(frozen=True)
class Starter:
    label: str
    help: str
    graph: Graph


def _graph(kind: Kind, cards: list[tuple[str, Json]], links: str) -> Graph:
    """Links read "1 next 2, 2 yes 3", counting the cards from 1."""
    ends = [link.split() for link in links.split(",")]
    return Graph(
        kind=kind,
        cards=tuple(Card(id=f"c{number}", type=name, fields=fields) for number, (name, fields) in enumerate(cards, 1)),
        links=tuple(Link(source=f"c{source}", port=port, to=f"c{to}") for source, port, to in ends),
    )


def starters_for(kind: Kind) -> list[Starter]:
    return _rewards() if kind == "reward" else _commands()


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
