"""The reasons for which a run is undone. The run log stores them by these names."""

from collections.abc import Mapping

from django.utils.translation import gettext as _

from tomori.core.text import grouped

DIVISION_BY_ZERO = "division_by_zero"
NUMBER_TOO_LARGE = "number_too_large"
OUT_OF_RANGE = "out_of_range"
TEXT_TOO_LONG = "text_too_long"
LIST_FULL = "list_full"
NO_DATE = "no_date"
NO_WEIGHT = "no_weight"
WRONG_TYPE = "wrong_type"
UNKNOWN_NAME = "unknown_name"
NOBODY = "nobody"
NOT_ALLOWED = "not_allowed"
NO_MESSAGE = "no_message"
NOT_A_THREAD = "not_a_thread"
NO_THREADS_THERE = "no_threads_there"
OUT_OF_REACH = "out_of_reach"
LOOP_TOO_LONG = "loop_too_long"
RUN_TOO_LONG = "run_too_long"
TOO_MUCH_WORK = "too_much_work"


class RunFailed(Exception):
    """`details` are names and limits, never what a member typed."""

    def __init__(self, code: str, **details: str | int) -> None:
        super().__init__(code)
        self.code, self.details = code, details


def failure_in_words(code: str, details: Mapping[str, str | int]) -> str:
    return {
        DIVISION_BY_ZERO: _("A formula divided by zero."),
        NUMBER_TOO_LARGE: _("A formula gave a number, date or duration that is too large."),
        OUT_OF_RANGE: _("The formula for “%(field)s” must give %(low)s to %(high)s."),
        TEXT_TOO_LONG: _("A text value may have at most %(limit)s characters."),
        LIST_FULL: _("A list may have at most %(items)s items and %(characters)s characters."),
        NO_DATE: _("A formula used a date that is not set. Check it first with empty(…)."),
        NO_WEIGHT: _("The weights of a random pick were all 0."),
        WRONG_TYPE: _("A value does not have the type that this card needs. Open the graph to see which."),
        UNKNOWN_NAME: _("Nothing fills {%(name)s}."),
        NOBODY: _("{%(name)s} is empty, or is not a member of the server."),
        NOT_ALLOWED: _("The formula for “%(field)s” gave nothing, or one that this card does not allow."),
        NO_MESSAGE: _("{%(name)s} holds no message."),
        NOT_A_THREAD: _("Only a thread can be closed."),
        NO_THREADS_THERE: _("Such a thread can be started only in a text channel."),
        OUT_OF_REACH: _("That member is an admin, or does not rank below both the bot and whoever set this up."),
        LOOP_TOO_LONG: _("“For each” may go over at most %(limit)s items."),
        RUN_TOO_LONG: _("A run with values or loops may have at most %(actions)s actions and %(steps)s steps."),
        TOO_MUCH_WORK: _("The formulas of one run may take at most %(limit)s operations."),
    }[code] % {name: grouped(each) if isinstance(each, int) else each for name, each in details.items()}
