import { useId } from "react";
import { DurationInput } from "./DurationInput";
import { isBlank, showValue, useSetting } from "./setting";
import { TemplateInput } from "./TemplateInput";
import type { Field, Problem, Server } from "./types";

type Props = {
  field: Field;
  value: unknown;
  onChange: (value: unknown) => void;
  problems?: Problem[];
  placeholders?: Record<string, string>;
};

function optionsOf(field: Field, server: Server, placeholders: Record<string, string>) {
  const outOfReach = (able: boolean) => (field.acts && !able ? ` (${gettext("out of the bot's reach")})` : "");
  if (field.kind === "role") {
    return server.roles.map((role) => ({ value: role.id, label: `@${role.name}${outOfReach(role.bot_can_give)}` }));
  }
  if (field.kind === "channel") {
    const channels = server.channels.filter((channel) => channel.holds_messages || !field.acts);
    return channels.map((each) => ({ value: each.id, label: `#${each.name}${outOfReach(each.bot_can_write)}` }));
  }
  if (field.kind === "placeholder") {
    return Object.entries(placeholders).map(([name, about]) => ({ value: name, label: `{${name}}: ${about}` }));
  }
  return field.choices;
}

export function FieldInput({ field, value, onChange, problems = [], placeholders = {} }: Props) {
  const id = useId();
  const { server } = useSetting();
  const options = optionsOf(field, server, placeholders);
  const text = isBlank(value) ? "" : String(value);
  const shared = { id, value: text, "aria-invalid": problems.length > 0, "aria-describedby": `${id}-notes` };
  const fallback = isBlank(field.default) ? undefined : String(field.default);

  function control() {
    if (options) {
      return (
        <select {...shared} value={text || fallback || ""} onChange={(event) => onChange(event.target.value)}>
          {!fallback && <option value="">{field.required ? gettext("Choose…") : gettext("None")}</option>}
          {text && !options.some((option) => option.value === text) && (
            <option value={text}>{showValue(field, text, server)}</option>
          )}
          {options.map((option) => (
            <option key={option.value} value={option.value}>
              {option.label}
            </option>
          ))}
        </select>
      );
    }
    const rows = (field.max_length ?? 0) > 500 ? 4 : 1;
    if (field.kind === "template")
      return <TemplateInput {...shared} rows={rows} onText={onChange} placeholders={placeholders} />;
    if (field.kind === "duration") return <DurationInput {...shared} label={field.label} onText={onChange} />;
    if (field.kind === "color") {
      return (
        <input {...shared} type="color" value={text || "#808080"} onChange={({ target }) => onChange(target.value)} />
      );
    }
    const isNumber = field.kind === "number";
    return (
      <input
        {...shared}
        type={isNumber ? "number" : "text"}
        min={field.low}
        max={field.high}
        placeholder={fallback}
        onChange={({ target }) => onChange(isNumber && target.value ? Number(target.value) : target.value)}
      />
    );
  }

  if (field.kind === "boolean") {
    return (
      <label className="check">
        <input type="checkbox" checked={Boolean(value)} onChange={({ target }) => onChange(target.checked)} />
        {field.label}
      </label>
    );
  }
  return (
    <div className="field">
      <label htmlFor={id}>{field.label}</label>
      {control()}
      <div id={`${id}-notes`}>
        {field.kind === "color" && text && (
          <button type="button" className="chip" onClick={() => onChange("")}>
            {gettext("No colour")}
          </button>
        )}
        {field.help && <p className="hint">{field.help}</p>}
        {problems.map((problem) => (
          <p key={problem.message} className="errorlist">
            {problem.message}
          </p>
        ))}
      </div>
    </div>
  );
}
