"""Discord's bounds on a message, its embeds and its components."""

from collections.abc import Iterator

from tomori.sandbox.world import ApiError, Json, invalid

IS_COMPONENTS_V2 = 1 << 15
ACTION_ROW, BUTTON, STRING_SELECT, TEXT_DISPLAY = 1, 2, 3, 10
LINK_BUTTON = 5
CONTENTS = ("embeds", "attachments", "components", "sticker_ids", "sticker_items", "message_snapshots")


def check_body(body: Json) -> None:
    content = body.get("content") or ""
    if not content.strip() and not any(body.get(name) for name in CONTENTS):
        raise ApiError(400, 50006, "Cannot send an empty message")
    _at_most("content", content, 2000)
    _at_most("nonce", str(body.get("nonce", "")), 25)
    _at_most("attachments", body.get("attachments") or [], 10)
    _at_most("sticker_ids", body.get("sticker_ids") or [], 3)
    _check_embeds(body.get("embeds") or [])
    _check_components(body)
    allowed = body.get("allowed_mentions") or {}
    for kind in ("users", "roles"):
        _at_most(f"allowed_mentions.{kind}", allowed.get(kind) or [], 100)
        if kind in allowed.get("parse", []) and allowed.get(kind):
            raise invalid("parse and a list of ids are mutually exclusive.")


def _at_most(name: str, value: str | list[Json], limit: int) -> None:
    if len(value) > limit:
        raise invalid(f"{name}: Must be {limit} or fewer in length.")


def _between(name: str, value: str | list[Json] | None, limit: int) -> None:
    if not 1 <= len(value or "") <= limit:
        raise invalid(f"{name}: Must be between 1 and {limit} in length.")


def _check_embeds(embeds: list[Json]) -> None:
    _at_most("embeds", embeds, 10)
    total = 0
    for embed in embeds:
        texts = [(name, text.strip(), limit) for name, text, limit in _embed_texts(embed)]
        for name, text, limit in texts:
            (_between if name.startswith("fields") else _at_most)(f"embeds.{name}", text, limit)
        total += (length := sum(len(text) for _name, text, _limit in texts))
        if not length and not embed.get("image") and not embed.get("thumbnail"):
            raise invalid("embeds.description: This field is required")
        _at_most("embeds.fields", embed.get("fields", []), 25)
        if not 0 <= embed.get("color", 0) <= 0xFFFFFF:
            raise invalid("embeds.color: Must be between 0 and 16777215.")
        if not embed.get("url", "https://").startswith(("http://", "https://")):
            raise invalid("embeds.url: Not a well formed URL.")
    if total > 6000:
        raise invalid("embeds: Embed size exceeds maximum size of 6000")


def _embed_texts(embed: Json) -> Iterator[tuple[str, str, int]]:
    yield "title", embed.get("title", ""), 256
    yield "description", embed.get("description", ""), 4096
    yield "footer.text", embed.get("footer", {}).get("text", ""), 2048
    yield "author.name", embed.get("author", {}).get("name", ""), 256
    for field in embed.get("fields", []):
        yield "fields.name", field.get("name", ""), 256
        yield "fields.value", field.get("value", ""), 1024


def _check_components(body: Json) -> None:
    rows = body.get("components") or []
    components = list(_with_children(rows))
    if body.get("flags", 0) & IS_COMPONENTS_V2:
        _at_most("components", components, 40)
        _at_most("components.content", "".join(each.get("content", "") for each in components), 4000)
        if body.get("content") or body.get("embeds"):
            raise invalid("content and embeds cannot be used with IS_COMPONENTS_V2.")
    else:
        _at_most("components", rows, 5)
        if any(row["type"] != ACTION_ROW for row in rows):
            raise invalid("components: Only action rows may be at the top level.")
    custom_ids = [each["custom_id"] for each in components if "custom_id" in each]
    if len(set(custom_ids)) < len(custom_ids):
        raise invalid("components: Component custom id cannot be duplicated")
    for component in components:
        _check_component(component)


def _with_children(components: list[Json]) -> Iterator[Json]:
    for component in components:
        yield component
        yield from _with_children(component.get("components", []))
        yield from [component["accessory"]] if "accessory" in component else []


def _check_component(component: Json) -> None:
    kind = component["type"]
    if kind == ACTION_ROW:
        children = component.get("components", [])
        _between("components", children, 5 if all(each["type"] == BUTTON for each in children) else 1)
    elif kind == BUTTON:
        _at_most("label", component.get("label", ""), 80)
        name, limit = ("url", 512) if component.get("style") == LINK_BUTTON else ("custom_id", 100)
        _between(name, component.get(name), limit)
    elif kind == STRING_SELECT:
        _between("custom_id", component.get("custom_id"), 100)
        _at_most("placeholder", component.get("placeholder", ""), 150)
        _between("options", component.get("options"), 25)
        for option in component["options"]:
            _between("options.label", option.get("label"), 100)
            _between("options.value", option.get("value"), 100)
    elif kind == TEXT_DISPLAY:
        _between("content", component.get("content"), 4000)
