"""The `/personal` commands that concern the whole account."""

import gzip
import json
import re

from django.core.serializers.json import DjangoJSONEncoder
from django.utils.translation import gettext, gettext_lazy

from tomori.accounts.export_and_erasure import erase_account, export_account
from tomori.accounts.models import HostAccount, Privacy
from tomori.accounts.privacy import set_privacy
from tomori.core.errors import Refused
from tomori.discord.events import CommandUsed
from tomori.discord.messages import File
from tomori.discord.slash import Option, OptionType, Reply, slash_command
from tomori.llm.endpoints import origin_of, platform_endpoint

# A JSON reader that takes numbers as floats would change Discord's ids.
LARGEST_EXACT_NUMBER = 2**53
MAX_UPLOAD = 8_000_000

PRIVACY_MEANS = {
    Privacy.MINIMAL: gettext_lazy("Minimal: the bot chats with you, and remembers what you tell it"),
    Privacy.PARTIAL: gettext_lazy("Partial: the bot chats with you, but keeps and uses no personal memories"),
    Privacy.FULL: gettext_lazy("Full: chat neither answers nor reads your messages"),
}


@slash_command(
    "personal privacy",
    gettext_lazy("See or change your privacy, for the account and all its members"),
    options=[
        Option(
            "level",
            gettext_lazy("How much the bot may see and keep"),
            choices={level.name.lower(): meaning for level, meaning in PRIVACY_MEANS.items()},
        ),
        Option(
            "share-memories",
            gettext_lazy("Let your memories reach any server's own model, and other people's keys"),
            OptionType.BOOLEAN,
        ),
    ],
    private=True,
    anywhere=True,
)
def privacy(call: CommandUsed) -> Reply:
    changes: dict[str, object] = {}
    if "level" in call.options:
        set_privacy(call.member.id, Privacy[call.options["level"].upper()])
    if "share-memories" in call.options:
        changes["shares_memories"] = call.options["share-memories"]
    account = _changed(call, changes)
    lines = [str(PRIVACY_MEANS[Privacy(account.privacy)])]
    if account.privacy != Privacy.MINIMAL:
        lines.append(
            gettext("Earlier memories stay unused. Delete them with `/personal memories` or `/personal erase`.")
        )
    elif account.shares_memories:
        lines.append(gettext("Your memories may reach any server's own model, and go out on other people's keys."))
    else:
        lines.append(
            gettext(
                "Your memories reach only the operator's model, and the model of the team in whose server they were "
                "made."
            )
        )
    return Reply("\n\n".join(lines))


@slash_command(
    "personal api-key",
    gettext_lazy("Pay for your own chat, with your key for the bot's model provider"),
    options=[
        Option("key", gettext_lazy("It is stored encrypted, and never shown again"), limits={"max_length": 500}),
        Option("remove", gettext_lazy("Delete the stored key"), OptionType.BOOLEAN),
    ],
    private=True,
    anywhere=True,
)
def api_key(call: CommandUsed) -> Reply:
    origin, changes = origin_of(platform_endpoint().base_url), dict[str, object]()
    if call.options.get("remove"):
        changes = {"key": "", "key_origin": ""}
    elif "key" in call.options:
        if not origin:
            raise Refused(gettext("The operator has not set a model yet, so there is nothing to use a key with."))
        if not re.fullmatch(r"[!-~]+", key := call.options["key"].strip()):
            raise Refused(gettext("A key has no spaces or accents. Copy it again from your provider."))
        changes = {"key": key, "key_origin": origin}
    account = _changed(call, changes)
    if not account.key:
        return Reply(gettext("You have no key stored. Your chat is paid for by the server's team or the operator."))
    if account.key_origin != origin:
        return Reply(
            gettext(
                "The bot has changed provider, so it cannot answer you on your stored key. Add a new one, or remove it."
            )
        )
    return Reply(gettext("Your chat uses your own key. It is sent only to the bot's model provider."))


def _changed(call: CommandUsed, changes: dict[str, object]) -> HostAccount:
    if changes:
        return HostAccount.objects.update_or_create(pk=call.member.id, defaults=changes)[0]
    return HostAccount.objects.filter(pk=call.member.id).first() or HostAccount()


@slash_command(
    "personal export", gettext_lazy("Get a file with everything that is stored about you"), private=True, anywhere=True
)
def export(call: CommandUsed) -> Reply:
    data = {
        name: [{field: _exact(value) for field, value in row.items()} for row in rows]
        for name, rows in export_account(call.member.id).items()
    }
    content = json.dumps(data, cls=DjangoJSONEncoder, ensure_ascii=False, indent=1).encode()
    file = ("my-data.json", content) if len(content) < MAX_UPLOAD else ("my-data.json.gz", gzip.compress(content))
    return Reply(gettext("This is what is stored about your account and its members."), file=File(*file))


def _exact(value: object) -> object:
    if isinstance(value, list):
        return [_exact(each) for each in value]
    return str(value) if isinstance(value, int) and value > LARGEST_EXACT_NUMBER else value


@slash_command(
    "personal erase",
    gettext_lazy("Delete what is stored about you and all your members"),
    options=[Option("confirm", gettext_lazy("Yes, delete it. This cannot be undone"), OptionType.BOOLEAN)],
    private=True,
    anywhere=True,
)
def erase(call: CommandUsed) -> Reply:
    if not call.options.get("confirm"):
        return Reply(
            gettext(
                "This deletes your settings, your key, your XP in every server, and the profiles and memories of your "
                "account and of **every member of your system**. It cannot be undone.\n\n"
                "`/personal export` gives you a copy first. To go ahead, run `/personal erase confirm:True`."
            )
        )
    erase_account(call.member.id)
    lines = [
        gettext(
            "Your data is erased, and no model reads what you wrote before now. PluralKit support is off. Your privacy "
            "level stays as it was, and so does a refusal of reward DMs."
        ),
        gettext(
            "Otherwise only hashed markers are kept: when you erased, that a member's description was already "
            "imported, today's count of replies, and a server's block if you have one. You also stay in the bot's "
            "copy of a server's member list until you leave that server."
        ),
    ]
    if HostAccount.objects.filter(pk=call.member.id, user__isnull=False).exists():
        lines.append(gettext("Your dashboard sign-in stays linked, since you are in a team and have no password."))
    return Reply("\n\n".join(lines))
