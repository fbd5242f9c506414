import { type ComponentProps, type ReactNode, useId } from "react";
import type { Role } from "./types";

const messages = (errors: unknown): string[] =>
  typeof errors === "string" ? [errors] : Object.values(errors ?? {}).flatMap(messages);

type Control = { id: string; "aria-invalid": boolean; "aria-describedby": string };
type About = { label: string; hint?: string; errors?: unknown };

export function Field({ label, hint, errors, children }: About & { children: (control: Control) => ReactNode }) {
  const id = useId();
  return (
    <div className="field">
      <label htmlFor={id}>{label}</label>
      {children({ id, "aria-invalid": Boolean(errors), "aria-describedby": `${id}-notes` })}
      <Notes id={`${id}-notes`} hint={hint} errors={errors} />
    </div>
  );
}

export function Notes({ id, hint, errors }: Omit<About, "label"> & { id?: string }) {
  return (
    <div id={id} hidden={!hint && !errors}>
      {errors ? (
        <p className="errorlist">{[...new Set(messages(errors))].join(" ")}</p>
      ) : (
        <p className="hint">{hint}</p>
      )}
    </div>
  );
}

type InputProps = About & ComponentProps<"input"> & { onText: (text: string) => void };

export function Input({ label, hint, errors, onText, ...rest }: InputProps) {
  return (
    <Field label={label} hint={hint} errors={errors}>
      {(control) => <input autoComplete="off" {...control} {...rest} onChange={({ target }) => onText(target.value)} />}
    </Field>
  );
}

export function Check({ label, errors, checked, onTick }: About & { checked: boolean; onTick: (on: boolean) => void }) {
  const id = useId();
  return (
    <div>
      <label className="check">
        <input
          type="checkbox"
          checked={checked}
          aria-invalid={Boolean(errors)}
          aria-describedby={id}
          onChange={({ target }) => onTick(target.checked)}
        />
        {label}
      </label>
      <Notes id={id} errors={errors} />
    </div>
  );
}

type RolesProps = About & { roles: Role[]; chosen: string[]; onChoose: (ids: string[]) => void };

export function Roles({ label, hint, errors, roles, chosen, onChoose }: RolesProps) {
  const id = useId();
  const deleted = chosen
    .filter((each) => !roles.some((role) => role.id === each))
    .map((each) => ({ id: each, name: gettext("A deleted role") }));
  return (
    <fieldset className="field" aria-describedby={id}>
      <legend>{label}</legend>
      <div className="command-roles">
        {[...deleted, ...roles].map((role) => (
          <label key={role.id} className="check">
            <input
              type="checkbox"
              aria-invalid={Boolean(errors)}
              checked={chosen.includes(role.id)}
              onChange={({ target }) =>
                onChoose(target.checked ? [...chosen, role.id] : chosen.filter((each) => each !== role.id))
              }
            />
            {role.name}
          </label>
        ))}
      </div>
      <Notes id={id} hint={hint} errors={errors} />
    </fieldset>
  );
}
