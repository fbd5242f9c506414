"""/personal sources: lists what an answer was written from, with a menu to correct or forget each."""

import re
from functools import partial

from django.utils.translation import gettext, gettext_lazy

from memory import note_writing, writing
from memory.chat.places import place_of
from memory.chat.recalled import answered_turn, within_reach_of
from memory.chat.tools import handle_of, may_change
from memory.chat.undo import undo_unconfirmed
from memory.identities import owner_of, require_remembering
from memory.models import Memory, ServerNote
from memory.notes import memory_is_on
from memory.reach import reach_of_words_in
from proxy.speakers import Speaker
from tomori.accounts.models import Privacy
from tomori.core.database import chunks
from tomori.core.errors import Refused
from tomori.core.text import shorten
from tomori.discord import components
from tomori.discord.components import ComponentHandler, finds_components
from tomori.discord.events import CommandUsed, ComponentUsed
from tomori.discord.markdown import escape
from tomori.discord.messages import MAX_CONTENT, File, message_body
from tomori.discord.slash import Option, Reply, slash_command
from tomori.servers.models import Server

Stored = Memory | ServerNote

CUSTOM_ID = re.compile(r"sources:(pick|correct|save|forget):(\w+)")


@slash_command(
    "personal sources",
    gettext_lazy("See which memories and notes an answer used, and correct or forget them"),
    options=[Option("answer", gettext_lazy("A link to the answer. Leave it out for the latest one to you here"))],
    private=True,
    anywhere=True,
)
def sources(call: CommandUsed) -> Reply:
    undo_unconfirmed()
    turn = answered_turn(call.channel_id or 0, call.member.id, call.options.get("answer", ""))
    used = [each for each in _within_reach(call) if handle_of(each) in (turn.recalled or ())]
    ending = gettext("Other people's memories are never listed, nor is what has been forgotten since.")
    if not used:
        nothing = gettext("That answer used none of your memories, and no server note.")
        return Reply(f"{nothing}\n-# {ending}")
    heading, lines = gettext("For that answer, the model was given:"), [_label(each, call) for each in used]
    changeable = [each for each in used if isinstance(each, Memory) or may_change(each)]
    menus = [
        components.select_menu(
            f"sources:pick:{number}",
            [(handle_of(each), _label(each, call)) for each in group],
            placeholder=gettext("Correct or forget one"),
            most=1,
        )
        for number, group in enumerate(chunks(changeable, components.MAX_OPTIONS))
    ]
    rows = [row for menu in menus[: components.MAX_ROWS] for row in components.rows(menu, [])]
    if len(text := "\n".join([heading, *(f"- {escape(line)}" for line in lines), f"-# {ending}"])) <= MAX_CONTENT:
        return Reply(body=message_body(text, components=rows))
    body = message_body(f"{heading}\n-# {ending}", components=rows)
    return Reply(body=body, file=File("sources.txt", "\n".join(lines).encode()))


def _server(call: CommandUsed | ComponentUsed) -> Server | None:
    return Server.objects.filter(pk=call.server_id or 0).first()


def _within_reach(call: CommandUsed | ComponentUsed) -> list[Stored]:
    return within_reach_of(call.member.id, _server(call), call.channel_id or 0)


def _label(stored: Stored, call: CommandUsed | ComponentUsed) -> str:
    if isinstance(stored, Memory):
        return f"{owner_of(stored.profile, call.member.id, call.member.name).name}: {stored.text}"
    kind = gettext("Server note") if may_change(stored) else gettext("Written by the team")
    return f"{kind}: {stored.text}"


@finds_components
def find_handler(use: ComponentUsed) -> ComponentHandler | None:
    if not (parts := CUSTOM_ID.fullmatch(use.custom_id)):
        return None
    handle = "".join(use.chosen or ()) if parts[1] == "pick" else parts[2]
    return ComponentHandler(partial(_act, parts[1], handle), private=True, opens_form=parts[1] == "correct")


def _act(action: str, handle: str, use: ComponentUsed) -> Reply:
    """An id can be forged, so each use looks only among what this person may change."""
    stored = next((each for each in _within_reach(use) if handle_of(each) == handle), None)
    if stored is None or (isinstance(stored, ServerNote) and not may_change(stored)):
        raise Refused(gettext("That memory no longer exists."))
    if isinstance(stored, ServerNote):
        _require_chat(use)
    if action == "pick":
        buttons = [
            components.button(f"sources:correct:{handle}", gettext("Correct"), style="blue"),
            components.button(f"sources:forget:{handle}", gettext("Forget"), style="red"),
        ]
        text = escape(shorten(_label(stored, use), MAX_CONTENT // 2))
        return Reply(body=message_body(text, components=components.rows(None, buttons)))
    if action == "correct":
        # An imported description can be longer than a memory.
        size = max(writing.MAX_LENGTH, len(stored.text))
        box = components.question("text", gettext("Text"), long=True, required=True, max_length=size, value=stored.text)
        return Reply(form=components.form(f"sources:save:{handle}", gettext("Correct"), [box]))
    done = _forget(stored, use) if action == "forget" else _correct(stored, (use.answers or {}).get("text", ""), use)
    return Reply(body=message_body(done) | {"components": []}, edits=use.is_message_private)


def _require_chat(use: ComponentUsed) -> None:
    """A note may be changed from here only by someone who could change it by telling the bot."""
    place, speaker = place_of(use.server_id), Speaker(use.member.id, use.member.name)
    is_open = place and place.server and place.chats_in(use.channel_id or 0) and memory_is_on(place.server)
    if not (place and is_open) or place.privacy_of(speaker) == Privacy.FULL:
        raise Refused(gettext("That is not a memory that %(name)s can change here.") % {"name": escape(speaker.name)})


def _forget(stored: Stored, use: ComponentUsed) -> str:
    if isinstance(stored, Memory):
        writing.forget(stored.profile, [stored])
    else:
        note_writing.delete_note(stored, by=Speaker(use.member.id, use.member.name))
    return gettext("Forgotten.")


def _correct(stored: Stored, text: str, use: ComponentUsed) -> str:
    server, text = _server(use), writing.checked_text(text)
    here = reach_of_words_in(server, use.channel_id)
    if isinstance(stored, Memory):
        require_remembering(owner_of(stored.profile, use.member.id, use.member.name), server)
        writing.correct(stored, text, here, team_id=server.team_id if server else None)
    else:
        require_remembering(speaker := Speaker(use.member.id, use.member.name), server)
        note_writing.correct_note(stored, text, here, by=speaker)
    return gettext("Corrected: %(text)s") % {"text": escape(text)}
