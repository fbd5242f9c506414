import type { FormEvent } from "react";
import { Field, Input } from "../custom-commands/fields";
import { api } from "../shared/api";
import type * as Api from "../shared/apiTypes";
import { Button, Dialog, ErrorNotice } from "../shared/controls";
import { RestoredNotice } from "../shared/EditNotices";
import { useEdits } from "../shared/useEdits";
import { usePage } from "./page";

type Props = { onAdded: (value: Api.NewValue) => void; onClose: () => void };

export function NewValueWindow({ onAdded, onClose }: Props) {
  const { base, types } = usePage();
  const edits = useEdits<Api.NewValue>(`${base} new`, { name: "", type: "number" });
  const { draft, change, errors } = edits;

  function add(event: FormEvent) {
    event.preventDefault();
    edits.save(
      () => api("POST", base, draft),
      (added) => {
        onAdded(added);
        onClose();
      },
    );
  }

  function cancel() {
    edits.discard();
    onClose();
  }

  return (
    <Dialog title={gettext("New value")} onClose={cancel}>
      <form className="stack" onSubmit={add}>
        <RestoredNotice {...edits} />
        <Input
          label={gettext("Name")}
          hint={gettext(
            "member.points is one for each member, and server.pot one for the server. A name can also start with message. or speaker.",
          )}
          autoCapitalize="off"
          errors={errors.name}
          value={draft.name}
          onText={(name) => change({ name })}
        />
        <Field label={gettext("Type")}>
          {(control) => (
            <select
              {...control}
              value={draft.type}
              onChange={({ target }) => change({ type: target.value as Api.ValueType })}
            >
              {types.map(({ value, label }) => (
                <option key={value} value={value}>
                  {label}
                </option>
              ))}
            </select>
          )}
        </Field>
        <ErrorNotice error={edits.error} />
        <div className="row">
          <Button type="submit" className="primary" disabled={edits.pending}>
            {gettext("Add")}
          </Button>
        </div>
      </form>
    </Dialog>
  );
}
