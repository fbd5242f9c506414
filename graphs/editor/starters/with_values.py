"""Templates with values, other members and time."""

from django.utils.translation import gettext as _

from graphs.editor.starters.building import Ask, Cards, Starter, option, starter


def commands() -> list[Starter]:
    return [_streak(), _shop(), _reminders(), _birthdays(), _question_of_the_day(), _member_of_the_week()]


def _streak() -> Starter:
    cards: Cards = [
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
    return starter(
        _("Daily reward with a streak"),
        _("Coins once a day, and more for each day in a row."),
        "command",
        cards,
        "1 next 2, 2 yes 3, 2 no 4, 4 next 5, 5 next 6, 6 next 7",
    )


def _shop() -> Starter:
    role = Ask(_("The role that VIP buys"), "role")
    cards: Cards = [
        ("command_used", {}),
        ("switch", {"value": "{item}", "cases": ["VIP", "XP"]}),
        ("if", {"formula": "{member.coins} >= 500"}),
        ("has_role", {"role": role}),
        ("set_value", {"value": "member.coins", "to": "{member.coins} - 500"}),
        ("give_role", {"role": role}),
        ("if", {"formula": "{member.coins} >= 200"}),
        ("set_value", {"value": "member.coins", "to": "{member.coins} - 200"}),
        ("grant_xp", {"amount": 100}),
        ("reply", {"text": _("You bought {item}, and have {member.coins} coins left.")}),
        ("reply", {"text": _("You cannot afford {item}. You have {member.coins} coins.")}),
        ("reply", {"text": _("You have {item} already.")}),
    ]
    links = "1 next 2, 2 VIP 3, 3 yes 4, 3 no 11, 4 yes 12, 4 no 5, 5 next 6, 6 next 10"
    return starter(
        _("Shop"),
        _("Members spend their coins on a role or on XP."),
        "command",
        cards,
        f"{links}, 2 XP 7, 7 yes 8, 7 no 11, 8 next 9, 9 next 10",
        [option("item", _("What to buy"), "text", "VIP", "XP")],
    )


def _reminders() -> Starter:
    cards: Cards = [
        ("command_used", {}),
        ("reply", {"text": _("I will remind you in {after}.")}),
        ("wait", {"duration": "{after}"}),
        ("reply", {"text": _("{member}, you asked to be reminded: {about}")}),
    ]
    return starter(
        _("Reminders"),
        _("Members ask to be reminded of something later."),
        "command",
        cards,
        "1 next 2, 2 next 3, 3 next 4",
        [
            option("after", _("Such as 30m or 2 days"), "duration"),
            option("about", _("What to remind you of"), "text"),
        ],
    )


def _birthdays() -> Starter:
    cards: Cards = [
        ("command_used", {}),
        ("set_value", {"value": "member.birthday", "to": "{date}"}),
        ("reply", {"text": _("Your birthday is on {member.birthday.day_and_month}.")}),
        ("schedule", {"cron": "0 9 * * *"}),
        ("for_each", {"among": "matching", "value": "member.birthday", "test": "anniversary", "name": "person"}),
        ("send_message", {"channel": Ask(_("Where it is posted"), "channel"), "text": _("Happy birthday, {person}!")}),
        ("give_role", {"role": Ask(_("The role"), "role"), "who": "person", "duration": "1d"}),
    ]
    return starter(
        _("Birthdays"),
        _("Members give their birthday, and on that day get a greeting and a role."),
        "command",
        cards,
        "1 next 2, 2 next 3, 4 next 5, 5 each 6, 6 next 7",
        [option("date", _("Your birthday, such as 14 March"), "date")],
    )


def _question_of_the_day() -> Starter:
    cards: Cards = [
        ("command_used", {}),
        ("add_to_list", {"value": "server.questions", "item": "{question}"}),
        ("reply", {"text": _("Your question is number {server.questions.count} in the queue.")}),
        ("schedule", {"cron": "0 12 * * *"}),
        ("take_from_list", {"value": "server.questions", "name": "todays"}),
        (
            "send_message",
            {"channel": Ask(_("Where it is posted"), "channel"), "text": _("**Question of the day:** {todays}")},
        ),
    ]
    return starter(
        _("Question of the day"),
        _("The command adds to a queue, from which one is posted each noon. Limit it to a role that you trust."),
        "command",
        cards,
        "1 next 2, 2 next 3, 4 next 5, 5 yes 6",
        [option("question", _("A question for everyone"), "text")],
    )


def _member_of_the_week() -> Starter:
    cards: Cards = [
        ("command_used", {}),
        ("if", {"formula": "empty({member.voted}) and {nominee} != {member}"}),
        ("set_value", {"value": "member.voted", "to": "yes"}),
        ("set_value", {"value": "nominee.votes", "to": "{nominee.votes} + 1"}),
        ("reply", {"text": _("You voted for {nominee}.")}),
        ("reply", {"text": _("You have one vote a week, and it is for someone else.")}),
        ("schedule", {"cron": "0 9 * * 1"}),
        ("for_each", {"among": "top", "value": "member.votes", "count": 1, "name": "winner"}),
        ("give_role", {"role": Ask(_("The role"), "role"), "who": "winner", "duration": "7d"}),
        (
            "send_message",
            {
                "channel": Ask(_("Where it is posted"), "channel"),
                "text": _("{winner} is the member of the week! Votes: {winner.votes}"),
            },
        ),
        ("clear_value", {"value": "member.votes", "everyone": True}),
        ("clear_value", {"value": "member.voted", "everyone": True}),
    ]
    links = "1 next 2, 2 yes 3, 3 next 4, 4 next 5, 2 no 6, 7 next 8, 8 each 9, 9 next 10, 8 next 11, 11 next 12"
    return starter(
        _("Member of the week"),
        _("Members vote, and each Monday the winner gets a role for the week."),
        "command",
        cards,
        links,
        [option("nominee", _("Whom you vote for"), "user")],
    )
