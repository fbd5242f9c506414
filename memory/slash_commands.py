from collections.abc import Sequence
from itertools import chain
from typing import Any

from django.db import transaction
from django.db.models import Model
from django.utils.translation import gettext, gettext_lazy

from memory import writing
from memory.chat.places import place_of
from memory.chat.undo import undo_unconfirmed
from memory.identities import (
    chosen_speaker,
    keeps_memories,
    profile_to_change,
    require_remembering,
    stored_profile,
    suggest_identities,
)
from memory.models import Memory, Profile
from memory.profiles import change_profile
from memory.reach import Extent, Reach, reach_in_words, reach_of_words_in
from proxy.speakers import Speaker
from tomori.core.errors import Refused
from tomori.core.text import shorten, storable
from tomori.discord.events import CommandUsed
from tomori.discord.markdown import escape
from tomori.discord.messages import MAX_CONTENT, File
from tomori.discord.slash import Option, OptionType, Reply, slash_command
from tomori.servers.models import Server

ALL = "all"
MAX_SUGGESTION = 100
IDENTITY = Option(
    "identity", gettext_lazy("One of your members. Leave it out for the account itself"), suggest=suggest_identities
)
PROFILE_FIELDS = {
    "nickname": gettext_lazy("Nickname"),
    "pronouns": gettext_lazy("Pronouns"),
    "appearance": gettext_lazy("Appearance"),
}


@slash_command(
    "personal config",
    gettext_lazy("See or change a nickname, pronouns and appearance"),
    options=[
        IDENTITY,
        Option("nickname", gettext_lazy("What the bot should call you"), limits={"max_length": 100}),
        Option("pronouns", gettext_lazy("Your pronouns, in your own words"), limits={"max_length": 100}),
        Option("appearance", gettext_lazy("How you describe yourself"), limits={"max_length": writing.MAX_LENGTH}),
        Option("clear", gettext_lazy("Empty one of them"), choices=PROFILE_FIELDS),
    ],
    private=True,
    anywhere=True,
)
def config(call: CommandUsed) -> Reply:
    speaker = chosen_speaker(call)
    changes = {name: "" for name in PROFILE_FIELDS if call.options.get("clear") == name}
    changes |= {name: " ".join(storable(call.options[name]).split()) for name in PROFILE_FIELDS if name in call.options}
    if changes:
        change_profile(profile_to_change(speaker), **changes)
    profile = stored_profile(speaker) or Profile()
    lines = [
        f"{label}: {escape(getattr(profile, name)) or gettext('not set')}" for name, label in PROFILE_FIELDS.items()
    ]
    return Reply("\n".join([f"**{escape(speaker.name)}**", *(f"- {line}" for line in lines)]))


def _memories_of(speaker: Speaker) -> list[Memory]:
    profile = stored_profile(speaker)
    return list(profile.memories.select_related("persona").order_by("pk")) if profile else []


def _suggest_memories(call: CommandUsed) -> dict[str, str]:
    try:
        memories = _memories_of(chosen_speaker(call))
    except Refused:
        return {}
    typed = call.options.get(call.typing_in or "", "").casefold()
    labels = {ALL: gettext("All of them")} if call.typing_in == "memory" and memories else {}
    labels |= {str(memory.pk): _label(memory) for memory in memories}
    return {value: label for value, label in labels.items() if typed in label.casefold()}


@slash_command(
    "personal memories",
    gettext_lazy("See, add, correct or forget what the bot remembers about you"),
    options=[
        IDENTITY,
        Option("add", gettext_lazy("Something to remember"), limits={"max_length": writing.MAX_LENGTH}),
        Option("this-persona-only", gettext_lazy("With add: only the persona here knows it"), OptionType.BOOLEAN),
        Option("correct", gettext_lazy("A memory to correct"), suggest=_suggest_memories),
        Option("to", gettext_lazy("With correct: its new text"), limits={"max_length": writing.MAX_LENGTH}),
        Option("forget", gettext_lazy("A memory to forget"), suggest=_suggest_memories),
        Option("memory", gettext_lazy("A memory whose reach to change"), suggest=_suggest_memories),
        Option("reach", gettext_lazy("With memory or add: where the bot may use it"), choices=dict(Extent.choices)),
    ],
    private=True,
    anywhere=True,
)
def memories(call: CommandUsed) -> Reply:
    undo_unconfirmed()
    speaker = chosen_speaker(call)
    heading = _change_memories(call, speaker)
    if not keeps_memories(speaker):
        heading.append(gettext("Your privacy level keeps these out of chat."))
    heading.append(gettext("What the bot remembers about **%(name)s**:") % {"name": escape(speaker.name)})
    kept = _memories_of(speaker)
    places = {reach: reach_in_words(reach) for reach in {memory.reach for memory in kept}}
    lines = [f"#{memory.pk} ({places[memory.reach]}{_persona_of(memory)}) {memory.text}" for memory in kept]
    listed = [f"- {escape(line)}" for line in lines] or [gettext("Nothing. Tell it something in chat, or use `add:`.")]
    if len(text := "\n".join(heading + listed)) <= MAX_CONTENT:
        return Reply(text)
    return Reply("\n".join(heading), file=File("memories.txt", "\n".join(lines).encode()))


