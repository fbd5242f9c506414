"""Asks the model for one turn's reply and for the changes that it wants to make. Nothing is saved here."""

import contextlib
import re
import time
from collections.abc import Callable

from django.utils.translation import gettext as _
from pydantic import BaseModel, Field, ValidationError

from memory.chat import tools
from memory.chat.attachments import read_attachments
from memory.chat.prompt import turns_for
from memory.chat.replies import without_small_print
from memory.chat.scene import Scene
from proxy.message_text import MENTION
from tomori.core.text import storable
from tomori.llm import model_client
from tomori.llm.calls import Caller, Endpoint, ModelError, Prompt, PromptMessage, ToolCall
from tomori.llm.retrying import Watcher

TURN_SECONDS = 120
MAX_ROUNDS = 3
MAX_TOKENS = 4000
# Far more than those tokens can write. It stops an endpoint that ignores the cap from flooding a channel.
MAX_CHARACTERS = 100_000


class CutOff(ModelError):
    def __init__(self) -> None:
        super().__init__(_("The model's answer was cut off or too long, so it was not posted."))


class EchoedLine(BaseModel):
    """A model may answer in the form in which it read the channel."""

    speaker: str = Field(alias="from")
    text: str


def converse(
    scene: Scene, endpoint: Endpoint, *, watch: Watcher | None = None, before_asking: Callable[[], object] = tuple
) -> tuple[str, list[ToolCall]]:
    """If the model only calls tools, it is given their results and asked again for a reply."""
    offered, deadline, server = tools.tools_for(scene), time.monotonic() + TURN_SECONDS, scene.place.server
    conversation = turns_for(scene, offered, read_attachments(scene, endpoint, watch))
    caller = Caller(
        "chat", team=server.team if server else None, account_id=scene.line.speaker.account_id, server=server
    )
    wanted: list[ToolCall] = []
    for _round in range(MAX_ROUNDS):
        before_asking()
        prompt = Prompt(conversation, tools=offered, max_tokens=MAX_TOKENS)
        answer = model_client.ask(endpoint, prompt, caller, seconds=deadline - time.monotonic(), watch=watch)
        if answer.cut_off or len(answer.text) > MAX_CHARACTERS:
            raise CutOff
        new = [call for call in answer.tool_calls if call not in wanted]
        wanted += new
        if (text := _fit_for_discord(answer.text, scene)) or not new:
            break
        outcomes = tools.Writer(scene, scene.line.privacy).rehearse(wanted)
        report = "\n".join(["Your tool calls were handled:", *outcomes, "Now answer the message, in plain text."])
        conversation = [*conversation, PromptMessage("user", report)]
    if not text and not wanted:
        raise ModelError(_("The model's answer was empty."))
    return text, wanted


def _fit_for_discord(text: str, scene: Scene) -> str:
    """Replaces mentions with names, since mentioning a system's member would ping their host account."""
    with contextlib.suppress(ValidationError):
        text = EchoedLine.model_validate_json(text).text
    speaker = scene.line.speaker
    names = {line.speaker.account_id: line.speaker.name for line in scene.history} | {speaker.account_id: speaker.name}
    text = MENTION.sub(lambda mention: names.get(int(mention[1]), _("someone")), storable(text))
    for person in (scene.speaker, *scene.present, *scene.named):
        text = re.sub(rf"(?<!\w)@(?={re.escape(person.speaker.name)})", "", text)
    return without_small_print(text)
