import { useState } from "react";
import { api } from "../shared/api";
import { Button, ErrorNotice } from "../shared/controls";
import { fill } from "../shared/text";
import { useAction } from "../shared/useAction";
import type { Command, Option } from "./types";

type Props = { path: string; options: Option[]; onAdded: (placeholders: Record<string, string>) => void };

/** The options that came with an imported graph. Unlike its cards, they go live as soon as they are added. */
export function MissingOptions({ path, options, onAdded }: Props) {
  const [added, setAdded] = useState(false);
  const { run, error, pending } = useAction();
  const names = options.map(({ name }) => name).join(", ");

  async function add() {
    const present = (await api<Command>("GET", path)).options;
    const all = [...present, ...options.filter(({ name }) => !present.some((each) => each.name === name))];
    // Discord wants the required ones first.
    await api("PATCH", path, { options: all.toSorted((a, b) => Number(!a.required) - Number(!b.required)) });
    onAdded(Object.fromEntries(options.map(({ name, description }) => [name, description])));
    setAdded(true);
  }

  if (added) return <output className="notice success">{fill(gettext("Options added: %(names)s."), { names })}</output>;
  return (
    <>
      <div className="notice warning row">
        <p className="grow">
          {fill(
            gettext(
              "These cards come with options that this command lacks: %(names)s. Members see added options at once.",
            ),
            { names },
          )}
        </p>
        <Button disabled={pending} onClick={() => run(add)}>
          {gettext("Add the options")}
        </Button>
      </div>
      <ErrorNotice error={error} />
    </>
  );
}
