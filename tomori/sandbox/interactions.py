"""A member uses a command, a button, a menu or a form, and the bot has three seconds for its first answer."""

import secrets
import threading
import time
from dataclasses import dataclass, field
from itertools import takewhile
from typing import Any

from tomori.sandbox import commands, component_use, messages
from tomori.sandbox.bounds import check_body
from tomori.sandbox.component_bounds import check_modal
from tomori.sandbox.messages import EPHEMERAL, LOADING
from tomori.sandbox.world import BOT_ID, ApiError, Json, World, invalid

FIRST_ANSWER_SECONDS = 3
TOKEN_SECONDS = 15 * 60
VALUE_TYPES: dict[int, type | tuple[type, ...]] = {4: int, 5: bool, 10: (int, float)}
COMMAND, COMPONENT, AUTOCOMPLETE, MODAL_SUBMIT = 2, 3, 4, 5
RESPOND, DEFER, ACKNOWLEDGE, UPDATE, SUGGEST, OPEN_MODAL = 4, 5, 6, 7, 8, 9
ANSWERS = {
    COMMAND: (RESPOND, DEFER, OPEN_MODAL),
    COMPONENT: (RESPOND, DEFER, ACKNOWLEDGE, UPDATE, OPEN_MODAL),
    AUTOCOMPLETE: (SUGGEST,),
    MODAL_SUBMIT: (RESPOND, DEFER, ACKNOWLEDGE, UPDATE),
}
INTERACTION_PINGS = {"allowed_mentions": {"parse": ["users"]}}


@dataclass
class Interaction:
    payload: Json
    user: Json
    path: str = ""
    started: float = field(default_factory=time.monotonic)
    answered: threading.Event = field(default_factory=threading.Event)
    # After a deferral, not until "thinking…" has been replaced.
    finished: threading.Event = field(default_factory=threading.Event)
    # The first message that was posted in answer.
    message: Json | None = None
    # What "@original" stands for: the first response, or the message that was pressed.
    original_id: str | None = None
    form: Json | None = None
    is_form_sent: bool = False
    choices: list[Json] = field(default_factory=list)

    @property
    def age(self) -> float:
        return time.monotonic() - self.started


