import { useEffect, useEffectEvent, useId, useState } from "react";
import { MissingOptions } from "../custom-commands/MissingOptions";
import type { Option } from "../custom-commands/types";
import { api } from "../shared/api";
import type * as Api from "../shared/apiTypes";
import { Button, Dialog, ErrorNotice } from "../shared/controls";
import { fill } from "../shared/text";
import { useAction } from "../shared/useAction";
import { useResource } from "../shared/useResource";
import { Asks, noAnswers, withAnswers } from "./Asks";
import { Gallery, type Starter } from "./Gallery";
import { Drawn, showsAnything } from "./messages/BotMessage";
import { answeringTwice, bringIn, renamed } from "./pieces";
import { useSetting } from "./setting";
import type { Graph } from "./types";
import type { Draft } from "./useDraft";

const MAX_FILE_MB = 2;

type Offered = Omit<Api.Library, "starters"> & { starters: Starter[] };

/** `kept_ids` has the ids that recognised cards keep when they replace the graph, and with them their counts. */
type Incoming = { graph: Graph; kept_ids?: Record<string, string>; options?: Option[]; starter?: Starter };

/** `copy` is a graph that another server's editor sent here. */
type Props = { draft: Draft; copy?: number; onClose: () => void };

/** Whatever comes in is only put on screen, so it can be checked, undone or saved like any edit. */
export function Library({ draft, copy, onClose }: Props) {
  const { id, canEdit, commandPath, addPlaceholders } = useSetting();
  const { data, error } = useResource<Offered>(`graphs/${id}/library/`);
  const [incoming, setIncoming] = useState<Incoming>();
  const [answers, setAnswers] = useState<unknown[]>([]);
  const fetching = useAction();
  const fileId = useId();

  async function put({ graph, kept_ids }: Incoming, replace: boolean) {
    const kept = new Map(replace ? Object.entries(kept_ids ?? {}) : []);
    const fresh = await draft.newCardIds(graph.cards.filter((card) => !kept.has(card.id)).length);
    const ids = new Map(graph.cards.map((card) => [card.id, kept.get(card.id) ?? (fresh.shift() as string)]));
    const emptied = { cards: [], links: [], notes: [], groups: [] };
    draft.edit((screen) =>
      bringIn(replace && screen.cards.length ? { ...screen, ...emptied } : screen, renamed(graph, ids)),
    );
    onClose();
  }

  const offer = (next: Incoming) =>
    draft.graph.cards.length || next.options?.length || next.starter ? setIncoming(next) : put(next, true);

  function pick(starter: Starter) {
    setAnswers(noAnswers(starter.asks));
    offer({ graph: starter.graph, options: starter.options as Option[], starter });
  }

  const load = (source: () => Promise<object>) =>
    fetching.run(async () => offer(await api<Incoming>("POST", `graphs/${id}/import/`, await source())));
  const loadCopy = useEffectEvent((copy: number) => load(async () => ({ copy })));
  useEffect(() => {
    if (copy) loadCopy(copy);
  }, [copy]);

  if (incoming) {
    const { starter } = incoming;
    const count = incoming.graph.cards.length;
    const previews = starter?.previews.filter(showsAnything) ?? [];
    const answered = { ...incoming, graph: withAnswers(incoming.graph, starter?.asks ?? [], answers) };
    const bring = (replace: boolean) => fetching.run(() => put(answered, replace));
    const twice = answeringTwice(draft.graph, incoming.graph);
    const keptIds = Object.values(incoming.kept_ids ?? {});
    const losesCounts = draft.base.graph.cards.some((card) => card.type === "once" && !keptIds.includes(card.id));
    return (
      <Dialog
        key="incoming"
        title={starter?.label ?? interpolate(ngettext("Bring in %s card", "Bring in %s cards", count), [count])}
        onClose={onClose}
        footer={
          <>
            {twice && <p className="notice warning">{twice}</p>}
            <div className="row">
              <Button className={twice ? "" : "primary"} disabled={fetching.pending} onClick={() => bring(false)}>
                {draft.graph.cards.length ? gettext("Add beside my cards") : gettext("Add the cards")}
              </Button>
              {draft.graph.cards.length > 0 && (
                <Button className={twice ? "primary" : ""} disabled={fetching.pending} onClick={() => bring(true)}>
                  {gettext("Replace my cards")}
                </Button>
              )}
              {starter && <Button onClick={() => setIncoming(undefined)}>{gettext("Back")}</Button>}
            </div>
          </>
        }
      >
        {starter ? (
          <>
            <p>
              {starter.help} {gettext("Nothing goes live until you save.")}
            </p>
            {previews.length > 0 && (
              <div className="discord-look">
                {[...previews.entries()].map(([place, preview]) => (
                  <Drawn key={place} preview={preview} />
                ))}
              </div>
            )}
            <Asks asks={starter.asks} answers={answers} onAnswers={setAnswers} />
          </>
        ) : (
          <p>{gettext("Roles and channels are matched by name. Nothing goes live until you save.")}</p>
        )}
        {commandPath && incoming.options?.[0] && (
          <MissingOptions path={commandPath} options={incoming.options} onAdded={addPlaceholders} />
        )}
        {losesCounts && (
          <p className="notice warning">
            {gettext(
              "Replacing removes a “Once per member” card with its counts. Members who passed it can be rewarded again by a new one.",
            )}
          </p>
        )}
      </Dialog>
    );
  }
  return (
    <Dialog title={gettext("Templates, import and export")} onClose={onClose} wide>
      <ErrorNotice error={fetching.error || error?.message} />
      {(fetching.pending || !(data || error)) && <p role="status">{gettext("Loading…")}</p>}
      {canEdit && (
        <>
          <div>
            <Button className="small" onClick={() => document.getElementById(fileId)?.focus()}>
              {gettext("Go to import and export")}
            </Button>
          </div>
          {data && <Gallery starters={data.starters} onPick={pick} />}
          <div className="field">
            <label htmlFor={fileId}>{gettext("Import a file")}</label>
            <input
              id={fileId}
              type="file"
              accept=".json,application/json"
              onChange={({ target }) => {
                const file = target.files?.[0];
                if (file) load(() => read(file)).then(() => (target.value = ""));
              }}
            />
          </div>
          {Boolean(data?.graphs.length) && (
            <section className="stack tight">
              <h3>{gettext("Copy from")}</h3>
              <div className="row tight">
                {data?.graphs.map((other) => (
                  <Button key={other.id} className="small" onClick={() => load(async () => ({ copy: other.id }))}>
                    {other.name}
                  </Button>
                ))}
              </div>
            </section>
          )}
        </>
      )}
      <Outgoing draft={draft} servers={data?.servers ?? []} />
    </Dialog>
  );
}

