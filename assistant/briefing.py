"""What one run may read and call. It is built for each question from the asker's switches, and never stored."""

import re
from functools import cached_property, partial

from django.utils.translation import gettext as _

from assistant.conversations import agent_of
from assistant.models import Message, Proposal, Run, Switches
from assistant.other_servers import OtherServers
from assistant.runs import Watch
from assistant.topics import DESCRIBE_CARDS
from commands.agents import commands_of
from commands.tools import Command, Context, Result, subject_of
from graphs.document.graph import Json, read_graph
from graphs.engine.cleaning import clean_graph
from graphs.runtime.versions import scope_of
from memory.models import ServerNote
from memory.notes import notes_for, writers_of
from tomori.core.masking import mask
from tomori.core.text import shorten
from tomori.llm.endpoints import stored_keys
from tomori.teams.models import User

MAX_NOTES = 20
MAX_NOTE_CHARACTERS = 300
# Endpoints refuse long lists of tools, and each costs tokens. The rest are found by searching.
MAX_OFFERED = 20
MAX_FOUND = 8


def switches_of(user: User) -> Switches:
    return Switches.objects.filter(user=user).first() or Switches(user=user)


class Briefing:
    def __init__(self, run: Run) -> None:
        self.run, self.agent, self.switches = run, agent_of(run.conversation), switches_of(run.asker)
        scope = scope_of(run.graph)
        screen, keep_alive = clean_graph(read_graph(run.screen), scope), partial(Watch(run), "")
        self.context = Context(run.asker, run.graph, screen, scope, keep_alive=keep_alive)
        # For a person to allow a tool. It does not count against the run's time.
        self.seconds_waited = 0.0
        self.keys = stored_keys(run.team)
        self.other_servers = OtherServers(run.team, scope) if self.switches.other_servers else None
        self.skill_commands = commands_of(self.agent)
        self.found: list[str] = []
        # Tools that are not slash commands have an underscore, which no command's name can have.
        self.helpers = [DESCRIBE_CARDS, *(self.other_servers.tools() if self.other_servers else [])]
        if len(self.skill_commands) > MAX_OFFERED:
            self.helpers.append(Command("find_command", "Searches your many other tools.", self.find, subject="words"))
        self.commands = self.skill_commands | {each.name: each for each in self.helpers}

    def mask(self, text: str) -> str:
        return mask(text, self.keys)

    @cached_property
    def server_notes(self) -> list[ServerNote]:
        return notes_for(self.run.graph.server)[:MAX_NOTES] if self.switches.server_notes else []

    @property
    def notes(self) -> list[str]:
        # Masked before they are cut, since masking does not recognise half a key.
        return [shorten(self.mask(note.text), MAX_NOTE_CHARACTERS) for note in self.server_notes]

    @property
    def note_writers(self) -> set[int]:
        return {writer.account_id for note in self.server_notes for writer in writers_of(note)}

    @cached_property
    def inventory(self) -> Json | None:
        return self.other_servers.inventory(self.run.question.text) if self.other_servers else None

    def request(self, messages_of_run: list[Message]) -> str:
        """The question, with what was added to it so far."""
        added = [each.text for each in messages_of_run if each.kind == Message.Kind.STEERING]
        return "\n".join([self.run.question.text, *added])

    def previous_request(self) -> str:
        """The question before this one, which this one may continue."""
        questions = self.run.conversation.messages.filter(kind=Message.Kind.QUESTION, pk__lt=self.run.question_id)
        return questions.values_list("text", flat=True).last() or ""

    def attempted_cards(self, messages_of_run: list[Message]) -> list[Json]:
        """The types and fields in this run's latest proposal, which was refused or steered."""
        proposals: list[Proposal] = [each.proposal for each in messages_of_run if hasattr(each, "proposal")]
        if not proposals:
            return []
        latest = proposals[-1]
        cards = latest.whole_graph["cards"] if latest.whole_graph else latest.operations
        return [
            {"type": each.get("type") or latest.card_types.get(each["card"], ""), "fields": each["fields"]}
            for each in cards
            if "fields" in each
        ]

    def offered(self) -> list[Command]:
        names = list(self.skill_commands)
        if len(names) > MAX_OFFERED:
            names = list(dict.fromkeys([*self.found, *self.matching(self.run.question.text), *names]))[:MAX_OFFERED]
        return [*(self.skill_commands[name] for name in names), *self.helpers]

    def matching(self, text: str) -> list[str]:
        wanted = _words(text)
        scores = {
            name: 3 * len(wanted & _words(name)) + len(wanted & _words(str(command.description)))
            for name, command in self.skill_commands.items()
        }
        return sorted(filter(scores.__getitem__, scores), key=lambda name: -scores[name])[:MAX_FOUND]

    def find(self, context: Context, arguments: Json) -> Result:
        self.found = self.matching(subject_of(arguments))
        lines = [f"{name}: {shorten(str(self.skill_commands[name].description), 200)}" for name in self.found]
        return Result("\n".join(lines) or _("No command matches those words."))


def _words(text: str) -> set[str]:
    return set(re.findall(r"[^\W_]{3,}", text.casefold()))
