"""What a formula gives, and what is said of one that cannot work."""

from datetime import UTC, datetime, timedelta
from random import Random
from zoneinfo import ZoneInfo

import pytest

from graphs.custom_commands.typed_options import typed_date, typed_duration
from graphs.document.failures import RunFailed
from graphs.document.formulas import BadFormula, parse
from graphs.document.values import ValueType, has_type
from graphs.language.evaluating import WrongType, evaluate, type_of
from graphs.language.events import Event, Situation
from graphs.language.facts import TIMEZONE, Facts
from graphs.language.showing import as_text
from graphs.language.supposing import SupposedFacts
from tomori.core.errors import Refused
from tomori.discord.events import Member

PARIS = ZoneInfo("Europe/Paris")
# The clocks went forward in Paris at 01:00 UTC on this day.
NOW = datetime(2030, 3, 31, 10, tzinfo=UTC)
TYPES = {"n": ValueType.NUMBER, "words": ValueType.TEXT}


def result(text, **values):
    member = Member(7, name="Wren")
    facts = Facts(SupposedFacts(member, {TIMEZONE: PARIS}), NOW)
    return evaluate(parse(text), Situation(Event("command_used", member, {"n": 4, "words": "", **values}), facts))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("1 + 2 * 3 - -1", 8),
        ("(1 + 2) * 3 % 5", 4),
        ("7 / 2", 3.5),
        ("0.1 + 0.2 = 0.3", True),
        ("max({n} * 5, 20, 3) + min(1, 2)", 21),
        ("round(2.5) + round(1.005, 2) + floor(-0.5) + ceil(0.1) + abs(-1)", 5.01),
        ("{member.points} + 1", 1),
        ("{n} > 3 and not {n} >= 5 or no", True),
        ("if({member.points} = 0, 0, 10 / {member.points})", 0),
        ("empty({member.points}) AND empty({words})", True),
        ('"Tea" = “tea” and "green tea" contains \'TEA\'', True),
        ('"{name} has {n}\\n\\"x\\""', 'Wren has 4\n"x"'),
        ("gold and silver", "gold and silver"),
        ("What's up?", "What's up?"),
        ("1h30m * 2 + {n} * 1m", timedelta(hours=3, minutes=4)),
        ("days(36h) + 1d / 12h", 3.5),
        ("weekday({now}) * 100 + hour({now})", 712),
        ("{today} + 1d - {today}", timedelta(days=1)),
        ("{now} - {today}", timedelta(hours=11)),
        ("hour({today} + 1d)", 0),
        ("random(3, 6)", 3),
        ("{server.member_count}", 100),
    ],
)
def test_a_formula_gives_its_result(text, expected):
    found = result(text)
    assert (found.value, type(found.value)) == (expected, type(expected))
    assert found.type == type_of(parse(text), TYPES)


@pytest.mark.parametrize("typed", ["1 / 0", "{member.xp}", '" + {name} + "', "__import__('os')", "\\n"])
def test_what_a_member_typed_is_never_evaluated(typed):
    assert result("{words}", words=typed).value == typed
    assert result('"<{words}>" + {words}', words=typed).value == f"<{typed}>{typed}"


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("{n} +", "ends too early"),
        ("max(1, 2", "ends too early"),
        ("Hello {name}", "text in quotes"),
        ("{n} ** 2", "cannot be read from “* 2”"),
        ("1" + " + 1" * 61, "at most 60 operations"),
        ("-" * 900 + "1", "at most 60 operations"),
        ('"' + "a" * 1000 + '"', "at most 1,000 characters"),
        ("9999999999999999", "A number may be at most"),
        ("sqrt(4)", "no function “sqrt”"),
        ("{words} + 1", "use quotes"),
        ("{now} + 3", "needs its unit"),
        ("if({n}, 1, 2)", "if(test, then, otherwise)"),
        ("{n} and yes", "does not work with: number, yes/no"),
    ],
)
def test_a_formula_that_cannot_work_says_why(text, words):
    with pytest.raises((BadFormula, WrongType)) as error:
        type_of(parse(text), TYPES)
    assert words in str(error.value)


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("1 / ({n} - 4)", "division_by_zero"),
        ("1d % 0s", "division_by_zero"),
        ("99999999 * 99999999 * 9", "number_too_large"),
        ("{now} + 999999999w", "number_too_large"),
        ("{now} - 400000d", "number_too_large"),
        ("{words} + {words}", "text_too_long"),
        ("{member.joined} + 1d", "no_date"),
    ],
)
def test_a_formula_fails_by_name(text, code):
    with pytest.raises(RunFailed) as error:
        result(text, words="a" * 4000)
    assert error.value.code == code


