import { type Entry, Picker } from "../../shared/Picker";
import { channelEntries, roleEntries } from "../../shared/serverEntries";
import { showValue } from "../setting";
import type { Field } from "../types";
import { type ControlProps, type Form, fits, textOf } from "./form";

export const hasChoices = (field: Field) =>
  Boolean(field.choices) || ["role", "channel", "who", "message"].includes(field.kind);

function fixedChoices(field: Field, { server }: Form): Entry[] {
  if (field.kind === "role") return roleEntries(server.roles, field.acts);
  if (field.kind === "channel") return channelEntries(server.channels, field.acts);
  return field.choices ?? [];
}

const namesThatFit = (field: Field, { names = [] }: Form, apartFrom: string): Entry[] =>
  names
    .filter((each) => fits(field, each) && each.name !== apartFrom)
    .map(({ name }) => ({ value: name, label: `{${name}}` }));

/** A command's Member options come first, since a card in such a command is most often meant for them. */
function membersOf(field: Field, form: Form): Entry[] {
  const { editing } = form;
  const choices = namesThatFit(field, form, "member");
  const isOption = ({ value }: Entry) => editing?.options.includes(value);
  const own = { value: field.required ? "member" : "", label: gettext("The event's member") };
  const blank = field.required ? [{ value: "", label: gettext("Choose…") }] : [];
  return [...blank, ...choices.filter(isOption), own, ...choices.filter((each) => !isOption(each))];
}

function choicesOf(field: Field, form: Form): Entry[] {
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
  if (field.kind === "role" || field.kind === "channel") {
    const unlisted = text && showValue(field, text, form.server);
    return (
      <Picker {...wiring} entries={choices} value={text} unlisted={unlisted} onPick={(value) => onChange(value)} />
    );
  }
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
