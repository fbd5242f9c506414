import { useState } from "react";
import { api } from "../shared/api";
import { ErrorNotice, IconButton } from "../shared/controls";
import { fill } from "../shared/text";
import { useAction } from "../shared/useAction";
import type { ListProps, Summary } from "./GraphList";
import { useSwitch } from "./useSwitch";
import { CopyWindow, RenameWindow } from "./windows";

type Props = { graph: Summary; page: ListProps; onChanged: () => Promise<void> };

const when = (time: string) =>
  new Date(time).toLocaleString(document.documentElement.lang, { dateStyle: "medium", timeStyle: "short" });

export function GraphRow({ graph, page, onChanged }: Props) {
  const { id, name, url, enabled, last_run } = graph;
  const [opened, open] = useState<"rename" | "copy">();
  const { switchTo, window } = useSwitch();
  const { run, error, pending } = useAction();

  /** A copy whose cards need attention opens in its editor, with those cards unsaved. */
  async function copy(server: string) {
    const made = await api<Summary>("POST", `graphs/${id}/copy/`, { server });
    if (graph.version && !made.version) location.assign(`${made.url}?copy=${id}`);
    else if (server !== page.server) location.assign(made.url);
    else await onChanged();
  }

  function remove() {
    const question = gettext(
      "Delete “%(name)s”, with its history and its run log? Its waits end, but roles that they would remove are still removed on time.",
    );
    if (confirm(fill(question, { name }))) run(() => api("DELETE", `graphs/${id}/settings/`).then(onChanged));
  }

  return (
    <li className="graph-row">
      <div className="graph-summary">
        <div className="row tight">
          <a href={url}>
            <strong>{name}</strong>
          </a>
          {!enabled && <span className="badge warning">{gettext("Off")}</span>}
        </div>
        <p>{graph.summary}</p>
        <p className="hint">
          {interpolate(ngettext("%s card", "%s cards", graph.cards), [graph.cards])} ·{" "}
          {last_run ? (
            <a href={`${page.runLog}?graph=${id}`}>{fill(gettext("Last ran %(time)s"), { time: when(last_run) })}</a>
          ) : (
            gettext("No run in the last 30 days")
          )}
        </p>
        <Problems graph={graph} />
        <ErrorNotice error={error} />
      </div>
      <label className="check">
        <input
          type="checkbox"
          checked={enabled}
          disabled={!page.canEdit}
          onChange={({ target }) => pending || run(() => switchTo(id, target.checked).then(onChanged))}
        />
        {gettext("On")} <span className="unseen">{name}</span>
      </label>
      <div className="row tight graph-actions">
        {page.canEdit && (
          <>
            <IconButton
              icon="pencil"
              label={fill(gettext("Rename “%(name)s”"), { name })}
              onClick={() => open("rename")}
            />
            <IconButton
              icon="copy"
              label={fill(gettext("Duplicate “%(name)s”"), { name })}
              onClick={() => run(() => copy(page.server))}
            />
          </>
        )}
        {page.otherServers.length > 0 && (
          <IconButton
            icon="send"
            label={fill(gettext("Copy “%(name)s” to another server"), { name })}
            onClick={() => open("copy")}
          />
        )}
        {page.canEdit && (
          <IconButton
            icon="trash-2"
            label={fill(gettext("Delete “%(name)s”"), { name })}
            disabled={graph.is_first}
            onClick={remove}
          />
        )}
      </div>
      {window}
      {opened === "rename" && <RenameWindow graph={graph} onSaved={onChanged} onClose={() => open(undefined)} />}
      {opened === "copy" && <CopyWindow servers={page.otherServers} copy={copy} onClose={() => open(undefined)} />}
    </li>
  );
}

function Problems({ graph: { problems, url } }: { graph: Summary }) {
  const lines = [...problems.entries()].map(([place, { card, message, blocks }]) => (
    <p key={place} className={`notice ${blocks ? "error" : "warning"}`}>
      {card ? <a href={`${url}?card=${encodeURIComponent(card)}`}>{message}</a> : message}
    </p>
  ));
  const more = lines.length - 2;
  return (
    <>
      {lines.slice(0, 2)}
      {more > 0 && (
        <details>
          <summary>{fill(gettext("and %(count)s more"), { count: more })}</summary>
          {lines.slice(2)}
        </details>
      )}
    </>
  );
}
