import { type FormEvent, type ReactNode, useId, useState } from "react";
import { Check, Input, Select } from "../levels/parts";
import { api } from "../shared/api";
import { Button, Dialog, ErrorNotice, IconButton } from "../shared/controls";
import { cssColor, fill } from "../shared/text";
import { useAction } from "../shared/useAction";
import { useResource } from "../shared/useResource";
import { useTabState } from "../shared/useTabState";
import { titleOf } from "./channels";
import type { Setup } from "./types";

/** `then` runs only if the change was made. */
type Change = (path: string, body: object, then?: () => void) => void;
type Props = { setup: Setup; change: Change };

export function SetupWindow({ server, onClose }: { server: string; onClose: () => void }) {
  const base = `servers/${server}/sandbox-setup/`;
  const { data: setup, error, reload } = useResource<Setup>(base);
  const acting = useAction();
  const [underWay] = useState(() => new Set<string>());
  const change: Change = (path, body, then) => {
    // Enter, pressed twice, must not add two.
    const key = JSON.stringify([path, body]);
    if (underWay.has(key)) return;
    acting.run(async () => {
      underWay.add(key);
      await api("POST", `${base}${path}/`, body)
        .then(then)
        .finally(() => {
          underWay.delete(key);
          reload();
        });
    });
  };
  const problem = acting.error || error?.message;
  return (
    <Dialog
      wide
      title={gettext("Edit the server")}
      onClose={onClose}
      footer={problem && <ErrorNotice error={problem} />}
    >
      {setup && (
        <>
          <Copy setup={setup} change={change} />
          <Roles setup={setup} change={change} />
          <Channels setup={setup} change={change} />
          <People setup={setup} change={change} />
        </>
      )}
    </Dialog>
  );
}

function Part({ title, children }: { title: string; children: ReactNode }) {
  const id = useId();
  return (
    <section className="panel stack" aria-labelledby={id}>
      <h3 id={id}>{title}</h3>
      {children}
    </section>
  );
}

type AdderProps = {
  label: string;
  action: string;
  onAdd: (name: string, then: () => void) => void;
  children?: ReactNode;
};

function Adder({ label, action, onAdd, children }: AdderProps) {
  const [name, setName] = useTabState(`${label} ${location.pathname}`, "");
  function add(event: FormEvent) {
    event.preventDefault();
    onAdd(name, () => setName(""));
  }
  return (
    <form className="stack tight" onSubmit={add}>
      <Input label={label} type="text" value={name} onValue={setName} />
      {children}
      <div className="row">
        <Button type="submit">{action}</Button>
      </div>
    </form>
  );
}

function Chip({ name, onDelete, children }: { name: string; onDelete?: () => void; children?: ReactNode }) {
  const label = fill(gettext("Delete %(name)s"), { name });
  const question = fill(gettext("Delete %(name)s? Cards that use it will need another."), { name });
  return (
    <li className="setup-chip">
      {children}
      <span className="clip">{name}</span>
      {onDelete && <IconButton icon="x" label={label} onClick={() => confirm(question) && onDelete()} />}
    </li>
  );
}

function Copy({ setup, change }: Props) {
  const [chosen, setChosen] = useState("");
  const [isDone, setDone] = useState(false);
  const server = chosen || setup.real_servers[0]?.id;
  const question = gettext(
    "Replace the sandbox's roles and channels? Those that the real server lacks are deleted, with their messages. The real server is not changed.",
  );
  return (
    <Part title={gettext("Start from a real server")}>
      <p className="hint">
        {server
          ? gettext("Copies its roles, channels and permissions, but no member, message or graph.")
          : gettext("Once your team has a real server, you can copy its roles and channels here.")}
      </p>
      {server && (
        <>
          <Select label={gettext("Server")} choices={setup.real_servers} value={server} onValue={setChosen} />
          <div className="row">
            <Button onClick={() => confirm(question) && change("copy", { server }, () => setDone(true))}>
              {gettext("Copy roles and channels")}
            </Button>
            <output className="muted">{isDone && gettext("Copied")}</output>
          </div>
        </>
      )}
    </Part>
  );
}

