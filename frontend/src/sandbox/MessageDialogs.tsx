import type { ReactNode } from "react";
import { Button, Dialog, ErrorNotice } from "../shared/controls";
import { useAction } from "../shared/useAction";
import type { Form } from "./types";

const COMMON_EMOJI = ["👍", "👎", "❤️", "⭐", "🎉", "😂", "✅", "❌"];
const PARAGRAPH = 2;

type Answers = Record<string, string>;
type Sends<T> = { onSend: (value: T) => Promise<unknown>; onClose: () => void };
type Props = Sends<Answers> & {
  title: string;
  action: string;
  children: (send: (answers: Answers) => void) => ReactNode;
};

/** It stays open, with what was typed, if that is refused. */
function SendingDialog({ title, action, onSend, onClose, children }: Props) {
  const { run, error, pending } = useAction();
  const send = (answers: Answers) => run(() => onSend(answers).then(onClose));
  return (
    <Dialog title={title} onClose={onClose}>
      <form
        className="stack"
        onSubmit={(event) => {
          event.preventDefault();
          send(Object.fromEntries(new FormData(event.currentTarget)) as Answers);
        }}
      >
        {children(send)}
        <ErrorNotice error={error} />
        <div className="row">
          <Button type="submit" className="primary" disabled={pending}>
            {action}
          </Button>
          <Button onClick={onClose}>{gettext("Cancel")}</Button>
        </div>
      </form>
    </Dialog>
  );
}

export function ReactDialog({ onSend, onClose }: Sends<string>) {
  return (
    <SendingDialog
      title={gettext("Add reaction")}
      action={gettext("React")}
      onSend={({ emoji = "" }) => onSend(emoji)}
      onClose={onClose}
    >
      {(send) => (
        <>
          <div className="row tight">
            {COMMON_EMOJI.map((emoji) => (
              <Button key={emoji} onClick={() => send({ emoji })}>
                {emoji}
              </Button>
            ))}
          </div>
          <div className="field">
            <label htmlFor="other-emoji">{gettext("Another emoji")}</label>
            <input id="other-emoji" name="emoji" required />
          </div>
        </>
      )}
    </SendingDialog>
  );
}

export function EditDialog({ text, onSend, onClose }: Sends<string> & { text: string }) {
  return (
    <SendingDialog
      title={gettext("Edit message")}
      action={gettext("Save")}
      onSend={({ text = "" }) => onSend(text)}
      onClose={onClose}
    >
      {() => <textarea name="text" aria-label={gettext("Text")} defaultValue={text} required />}
    </SendingDialog>
  );
}

/** A form that the bot opened. */
export function FormDialog({ form, onSend, onClose }: Sends<Answers> & { form: Form }) {
  const fields = form.components.map(({ label, component }) => {
    const { custom_id, style, required = true, min_length, max_length, placeholder, value } = component;
    const Control = style === PARAGRAPH ? "textarea" : "input";
    return (
      <div key={custom_id} className="field">
        <label htmlFor={`answer-${custom_id}`}>{label}</label>
        <Control
          id={`answer-${custom_id}`}
          name={custom_id}
          required={required}
          minLength={min_length}
          maxLength={max_length}
          placeholder={placeholder}
          defaultValue={value}
        />
      </div>
    );
  });
  return (
    <SendingDialog title={form.title} action={gettext("Send")} onSend={onSend} onClose={onClose}>
      {() => fields}
    </SendingDialog>
  );
}
