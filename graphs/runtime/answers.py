"""What a run that answers a command or a press has Discord show."""

from dataclasses import replace

from django.utils.translation import gettext as _

from graphs.cards.interactions import FormSubmitted
from graphs.engine import runner
from graphs.language.effects import Effect
from graphs.language.events import FORM_SUBMITTED
from graphs.language.message_effects import EditMessage, SendReply, ShowForm
from graphs.models import GraphVersion
from graphs.runtime.live import InteractionResult
from graphs.runtime.live_graphs import graph_in
from tomori.accounts.fingerprints import fingerprint
from tomori.core.errors import Refused
from tomori.discord.events import Member
from tomori.discord.markdown import escape_name
from tomori.discord.slash import Reply

FORM_PREFIX = "f"


def form_id(graph_id: int, name: str, account_id: int) -> str:
    return f"{FORM_PREFIX}:{graph_id:x}:{name}:{fingerprint(f'form:{graph_id}:{name}', account_id)[:24]}"


def reply_for(result: InteractionResult, member: Member, *, is_press: bool = False, private: bool = False) -> Reply:
    """Raises `Refused`. With `private`, every reply is."""
    if result.is_refused:
        raise _refusal(result)
    for effect in result.answers:
        if isinstance(effect, ShowForm) and result.version:
            return _form(effect.form, result.version, member)
    # A change to the pressed message has to be the first response.
    ordered = sorted(result.answers, key=lambda effect: isinstance(effect, SendReply))
    # Discord tells the member that a command failed if it gets no message.
    replies = [_reply(effect) for effect in ordered] or [Reply() if is_press else Reply(_("Done."))]
    replies += [Reply(f"-# {note}", private=replies[0].private or replies[0].is_empty) for note in result.notes]
    first, *rest = (replace(each, private=each.private or private) for each in replies)
    return replace(first, follow_ups=rest)


def _refusal(result: InteractionResult) -> Refused:
    if result.is_withheld:
        return Refused(
            _("Nothing was done. The bot is in shadow mode here, so it gives no roles and posts nothing yet.")
        )
    if result.failure:
        return Refused(_("Nothing was done. %(reason)s") % {"reason": escape_name(result.failure)})
    return Refused(
        _(
            "Nothing was done: a role or channel that this command uses is gone, or out of the bot's reach. "
            "An admin can see which in the run log."
        )
    )


def _form(name: str, version: GraphVersion, member: Member) -> Reply:
    triggers = runner.compiled(graph_in(version)).triggers[FORM_SUBMITTED]
    trigger = next(each for each in triggers if isinstance(each, FormSubmitted) and each.name == name)
    return Reply(form=trigger.form(form_id(version.graph_id, name, member.id)))


def _reply(effect: Effect) -> Reply:
    if isinstance(effect, SendReply):
        return Reply(body=effect.body(), private=effect.private, provisional_id=effect.message_id)
    return Reply(body=effect.body(), edits=True) if isinstance(effect, EditMessage) else Reply(deletes=True)
