import { Button, Icon, IconButton } from "../shared/controls";
import { fill } from "../shared/text";
import { Check, Field, Input, Notes } from "./fields";
import type { Errors, Option } from "./types";

const MAX_OPTIONS = 25;
const NO_LIMITS = { choices: [], min_value: null, max_value: null };
const BLANK: Option = { name: "", description: "", type: "text", required: false, ...NO_LIMITS };

const hasLimits = (option: Option) => ["integer", "number"].includes(option.type);

/** Choices and limits stay in the form while another type is tried. Only those of the chosen type are saved. */
export const toSave = (option: Option): Option => ({
  ...option,
  ...(hasLimits(option) ? {} : NO_LIMITS),
  choices: option.type === "text" ? option.choices.filter((line) => line.trim()) : [],
});

type Props = { options: Option[]; errors: unknown; onChange: (options: Option[], rowsMoved: boolean) => void };

export function Options({ options, errors, onChange }: Props) {
  const byRow = (Array.isArray(errors) ? {} : (errors ?? {})) as Record<number, Errors>;
  const without = (place: number) => options.filter((_, each) => each !== place);
  return (
    <>
      {options.map((option, place) => (
        <fieldset
          // biome-ignore lint/suspicious/noArrayIndexKey: a row's name changes as it is typed
          key={place}
          className="command-option stack"
          aria-label={fill(gettext("Option %(number)s"), { number: place + 1 })}
        >
          <OptionFields
            option={option}
            errors={byRow[place] ?? {}}
            set={(parts) =>
              onChange(
                options.map((each) => (each === option ? { ...each, ...parts } : each)),
                false,
              )
            }
          />
          <div className="row tight command-option-actions">
            {place > 0 && (
              <IconButton
                icon="arrow-up"
                label={gettext("Move up")}
                onClick={() =>
                  onChange([...options.slice(0, place - 1), option, ...without(place).slice(place - 1)], true)
                }
              />
            )}
            <IconButton
              icon="trash-2"
              label={gettext("Remove option")}
              onClick={() => onChange(without(place), true)}
            />
          </div>
        </fieldset>
      ))}
      {Array.isArray(errors) && <Notes errors={errors} />}
      <div>
        <Button disabled={options.length >= MAX_OPTIONS} onClick={() => onChange([...options, { ...BLANK }], false)}>
          <Icon icon="plus" />
          {gettext("Add an option")}
        </Button>
      </div>
    </>
  );
}

type RowProps = { option: Option; errors: Errors; set: (parts: Partial<Option>) => void };

function OptionFields({ option, errors, set }: RowProps) {
  const types = {
    text: gettext("Text"),
    integer: gettext("Whole number"),
    number: gettext("Number"),
    boolean: gettext("Yes or no"),
    user: gettext("Member"),
    channel: gettext("Channel"),
    role: gettext("Role"),
    date: gettext("Date"),
    duration: gettext("Duration"),
  };
  const hints: Partial<typeof types> = {
    date: gettext("Members type it, such as 14 March or tomorrow 18:00."),
    duration: gettext("Members type it, such as 30m or 2 days."),
  };
  const limit = (name: "min_value" | "max_value", label: string) => (
    <Input
      label={label}
      type="number"
      step="any"
      errors={errors[name]}
      value={option[name] ?? ""}
      onText={(text) => set({ [name]: text === "" ? null : Number(text) })}
    />
  );
  return (
    <>
      <div className="command-columns">
        <Input label={gettext("Name")} errors={errors.name} value={option.name} onText={(name) => set({ name })} />
        <Input
          label={gettext("Description")}
          errors={errors.description}
          value={option.description}
          onText={(description) => set({ description })}
        />
        <Field label={gettext("Type")} hint={hints[option.type]}>
          {(control) => (
            <select
              {...control}
              value={option.type}
              onChange={({ target }) => set({ type: target.value as Option["type"] })}
            >
              {Object.entries(types).map(([type, label]) => (
                <option key={type} value={type}>
                  {label}
                </option>
              ))}
            </select>
          )}
        </Field>
      </div>
      {option.type === "text" && (
        <Field
          label={gettext("Choices")}
          hint={gettext("One on each line. Empty means any text.")}
          errors={errors.choices}
        >
          {(control) => (
            <textarea
              {...control}
              rows={2}
              value={option.choices.join("\n")}
              onChange={({ target }) => set({ choices: target.value.split("\n") })}
            />
          )}
        </Field>
      )}
      {hasLimits(option) && (
        <div className="command-columns">
          {limit("min_value", gettext("Lowest"))}
          {limit("max_value", gettext("Highest"))}
        </div>
      )}
      <Check
        label={gettext("Required")}
        errors={errors.required}
        checked={option.required}
        onTick={(required) => set({ required })}
      />
    </>
  );
}
