import type { FormEvent } from "react";
import { FieldInput } from "../editor/fields/FieldInput";
import { api } from "../shared/api";
import type * as Api from "../shared/apiTypes";
import { Button, Dialog, ErrorNotice } from "../shared/controls";
import { Clashes, RestoredNotice } from "../shared/EditNotices";
import { fill } from "../shared/text";
import { useEdits } from "../shared/useEdits";
import { usePage } from "./page";

/** It closes only after `reload`, so that the next edit starts from what was just saved. */
type Props = { value: Api.ValueShape; entry: Api.ValueEntry; reload: () => Promise<unknown>; onClose: () => void };

export function EntryWindow({ value, entry, reload, onClose }: Props) {
  const { base, server, timezone } = usePage();
  const path = `${base}${value.id}/entries/${entry.id}/`;
  const edits = useEdits<Api.NewEntry>(path, entry);
  const label = gettext("Value");
  const help =
    {
      date: fill(gettext("In the time zone %(timezone)s."), { timezone }),
      message: gettext("A message's link, from Copy Message Link in Discord."),
    }[value.type.replace("_list", "")] ?? "";
  const field = { ...value.input, label, help, item: value.input.item && { ...value.input.item, label } };
  const members = Object.entries(entry.member_names).map(([id, name]) => ({ id, name }));
  const send = () => edits.save((body) => api<Api.NewEntry>("PUT", path, body).finally(reload), onClose);

  function save(event: FormEvent) {
    event.preventDefault();
    // The value on screen may be out of date, so it is not sent unless it was edited.
    if (edits.isUnsaved) send();
    else onClose();
  }

  function clear() {
    edits.change({ value: null });
    send();
  }

  function cancel() {
    edits.discard();
    onClose();
  }

  return (
    <Dialog title={value.entry ? value.name : `${value.name} · ${entry.name || entry.id}`} onClose={cancel}>
      <form className="stack" onSubmit={save}>
        <RestoredNotice {...edits} />
        <FieldInput
          field={field}
          form={{ server, memberNames: entry.member_names }}
          value={edits.draft.value}
          problems={edits.errors.value as string[] | undefined}
          onChange={(typed) => edits.change({ value: typed })}
        />
        <Clashes edits={edits} labels={{ value: label }} names={[...members, ...server.roles, ...server.channels]} />
        <ErrorNotice error={edits.error} />
        <div className="row">
          <Button type="submit" className="primary" disabled={edits.pending}>
            {gettext("Save")}
          </Button>
          {entry.value !== null && (
            <Button className="danger" disabled={edits.pending} onClick={clear}>
              {pgettext("a stored value", "Clear")}
            </Button>
          )}
        </div>
      </form>
    </Dialog>
  );
}
