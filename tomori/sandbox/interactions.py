"""A member uses a slash command, and the bot has three seconds for its first answer."""

import secrets
import threading
import time
from dataclasses import dataclass, field
from typing import Any

from tomori.sandbox import commands, messages
from tomori.sandbox.bounds import check_body
from tomori.sandbox.world import BOT_ID, ApiError, Json, World, invalid

FIRST_ANSWER_SECONDS = 3
TOKEN_SECONDS = 15 * 60
LOADING = 128
VALUE_TYPES: dict[int, type | tuple[type, ...]] = {4: int, 5: bool, 10: (int, float)}


@dataclass
class Interaction:
    payload: Json
    user: Json
    path: str
    started: float = field(default_factory=time.monotonic)
    answered: threading.Event = field(default_factory=threading.Event)
    finished: threading.Event = field(default_factory=threading.Event)
    message: Json | None = None
    choices: list[Json] = field(default_factory=list)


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
        world, channel = self.world, self.world.channel(channel_id)
        guild_id = channel.get("guild_id")
        world.require(user_id, channel)
        if path not in (usable := commands.usable(world, guild_id)):
            raise ApiError(404, 10063, "Unknown application command")
        command, chain = usable[path]
        options, resolved = self._options(chain[-1].get("options", []), values, typing_in, guild_id)
        for part in reversed(chain[1:]):
            options = [{"type": part["type"], "name": part["name"], "options": options}]
        data = {name: command[name] for name in ("id", "name", "type", "guild_id") if name in command}
        payload: dict[str, Any] = {
            "id": world.new_id(),
            "application_id": BOT_ID,
            "type": 4 if typing_in else 2,
            "token": secrets.token_urlsafe(16),
            "version": 1,
            "locale": locale,
            "channel_id": channel_id,
            "data": {**data, "options": options, "resolved": resolved},
        }
        if guild_id:
            permissions = str(world.permissions(guild_id, user_id, channel))
            payload |= {"guild_id": guild_id, "member": {**world.member(guild_id, user_id), "permissions": permissions}}
        else:
            payload["user"] = world.user(user_id)
        self.by_token = {
            token: each for token, each in self.by_token.items() if time.monotonic() - each.started < TOKEN_SECONDS
        }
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

    def respond(self, token: str, body: Json) -> None:
        interaction = self.by_token.get(token)
        if interaction and interaction.answered.is_set():
            raise ApiError(400, 40060, "Interaction has already been acknowledged.")
        if interaction is None or time.monotonic() - interaction.started > FIRST_ANSWER_SECONDS:
            raise ApiError(404, 10062, "Unknown interaction")
        data = body.get("data") or {}
        if (body["type"] == 8) != (interaction.payload["type"] == 4):
            raise invalid("type: This kind of interaction cannot be answered that way.")
        if body["type"] == 8:
            texts = [str(choice[part]) for choice in data["choices"] for part in ("name", "value")]
            if len(data["choices"]) > 25 or not all(1 <= len(text) <= 100 for text in texts):
                raise invalid("choices")
            interaction.choices = data["choices"]
        elif body["type"] == 5:
            interaction.message = self._publish(interaction, {"flags": data.get("flags", 0) | LOADING})
        else:
            check_body(data)
            interaction.message = self._publish(interaction, data)
        interaction.answered.set()
        if body["type"] != 5:
            interaction.finished.set()

    def edit_original(self, token: str, body: Json) -> Json:
        interaction = self._answered(token)
        assert interaction.message
        check_body(body)
        interaction.message["flags"] &= ~LOADING
        messages.edit(self.world, interaction.message, body)
        interaction.finished.set()
        return interaction.message

    def delete_original(self, token: str) -> None:
        interaction = self._answered(token)
        assert interaction.message
        messages.delete(self.world, interaction.payload["channel_id"], interaction.message["id"])

    def follow_up(self, token: str, body: Json) -> Json:
        check_body(body)
        interaction = self._answered(token)
        message = self._publish(interaction, body)
        if not interaction.finished.is_set():
            interaction.message = message
            interaction.finished.set()
        return message

    def _answered(self, token: str) -> Interaction:
        interaction = self.by_token.get(token)
        if interaction is None or interaction.message is None or time.monotonic() - interaction.started > TOKEN_SECONDS:
            raise ApiError(404, 10015, "Unknown Webhook")
        return interaction

    def _publish(self, interaction: Interaction, body: Json) -> Json:
        return messages.publish(
            self.world,
            self.world.channel(interaction.payload["channel_id"]),
            self.world.bot,
            {"allowed_mentions": {"parse": ["users"]}, **body},
            type=20,
            webhook_id=BOT_ID,
            application_id=BOT_ID,
            interaction_metadata={
                "id": interaction.payload["id"],
                "type": 2,
                "user": interaction.user,
                "name": interaction.path,
            },
        )


def _fits(option: Json, value: Any) -> bool:
    if not isinstance(value, VALUE_TYPES.get(option["type"], str)):
        return False
    if option.get("choices"):
        return value in [choice["value"] for choice in option["choices"]]
    if isinstance(value, str):
        return bool(len(value) <= option.get("max_length", 6000))
    return bool(option.get("min_value", -(2**53)) <= value <= option.get("max_value", 2**53))
