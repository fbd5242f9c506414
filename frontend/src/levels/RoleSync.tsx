import { useEffect, useState } from "react";
import { api } from "../shared/api";
import type * as Api from "../shared/apiTypes";
import { Button, Dialog, ErrorNotice } from "../shared/controls";
import { fill } from "../shared/text";
import { useAction } from "../shared/useAction";
import { useResource } from "../shared/useResource";
import { grouped, usePage } from "./page";
import { Check, Progress, Section, Table } from "./parts";

type Sync = Required<Api.SyncProgress>;

type Preview = Api.SyncPreview;

const POLL_MS = 1000;

// A save that changes roles links here with "?sync=earned", or with "?sync=all" if some must be taken.
const asked = new URLSearchParams(location.search).get("sync");

export function RoleSync() {
  const { base, canEdit, shadowReport } = usePage();
  const { data, reload } = useResource<{ sync: Sync | null }>(`${base}role-sync/`);
  const [previewing, setPreviewing] = useState(Boolean(asked) && !shadowReport);
  const { run, error } = useAction();
  const sync = data?.sync;
  const running = sync?.state === "running";

  // Discord answers each change in its own time, and no event announces that.
  useEffect(() => {
    const timer = running ? setInterval(reload, POLL_MS) : undefined;
    return () => clearInterval(timer);
  }, [running, reload]);

  function close() {
    history.replaceState(null, "", location.pathname);
    setPreviewing(false);
    reload();
  }

  return (
    <Section
      title={gettext("Sync roles")}
      about={gettext("Gives everyone the roles of their level, after an import or a new reward. It sends no messages.")}
    >
      {sync && <Outcome sync={sync} />}
      <div className="row">
        {running ? (
          <Button disabled={!canEdit} onClick={() => run(() => api("DELETE", `${base}role-sync/`).then(reload))}>
            {gettext("Stop")}
          </Button>
        ) : shadowReport ? (
          <a href={shadowReport}>{gettext("In shadow mode the bot changes no roles. Going live syncs them.")}</a>
        ) : (
          <Button className="primary" onClick={() => setPreviewing(true)}>
            {gettext("Sync roles…")}
          </Button>
        )}
      </div>
      <ErrorNotice error={error} />
      {previewing && <PreviewWindow onClose={close} />}
    </Section>
  );
}

function Outcome({ sync }: { sync: Sync }) {
  const figures = { changed: grouped(sync.changed), failed: grouped(sync.failed), total: grouped(sync.total) };
  if (sync.state === "running") {
    const label = fill(gettext("Changing roles: %(changed)s of %(total)s. You can leave this page."), figures);
    return <Progress label={label} done={sync.changed + sync.failed} total={sync.total} />;
  }
  const summary =
    sync.state === "done"
      ? gettext("The last sync is done. Roles changed: %(changed)s. Refused by Discord: %(failed)s.")
      : gettext("The last sync was stopped. Roles changed: %(changed)s of %(total)s.");
  return (
    <output className={`notice ${sync.state === "done" && !sync.failed ? "success" : "warning"}`}>
      {fill(summary, figures)} {sync.trouble}
    </output>
  );
}

/** Offers to put back the roles that were synced between an import and its undo, if there are any. */
export function PutRolesBack({ undoneImport }: { undoneImport: number }) {
  const { base, canEdit, links } = usePage();
  const { data: preview } = useResource<Preview>(`${base}role-sync/preview/?undone_import=${undoneImport}`);
  const [open, setOpen] = useState(false);
  const { run, error, pending } = useAction();
  if (!preview?.members) return null;
  const start = () => api("POST", `${base}role-sync/`, { undone_import: undoneImport });
  const footer = (
    <>
      <ErrorNotice error={error} />
      <div className="row">
        <Button
          className="primary"
          disabled={pending}
          onClick={() => run(() => start().then(() => location.assign(links.level_roles)))}
        >
          {gettext("Start")}
        </Button>
        <Button onClick={() => setOpen(false)}>{gettext("Cancel")}</Button>
      </div>
    </>
  );
  return (
    <div className="notice warning row">
      <p className="grow">{gettext("Roles were synced after this import, and the undo has not changed them.")}</p>
      <Button className="primary" disabled={!canEdit} onClick={() => setOpen(true)}>
        {gettext("Put roles back…")}
      </Button>
      {open && (
        <Dialog title={gettext("Put roles back")} onClose={() => setOpen(false)} footer={footer}>
          <Changes preview={preview} />
        </Dialog>
      )}
    </div>
  );
}

function PreviewWindow({ onClose }: { onClose: () => void }) {
  const { base, canEdit } = usePage();
  const [takeUnearned, setTakeUnearned] = useState(asked === "all");
  const { data: preview, error: unread } = useResource<Preview>(
    `${base}role-sync/preview/?take_unearned=${takeUnearned}`,
  );
  const { run, error, pending } = useAction();
  const start = () => run(() => api("POST", `${base}role-sync/`, { take_unearned: takeUnearned }).then(onClose));
  const footer = (
    <>
      <ErrorNotice error={error} />
      <div className="row">
        <Button className="primary" disabled={!canEdit || !preview?.members || pending} onClick={start}>
          {gettext("Start")}
        </Button>
        <Button onClick={onClose}>{gettext("Cancel")}</Button>
      </div>
    </>
  );
  return (
    <Dialog title={gettext("Sync roles")} onClose={onClose} footer={footer}>
      <Check
        label={gettext("Also take reward roles from members below their level, even if given by hand")}
        checked={takeUnearned}
        onCheck={setTakeUnearned}
      />
      <ErrorNotice error={unread?.message} />
      {!preview && !unread && <Progress label={gettext("Checking every member…")} />}
      {preview?.skipped.map((reason) => (
        <p key={reason} className="notice warning">
          {reason}
        </p>
      ))}
      {preview?.members === 0 && <p>{gettext("There is nothing to change.")}</p>}
      {preview && preview.members > 0 && <Changes preview={preview} />}
    </Dialog>
  );
}

function Changes({ preview: { members, roles, examples } }: { preview: Preview }) {
  return (
    <>
      <p>{fill(gettext("Members whose roles will change: %(count)s."), { count: grouped(members) })}</p>
      <Table label={gettext("By role")} headings={[gettext("Role"), `#${gettext("Given")}`, `#${gettext("Taken")}`]}>
        {roles.map(({ name, gained, lost }) => (
          <tr key={name}>
            <td>{name}</td>
            <td className="number">{grouped(gained)}</td>
            <td className="number">{grouped(lost)}</td>
          </tr>
        ))}
      </Table>
      {examples.length < members && <h3>{gettext("The first of them")}</h3>}
      <Table
        label={gettext("By member")}
        headings={[gettext("Member"), `#${gettext("Level")}`, gettext("Gets"), gettext("Loses")]}
      >
        {examples.map(({ id, name, level, gains, loses }) => (
          <tr key={id}>
            <td>{name}</td>
            <td className="number">{level}</td>
            <td>{gains.join(", ")}</td>
            <td>{loses.join(", ")}</td>
          </tr>
        ))}
      </Table>
    </>
  );
}
