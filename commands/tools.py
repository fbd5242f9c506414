"""A skill holds commands, and a command is one tool.

Our own tools only read, and return text or operations. An MCP server's tool may do anything, so it asks a person.
"""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field

from graphs.document.graph import Graph, Json
from graphs.document.scope import Scope
from graphs.models import SavedGraph
from tomori.core.errors import Refused
from tomori.core.text import Label
from tomori.teams.models import User

# The most characters of one result that the model gets. A longer result is cut, and the model is told so.
MAX_RESULT = 24_000


class ToolUnavailable(Refused):
    """It ends the run, since calling the tool again would only keep the team waiting."""


@dataclass(frozen=True)
class Context:
    """Who asked, and what they had open."""

    asker: User
    saved: SavedGraph
    screen: Graph
    scope: Scope
    sources: list[str] = field(default_factory=list)
    # A slow tool calls this while it waits. It raises once the run has been stopped.
    keep_alive: Callable[[], object] = tuple

    def cite(self, url: str) -> str:
        """A short mark that the answer can use, and that becomes this link. Models miscopy long addresses."""
        self.sources.append(url)
        return f"[{len(self.sources)}]"


@dataclass(frozen=True)
class Result:
    """`text` reaches the model as data. Only `instructions`, which we or the team wrote, tell it what to do."""

    text: str
    instructions: str = ""
    # A draft of an edit, which the model may send as it is, add to, or replace.
    operations: Sequence[Json] = ()
    # The Discord accounts that the result is about. Erasing one of them erases the result.
    about: Collection[int] = ()
    # The draft is offered only to a person who typed the command. A model that calls it may just be looking.
    only_if_typed: bool = False


@dataclass(frozen=True)
class Command:
    """`run` raises `Refused` with words for the model to act on."""

    name: str
    description: Label
    run: Callable[[Context, Json], Result]
    # What the subject is, or None for a command that takes none.
    subject: str | None = None
    # The schema of its arguments, for a command that cannot work from the person's text alone.
    arguments: Callable[[Context], Json] | None = None
    # The command needs one of the asker's switches, so only the asker may open its steps.
    private: bool = False
    # For an MCP server's tool: the host that gets its arguments.
    host: str = ""
    needs_approval: bool = False

    def parameters(self, context: Context) -> Json:
        if self.arguments:
            return self.arguments(context)
        subject = {"type": "string"} | ({"description": self.subject} if self.subject else {})
        return {"type": "object", "properties": {} if self.subject is None else {"subject": subject}}


@dataclass(frozen=True)
class Toolkit:
    """A skill as an agent holds it, whether built in or the team's own."""

    name: Label
    description: Label
    commands: Sequence[Command]


def subject_of(arguments: Json) -> str:
    return str(arguments.get("subject") or "").strip()
