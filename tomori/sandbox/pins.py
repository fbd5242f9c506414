"""Pinning, unpinning and listing pinned messages."""

from tomori.sandbox import messages
from tomori.sandbox.world import ApiError, Json, World, invalid, now
from tomori.servers.permissions import Permission

MOST_PINS = 250


def set_pinned(world: World, channel_id: str, message_id: str, user_id: str, *, pinned: bool) -> None:
    channel = world.channel(channel_id)
    world.require(user_id, channel, Permission.PIN_MESSAGES)
    message = messages.find_public(world, channel_id, message_id)
    world.require_active(channel)
    messages.require_written(message)
    if message["pinned"] == pinned:
        return
    if pinned and sum(each["pinned"] for each in messages.history(world, channel_id)) >= MOST_PINS:
        raise ApiError(400, 30003, f"Maximum number of pins reached ({MOST_PINS})")
    message["pinned"] = pinned
    world.state.setdefault("pinned_at", {})[message_id] = now()
    messages.announce(world, "MESSAGE_UPDATE", channel, message)
    world.emit_in(channel, "CHANNEL_PINS_UPDATE", {"channel_id": channel_id, "last_pin_timestamp": now()})
    if pinned:
        reference = {"type": 0, "channel_id": channel_id, "message_id": message_id}
        messages.publish(world, channel, world.user(user_id), {}, type=messages.PIN_NOTICE, message_reference=reference)


def page(world: World, channel_id: str, *, limit: int, before: str | None) -> Json:
    """The most recently pinned come first."""
    if not 1 <= limit <= 50:
        raise invalid("limit must be between 1 and 50")
    times = world.state.get("pinned_at", {})
    pinned = [each for each in messages.history(world, channel_id) if each["pinned"]]
    items = [{"pinned_at": times.get(each["id"], each["timestamp"]), "message": each} for each in pinned]
    items = [each for each in items if before is None or each["pinned_at"] < before]
    items.sort(key=lambda each: each["pinned_at"], reverse=True)
    return {"items": items[:limit], "has_more": len(items) > limit}