@transaction.atomic
def _change_memories(call: CommandUsed, speaker: Speaker) -> list[str]:
    """Returns a sentence for each change. If any is refused, none is made."""
    options, server = call.options, Server.objects.filter(pk=call.server_id or 0).first()
    _check_options(options, server, speaker)
    team_id, here = server.team_id if server else None, reach_of_words_in(server, call.channel_id)
    chosen = Reach.around(options["reach"], call.server_id, call.channel_id) if "reach" in options else here
    changes: list[writing.Change] = []
    if "forget" in options:
        changes += writing.forget(profile_to_change(speaker), [_chosen_memory(speaker, options["forget"])])
    if "correct" in options:
        changes += writing.correct(_chosen_memory(speaker, options["correct"]), options["to"], here, team_id=team_id)
    if "add" in options:
        persona = place.persona_in(call.channel_id) if (place := place_of(call.server_id)) else None
        is_global, profile = not options.get("this-persona-only"), profile_to_change(speaker)
        changes += writing.remember(
            profile, options["add"], chosen, team_id=team_id, is_global=is_global, persona=persona
        )
    told = _told(changes)
    if "memory" in options:
        moved = _memories_of(speaker) if options["memory"] == ALL else [_chosen_memory(speaker, options["memory"])]
        writing.set_reach(profile_to_change(speaker), moved, chosen, team_id=team_id)
        told += [gettext("Changed the reach of %(numbers)s.") % {"numbers": _numbers(moved)}] if moved else []
    elif not told and options.keys() & {"add", "correct"}:
        told.append(gettext("The bot already knew that, so nothing changed."))
    return told


def _check_options(options: dict[str, Any], server: Server | None, speaker: Speaker) -> None:
    if ("correct" in options) != ("to" in options):
        raise Refused(gettext("To correct a memory, pick it under `correct:` and write its new text under `to:`."))
    if ("memory" in options) != ("reach" in options) and ("memory" in options or "add" not in options):
        raise Refused(gettext("To change where a memory is used, pick it under `memory:` and choose a `reach:`."))
    if options.get("reach") in (Extent.CHANNEL, Extent.SERVER) and server is None:
        raise Refused(gettext("Run this in the server or channel that you mean."))
    if options.keys() & {"add", "correct"}:
        require_remembering(speaker, server)


def _chosen_memory(speaker: Speaker, typed: str) -> Memory:
    """By its number, its suggestion or its whole text. A text that merely starts with a number is not that number."""
    memories, typed = _memories_of(speaker), typed.strip()
    by_number = (each for each in memories if typed.lstrip("#") == str(each.pk) or typed == _label(each))
    by_text = (each for each in memories if writing.fact_key(typed) == writing.fact_key(each.text))
    if (found := next(chain(by_number, by_text), None)) is None:
        raise Refused(gettext("This identity has no such memory. Choose `identity:` first, then pick a suggestion."))
    return found


def _told(changes: list[writing.Change]) -> list[str]:
    kinds = {
        gettext("Forgot %(numbers)s."): [each.before for each in changes if each.before and not each.after],
        gettext("Corrected %(numbers)s."): [each.after for each in changes if each.before and each.after],
        gettext("Added %(numbers)s."): [each.after for each in changes if each.after and not each.before],
    }
    return [sentence % {"numbers": _numbers(rows)} for sentence, rows in kinds.items() if rows]


def _numbers(rows: Sequence[Model]) -> str:
    return ", ".join(f"#{row.pk}" for row in rows)


def _label(memory: Memory) -> str:
    return shorten(f"#{memory.pk} {memory.text}", MAX_SUGGESTION)


def _persona_of(memory: Memory) -> str:
    if memory.is_global:
        return ""
    return f", {memory.persona.name if memory.persona else gettext('default persona')}"
