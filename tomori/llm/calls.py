"""The types of a call to a model: its endpoint, prompt, answer and errors."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from tomori.core.errors import Refused
from tomori.servers.models import Server
from tomori.teams.models import Team, User

Json = dict[str, Any]


class ModelError(Refused):
    """A failed call. The message is for the person who asked, and may hold the endpoint's own words.

    Those can quote the prompt, so anyone who may not read the prompt is shown `cause`, which is in our words alone.
    """

    def __init__(self, message: object, *, cause: str = "") -> None:
        super().__init__(message)
        self.cause = cause or str(message)


class EndpointRefused(ModelError):
    """`explanation` is the endpoint's words, with the codes and parameter names that came beside them."""

    def __init__(
        self, message: str, *, cause: str, status: int, explanation: str, retry_after: float | None = None
    ) -> None:
        super().__init__(message, cause=cause)
        self.endpoint_status, self.explanation, self.retry_after = status, explanation, retry_after


@dataclass(frozen=True)
class Endpoint:
    base_url: str
    model: str
    payer: str
    key: str = field(default="", repr=False)
    # Anything that a team typed may only be reached over HTTPS at a public address.
    public_only: bool = False


@dataclass(frozen=True)
class Caller:
    """Whom a call is for, as usage records it."""

    feature: str
    team: Team | None = None
    user: User | None = None
    account_id: int | None = None
    server: Server | None = None
    conversation_id: int | None = None


@dataclass(frozen=True)
class PromptMessage:
    """A tool's result goes back as a user turn: several providers refuse a tool-call turn that they did not sign."""

    role: Literal["system", "user", "assistant"]
    text: str
    # Data URLs. They are left out for a model that takes none.
    pictures: Sequence[str] = ()


@dataclass(frozen=True)
class Tool:
    name: str
    description: str
    parameters: Json = field(default_factory=lambda: {"type": "object", "properties": {}})


@dataclass(frozen=True)
class ToolCall:
    name: str
    # None when the model's arguments were not a JSON object.
    arguments: Json | None


@dataclass(frozen=True)
class Prompt:
    turns: Sequence[PromptMessage]
    schema: Json | None = None
    tools: Sequence[Tool] = ()
    # Many endpoints ignore this, so check the answer.
    forced_tool: str | None = None
    # For the answer itself. A model that spends it on reasoning is asked again with more.
    max_tokens: int | None = None
    # Is given the text so far, several times a second. True stops the model, and the answer counts as cut off.
    stop_if: Callable[[str], bool] | None = None


@dataclass(frozen=True)
class Completion:
    text: str
    reasoning: str = ""
    tool_calls: Sequence[ToolCall] = ()
    # The model did not finish. Neither its text nor its calls may be used as if they were whole.
    cut_off: bool = False
    input_tokens: int = 0
    output_tokens: int = 0
