"""The model's memory tools. None takes a person: whose memory changes is always the verified speaker's."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from django.db import transaction
from django.utils.translation import gettext as _

from memory import writing
from memory.chat.scene import Scene
from memory.models import Memory, Profile, ServerNote
from memory.naming import names_of_people_in
from memory.notes import memory_is_on
from tomori.accounts.models import Privacy
from tomori.discord.messages import escape
from tomori.errors import Refused
from tomori.llm.calls import Json, Tool, ToolCall
from tomori.text import shorten

MAX_CALLS = 5
MAX_CONFIRMED_TEXT = 200
# Discord's small print. Only the application writes lines that start like this.
CONFIRMATION = "-# 📝 "
_CONFIRMATIONS = re.compile(r"^\s*-#\s*📝.*$", re.MULTILINE)


def _tool(name: str, description: str, *required: str, **properties: Json) -> Tool:
    return Tool(name, description, {"type": "object", "properties": properties, "required": list(required)})


_TEXT = {"type": "string", "description": "One short fact."}
_ID = {"type": "string", "description": "The id of one of the speaker's memories, or of a server note."}
_SCOPE = {"type": "string", "enum": ["global", "persona"], "description": "persona: known only to this character."}

REMEMBER = _tool("remember", "Save a fact about the speaker, and nobody else.", "text", text=_TEXT, scope=_SCOPE)
NOTE = _tool("save_server_note", "Save a fact about this server. Never about a person.", "text", text=_TEXT)
CORRECT = _tool("correct_memory", "Replace the text of a memory.", "id", "text", id=_ID, text=_TEXT)
FORGET = _tool("forget_memory", "Delete a memory.", "id", id=_ID)


def tools_for(scene: Scene) -> list[Tool]:
    personal = [REMEMBER] if scene.speaker.profile and scene.speaker.privacy == Privacy.MINIMAL else []
    saving = personal + ([NOTE] if scene.place.server else [])
    return [*saving, CORRECT, FORGET] if saving and scene.has_memory else []


def handle_of(stored: Memory | ServerNote) -> str:
    return f"{'m' if isinstance(stored, Memory) else 'n'}{stored.pk}"


def may_change(note: ServerNote) -> bool:
    """What the team wrote in the dashboard is changed only there."""
    return note.account_id is not None


def without_confirmations(text: str) -> str:
    """They quote memories, which must not reach a later prompt through the channel's history."""
    return _CONFIRMATIONS.sub("", text).strip()


def as_confirmations(outcomes: Sequence[str]) -> str:
    return "\n".join(CONFIRMATION + outcome for outcome in dict.fromkeys(outcomes))


@dataclass(frozen=True)
class Writer:
    """`privacy` is the speaker's as it is now, which may be stricter than when the turn began."""

    scene: Scene
    line_id: int
    privacy: Privacy

    def rehearse(self, calls: Sequence[ToolCall]) -> list[str]:
        """What `run` would say. Nothing is kept, since the turn may still be interrupted."""
        with transaction.atomic():
            outcomes = self.run(calls)
            transaction.set_rollback(True)
        return outcomes

    def run(self, calls: Sequence[ToolCall]) -> list[str]:
        """One sentence for each call, for the model and for the channel."""
        outcomes = []
        for call in calls:
            try:
                outcomes.append(self._run(call.name, call.arguments or {}))
            except Refused as refusal:
                outcomes.append(_("Nothing was saved. %(reason)s") % {"reason": refusal})
        return outcomes

    def _run(self, name: str, arguments: Json) -> str:
        server = self.scene.place.server
        if server and not memory_is_on(server):
            raise Refused(_("AI Memory is off in this server."))
        if name == REMEMBER.name:
            return self._remember(arguments.get("text"), is_global=arguments.get("scope") != "persona")
        if name == NOTE.name:
            return self._note(arguments.get("text"))
        if name == CORRECT.name:
            return self._correct(self._find(arguments.get("id")), arguments.get("text"))
        if name == FORGET.name:
            stored = self._find(arguments.get("id"))
            type(stored).objects.filter(pk=stored.pk).delete()
            # The text is not repeated: it may have been told in private.
            return (
                _("Forgot one memory of %(name)s.") % self._parts()
                if isinstance(stored, Memory)
                else _("Forgot a server note.")
            )
        raise Refused(_("The model asked for a tool that does not exist."))

    def _remember(self, wanted: object, *, is_global: bool = True) -> str:
        place, profile, text = self.scene.place, self._profile(), self._about_the_speaker(wanted)
        writing.remember(
            profile, text, team_id=place.team_id, is_global=is_global, persona=place.persona, line_id=self.line_id
        )
        return _("Remembered for %(name)s: %(text)s") % self._parts(text)

    def _note(self, wanted: object) -> str:
        server, speaker, text = self.scene.place.server, self.scene.line.speaker, writing.checked_text(wanted)
        if server is None:
            raise Refused(_("A DM has no server notes."))
        named = [naming.person and naming.person.key for naming in names_of_people_in(text, server)]
        if set(named) == {speaker.key}:
            return self._remember(text)
        writing.add_note(server, text, account_id=speaker.account_id, line_id=self.line_id)
        return _("Noted for this server: %(text)s") % self._parts(text)

    def _correct(self, stored: Memory | ServerNote, wanted: object) -> str:
        if isinstance(stored, ServerNote):
            writing.correct_note(stored, writing.checked_text(wanted), account_id=self.scene.line.speaker.account_id)
            return _("Corrected a server note: %(text)s") % self._parts(stored.text)
        self._profile()
        writing.correct(stored, text := self._about_the_speaker(wanted), team_id=self.scene.place.team_id)
        return _("Corrected for %(name)s: %(text)s") % self._parts(text)

    def _profile(self) -> Profile:
        if self.scene.speaker.profile is None or self.privacy != Privacy.MINIMAL:
            raise Refused(_("No personal memories are kept for %(name)s.") % self._parts())
        return self.scene.speaker.profile

    def _about_the_speaker(self, wanted: object) -> str:
        """A fact that opens with somebody else's name is about them."""
        text, server = writing.checked_text(wanted), self.scene.place.server
        for naming in names_of_people_in(text, server) if server else ():
            keys = {person.key for person in naming.people}
            if naming.opens_the_text and keys and self.scene.line.speaker.key not in keys:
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
        return {"name": escape(name), "text": escape(shorten(text, MAX_CONFIRMED_TEXT))}
