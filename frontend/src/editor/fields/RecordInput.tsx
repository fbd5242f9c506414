import { isBlank, partsOf } from "../setting";
import type { Field } from "../types";
import { FieldInput } from "./FieldInput";
import type { ControlProps } from "./form";

/** A part that is empty or unticked is not stored, and a record with no parts left is itself empty. */
export function RecordInput({ field, form, value, onChange }: Omit<ControlProps, "wiring">) {
  const parts = partsOf(value);

  function change(name: string, next: unknown) {
    const kept = Object.entries({ ...parts, [name]: next }).filter(([, part]) => !isBlank(part) && part !== false);
    onChange(kept.length ? Object.fromEntries(kept) : "");
  }

  return (
    <div className="record stack tight">
      {(field.fields as Field[]).map((part) => (
        <FieldInput
          key={part.name}
          field={part}
          form={{ ...form, isInRecord: true }}
          value={parts[part.name]}
          onChange={(next) => change(part.name, next)}
        />
      ))}
    </div>
  );
}
