import { useEffect } from "react";
import { api } from "../shared/api";
import type * as Api from "../shared/apiTypes";
import { Button, ErrorNotice, Icon, IconButton } from "../shared/controls";
import { fill } from "../shared/text";
import { useAction } from "../shared/useAction";
import { useResource } from "../shared/useResource";
import type { Command } from "./types";

export type ListProps = { server: string; canEdit: boolean; sandbox: string | null };
type Registration = Api.RegistrationState;

const POLL_MS = 1000;

export function CommandList({ server, canEdit, sandbox }: ListProps) {
  const path = `servers/${server}/commands/`;
  const { data: commands, error: loadError, reload } = useResource<Command[]>(path);
  const { data: registration, reload: checkAgain } = useResource<Registration>(`${path}registration/`);
  const { run, error } = useAction();
  const act = (method: string, rest: string, body?: object) =>
    run(() => api(method, path + rest, body).then(() => Promise.all([reload(), checkAgain()])));

  useEffect(() => {
    if (registration?.state !== "sending") return;
    const timer = setInterval(checkAgain, POLL_MS);
    return () => clearInterval(timer);
  }, [registration?.state, checkAgain]);

  const states = {
    live: gettext("Discord is up to date with this list."),
    sending: gettext("Sending the list to Discord… If this lasts, check “Connect Discord”."),
    no_bot: gettext("The bot is not in this server. The commands will appear when it joins."),
    failed: `${gettext("Discord refused the last change, so members still see the list from before it.")} ${registration?.detail}`,
  };
  const tones = { live: "success", sending: "info", no_bot: "warning", failed: "error" };

  return (
    <div className="stack">
      <div className="page-head">
        <div>
          <h1>{gettext("Custom commands")}</h1>
          <p className="muted">{gettext("This server's own slash commands: a simple reply, or a graph.")}</p>
        </div>
        {canEdit && (
          <a className="button primary" href="new/">
            <Icon icon="plus" />
            {gettext("New command")}
          </a>
        )}
      </div>
      <ErrorNotice error={error || loadError?.message} />
      {registration && (Boolean(commands?.length) || registration.state === "failed") && (
        <div className={`notice row ${tones[registration.state]}`} role="status">
          <p className="grow">{states[registration.state]}</p>
          {registration.state === "live" && sandbox && <a href={sandbox}>{gettext("Try them in the sandbox")}</a>}
          {registration.state === "failed" && canEdit && (
            <Button className="small" onClick={() => act("POST", "registration/")}>
              {gettext("Try again")}
            </Button>
          )}
        </div>
      )}
      {commands?.length === 0 && (
        <p className="empty">
          {canEdit
            ? gettext("No commands yet. Start with “New command”, for example /rules or /daily.")
            : gettext("No commands yet. Someone who may edit this server can add them.")}
        </p>
      )}
      <ul className="panel rows" hidden={!commands?.length}>
        {commands?.map((command) => (
          <Row key={command.id} path={path} command={command} act={canEdit ? act : undefined} />
        ))}
      </ul>
    </div>
  );
}

/** Reads the command again, because members may have used it since the list was loaded. */
async function confirmDeleting(path: string, listed: Command) {
  const { name, waits } = await api<Command>("GET", path).catch(() => listed);
  const question = gettext("Delete /%(name)s, with its graph and its history if it has any?");
  const aboutWaits = ngettext(
    "%(waits)s wait is running. Roles that it would remove are still removed on time. Its other actions will not happen.",
    "%(waits)s waits are running. Roles that they would remove are still removed on time. Their other actions will not happen.",
    waits ?? 0,
  );
  return confirm(fill(waits ? `${question}\n\n${aboutWaits}` : question, { name, waits }));
}

type RowProps = { path: string; command: Command; act?: (method: string, rest: string, body?: object) => void };

function Row({ path, command, act }: RowProps) {
  const { id, name } = command;
  return (
    <li>
      <div className="command-summary">
        <div className="row tight">
          <a href={`${id}/`}>
            <strong>/{name}</strong>
          </a>
          {command.private && <span className="badge">{gettext("Private")}</span>}
          {command.allowed_roles.length + command.blocked_roles.length > 0 && (
            <span className="badge">{gettext("Some roles")}</span>
          )}
          {Number(command.cooldown_seconds) > 0 && <span className="badge">{gettext("Cooldown")}</span>}
        </div>
        <p className="hint">{command.description}</p>
        {command.warning && <p className="errorlist">{command.warning}</p>}
      </div>
      {command.graph && (
        <a className="button small" href={`${id}/graph/`}>
          <Icon icon="workflow" />
          {gettext("Open the graph")}
        </a>
      )}
      <label className="check">
        <input
          type="checkbox"
          checked={command.enabled}
          disabled={!act}
          onChange={({ target }) => act?.("PATCH", `${id}/`, { enabled: target.checked })}
        />
        {gettext("On")} <span className="unseen">/{name}</span>
      </label>
      {act && (
        <div className="row tight">
          <IconButton
            icon="copy"
            label={fill(gettext("Duplicate /%(name)s"), { name })}
            onClick={() => act("POST", `${id}/duplicate/`)}
          />
          <IconButton
            icon="trash-2"
            label={fill(gettext("Delete /%(name)s"), { name })}
            onClick={async () => (await confirmDeleting(`${path}${id}/`, command)) && act("DELETE", `${id}/`)}
          />
        </div>
      )}
    </li>
  );
}