class Interactions:
    def __init__(self, world: World) -> None:
        self.world = world
        self.by_token: dict[str, Interaction] = {}

    def start(
        self,
        user_id: str,
        channel_id: str,
        path: str,
        values: Json,
        *,
        typing_in: str | None = None,
        locale: str = "en-US",
    ) -> Interaction:
        channel = self.world.channel(channel_id)
        guild_id = channel.get("guild_id")
        if path not in (usable := commands.usable(self.world, guild_id)):
            raise ApiError(404, 10063, "Unknown application command")
        command, chain = usable[path]
        options, resolved = self._options(chain[-1].get("options", []), values, typing_in, guild_id)
        for part in reversed(chain[1:]):
            options = [{"type": part["type"], "name": part["name"], "options": options}]
        data: Json = {name: command[name] for name in ("id", "name", "type", "guild_id") if name in command}
        data |= {"options": options, "resolved": resolved}
        return self._begin(AUTOCOMPLETE if typing_in else COMMAND, user_id, channel, data, locale, path=path)

    def use(self, user_id: str, message: Json, data: Json, *, locale: str = "en-US") -> Interaction:
        """A button or a menu. `data` comes from `component_use`."""
        if not messages.is_shown_to(message, user_id):
            raise ApiError(404, 10008, "Unknown Message")
        return self._begin(COMPONENT, user_id, self.world.channel(message["channel_id"]), data, locale, message)

    def submit(self, user_id: str, opened_by: str, answers: dict[str, str], *, locale: str = "en-US") -> Interaction:
        """Send the form that the interaction with the id `opened_by` was answered with."""
        opener = next((each for each in self.by_token.values() if each.payload["id"] == opened_by), None)
        if opener is None or opener.form is None or opener.is_form_sent or opener.user["id"] != user_id:
            raise ApiError(404, 10062, "Unknown interaction")
        data = component_use.submission_of(opener.form, answers)
        channel = self.world.channel(opener.payload["channel_id"])
        interaction = self._begin(MODAL_SUBMIT, user_id, channel, data, locale, opener.payload.get("message"))
        opener.is_form_sent = True
        return interaction

    def _begin(
        self,
        kind: int,
        user_id: str,
        channel: Json,
        data: Json,
        locale: str,
        message: Json | None = None,
        path: str = "",
    ) -> Interaction:
        world = self.world
        world.require(user_id, channel)
        world.require_no_timeout(user_id, channel)
        world.require_active(channel)
        payload: Json = {
            "id": world.new_id(),
            "application_id": BOT_ID,
            "type": kind,
            "token": secrets.token_urlsafe(16),
            "version": 1,
            "locale": locale,
            "channel_id": channel["id"],
            "data": data,
            **({"message": message} if message else {}),
        }
        if guild_id := channel.get("guild_id"):
            permissions = str(world.permissions(guild_id, user_id, channel))
            payload |= {"guild_id": guild_id, "member": {**world.member(guild_id, user_id), "permissions": permissions}}
            payload["app_permissions"] = str(world.permissions(guild_id, BOT_ID, channel))
        else:
            payload["user"] = world.user(user_id)
        for expired in list(takewhile(lambda each: each.age > TOKEN_SECONDS, self.by_token.values())):
            del self.by_token[expired.payload["token"]]
        interaction = self.by_token[payload["token"]] = Interaction(payload, world.user(user_id), path)
        world.emit("INTERACTION_CREATE", payload)
        return interaction

    def _options(
        self, declared: list[Json], values: Json, typing_in: str | None, guild_id: str | None
    ) -> tuple[list[Json], Json]:
        """Discord's own client checks these before the bot hears anything."""
        options: list[Json] = []
        resolved: Json = {"users": {}, "members": {}}
        if unknown := values.keys() - {option["name"] for option in declared}:
            raise invalid(f"no such option: {', '.join(unknown)}")
        for option in declared:
            name = option["name"]
            if name not in values:
                if option.get("required") and not typing_in:
                    raise invalid(f"{name} is required")
                continue
            if name != typing_in and not _fits(option, values[name]):
                raise invalid(f"{name} has a value that the option does not allow")
            options.append(
                {"type": option["type"], "name": name, "value": values[name]}
                | ({"focused": True} if name == typing_in else {})
            )
            if option["type"] == 6:
                resolved["users"][values[name]] = self.world.user(values[name])
                if guild_id:
                    resolved["members"][values[name]] = self.world.member(guild_id, values[name])
        return options, resolved

    def respond(self, token: str, body: Json, *, with_response: bool = False) -> Json | None:
        interaction = self.by_token.get(token)
        if interaction and interaction.answered.is_set():
            raise ApiError(400, 40060, "Interaction has already been acknowledged.")
        if interaction is None or interaction.age > FIRST_ANSWER_SECONDS:
            raise ApiError(404, 10062, "Unknown interaction")
        kind, payload = body["type"], interaction.payload
        if kind not in ANSWERS[payload["type"]] or (kind in (ACKNOWLEDGE, UPDATE) and "message" not in payload):
            raise invalid("type: This kind of interaction cannot be answered that way.")
        message = self._answer(interaction, kind, body.get("data") or {})
        interaction.answered.set()
        if kind != DEFER:
            interaction.finished.set()
        return _callback_response(payload, kind, message) if with_response else None

    def _answer(self, interaction: Interaction, kind: int, data: Json) -> Json | None:
        if kind == SUGGEST:
            texts = [str(choice[part]) for choice in data["choices"] for part in ("name", "value")]
            if len(data["choices"]) > 25 or not all(1 <= len(text) <= 100 for text in texts):
                raise invalid("choices")
            interaction.choices = data["choices"]
        elif kind == OPEN_MODAL:
            check_modal(data)
            interaction.form = data
        elif kind in (ACKNOWLEDGE, UPDATE):
            interaction.original_id = interaction.payload["message"]["id"]
            return self._edit(interaction, data) if kind == UPDATE else None
        else:
            if kind == RESPOND:
                check_body(data)
            body = data if kind == RESPOND else {"flags": data.get("flags", 0) & EPHEMERAL | LOADING}
            interaction.message = self._publish(interaction, body)
            interaction.original_id = interaction.message["id"]
        return interaction.message

    def edit_original(self, token: str, body: Json) -> Json:
        interaction = self._answered(token)
        message = self._edit(interaction, body)
        interaction.finished.set()
        return message

    def _edit(self, interaction: Interaction, body: Json) -> Json:
        message = self._original(interaction)
        self.world.require_active(self.world.channel(message["channel_id"]))
        messages.check_edit(message, body)
        return messages.edit(self.world, message, INTERACTION_PINGS | body)

    def delete_original(self, token: str) -> None:
        interaction = self._answered(token)
        message = self._original(interaction)
        messages.delete(self.world, message["channel_id"], message["id"])
        if message["flags"] & LOADING:
            interaction.message = None

    def follow_up(self, token: str, body: Json) -> Json:
        check_body(body)
        interaction = self._answered(token)
        if interaction.message and interaction.message["flags"] & LOADING:
            # It replaces "thinking…", and stays as private or as public as that was.
            return self.edit_original(token, {name: part for name, part in body.items() if name != "flags"})
        message = self._publish(interaction, body)
        interaction.message = interaction.message or message
        interaction.finished.set()
        return message

    def _answered(self, token: str) -> Interaction:
        interaction = self.by_token.get(token)
        if interaction is None or not interaction.answered.is_set() or interaction.age > TOKEN_SECONDS:
            raise ApiError(404, 10015, "Unknown Webhook")
        return interaction

    def _original(self, interaction: Interaction) -> Json:
        return messages.find(self.world, interaction.payload["channel_id"], interaction.original_id or "")

    def _publish(self, interaction: Interaction, body: Json) -> Json:
        payload = interaction.payload
        channel, pressed = self.world.channel(payload["channel_id"]), payload.get("message")
        if not body.get("flags", 0) & EPHEMERAL:
            messages.open_for_writing(self.world, channel, BOT_ID)
        metadata = {"id": payload["id"], "type": payload["type"], "user": interaction.user}
        if interaction.path:
            about = {"type": 20, "interaction_metadata": metadata | {"name": interaction.path}}
        elif pressed:
            about = {
                "type": 19,
                "interaction_metadata": metadata | {"interacted_message_id": pressed["id"]},
                "message_reference": {"type": 0, "channel_id": channel["id"], "message_id": pressed["id"]},
            }
        else:
            about = {"interaction_metadata": metadata}
        # An answer cannot choose which message it replies to.
        body = INTERACTION_PINGS | body | {"message_reference": None}
        return messages.publish(
            self.world, channel, self.world.bot, body, webhook_id=BOT_ID, application_id=BOT_ID, **about
        )


def _callback_response(payload: Json, kind: int, message: Json | None) -> Json:
    about, resource = {"id": payload["id"], "type": payload["type"]}, dict[str, Any](type=kind)
    if message:
        about |= {
            "response_message_id": message["id"],
            "response_message_loading": bool(message["flags"] & LOADING),
            "response_message_ephemeral": bool(message["flags"] & EPHEMERAL),
        }
    return {"interaction": about, "resource": resource | ({"message": message} if kind in (RESPOND, UPDATE) else {})}


def _fits(option: Json, value: Any) -> bool:
    if not isinstance(value, VALUE_TYPES.get(option["type"], str)):
        return False
    if option.get("choices"):
        return value in [choice["value"] for choice in option["choices"]]
    if isinstance(value, str):
        return bool(len(value) <= option.get("max_length", 6000))
    return bool(option.get("min_value", -(2**53)) <= value <= option.get("max_value", 2**53))
