"""The reasons for which an effect is left out. The run log stores them by these names."""

from django.utils.translation import gettext as _

EMPTY = "empty"
FALSE_CLAIM = "false_claim"
COMMAND_REFUSED = "command_refused"
UNDONE = "undone"
FAILED = "failed"
OPTED_OUT = "opted_out"
HELD_FOR_GOOD = "held_for_good"
NO_CHANNEL = "no_channel"
SHADOW = "shadow"
# What became of a wait.
LEFT = "left"
REJOINED = "rejoined"
RELEASED = "released"


def reason_in_words(reason: str) -> str:
    return {
        EMPTY: _("Its text is empty, and Discord takes no empty message."),
        FALSE_CLAIM: _("It names a role that the bot cannot give."),
        COMMAND_REFUSED: _("A command does nothing when one of its cards cannot work."),
        UNDONE: _("A later card failed, which undoes the whole run."),
        FAILED: "",
        OPTED_OUT: _("They turned off DMs from rewards. Only they can turn them on, with /personal dms."),
        HELD_FOR_GOOD: _("They already had this role with no time limit, so they keep it."),
        NO_CHANNEL: _("This event happened in no channel. Use “Send message” to choose one."),
        SHADOW: _("In shadow mode, a command or a button does nothing if it would change something in Discord."),
        LEFT: _("They had left the server when the wait ended, so the cards after it did not run."),
        REJOINED: _("They left and joined again, which began the wait anew. Only the later wait counts."),
        RELEASED: _("The server had no team when the wait ended, so the cards after it did not run."),
    }.get(reason, reason)
