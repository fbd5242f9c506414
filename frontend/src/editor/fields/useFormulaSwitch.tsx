import { useState } from "react";
import { fill } from "../../shared/text";
import { isFormula } from "../setting";
import { Control } from "./Control";
import { FormulaInput } from "./FormulaInput";
import { type ControlProps, textOf } from "./form";

const SWITCHED_KINDS = ["number", "duration", "role", "channel"];

/** A field's control, and for one that may hold a formula instead, the button that changes between the two. */
export function useFormulaSwitch(props: ControlProps) {
  const { field, value, onChange } = props;
  const [isWanted, want] = useState(false);
  if (!field.takes_formula || !SWITCHED_KINDS.includes(field.kind)) return { control: <Control {...props} /> };
  const isPicked = field.kind === "role" || field.kind === "channel";
  // A role or channel that is just one name is in the list.
  const isOn = isWanted || (isFormula(field, value) && !(isPicked && /^\{[^{}]+\}$/.test(textOf(value))));

  function toggle() {
    want(!isOn);
    const isPlain =
      field.kind === "number" ? /^-?\d*$/ : field.kind === "duration" ? /^(\d+[smhdw])?$/ : /^(\{[^{}]+\})?$/;
    if ((isOn || isPicked) && !isPlain.test(textOf(value))) onChange("");
  }

  function type(text: unknown) {
    want(true);
    onChange(text);
  }

  const label = fill(gettext("Use a formula for “%(field)s”"), { field: field.label });
  return {
    control: isOn ? <FormulaInput {...props} onChange={type} /> : <Control {...props} />,
    button: (
      <button
        type="button"
        className="formula-switch"
        aria-pressed={isOn}
        aria-label={label}
        title={label}
        onClick={toggle}
      >
        ƒx
      </button>
    ),
  };
}
