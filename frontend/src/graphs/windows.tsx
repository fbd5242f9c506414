import { type ReactNode, useEffect, useId, useRef, useState } from "react";
import { api } from "../shared/api";
import { Button, Dialog, ErrorNotice } from "../shared/controls";
import { Clashes } from "../shared/EditNotices";
import { keep } from "../shared/tabStorage";
import { useAction } from "../shared/useAction";
import { useEdits } from "../shared/useEdits";
import { useTabState } from "../shared/useTabState";
import type { ListProps, Summary } from "./GraphList";

type Closing = { onClose: () => void };
type FormProps = Closing & { title: string; button: string; error: string; pending: boolean; onSubmit: () => void };

function FormWindow({
  title,
  button,
  error,
  pending,
  onSubmit,
  onClose,
  children,
}: FormProps & { children: ReactNode }) {
  const id = useId();
  const form = useRef<HTMLFormElement>(null);
  useEffect(() => form.current?.querySelector<HTMLElement>("input, select")?.focus(), []);
  const footer = (
    <div className="row">
      <Button type="submit" form={id} className="primary" disabled={pending}>
        {button}
      </Button>
      <Button onClick={onClose}>{gettext("Cancel")}</Button>
    </div>
  );
  return (
    <Dialog title={title} onClose={onClose} footer={footer}>
      <form
        ref={form}
        id={id}
        className="stack"
        onSubmit={(event) => {
          event.preventDefault();
          onSubmit();
        }}
      >
        {children}
        <ErrorNotice error={error} />
      </form>
    </Dialog>
  );
}

function NameInput({ value, onValue }: { value: string; onValue: (name: string) => void }) {
  const id = useId();
  return (
    <div className="field">
      <label htmlFor={id}>{gettext("Name")}</label>
      <input id={id} type="text" required autoComplete="off" value={value} onChange={(e) => onValue(e.target.value)} />
    </div>
  );
}

/** `create` answers with the new graph's address. */
type NewProps = Closing & { storedAs: string; create: (name: string) => Promise<string> };

export function NewGraphWindow({ storedAs, create, onClose }: NewProps) {
  const [name, setName] = useTabState(storedAs);
  const { run, ...state } = useAction();

  async function submit() {
    const url = await create(name);
    keep(storedAs, undefined);
    location.assign(url);
  }

  return (
    <FormWindow
      title={gettext("New graph")}
      button={gettext("Create")}
      {...state}
      onSubmit={() => run(submit)}
      onClose={onClose}
    >
      <NameInput value={name} onValue={setName} />
    </FormWindow>
  );
}

export function RenameWindow({ graph, onSaved, onClose }: Closing & { graph: Summary; onSaved: () => void }) {
  const path = `graphs/${graph.id}/settings/`;
  const edits = useEdits(path, { name: graph.name });

  function close() {
    edits.discard();
    onSaved();
    onClose();
  }

  return (
    <FormWindow
      title={gettext("Rename the graph")}
      button={gettext("Save")}
      error={edits.error}
      pending={edits.pending}
      onSubmit={() => edits.save((body) => api("PATCH", path, body), close)}
      onClose={close}
    >
      <NameInput value={edits.draft.name} onValue={(name) => edits.change({ name })} />
      <Clashes edits={edits} labels={{ name: gettext("Name") }} />
    </FormWindow>
  );
}

type CopyProps = Closing & { servers: ListProps["otherServers"]; copy: (server: string) => Promise<void> };

export function CopyWindow({ servers, copy, onClose }: CopyProps) {
  const [server, setServer] = useState(servers[0]?.id ?? "");
  const { run, ...state } = useAction();
  const id = useId();
  return (
    <FormWindow
      title={gettext("Copy to another server")}
      button={gettext("Copy")}
      {...state}
      onSubmit={() => run(() => copy(server))}
      onClose={onClose}
    >
      <div className="field">
        <label htmlFor={id}>{gettext("Server")}</label>
        <select id={id} value={server} onChange={({ target }) => setServer(target.value)}>
          {servers.map(({ id, name }) => (
            <option key={id} value={id}>
              {name}
            </option>
          ))}
        </select>
        <p className="hint">{gettext("Roles and channels are matched by name. The copy starts switched off.")}</p>
      </div>
    </FormWindow>
  );
}
