"""The model's memory tools. No tool has a person argument: they change only the verified speaker's memories."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from django.db import transaction
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from memory import note_writing, writing
from memory.chat.scene import Scene
from memory.models import Memory, Profile, ServerNote
from memory.notes import memory_is_on
from memory.subjects import is_about_someone_else, people_named_in
from memory.writing import Change
from tomori.accounts.models import Privacy
from tomori.core.errors import Refused
from tomori.discord.markdown import escape
from tomori.llm.calls import Json, Tool, ToolCall

# Room to forget every memory, one by one, and to save as many again.
MAX_CALLS = 2 * writing.MAX_MEMORIES
EVERYTHING = "all"
# A note that opens in the first person is about its speaker, though it names nobody.
_ABOUT_ONESELF = re.compile(r"(?:I|My|Je|Mon|Ma|Mes|Eu|Meu|Minha|The (?:user|speaker))\b|J['’]", re.IGNORECASE)


def _tool(name: str, description: str, *required: str, **properties: Json) -> Tool:
    return Tool(name, description, {"type": "object", "properties": properties, "required": list(required)})


_TEXT = {"type": "string", "description": "One short fact."}
_ID = {"type": "string", "description": "The id of one of the speaker's memories, or of a server note."}
_SCOPE = {"type": "string", "enum": ["global", "persona"], "description": "persona: known only to this character."}
SPEAKER, SERVER, SOMEONE_ELSE = "the speaker", "the server", "someone else"
_ABOUT = {"type": "string", "enum": [SPEAKER, SERVER, SOMEONE_ELSE], "description": "Whom the fact is about."}

REMEMBER = _tool(
    "remember",
    "Save a fact about the speaker, and nobody else.",
    "text",
    "about",
    text=_TEXT,
    about=_ABOUT,
    scope=_SCOPE,
)
NOTE = _tool(
    "save_server_note",
    "Save a fact about this server. Never about a person.",
    "text",
    "about",
    text=_TEXT,
    about=_ABOUT,
)
CORRECT = _tool("correct_memory", "Replace the text of a memory.", "id", "text", id=_ID, text=_TEXT)
FORGET = _tool(
    "forget_memory", f'Delete a memory. The id "{EVERYTHING}" deletes every memory of the speaker.', "id", id=_ID
)


def tools_for(scene: Scene) -> list[Tool]:
    """Someone on partial privacy can have nothing saved, but can have their earlier memories deleted."""
    if not scene.has_memory:
        return []
    if scene.line.privacy != Privacy.MINIMAL:
        return [FORGET]
    saving = ([REMEMBER] if scene.speaker.profile else []) + ([NOTE] if scene.place.server else [])
    return [*saving, CORRECT, FORGET] if saving else []


def handle_of(stored: Memory | ServerNote) -> str:
    return f"{'m' if isinstance(stored, Memory) else 'n'}{stored.pk}"


def handles_in(scene: Scene) -> list[str]:
    memories = (memory for person in (scene.speaker, *scene.present, *scene.named) for memory in person.memories)
    return [*map(handle_of, memories), *map(handle_of, scene.notes)]


def may_change(note: ServerNote) -> bool:
    """What the team wrote in the dashboard is changed only there."""
    return note.account_id is not None


@dataclass
class Writer:
    """Runs one turn's calls. `privacy` is the speaker's as it is now, which may be stricter than when they wrote."""

    scene: Scene
    privacy: Privacy
    changes: list[Change] = field(default_factory=list)
    forgotten: list[Change] = field(default_factory=list)

    def rehearse(self, calls: Sequence[ToolCall]) -> list[str]:
        """Returns what `run` would return, but saves nothing, since the turn may still be interrupted."""
        with transaction.atomic():
            outcomes = self.run(calls)
            transaction.set_rollback(True)
        return outcomes

    def run(self, calls: Sequence[ToolCall]) -> list[str]:
        """Sentences that say exactly what changed and what was refused, for the model and for the channel."""
        outcomes, refusals = [], Counter[str]()
        for call in calls[:MAX_CALLS]:
            try:
                outcomes.append(self._run(call.name, call.arguments or {}))
            except Refused as refusal:
                refusals[str(refusal)] += 1
        if len(calls) > MAX_CALLS:
            refusals[_("One message can make at most %(limit)d changes.") % {"limit": MAX_CALLS}] = (
                len(calls) - MAX_CALLS
            )
        outcomes += self._forgetting()
        return [*dict.fromkeys(filter(None, outcomes)), *(self._refusal(*each) for each in refusals.items())]

    def _refusal(self, reason: str, count: int) -> str:
        if not self.changes:
            return _("Nothing was saved. %(reason)s") % {"reason": reason}
        text = ngettext(
            "%(count)d change was not made. %(reason)s", "%(count)d changes were not made. %(reason)s", count
        )
        return text % {"count": count, "reason": reason}

    def _forgetting(self) -> list[str]:
        """The confirmation does not quote the memory, since a copy of it may have been told in private."""
        count = sum(isinstance(change.before, Memory) for change in self.forgotten)
        notes = len({change.before.first_id for change in self.forgotten if isinstance(change.before, ServerNote)})
        memories = ngettext("Forgot one memory of %(name)s.", "Forgot %(count)d memories of %(name)s.", count)
        of_notes = ngettext("Forgot one server note.", "Forgot %(count)d server notes.", notes)
        return [text % {**self._parts(), "count": n} for text, n in [(memories, count), (of_notes, notes)] if n]

    def _run(self, name: str, arguments: Json) -> str:
        server = self.scene.place.server
        if server and not memory_is_on(server):
            raise Refused(_("AI Memory is off in this server."))
        if name in (REMEMBER.name, NOTE.name) and arguments.get("about") == SOMEONE_ELSE:
            raise Refused(_("The bot only remembers what people say about themselves."))
        if name == REMEMBER.name or (name == NOTE.name and arguments.get("about") == SPEAKER):
            return self._remember(arguments.get("text"), is_global=arguments.get("scope") != "persona")
        if name == NOTE.name:
            return self._note(arguments.get("text"))
        if name == CORRECT.name:
            return self._correct(self._find(arguments.get("id")), arguments.get("text"))
        if name == FORGET.name:
            return self._forget(arguments.get("id"))
        raise Refused(_("The model asked for a tool that does not exist."))

    def _confirm(self, changes: list[Change], sentence: str, text: str) -> str:
        self.changes += changes
        return (sentence if changes else _("Already known: %(text)s")) % self._parts(text)

    def _remember(self, wanted: object, *, is_global: bool = True) -> str:
        place, profile, text = self.scene.place, self._profile(), self._about_the_speaker(wanted)
        changes = writing.remember(
            profile, text, self.scene.reach, team_id=place.team_id, is_global=is_global, persona=self.scene.persona
        )
        return self._confirm(changes, _("Remembered for %(name)s: %(text)s"), text)

    def _note(self, wanted: object) -> str:
        server, speaker, text = self.scene.place.server, self.scene.line.speaker, writing.checked_text(wanted)
        if server is None:
            raise Refused(_("A DM has no server notes."))
        self._require_consent()
        named = [naming.person and naming.person.key for naming in people_named_in(text, server)]
        if set(named) == {speaker.key} or _ABOUT_ONESELF.match(text):
            return self._remember(text)
        changes = note_writing.add_note(server, text, channel_id=self.scene.reach.channel_id, by=speaker)
        return self._confirm(changes, self._where(_("Noted for this server: %(text)s"), changes), text)

    def _where(self, sentence: str, changes: list[Change]) -> str:
        note = changes[0].after if changes else None
        return _("Noted for this channel: %(text)s") if note and note.channel_id else sentence

    def _correct(self, stored: Memory | ServerNote, wanted: object) -> str:
        self._require_consent()
        if isinstance(stored, ServerNote):
            if _ABOUT_ONESELF.match(text := writing.checked_text(wanted)):
                return self._remember(text)
            changes = note_writing.correct_note(stored, text, self.scene.reach, by=self.scene.line.speaker)
            return self._confirm(changes, self._where(_("Corrected a server note: %(text)s"), changes), text)
        text = self._about_the_speaker(wanted)
        changes = writing.correct(stored, text, self.scene.reach, team_id=self.scene.place.team_id)
        self.forgotten += [change for change in changes if change.after is None]
        return self._confirm(changes, _("Corrected for %(name)s: %(text)s"), text)

    def _forget(self, handle: object) -> str:
        profile, changes = self.scene.speaker.profile, []
        if handle == EVERYTHING:
            changes = writing.forget(profile, None) if profile else []
        elif isinstance(stored := self._find(handle), ServerNote):
            changes = note_writing.delete_note(stored, by=self.scene.line.speaker)
        elif profile:
            changes = writing.forget(profile, [stored])
        self.changes += changes
        self.forgotten += changes
        return "" if self.forgotten else _("There was nothing to forget.")

    def _require_consent(self) -> None:
        if max(self.privacy, self.scene.line.privacy) != Privacy.MINIMAL:
            raise Refused(_("No personal memories are kept for %(name)s.") % self._parts())

    def _profile(self) -> Profile:
        self._require_consent()
        if self.scene.speaker.profile is None:
            raise Refused(_("No personal memories are kept for %(name)s.") % self._parts())
        return self.scene.speaker.profile

    def _about_the_speaker(self, wanted: object) -> str:
        text, server, line = writing.checked_text(wanted), self.scene.place.server, self.scene.line
        if server and is_about_someone_else(text, said=line.message.content, speaker=line.speaker, server=server):
            raise Refused(_("The bot only remembers what people say about themselves."))
        return text

    def _find(self, handle: object) -> Memory | ServerNote:
        changeable: list[Memory | ServerNote] = [*self.scene.speaker.memories, *filter(may_change, self.scene.notes)]
        found = next((stored for stored in changeable if handle_of(stored) == handle), None)
        if found is None:
            raise Refused(_("That is not a memory that %(name)s can change here.") % self._parts())
        return found

    def _parts(self, text: str = "") -> dict[str, str]:
        name = " ".join(self.scene.line.speaker.name.split())
        return {"name": escape(name), "text": escape(text)}
