// Reads a command as it is typed in Discord: "/personal memories add:Likes tea".
import { fill } from "../shared/text";
import type { Choice, Command, CommandOption, Named, View } from "./types";

// Discord's numbers for the types of option.
const [INTEGER, BOOLEAN, USER, CHANNEL, ROLE, NUMBER] = [4, 5, 6, 7, 8, 10];

export type Texts = Record<string, string>;
export type TypedCommand = { command: Command; texts: Texts; isComplete: boolean };

export const isNumeric = ({ type }: CommandOption) => type === INTEGER || type === NUMBER;

export function choicesOf(option: CommandOption, view: View): Choice[] | undefined {
  const truths = ["true", "false"].map((id) => ({ id, name: id }));
  const lists: Record<number, Named[]> = {
    [BOOLEAN]: truths,
    [USER]: view.people,
    [CHANNEL]: view.channels,
    [ROLE]: view.roles,
  };
  return option.choices?.length ? option.choices : lists[option.type]?.map(({ id, name }) => ({ name, value: id }));
}

export function readCommand(text: string, view: View): TypedCommand | undefined {
  const startsWith = ({ path }: Command) => `${text.trim().toLowerCase()} `.replace(/\s/g, " ").startsWith(`/${path} `);
  const command = view.commands.find(startsWith);
  if (!command) return undefined;
  const names = command.options.map(({ name }) => name).join("|");
  const rest = text.trim().slice(command.path.length + 1);
  const [unnamed = "", ...parts] = names ? rest.split(new RegExp(`\\s(${names}):`, "i")) : [rest];
  const texts: Texts = {};
  for (let at = 0; at < parts.length; at += 2) texts[String(parts[at]).toLowerCase()] = String(parts[at + 1]).trim();
  // As in Discord, text with no name goes to the first option.
  const first = command.options.find(({ name }) => !(name in texts));
  if (unnamed.trim() && first) texts[first.name] = unnamed.trim();
  let isComplete = !unnamed.trim() || !first || Boolean(first.required);
  for (const option of command.options) {
    const typed = texts[option.name];
    const choices = choicesOf(option, view);
    if (typed && choices) texts[option.name] = String(chosen(typed, choices)?.value ?? "");
    if ((typed !== undefined || option.required) && !texts[option.name]) isComplete = false;
  }
  return { command, texts, isComplete };
}

function chosen(typed: string, choices: Choice[]) {
  const plain = (text: unknown) => String(text).replace(/^[@#]/, "").toLowerCase();
  return choices.find(({ name, value }) => [name, value].map(plain).includes(plain(typed)));
}

/** Throws what Discord's own client would say, before the bot hears of it. */
export function optionValue(option: CommandOption, text: string) {
  const { name, max_length = 6000, min_value = -(2 ** 53), max_value = 2 ** 53 } = option;
  if (option.type === BOOLEAN) return text === "true";
  if (isNumeric(option)) {
    const number = Number(text);
    if (option.type === INTEGER && !Number.isInteger(number))
      throw new Error(fill(gettext("“%(name)s” takes a whole number."), { name }));
    if (!(number >= min_value && number <= max_value))
      throw new Error(
        fill(gettext("“%(name)s” takes a number from %(low)s to %(high)s."), { name, low: min_value, high: max_value }),
      );
    return number;
  }
  const length = [...text].length;
  if (length > max_length)
    throw new Error(
      fill(gettext("“%(name)s” takes at most %(limit)s characters. This has %(length)s."), {
        name,
        limit: max_length,
        length,
      }),
    );
  return text;
}

export const optionValues = (command: Command, texts: Texts) =>
  Object.fromEntries(
    command.options.flatMap((each) =>
      texts[each.name] ? [[each.name, optionValue(each, String(texts[each.name]))]] : [],
    ),
  );
