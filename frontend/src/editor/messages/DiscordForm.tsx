import { type FormEvent, useId } from "react";
import { Button } from "../../shared/controls";

type Question = {
  label: string;
  component: { custom_id: string; style: number; required: boolean; max_length: number };
};
/** As Discord's API takes it. */
export type FormBody = { title: string; components: Question[] };

const SEVERAL_LINES = 2;

/** Without `onSubmit`, it is only drawn. */
type Props = { form: FormBody; onSubmit?: (answers: Record<string, string>) => void; onCancel?: () => void };

export function DiscordForm({ form, onSubmit, onCancel }: Props) {
  const id = useId();

  function submit(event: FormEvent<HTMLFormElement>) {
    event.preventDefault();
    onSubmit?.(Object.fromEntries(new FormData(event.currentTarget)) as Record<string, string>);
  }

  return (
    <form className="discord-form stack tight" aria-label={form.title} onSubmit={submit}>
      <strong>{form.title}</strong>
      {[...form.components.entries()].map(([place, { label, component }]) => {
        const { custom_id: name, required, max_length: maxLength } = component;
        const box = { id: `${id}-${place}`, name, required, maxLength };
        const isLong = component.style === SEVERAL_LINES;
        const Label = onSubmit ? "label" : "p";
        return (
          <div key={place} className="field">
            <Label htmlFor={onSubmit && box.id} className={required ? "required" : undefined}>
              {label}
            </Label>
            {!onSubmit && <div className={`answer-box ${isLong ? "long" : ""}`} />}
            {onSubmit && (isLong ? <textarea {...box} rows={3} /> : <input {...box} autoComplete="off" />)}
          </div>
        );
      })}
      <div className="row tight">
        <span className="grow" />
        {onSubmit ? (
          <>
            <Button className="small" onClick={onCancel}>
              {gettext("Cancel")}
            </Button>
            <button type="submit" className="discord-button blue">
              {gettext("Submit")}
            </button>
          </>
        ) : (
          <span className="discord-button blue">{gettext("Submit")}</span>
        )}
      </div>
    </form>
  );
}