function Roles({ setup, change }: Props) {
  const [color, setColor] = useState("#3498db");
  return (
    <Part title={gettext("Roles")}>
      <ul className="setup-chips row tight">
        {setup.roles.map(({ id, name, color, managed }) => (
          <Chip key={id} name={name} onDelete={managed ? undefined : () => change("delete-role", { id })}>
            <i className="dot" style={{ background: cssColor(color) }} />
          </Chip>
        ))}
      </ul>
      <Adder
        label={gettext("New role")}
        action={gettext("Add the role")}
        onAdd={(name, then) => change("roles", { name, color }, then)}
      >
        <Input label={gettext("Colour")} type="color" className="setup-color" value={color} onValue={setColor} />
      </Adder>
    </Part>
  );
}

function Channels({ setup, change }: Props) {
  const [kind, setKind] = useState({ voice: false, isPrivate: false, bot_sees: true });
  const [viewers, setViewers] = useState<string[]>([]);
  const { voice, isPrivate, bot_sees } = kind;
  const only_for = isPrivate ? viewers.filter((id) => setup.roles.some((role) => role.id === id)) : null;
  return (
    <Part title={gettext("Channels")}>
      <ul className="setup-chips row tight">
        {setup.channels.map((each) => (
          <Chip key={each.id} name={titleOf(each)} onDelete={() => change("delete-channel", { id: each.id })} />
        ))}
      </ul>
      <Adder
        label={gettext("New channel")}
        action={gettext("Add the channel")}
        onAdd={(name, then) => change("channels", { name, voice, only_for, bot_sees }, then)}
      >
        <div className="row">
          <Check label={gettext("Voice channel")} checked={voice} onCheck={(voice) => setKind({ ...kind, voice })} />
          <Check
            label={gettext("Private channel")}
            checked={isPrivate}
            onCheck={(isPrivate) => setKind({ ...kind, isPrivate })}
          />
        </div>
        {isPrivate && (
          <fieldset className="setup-chips row">
            <legend>{gettext("Who can see it, besides administrators")}</legend>
            <Check
              label={gettext("The bot")}
              checked={bot_sees}
              onCheck={(bot_sees) => setKind({ ...kind, bot_sees })}
            />
            {setup.roles.map(({ id, name }) => (
              <Check
                key={id}
                label={`@${name}`}
                checked={viewers.includes(id)}
                onCheck={(on) => setViewers(on ? [...viewers, id] : viewers.filter((each) => each !== id))}
              />
            ))}
          </fieldset>
        )}
      </Adder>
      <Select
        label={gettext("AFK channel")}
        blank={gettext("None")}
        choices={setup.channels.filter(({ kind }) => kind === "voice")}
        value={setup.afk_channel ?? ""}
        onValue={(id) => change("afk-channel", { id: id || null })}
      />
    </Part>
  );
}

function People({ setup, change }: Props) {
  const [chosen, setChosen] = useState("");
  const person = setup.people.find(({ id }) => id === chosen) ?? setup.people.at(-1);
  return (
    <Part title={gettext("People")}>
      <Adder
        label={gettext("New person")}
        action={gettext("Add the person")}
        onAdd={(name, then) => {
          setChosen("");
          change("people", { name }, then);
        }}
      />
      <Select label={gettext("Roles of")} choices={setup.people} value={person?.id} onValue={setChosen} />
      <fieldset className="setup-chips row" aria-label={person?.name}>
        {setup.roles
          .filter(({ managed }) => !managed)
          .map(({ id, name }) => (
            <Check
              key={id}
              label={`@${name}`}
              checked={person?.roles.includes(id)}
              onCheck={(held) => change("member-role", { person: person?.id, role: id, held })}
            />
          ))}
      </fieldset>
    </Part>
  );
}
