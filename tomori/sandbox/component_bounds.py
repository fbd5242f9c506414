"""Discord's bounds on a message's components, and on a modal."""

from collections.abc import Iterator

from tomori.sandbox import emoji
from tomori.sandbox.lengths import at_most, between, check_address, within
from tomori.sandbox.world import Json, invalid

IS_COMPONENTS_V2 = 1 << 15
ACTION_ROW, BUTTON, STRING_SELECT, TEXT_INPUT, TEXT_DISPLAY, LABEL = 1, 2, 3, 4, 10, 18
LINK_BUTTON = 5


def check_components(body: Json) -> None:
    rows = body.get("components") or []
    components = list(with_children(rows))
    if body.get("flags", 0) & IS_COMPONENTS_V2:
        at_most("components", components, 40)
        at_most("components.content", "".join(each.get("content", "") for each in components), 4000)
        if body.get("content") or body.get("embeds"):
            raise invalid("content and embeds cannot be used with IS_COMPONENTS_V2.")
    else:
        at_most("components", rows, 5)
        if any(row["type"] != ACTION_ROW for row in rows):
            raise invalid("components: Only action rows may be at the top level.")
    _check_unique(components)
    for component in components:
        _check_component(component)


def check_modal(modal: Json) -> None:
    """Of what a modal can hold, the sandbox knows labelled text inputs."""
    between("custom_id", modal.get("custom_id"), 100)
    between("title", modal.get("title"), 45)
    between("components", modal.get("components"), 5)
    for label in modal["components"]:
        if label["type"] != LABEL or label.get("component", {}).get("type") != TEXT_INPUT:
            raise invalid("components: Each must be a label with a text input.")
        between("label", label.get("label"), 45)
        at_most("description", label.get("description") or "", 100)
        _check_text_input(label["component"])
    _check_unique([label["component"] for label in modal["components"]])


def with_children(components: list[Json]) -> Iterator[Json]:
    for component in components:
        yield component
        yield from with_children(component.get("components", []))
        yield from [component["accessory"]] if "accessory" in component else []


def _check_unique(components: list[Json]) -> None:
    custom_ids = [each["custom_id"] for each in components if "custom_id" in each]
    if len(set(custom_ids)) < len(custom_ids):
        raise invalid("components: Component custom id cannot be duplicated")


def _check_component(component: Json) -> None:
    kind = component["type"]
    if kind == ACTION_ROW:
        children = component.get("components", [])
        between("components", children, 5 if all(each["type"] == BUTTON for each in children) else 1)
    elif kind == BUTTON:
        _check_button(component)
    elif kind == STRING_SELECT:
        _check_select(component)
    elif kind == TEXT_DISPLAY:
        between("content", component.get("content"), 4000)
    elif kind in (TEXT_INPUT, LABEL):
        raise invalid("components: This type can be used only in a modal.")


def _check_button(button: Json) -> None:
    within("style", button.get("style", 0), 1, LINK_BUTTON)
    (at_most if button.get("emoji") else between)("label", button.get("label") or "", 80)
    _check_emoji(button)
    if "url" in button and "custom_id" in button:
        raise invalid("components: A custom id and a URL cannot both be specified")
    if button["style"] == LINK_BUTTON:
        check_address("url", button.get("url"), 512, ("http", "https", "discord"))
    else:
        between("custom_id", button.get("custom_id"), 100)


def _check_select(menu: Json) -> None:
    between("custom_id", menu.get("custom_id"), 100)
    at_most("placeholder", menu.get("placeholder", ""), 150)
    between("options", menu.get("options"), 25)
    for option in menu["options"]:
        between("options.label", option.get("label"), 100)
        between("options.value", option.get("value"), 100)
        at_most("options.description", option.get("description") or "", 100)
        _check_emoji(option)
    if len({option["value"] for option in menu["options"]}) < len(menu["options"]):
        raise invalid("options: The specified option value is already used")
    within("max_values", menu.get("max_values", 1), 1, len(menu["options"]))
    within("min_values", menu.get("min_values", 1), 0, menu.get("max_values", 1))


def _check_emoji(component: Json) -> None:
    shown = component.get("emoji")
    if shown and not shown.get("id") and emoji.parse(shown.get("name", "")) != {"id": None, "name": shown.get("name")}:
        raise invalid("emoji.name: Invalid emoji")


def _check_text_input(field: Json) -> None:
    between("custom_id", field.get("custom_id"), 100)
    within("style", field.get("style", 0), 1, 2)
    within("max_length", longest := field.get("max_length", 4000), 1, 4000)
    within("min_length", field.get("min_length", 0), 0, longest)
    at_most("value", field.get("value") or "", longest)
    at_most("placeholder", field.get("placeholder") or "", 100)
