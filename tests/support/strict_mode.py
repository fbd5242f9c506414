"""The rules that OpenAI documents for a schema with `strict: true`, which the scripted endpoint applies."""

KEYWORDS = {"type", "description", "properties", "required", "additionalProperties", "items", "enum", "anyOf"}
KEYWORDS |= {"$ref", "$defs", "minimum", "maximum", "pattern", "format", "minItems", "maxItems"}


def strict_mode_fault(body):
    form = body.get("response_format", {}).get("json_schema", {})
    return next(faults(form["schema"]), None) if form.get("strict") else None


def faults(root):
    nodes = list(walk(root, root.get("$defs", {})))
    unique = list({id(node): node for node, _depth in nodes}.values())
    enums = [node["enum"] for node in unique if "enum" in node]
    names = [name for node in unique for name in node.get("properties", {})]
    checks = {
        "the root must be an object": root.get("type") == "object" and "anyOf" not in root,
        "too many levels": max(depth for _node, depth in nodes) <= 10,
        "too many properties": len(names) <= 5000,
        "too many enum values": sum(map(len, enums)) <= 1000,
        "one enum is too long": all(len(each) <= 250 or len("".join(each)) <= 15_000 for each in enums),
        "too many characters": len("".join([*names, *root.get("$defs", {}), *map("".join, enums)])) <= 120_000,
        "a keyword is not permitted": all(node.keys() <= KEYWORDS for node in unique),
        "a schema must have a type": all(node.keys() & {"type", "anyOf", "$ref"} for node in unique),
        "an object is open or has optional properties": all(
            node.get("additionalProperties") is False and set(node.get("required", [])) == set(node["properties"])
            for node in unique
            if node.get("type") == "object"
        ),
    }
    return (fault for fault, holds in checks.items() if not holds)


def walk(node, definitions, depth=0):
    yield node, depth
    referred = [definitions[node["$ref"].removeprefix("#/$defs/")]] if "$ref" in node else []
    for choice in [*node.get("anyOf", []), *referred]:
        yield from walk(choice, definitions, depth)
    for child in [*node.get("properties", {}).values(), *([node["items"]] if "items" in node else [])]:
        yield from walk(child, definitions, depth + 1)
