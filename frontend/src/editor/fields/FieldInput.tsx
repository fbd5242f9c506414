import { type ReactNode, useId } from "react";
import { fill } from "../../shared/text";
import type { ControlProps } from "./form";
import { LevelTable } from "./LevelTable";
import { ListInput } from "./ListInput";
import { RecordInput } from "./RecordInput";
import { useFormulaSwitch } from "./useFormulaSwitch";
import "./fields.css";

/** `children` go under the control. */
type Props = Omit<ControlProps, "wiring"> & { problems?: string[]; children?: ReactNode };

export function FieldInput({ problems = [], children, ...rest }: Props) {
  const { field, value, onChange } = rest;
  const id = useId();
  const props = { ...rest, wiring: { id, "aria-invalid": problems.length > 0, "aria-describedby": `${id}-notes` } };
  const { control, button } = useFormulaSwitch(props);
  const notes = (
    <div id={`${id}-notes`}>
      {field.kind === "color" && Boolean(value) && (
        <button type="button" className="chip" onClick={() => onChange("")}>
          {gettext("No colour")}
        </button>
      )}
      {field.kind === "record" && Boolean(value) && (
        <button type="button" className="chip" onClick={() => onChange("")}>
          {fill(gettext("Remove “%(row)s”"), { row: field.label })}
        </button>
      )}
      {/* These lists say it themselves. */}
      {field.help && !["who", "message"].includes(field.name) && <p className="hint">{field.help}</p>}
      {[...new Set(problems)].map((problem) => (
        <p key={problem} className="errorlist">
          {problem}
        </p>
      ))}
    </div>
  );

  if (field.kind === "boolean") {
    return (
      <div>
        <label className="check" htmlFor={id}>
          {control}
          {field.label}
        </label>
        {notes}
      </div>
    );
  }
  if (field.kind === "list" || field.kind === "record") {
    const List = field.is_level_table ? LevelTable : ListInput;
    return (
      <fieldset className="field">
        <legend>{field.label}</legend>
        {field.kind === "list" ? <List {...props} /> : <RecordInput {...rest} />}
        {children}
        {notes}
      </fieldset>
    );
  }
  return (
    <div className="field switchable">
      <label htmlFor={id}>{field.label}</label>
      {control}
      {button}
      {children}
      {notes}
    </div>
  );
}
