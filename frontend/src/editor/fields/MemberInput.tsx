import { MemberPicker } from "../../shared/MemberPicker";
import { type ControlProps, textOf } from "./form";

export function MemberInput({ form, value, wiring, onChange }: ControlProps) {
  const id = textOf(value);
  return (
    <MemberPicker
      {...wiring}
      server={form.server.id}
      value={id}
      unlisted={form.memberNames?.[id]}
      blank={gettext("Choose…")}
      takesAnyId
      onPick={(id) => onChange(id)}
    />
  );
}
