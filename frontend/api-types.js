// Reads the API's OpenAPI description from standard input, and prints a type for each of its schemas.
import { readFileSync } from "node:fs";
import { compile } from "json-schema-to-typescript";

/** OpenAPI 3.0 has `nullable` where JSON Schema has a choice with null. */
function asJsonSchema(key, value) {
  if (key === "$ref") return value.replace("#/components/schemas/", "#/definitions/");
  if (key === "title" && typeof value === "string") return undefined;
  if (value?.nullable !== true) return value;
  const { nullable, description, ...rest } = value;
  return { description, anyOf: [rest, { type: "null" }] };
}

const { components } = JSON.parse(readFileSync(0, "utf8"), asJsonSchema);
const options = {
  additionalProperties: false,
  unreachableDefinitions: true,
  ignoreMinAndMaxItems: true,
  bannerComment: "// Written by `make references`, from the API's OpenAPI description.",
  style: { printWidth: 120 },
};
const types = await compile({ type: "object", definitions: components.schemas }, "Api", options);
// The generator's own notes on where each type is used tell a reader nothing.
process.stdout.write(types.replace(/\/\*\*\n \* This interface was referenced[^/]*\*\/\n/g, ""));
