import { type ComponentProps, type ReactNode, useId } from "react";
import { Button, ErrorNotice } from "../shared/controls";
import { Picker, type PickerProps } from "../shared/Picker";

export function Section({ title, about, children }: { title: string; about?: string; children: ReactNode }) {
  const id = useId();
  return (
    <section className="panel stack" aria-labelledby={id}>
      <div>
        <h2 id={id}>{title}</h2>
        {about && <p className="muted">{about}</p>}
      </div>
      {children}
    </section>
  );
}

type Labels = { label: string; hint?: string; error?: string };
type Wiring = { id: string; "aria-invalid": boolean; "aria-describedby": string };

export function Field({ label, hint, error, children }: Labels & { children: (wiring: Wiring) => ReactNode }) {
  const id = useId();
  return (
    <div className="field">
      <label htmlFor={id}>{label}</label>
      {children({ id, "aria-invalid": Boolean(error), "aria-describedby": `${id}-notes` })}
      <div id={`${id}-notes`}>
        {hint && <p className="hint">{hint}</p>}
        {error && <p className="errorlist">{error}</p>}
      </div>
    </div>
  );
}

type Changes = { onValue: (value: string) => void };

export function Input({ label, hint, error, onValue, ...rest }: Labels & Changes & ComponentProps<"input">) {
  return (
    <Field {...{ label, hint, error }}>
      {(wiring) => <input type="number" required {...wiring} {...rest} onChange={(e) => onValue(e.target.value)} />}
    </Field>
  );
}

export type Choice = { id: string; name: string };
type SelectProps = Labels & Changes & { choices: Choice[]; blank?: string } & ComponentProps<"select">;

export function Select({ label, hint, error, onValue, choices, blank, ...rest }: SelectProps) {
  return (
    <Field {...{ label, hint, error }}>
      {(wiring) => (
        <select {...wiring} {...rest} onChange={(event) => onValue(event.target.value)}>
          {blank && <option value="">{blank}</option>}
          {choices.map(({ id, name }) => (
            <option key={id} value={id}>
              {name}
            </option>
          ))}
        </select>
      )}
    </Field>
  );
}

type CheckProps = { label: string; onCheck: (checked: boolean) => void } & ComponentProps<"input">;

export function Check({ label, onCheck, ...rest }: CheckProps) {
  return (
    <label className="check">
      <input type="checkbox" {...rest} onChange={(event) => onCheck(event.target.checked)} />
      {label}
    </label>
  );
}

/** With no `done`, it shows only that work is going on. */
export function Progress({ label, done, total }: { label: string; done?: number; total?: number }) {
  return (
    <label className="stack tight">
      <span>{label}</span>
      <progress value={done} max={total} />
    </label>
  );
}

/** Headings that start with "#" are of columns of numbers. */
export function Table({ label, headings, children }: { label: string; headings: string[]; children: ReactNode }) {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: a region that scrolls must be reachable by keyboard
    <section className="table" aria-label={label} tabIndex={0}>
      <table>
        <thead>
          <tr>
            {headings.map((heading) => (
              <th key={heading} className={heading.startsWith("#") ? "number" : undefined}>
                {heading.replace(/^#/, "")}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>{children}</tbody>
      </table>
    </section>
  );
}

/** For roles and channels, of which there may be hundreds. */
export function Choose({ label, hint, error, onValue, ...rest }: Labels & Changes & Omit<PickerProps, "onPick">) {
  return (
    <Field {...{ label, hint, error }}>
      {(wiring) => <Picker placeholder={gettext("Choose…")} {...wiring} {...rest} onPick={onValue} />}
    </Field>
  );
}

type SaveRowProps = ComponentProps<typeof ErrorNotice> & {
  isUnsaved: boolean;
  wasSaved: boolean;
  pending: boolean;
  className?: string;
};

export function SaveRow({ isUnsaved, wasSaved, pending, error, className = "" }: SaveRowProps) {
  const status = isUnsaved ? gettext("Unsaved changes") : wasSaved && gettext("Saved");
  return (
    <div className={`row ${className}`}>
      <Button type="submit" className="primary" disabled={pending}>
        {gettext("Save")}
      </Button>
      <output className="grow muted">{!error && status}</output>
      <ErrorNotice error={error} />
    </div>
  );
}
