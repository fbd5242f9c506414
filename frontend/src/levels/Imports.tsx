import { useState } from "react";
import { api } from "../shared/api";
import { Button, ErrorNotice, Icon } from "../shared/controls";
import { useTeamEvents } from "../shared/live";
import { fill } from "../shared/text";
import { useAction } from "../shared/useAction";
import { useResource } from "../shared/useResource";
import { ImportWindow, type XpImport } from "./ImportWindow";
import { grouped, usePage } from "./page";
import { Field, Progress, Section } from "./parts";
import { PutRolesBack } from "./RoleSync";
import { upload } from "./upload";

export function Imports() {
  const { base, team, canEdit, maxFileBytes } = usePage();
  const { data: imports, reload } = useResource<XpImport[]>(`${base}imports/`);
  const [open, setOpen] = useState<XpImport>();
  const [sent, setSent] = useState(0);
  const { run, error, pending } = useAction();
  useTeamEvents(team, ({ topic }) => ["xp_import", "connected"].includes(topic) && reload());

  function send(input: HTMLInputElement) {
    const files = [...(input.files ?? [])];
    // So that the same file can be chosen again once it is mended.
    input.value = "";
    if (!files.length) return;
    setSent(0);
    run(async () => {
      const size = maxFileBytes / 2 ** 20;
      if (files.reduce((sum, file) => sum + file.size, 0) > maxFileBytes) {
        throw new Error(fill(gettext("An import may be at most %(size)s MB in all. Split it."), { size }));
      }
      setOpen(await upload<XpImport>(`${base}imports/`, files, setSent));
    });
  }

  function close() {
    setOpen(undefined);
    reload();
  }

  return (
    <>
      <Section
        title={gettext("Import XP")}
        about={gettext("You see what would change first. Nothing is announced, and you can undo it for 30 days.")}
      >
        <Field
          label={gettext("XP files")}
          hint={gettext(
            "From MEE6, Polaris, Lurkr, Amari, Tatsu or Experienced, or any spreadsheet with the columns “ID” and “XP”. Choose one file, several, or a zip.",
          )}
        >
          {(wiring) => (
            <input
              {...wiring}
              type="file"
              multiple
              disabled={!canEdit || pending}
              onChange={(event) => send(event.target)}
            />
          )}
        </Field>
        {pending && sent < 1 && <Progress label={gettext("Uploading…")} done={sent} total={1} />}
        {pending && sent >= 1 && <Progress label={gettext("Reading the file…")} />}
        <ErrorNotice error={error && `${gettext("Nothing was imported.")} ${error}`} />
        <Mee6Help />
      </Section>
      {Boolean(imports?.length) && (
        <ul className="panel rows" aria-label={gettext("Recent imports")}>
          {imports?.map((each) => (
            <ImportRow key={each.id} item={each} onOpen={() => setOpen(each)} onChange={reload} />
          ))}
        </ul>
      )}
      <Section title={gettext("Export XP")} about={gettext("Everyone's XP, in files that Tomori can import again.")}>
        <div className="row">
          {["json", "csv"].map((type) => (
            <a key={type} className="button" href={`/api/v1/${base}export/?type=${type}`} download>
              <Icon icon="download" />
              {type.toUpperCase()}
            </a>
          ))}
        </div>
      </Section>
      {open && <ImportWindow item={open} onClose={close} />}
    </>
  );
}

function Mee6Help() {
  const address = `https://mee6.xyz/api/plugins/levels/leaderboard/${usePage().server.id}?limit=1000&page=0`;
  return (
    <details>
      <summary>{gettext("How to get the file from MEE6")}</summary>
      <ol>
        <li>{gettext("Make the server's leaderboard public in MEE6's dashboard.")}</li>
        <li>
          <a href={address} target="_blank" rel="noreferrer">
            {gettext("Open the leaderboard's data, and save it as a file.")}
          </a>
        </li>
        <li>
          {gettext(
            "It holds 1,000 members. For more, change page=0 to page=1 and so on. Then choose all the files at once.",
          )}
        </li>
      </ol>
    </details>
  );
}

function ImportRow({ item, onOpen, onChange }: { item: XpImport; onOpen: () => void; onChange: () => void }) {
  const { base, canEdit, links, shadowReport } = usePage();
  const { run, error, pending } = useAction();
  const [notes, setNotes] = useState<string[]>([]);
  const path = `${base}imports/${item.id}/`;
  const figures = { done: grouped(item.done), members: grouped(item.members) };
  const atWork = item.state === "applying" || item.state === "undoing";
  const words = {
    ready: gettext("Not imported yet. Members: %(members)s."),
    applying: gettext("Importing: %(done)s of %(members)s"),
    applied: gettext("Members imported: %(done)s."),
    undoing: gettext("Undoing: %(done)s of %(members)s"),
    undone: gettext("Undone."),
  };
  const state = fill(words[item.state], figures);

  function undo() {
    const question = gettext(
      "Take back this import's XP, curve, rules and rewards? What was earned or changed by hand since then stays. If you synced roles, you can put them back afterwards.",
    );
    if (!confirm(question)) return;
    run(async () => {
      setNotes((await api<{ notes: string[] }>("POST", `${path}undo/`)).notes);
      onChange();
    });
  }

  return (
    <li>
      <div className="grow stack tight levels-import">
        <strong className="clip">{item.file_name}</strong>
        {atWork ? (
          <Progress label={state} done={item.done} total={item.members} />
        ) : (
          <span className="muted">
            {new Date(item.created_at).toLocaleDateString(document.documentElement.lang)} · {state}
          </span>
        )}
        {notes.length > 0 && <output className="notice">{notes.join(" ")}</output>}
        {item.state === "undone" && <PutRolesBack undoneImport={item.id} />}
        <ErrorNotice error={error} />
      </div>
      {item.state === "ready" && <Button onClick={onOpen}>{gettext("Preview")}</Button>}
      {item.state === "ready" && canEdit && (
        <Button className="danger" disabled={pending} onClick={() => run(() => api("DELETE", path).then(onChange))}>
          {gettext("Discard")}
        </Button>
      )}
      {item.can_undo && canEdit && (
        <>
          <a className="button primary" href={shadowReport || links.level_roles}>
            {shadowReport ? gettext("Next: read the report") : gettext("Next: sync roles")}
          </a>
          <Button className="danger" disabled={pending} onClick={undo}>
            {gettext("Undo")}
          </Button>
        </>
      )}
    </li>
  );
}
