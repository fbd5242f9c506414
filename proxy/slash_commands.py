from django.conf import settings
from django.db import transaction
from django.utils.translation import gettext, gettext_lazy

from tomori.accounts.models import HostAccount
from tomori.accounts.privacy import withdraw_answers
from tomori.discord.events import CommandUsed
from tomori.discord.slash import Option, Reply, slash_command

help_notes = [
    gettext_lazy(
        "**Using PluralKit?** Run `/personal message-proxy service:pluralkit` once, and the bot answers your proxied "
        "messages and knows each member as their own person. Until then it ignores them."
    )
]

SERVICE = Option(
    "service",
    gettext_lazy("The proxy bot that you use"),
    required=True,
    choices={"pluralkit": "PluralKit", "none": gettext_lazy("None")},
)


@slash_command(
    "personal message-proxy",
    gettext_lazy("Turn PluralKit support on or off for your account"),
    options=[SERVICE],
    private=True,
    anywhere=True,
)
def message_proxy(call: CommandUsed) -> Reply:
    on = call.options["service"] == "pluralkit"
    with transaction.atomic():
        if not on and HostAccount.objects.filter(pk=call.member.id, uses_pluralkit=True).exists():
            withdraw_answers([call.member.id])
        HostAccount.objects.update_or_create(pk=call.member.id, defaults={"uses_pluralkit": on})
    if not on:
        return Reply(
            gettext(
                "PluralKit support is off: your messages no longer wait, and proxied ones are ignored. What the bot "
                "remembers is kept. `/personal erase` deletes it."
            )
        )
    return Reply(
        gettext(
            "PluralKit support is on, for all your members and in every server. The bot now waits about %(seconds)s "
            "seconds before it answers you, to see whether PluralKit reposts the message. Proxied messages are usually "
            "answered sooner.\n"
            "When a member first speaks, their public pronouns and description are copied, once. "
            "`/personal memories` and `/personal config` show and change them."
        )
        % {"seconds": f"{settings.MESSAGE_PROXY_WAIT_MS / 1000:g}"}
    )
