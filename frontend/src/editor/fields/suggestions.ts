// What to offer at the caret, in each kind of box.
import type * as Api from "../../shared/apiTypes";

export type Suggestion = { text: string; help: string };
type Name = Pick<Api.NameShape, "name" | "help">;

export type Offer = {
  suggestions: Suggestion[];
  /** How many characters before and after the caret a suggestion replaces. */
  replaces: [number, number];
  /** "first": Tab takes the first. "arrows": what is typed may be meant as it is, so the arrows have to pick one. */
  keys?: "first" | "arrows";
};

const MAX_OFFERED = 12;
const NOTHING: Offer = { suggestions: [], replaces: [0, 0] };
const BEGUN_NAME = /\{[\p{L}\p{N}_.-]*$/u;
const REST_OF_NAME = /^[\p{L}\p{N}_.-]*\}/u;

const depth = ({ name }: Name) => name.split(".").length;
const inBraces = ({ name, help }: Name) => ({ text: `{${name}}`, help });

/** The very name first, then those with the fewest dots. "coi" finds member.coins, unless a name starts that way. */
function matching(names: Name[], typed: string): Name[] {
  const starting = names.filter(({ name }) => name.startsWith(typed));
  const found = starting.length ? starting : names.filter(({ name }) => name.includes(`.${typed}`));
  return found
    .toSorted((a, b) => Number(b.name === typed) - Number(a.name === typed) || depth(a) - depth(b))
    .slice(0, MAX_OFFERED);
}

function afterBrace(names: Name[], before: string, after: string): Offer | undefined {
  const begun = BEGUN_NAME.exec(before)?.[0];
  if (!begun) return undefined;
  const rest = REST_OF_NAME.exec(after)?.[0] ?? "";
  const suggestions = matching(names, begun.slice(1)).map(inBraces);
  // Inside a finished name, Tab has to leave the box.
  return { suggestions, replaces: [begun.length, rest.length], keys: rest.length > 1 ? "arrows" : "first" };
}

/** A box that `isMinor` offers nothing until "{" is typed, since a form can have dozens of them. */
export function offerInText(names: Name[], before: string, after: string, isMinor = false): Offer {
  const plain = isMinor ? [] : names.filter((each) => depth(each) === 1);
  return afterBrace(names, before, after) ?? { ...NOTHING, suggestions: plain.map(inBraces) };
}

export function offerInFormula(names: Name[], functions: Api.FunctionShape[], before: string, after: string): Offer {
  const braced = afterBrace(names, before, after);
  const word = /(?<![\p{L}\p{N}_.@#])\p{L}[\p{L}\p{N}_.]*$/u.exec(before)?.[0];
  const isInQuotes = before.split('"').length % 2 === 0;
  if (braced || !word || isInQuotes || /^[\p{L}(]/u.test(after)) return braced ?? NOTHING;
  const calls = functions
    .filter(({ usage }) => usage.startsWith(word))
    .map(({ usage, help }) => ({ text: usage.replace(/\(.*/, "("), help: `${usage}: ${help}` }));
  return {
    suggestions: [...calls, ...matching(names, word).map(inBraces)],
    replaces: [word.length, 0],
    keys: "arrows",
  };
}

/** For a box that holds one name, without braces. */
export function offerAsName(names: Name[], before: string, after: string): Offer {
  const typed = before + after;
  const found = matching(names, typed.replace(/[{}]/g, "")).filter(({ name }) => name !== typed);
  const suggestions = found.map(({ name, help }) => ({ text: name, help }));
  return { suggestions, replaces: [before.length, after.length], keys: "arrows" };
}
