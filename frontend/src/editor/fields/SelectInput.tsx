import { showValue } from "../setting";
import type { Field } from "../types";
import { type ControlProps, type Form, fits, textOf } from "./form";

type Choice = { value: string; label: string };

export const hasChoices = (field: Field) =>
  Boolean(field.choices) || ["role", "channel", "who", "message"].includes(field.kind);

function fixedChoices(field: Field, { server }: Form): Choice[] {
  const outOfReach = (able: boolean) => (field.acts && !able ? ` (${gettext("out of the bot's reach")})` : "");
  if (field.kind === "role") {
    return server.roles.map((role) => ({ value: role.id, label: `@${role.name}${outOfReach(role.bot_can_give)}` }));
  }
  if (field.kind === "channel") {
    const channels = server.channels.filter((channel) => channel.holds_messages || !field.acts);
    return channels.map((each) => ({ value: each.id, label: `#${each.name}${outOfReach(each.bot_can_write)}` }));
  }
  return field.choices ?? [];
}

const namesThatFit = (field: Field, { names = [] }: Form, apartFrom: string): Choice[] =>
  names
    .filter((each) => fits(field, each) && each.name !== apartFrom)
    .map(({ name }) => ({ value: name, label: `{${name}}` }));

/** A command's Member options come first, since a card in such a command is most often meant for them. */
function membersOf(field: Field, form: Form): Choice[] {
  const { editing } = form;
  const choices = namesThatFit(field, form, "member");
  const isOption = ({ value }: Choice) => editing?.options.includes(value);
  const own = { value: field.required ? "member" : "", label: gettext("The event's member") };
  const blank = field.required ? [{ value: "", label: gettext("Choose…") }] : [];
  return [...blank, ...choices.filter(isOption), own, ...choices.filter((each) => !isOption(each))];
}

function choicesOf(field: Field, form: Form): Choice[] {
  if (field.kind === "who") return membersOf(field, form);
  if (field.kind === "message") {
    return [{ value: "", label: gettext("The event's message") }, ...namesThatFit(field, form, "message")];
  }
  const blank = field.default ? [] : [{ value: "", label: field.required ? gettext("Choose…") : gettext("None") }];
  const named = (field.takes_formula ? (form.names ?? []) : []).filter(({ type }) => type === field.kind);
  return [
    ...blank,
    ...named.map(({ name }) => ({ value: `{${name}}`, label: `{${name}}` })),
    ...fixedChoices(field, form),
  ];
}

export function SelectInput({ field, form, value, wiring, onChange }: ControlProps) {
  const [choices, text] = [choicesOf(field, form), textOf(value) || textOf(field.default)];
  return (
    <select {...wiring} value={text} onChange={({ target }) => onChange(target.value)}>
      {!choices.some((choice) => choice.value === text) && (
        <option value={text}>{showValue(field, text, form.server)}</option>
      )}
      {choices.map((choice) => (
        <option key={choice.value} value={choice.value}>
          {choice.label}
        </option>
      ))}
    </select>
  );
}
