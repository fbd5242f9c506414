"""What Discord's own client sends when a member uses a button or a menu, or fills in a modal."""

from tomori.sandbox.component_bounds import BUTTON, LABEL, STRING_SELECT, TEXT_INPUT, with_children
from tomori.sandbox.lengths import within
from tomori.sandbox.world import Json, invalid


def use_of(custom_id: str, values: list[str] | None) -> Json:
    if values is None:
        return {"component_type": BUTTON, "custom_id": custom_id}
    return {"component_type": STRING_SELECT, "custom_id": custom_id, "values": values}


def checked_use_of(message: Json, custom_id: str, values: list[str] | None) -> Json:
    use = use_of(custom_id, values)
    found = next((each for each in with_children(message["components"]) if each.get("custom_id") == custom_id), None)
    if found is None or found.get("disabled") or found["type"] != use["component_type"]:
        raise invalid("data: Component validation failed")
    if values is not None:
        within("values", len(values), found.get("min_values", 1), found.get("max_values", 1))
        if len({option["value"] for option in found["options"]}.intersection(values)) < len(values):
            raise invalid("values: Each must be a different option of the menu.")
    return use


def submission_of(modal: Json, answers: dict[str, str]) -> Json:
    fields = [label["component"] for label in modal["components"]]
    if unknown := answers.keys() - {field["custom_id"] for field in fields}:
        raise invalid(f"no such input: {', '.join(unknown)}")
    labels = []
    for place, field in enumerate(fields):
        name = field["custom_id"]
        value = answers.get(name, field.get("value") or "")
        if value or field.get("required", True):
            within(f"length of {name}", len(value), field.get("min_length") or 1, field.get("max_length", 4000))
        answer = {"type": TEXT_INPUT, "id": 2 * place + 2, "custom_id": name, "value": value}
        labels.append({"type": LABEL, "id": 2 * place + 1, "component": answer})
    return {"custom_id": modal["custom_id"], "components": labels}
