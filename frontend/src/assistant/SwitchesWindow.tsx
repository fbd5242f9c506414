import { useState } from "react";
import { api } from "../shared/api";
import { Dialog, ErrorNotice } from "../shared/controls";
import { useAction } from "../shared/useAction";
import { useResource } from "../shared/useResource";
import type { Switches } from "./types";

const PATH = "me/assistant/";

export function SwitchesWindow({ onClose }: { onClose: () => void }) {
  const stored = useResource<Switches>(PATH);
  const [changed, setChanged] = useState<Partial<Switches>>({});
  const { run, error } = useAction();

  async function turn(name: keyof Switches, on: boolean) {
    setChanged((old) => ({ ...old, [name]: on }));
    await api("PATCH", PATH, { [name]: on }).catch((failure) => {
      setChanged((old) => ({ ...old, [name]: !on }));
      throw failure;
    });
  }

  const toggle = (name: keyof Switches, label: string, help: string) => {
    const on = changed[name] ?? stored.data?.[name] ?? false;
    return (
      <div className="field">
        <label className="check">
          <input
            type="checkbox"
            role="switch"
            checked={on}
            aria-checked={on}
            aria-describedby={`${name}-help`}
            disabled={!stored.data}
            onChange={(event) => run(() => turn(name, event.target.checked))}
          />
          {label}
        </label>
        <p id={`${name}-help`} className="hint">
          {help}
        </p>
      </div>
    );
  };

  return (
    <Dialog title={gettext("What the assistant can read")} onClose={onClose}>
      <p className="muted">
        {gettext(
          "These are yours alone. They follow you to every server and conversation, and change nothing for your teammates.",
        )}
      </p>
      {toggle(
        "other_servers",
        gettext("Your team's other servers"),
        gettext("Their features, settings and graphs, so that you can ask for “the same as on my other server”."),
      )}
      {toggle(
        "server_notes",
        gettext("What the bot remembers here"),
        gettext(
          "Its 20 newest notes about this server, while AI Memory is on. Never notes about a person. Your members wrote them, and they are sent with each question.",
        ),
      )}
      <p className="notice">
        {gettext(
          "The answer itself is shared: your whole team sees it and its reasoning, and both may quote what was read. Keys and tokens are always masked.",
        )}
      </p>
      <ErrorNotice error={error || stored.error?.message} />
    </Dialog>
  );
}
