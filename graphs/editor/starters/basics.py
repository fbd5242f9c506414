"""The simplest templates."""

from django.utils.translation import gettext as _

from graphs.editor.starters.building import Ask, Cards, Starter, starter


def rewards() -> list[Starter]:
    lower = Ask(_("The role at level 5"), "role")
    ladder: Cards = [
        ("level_reached", {"level": 5}),
        ("give_role", {"role": lower}),
        ("level_reached", {"level": 10}),
        ("give_role", {"role": Ask(_("The role at level 10"), "role")}),
        ("remove_role", {"role": lower}),
    ]
    welcome: Cards = [
        ("member_joined", {}),
        (
            "send_message",
            {"channel": Ask(_("Where it is posted"), "channel"), "text": _("Welcome to {server}, {member}!")},
        ),
        ("give_role", {"role": Ask(_("The role"), "role"), "duration": "7d"}),
    ]
    wordle: Cards = [
        ("wordle_solved", {"max_guesses": 3}),
        ("grant_xp", {"amount": 200}),
        (
            "send_message",
            {"channel": Ask(_("Where it is posted"), "channel"), "text": _("{member} solved the Wordle in {guesses}!")},
        ),
    ]
    boost: Cards = [
        ("boost_started", {}),
        ("once", {"period": "30d"}),
        ("grant_xp", {"amount": 500}),
        (
            "send_message",
            {"channel": Ask(_("Where it is posted"), "channel"), "text": _("Thank you for the boost, {member}!")},
        ),
    ]
    chain = "1 next 2, 2 next 3"
    return [
        starter(
            _("A ladder of roles"),
            _("A role at level 5, which another replaces at level 10."),
            "reward",
            ladder,
            "1 next 2, 3 next 4, 4 next 5",
        ),
        starter(_("Welcome"), _("Greet newcomers, and give them a role for a week."), "reward", welcome, chain),
        starter(_("Wordle bonus"), _("XP and praise for three guesses or fewer."), "reward", wordle, chain),
        starter(
            _("Thank boosters"),
            _("XP and thanks for a boost, at most once in 30 days."),
            "reward",
            boost,
            "1 next 2, 2 yes 3, 3 next 4",
        ),
    ]


def commands() -> list[Starter]:
    daily: Cards = [
        ("command_used", {}),
        ("once", {"period": "1d"}),
        ("grant_xp", {"amount": 100}),
        ("reply", {"text": _("Here are 100 XP. Come back tomorrow!")}),
        ("reply", {"text": _("You have had today's bonus.")}),
    ]
    role = Ask(_("The role"), "role")
    toggle: Cards = [
        ("command_used", {}),
        ("has_role", {"role": role}),
        ("remove_role", {"role": role}),
        ("reply", {"text": _("The role is gone.")}),
        ("give_role", {"role": role}),
        ("reply", {"text": _("The role is yours.")}),
    ]
    return [
        starter(
            _("Daily bonus"),
            _("XP that each member can claim once a day."),
            "command",
            daily,
            "1 next 2, 2 yes 3, 3 next 4, 2 no 5",
        ),
        starter(
            _("Toggle a role"),
            _("Members give themselves a role, or drop it."),
            "command",
            toggle,
            "1 next 2, 2 yes 3, 3 next 4, 2 no 5, 5 next 6",
        ),
    ]