def test_a_formula_that_passes_the_check_gives_its_type_or_fails_by_name():
    leaves = [
        "0",
        "3",
        "2.5",
        "9007199254740991",
        "{n}",
        "{words}",
        '"a"',
        "yes",
        "{now}",
        "{member.joined}",
        "1d",
        "0s",
    ]
    shapes = [f"({{}} {sign} {{}})" for sign in ["+", "-", "*", "/", "%", "<", "=", "and", "contains"]]
    shapes += [f"{name}({{}})" for name in ["-", "not ", "round", "floor", "abs", "days", "year", "count", "empty"]]
    shapes += ["min({}, {})", "max({}, {}, {})", "round({}, {})", "random({}, {})", "if({}, {}, {})"]

    def some(dice, depth):
        shape = dice.choice(shapes)
        return shape.format(
            *(some(dice, depth - 1) if depth and dice.random() < 0.4 else dice.choice(leaves) for _ in "abc")
        )

    typed = 0
    for seed in range(6000):
        text = some(Random(seed), 2)
        try:
            expected = type_of(parse(text), TYPES)
            found = result(text, words="b")
        except (WrongType, BadFormula):
            continue
        except RunFailed as error:
            assert error.code != "wrong_type", text  # noqa: PT017
            continue
        typed += 1
        assert found.type == expected, text
        assert found.value is None or has_type(found.value, expected), text
        assert isinstance(as_text(found.or_empty, Facts(SupposedFacts(Member(7), {}), NOW)), str)
    assert typed > 500


@pytest.mark.parametrize(
    ("text", "minutes"),
    [("90m", 90), ("1h30", 90), ("1,5 horas", 90), ("in 2 days and 3 hours", 3060), (" 1 Semaine ", 10080)],
)
def test_a_duration_is_read_as_members_type_it(text, minutes):
    assert typed_duration("after", text) == timedelta(minutes=minutes)


@pytest.mark.parametrize("text", ["", "5", "0m", "-5m", "2 months", "soon", "1h then", "9999999d", "1m " * 50])
def test_a_duration_that_cannot_be_read_is_refused(text):
    with pytest.raises(Refused, match="“after” needs a length of time"):
        typed_duration("after", text)


@pytest.mark.parametrize(
    ("text", "locale", "expected"),
    [
        ("14 March", "en-GB", "2031-03-14 00:00"),
        ("March 14th 1995", "en-US", "1995-03-14 00:00"),
        ("3/4", "en-US", "2031-03-04 00:00"),
        ("3/4", "fr", "2030-04-03 00:00"),
        ("2030-12-05", "pt-BR", "2030-12-05 00:00"),
        ("29 February", "en-US", "2032-02-29 00:00"),
        ("tomorrow 18:00", "en-US", "2030-04-01 18:00"),
        ("in 2 hours", "de", "2030-03-31 14:00"),
        ("14 de março", "pt-BR", "2031-03-14 00:00"),
        ("demain à 9h30", "fr", "2030-04-01 09:30"),
        ("2030-06-01 12:00 UTC", "en-US", "2030-06-01 14:00"),
    ],
)
def test_a_date_is_read_as_members_type_it(text, locale, expected):
    date = typed_date("day", text, now=NOW, zone=PARIS, locale=locale)
    assert f"{date.astimezone(PARIS):%Y-%m-%d %H:%M}" == expected


@pytest.mark.parametrize("text", ["", "5", "someday", "2030-13-45", "30 February", "in 99999 years", "x" * 101])
def test_a_date_that_cannot_be_read_is_refused(text):
    with pytest.raises(Refused, match="“day” needs a date"):
        typed_date("day", text, now=NOW, zone=PARIS, locale="en-US")
