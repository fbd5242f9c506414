import { useState } from "react";
import type * as Api from "../shared/apiTypes";
import { Button, IconButton } from "../shared/controls";
import { fill } from "../shared/text";
import { EntryTable } from "./EntryTable";
import { EntryText } from "./EntryText";
import { EntryWindow } from "./EntryWindow";
import { RemovalWindow } from "./RemovalWindow";

type Props = { value: Api.ValueShape; isOpen: boolean; onToggle: () => void; onChanged: () => Promise<unknown> };

function holdersInWords({ owner, count }: Api.ValueShape): string {
  if (owner === "message") return ngettext("%s message", "%s messages", count);
  return owner === "speaker"
    ? ngettext("%s speaker", "%s speakers", count)
    : ngettext("%s member", "%s members", count);
}

export function ValueRow({ value, isOpen, onToggle, onChanged }: Props) {
  const { name, entry, count } = value;
  const [editing, setEditing] = useState<Api.ValueEntry>();
  const [isRemoving, setRemoving] = useState(false);

  function close() {
    setRemoving(false);
    onChanged();
  }

  return (
    <li>
      <div className="grow">
        <h2 className="row tight">
          {name} <span className="badge">{value.type_label}</span>
        </h2>
        <p className="hint value-users">
          {value.used_by.length ? gettext("Used in:") : gettext("No graph uses it.")}
          {value.used_by.map((graph) => (
            <a key={graph.url} href={graph.url}>
              {graph.name}
            </a>
          ))}
        </p>
      </div>
      <div className="row tight nowrap value-actions">
        {entry ? (
          <>
            <EntryText entry={entry} />
            <IconButton
              icon="pencil"
              label={fill(gettext("Change %(name)s"), { name })}
              onClick={() => setEditing(entry)}
            />
          </>
        ) : (
          <Button className="small" aria-expanded={isOpen} onClick={onToggle}>
            {interpolate(holdersInWords(value), [count.toLocaleString(document.documentElement.lang)])}
            <span aria-hidden="true">{isOpen ? "▴" : "▾"}</span>
          </Button>
        )}
        <IconButton
          icon="trash-2"
          label={fill(gettext("Clear or delete %(name)s"), { name })}
          onClick={() => setRemoving(true)}
        />
      </div>
      {isOpen && !entry && <EntryTable value={value} onChanged={onChanged} />}
      {editing && (
        <EntryWindow value={value} entry={editing} reload={onChanged} onClose={() => setEditing(undefined)} />
      )}
      {isRemoving && <RemovalWindow value={value} onClose={close} />}
    </li>
  );
}
