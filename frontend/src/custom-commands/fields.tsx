import { type ComponentProps, type ReactNode, useId } from "react";
import { IconButton } from "../shared/controls";
import { Picker, Swatch } from "../shared/Picker";
import { roleEntries } from "../shared/serverEntries";
import { fill } from "../shared/text";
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
  const entries = roleEntries(roles);
  return (
    <Field label={label} hint={hint} errors={errors}>
      {(control) => (
        <>
          <Picker
            {...control}
            placeholder={gettext("Add a role")}
            entries={entries.filter(({ value }) => !chosen.includes(value))}
            onPick={(id) => onChoose([...chosen, id])}
          />
          <ul className="command-roles">
            {chosen.map((id) => {
              const { label: name = gettext("A deleted role"), color } =
                entries.find(({ value }) => value === id) ?? {};
              return (
                <li key={id}>
                  {color && <Swatch color={color} />}
                  <span className="clip">{name}</span>
                  <IconButton
                    icon="x"
                    label={fill(gettext("Remove %(name)s"), { name })}
                    onClick={() => {
                      onChoose(chosen.filter((each) => each !== id));
                      document.getElementById(control.id)?.focus();
                    }}
                  />
                </li>
              );
            })}
          </ul>
        </>
      )}
    </Field>
  );
}
