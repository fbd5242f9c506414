from django.db import transaction
from django.utils.translation import gettext, gettext_lazy

from memory import writing
from memory.identities import chosen_speaker, profile_to_change, stored_profile, suggest_identities
from memory.models import Memory, Persona, Profile
from memory.profiles import change_profile
from proxy.speakers import Speaker, hosts_of, strictest_privacy
from tomori.accounts.models import Privacy
from tomori.discord.events import CommandUsed
from tomori.discord.messages import MAX_CONTENT, escape
from tomori.discord.slash import Option, OptionType, Reply, slash_command
from tomori.errors import Refused
from tomori.servers.models import Server
from tomori.text import storable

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
    labels = {str(memory.pk): f"#{memory.pk} {memory.text}" for memory in memories}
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
    ],
    private=True,
    anywhere=True,
)
def memories(call: CommandUsed) -> Reply:
    speaker = chosen_speaker(call)
    is_private = strictest_privacy(hosts_of([speaker])[speaker.key]) != Privacy.MINIMAL
    _change_memories(call, speaker, is_private=is_private)
    heading = [gettext("What the bot remembers about **%(name)s**:") % {"name": escape(speaker.name)}]
    if is_private:
        heading.insert(0, gettext("Your privacy level keeps these out of chat."))
    lines = [f"#{memory.pk} ({_scope(memory)}) {memory.text}" for memory in _memories_of(speaker)]
    listed = [f"- {escape(line)}" for line in lines] or [gettext("Nothing. Tell it something in chat, or use `add:`.")]
    if len(text := "\n".join(heading + listed)) <= MAX_CONTENT:
        return Reply(text)
    return Reply("\n".join(heading), file=("memories.txt", "\n".join(lines).encode()))


@transaction.atomic
def _change_memories(call: CommandUsed, speaker: Speaker, *, is_private: bool) -> None:
    options = call.options
    team_id = Server.objects.filter(pk=call.server_id or 0).values_list("team", flat=True).first()
    if ("correct" in options) != ("to" in options):
        raise Refused(gettext("To correct a memory, pick it under `correct:` and write its new text under `to:`."))
    if "forget" in options:
        _chosen_memory(speaker, options["forget"]).delete()
    if "correct" in options:
        writing.correct(_chosen_memory(speaker, options["correct"]), options["to"], team_id=team_id)
    if "add" in options:
        if is_private:
            raise Refused(gettext("Your privacy level keeps no memories. Change it with `/personal privacy`."))
        writing.remember(
            profile_to_change(speaker),
            options["add"],
            team_id=team_id,
            is_global=not options.get("this-persona-only"),
            persona=Persona.objects.filter(team=team_id, speaks_in__server=call.server_id or 0).first(),
        )


def _chosen_memory(speaker: Speaker, typed: str) -> Memory:
    number = typed.strip().removeprefix("#").partition(" ")[0]
    found = next((memory for memory in _memories_of(speaker) if str(memory.pk) == number), None)
    if found is None:
        raise Refused(gettext("This identity has no such memory. Choose `identity:` first, then pick a suggestion."))
    return found


def _scope(memory: Memory) -> str:
    if memory.is_global:
        return gettext("everywhere")
    return memory.persona.name if memory.persona else gettext("default persona")
