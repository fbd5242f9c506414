import { useState } from "react";
import type * as Api from "../shared/apiTypes";
import { contains } from "../shared/text";
import { Drawn, showsAnything } from "./messages/BotMessage";
import { typeOf, useSetting } from "./setting";
import type { Graph } from "./types";
import "./gallery.css";

export type Starter = Omit<Api.StarterShape, "graph"> & { graph: Graph };

export function Gallery({ starters, onPick }: { starters: Starter[]; onPick: (starter: Starter) => void }) {
  const { catalogue, server, commandPath } = useSetting();
  const [search, setSearch] = useState("");
  const cardsOf = ({ graph }: Starter) => [...new Set(graph.cards.map((card) => typeOf(card, catalogue).label))];
  const found = starters.filter((each) => contains([each.label, each.help, ...cardsOf(each)].join(" "), search));
  return (
    <section className="stack tight">
      <h3>{gettext("Start from a template")}</h3>
      <input
        type="search"
        aria-label={gettext("Search templates")}
        placeholder={gettext("Search templates")}
        value={search}
        onChange={({ target }) => setSearch(target.value)}
      />
      <p className="hint">
        {commandPath
          ? gettext("Templates that need no command, such as a role menu, tickets or a starboard, are in:")
          : gettext("Templates for a command, such as a poll, a giveaway or an application, are in its editor:")}{" "}
        <a href={`/servers/${server.id}/${commandPath ? "rewards" : "commands"}/`}>
          {commandPath ? gettext("Level rewards") : gettext("Custom commands")}
        </a>
      </p>
      <ul className="gallery">
        {found.map((starter) => {
          const preview = starter.previews.find(showsAnything);
          return (
            <li key={starter.label}>
              <button type="button" onClick={() => onPick(starter)}>
                <strong>{starter.label}</strong> <span className="hint">{starter.help}</span>
              </button>
              <div className="discord-look" inert>
                {preview ? <Drawn preview={preview} /> : <p className="hint">{gettext("It sends no message.")}</p>}
              </div>
            </li>
          );
        })}
      </ul>
      {found.length === 0 && <p className="empty">{gettext("No template matches. Try another word.")}</p>}
    </section>
  );
}
