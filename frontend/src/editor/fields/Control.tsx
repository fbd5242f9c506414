import { CompletingBox } from "./CompletingBox";
import { DurationInput } from "./DurationInput";
import { EmojiInput } from "./EmojiInput";
import { FormulaInput } from "./FormulaInput";
import { type ControlProps, type Form, fits, textOf } from "./form";
import { MemberInput } from "./MemberInput";
import { ScheduleInput } from "./ScheduleInput";
import { hasChoices, SelectInput } from "./SelectInput";
import { offerAsName, offerInText } from "./suggestions";
import { TimezoneInput } from "./TimezoneInput";

function valuesIn({ names = [], stored = [] }: Form) {
  const others = names.filter(({ name, settable }) => settable && !stored.some((each) => each.name === name));
  return [...stored, ...others];
}

/** The control for one value of any kind but a list or a record, without its label. */
export function Control(props: ControlProps) {
  const { field, form, value, wiring, onChange } = props;
  const { names = [] } = form;
  const text = textOf(value);
  const box = { ...wiring, value: text, onText: onChange };
  const input = {
    ...wiring,
    value: text,
    onChange: (event: { target: HTMLInputElement }) => onChange(event.target.value),
  };
  const fallback = textOf(field.default) || undefined;
  if (hasChoices(field)) return <SelectInput {...props} />;
  switch (field.kind) {
    case "template": {
      const isLong = (field.max_length ?? 0) > 500;
      const isMinor = form.isInRecord || field.advanced || Boolean(field.only_if);
      const size = isMinor ? { rows: 1, className: "one-line", placeholder: gettext("Type { for names") } : {};
      const offer = (before: string, after: string) => offerInText(names, before, after, isMinor);
      return <CompletingBox {...box} rows={isLong ? 4 : 1} {...size} offer={offer} />;
    }
    case "name": {
      const offered = (form.isInRecord ? [] : (form.ownNames ?? [])).map((name) => ({ name, help: "" }));
      return <CompletingBox {...box} oneLine offer={(before, after) => offerAsName(offered, before, after)} />;
    }
    case "emoji":
      return <EmojiInput {...props} />;
    case "placeholder":
    case "value_name": {
      const offered =
        field.kind === "placeholder" ? names.filter((each) => fits(field, each)) : field.stored ? valuesIn(form) : [];
      const offer = (before: string, after: string) => offerAsName(offered, before, after);
      return <CompletingBox {...box} oneLine placeholder={fallback} offer={offer} />;
    }
    case "formula":
    case "operand":
      return <FormulaInput {...props} />;
    case "cron":
      return <ScheduleInput {...props} />;
    case "member":
      return <MemberInput {...props} />;
    case "timezone":
      return <TimezoneInput {...box} />;
    case "duration":
      return <DurationInput {...box} label={field.label} />;
    case "date":
      return <input {...input} type="datetime-local" step="any" max="9000-12-31T23:59" />;
    case "color":
      return <input {...input} type="color" value={text || "#808080"} />;
    case "boolean":
      return (
        <input
          {...wiring}
          type="checkbox"
          checked={Boolean(value)}
          onChange={({ target }) => onChange(target.checked)}
        />
      );
    case "number":
      return (
        <input
          {...input}
          type="number"
          min={field.low}
          max={field.high}
          placeholder={fallback}
          onChange={({ target }) => onChange(target.value && Number(target.value))}
        />
      );
    default:
      // An <input> would drop the line breaks of a long text.
      return (field.max_length ?? 0) > 4000 ? (
        <textarea
          {...wiring}
          rows={1}
          className="one-line"
          value={text}
          onChange={({ target }) => onChange(target.value)}
        />
      ) : (
        <input {...input} type="text" autoComplete="off" placeholder={fallback} />
      );
  }
}