async function read(file: File) {
  if (file.size > MAX_FILE_MB * 2 ** 20) {
    throw new Error(fill(gettext("A graph's file may be at most %(size)s MB."), { size: MAX_FILE_MB }));
  }
  try {
    return { text: new TextDecoder("utf-8", { fatal: true }).decode(await file.arrayBuffer()) };
  } catch {
    throw new Error(gettext("This file is not text in UTF-8. Save it as UTF-8, or export it again."));
  }
}

function Outgoing({ draft, servers }: { draft: Draft; servers: Offered["servers"] }) {
  const path = `/api/v1/graphs/${useSetting().id}/export/`;
  return (
    <section className="stack tight">
      <h3>{gettext("Export the live version")}</h3>
      {draft.base.version === 0 ? (
        <p className="hint">{gettext("Save the graph first.")}</p>
      ) : (
        <>
          {draft.edited && <p className="hint">{gettext("Your unsaved edits are not part of it.")}</p>}
          <div className="row tight">
            <a className="button small" href={path} download>
              {gettext("Download a backup")}
            </a>
            <a className="button small" href={`${path}?names=true`} download>
              {gettext("Download to share, with names for ids")}
            </a>
            {servers.map(({ name, url }) => (
              <a key={url} className="button small" href={url}>
                {fill(gettext("Copy to %(name)s"), { name })}
              </a>
            ))}
          </div>
        </>
      )}
    </section>
  );
}
