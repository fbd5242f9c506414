import { useState } from "react";
import { Button, IconButton } from "../shared/controls";
import { fill } from "../shared/text";
import { connect, linkId, remove, runEarlier } from "./edits";
import { portLabel } from "./ports";
import { cardName, typeOf, useSetting } from "./setting";
import type { Card, Spot } from "./types";
import type { Draft } from "./useDraft";

type Props = { card: Card; port: string; draft: Draft; before: Set<string>; onAdd: (spot: Spot) => void };

/** Links can be made, ordered and removed here without a mouse. */
export function PortLinks({ card, port, draft, before, onAdd }: Props) {
  const setting = useSetting();
  // Arrow keys change a closed list's value, so choosing alone must do nothing.
  const [chosen, choose] = useState("");
  const links = draft.graph.links.filter((link) => link.from === card.id && link.port === port);
  const names = new Map(draft.graph.cards.map((each) => [each.id, `${cardName(each, setting)} (${each.id})`]));
  const targets = draft.graph.cards.filter(
    (each) =>
      !before.has(each.id) &&
      !links.some((link) => link.to === each.id) &&
      typeOf(each, setting.catalogue).category !== "trigger",
  );
  const to = targets.some(({ id }) => id === chosen) ? chosen : "";
  return (
    <fieldset className="field">
      <legend className={typeOf(card, setting.catalogue).ports.includes(port) ? "port-name" : "clip"}>
        {portLabel(port)}
      </legend>
      {links.map((link, index) => (
        <div key={link.to} className="row nowrap tight">
          <span className="grow clip hint">→ {names.get(link.to)}</span>
          {index > 0 && (
            <IconButton
              icon="arrow-up"
              label={gettext("Run earlier")}
              onClick={() => draft.edit((graph) => runEarlier(graph, link))}
            />
          )}
          <IconButton
            icon="between-horizontal-start"
            label={gettext("Put a card in between")}
            onClick={() => onAdd(link)}
          />
          <IconButton
            icon="unlink"
            label={gettext("Remove link")}
            onClick={() => draft.edit((graph) => remove(graph, [], [linkId(link)]))}
          />
        </div>
      ))}
      <div className="row nowrap tight">
        <select
          className="clip"
          aria-label={fill(gettext("Link “%(port)s” to"), { port: portLabel(port) })}
          value={to}
          onChange={({ target }) => choose(target.value)}
        >
          <option value="">{gettext("A new card")}</option>
          {targets.map(({ id }) => (
            <option key={id} value={id}>
              {names.get(id)}
            </option>
          ))}
        </select>
        <Button
          onClick={() =>
            to ? draft.edit((graph) => connect(graph, { from: card.id, port, to })) : onAdd({ from: card.id, port })
          }
        >
          {to ? gettext("Link") : gettext("Add")}
        </Button>
      </div>
    </fieldset>
  );
}
