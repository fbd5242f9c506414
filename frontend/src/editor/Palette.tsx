import { useState } from "react";
import { Dialog } from "../shared/controls";
import { contains } from "../shared/text";
import { useSetting } from "./setting";
import type { CardType } from "./types";

export function Palette({ onPick, onClose }: { onPick: (type: CardType) => void; onClose: () => void }) {
  const [search, setSearch] = useState("");
  const { catalogue } = useSetting();
  const found = catalogue.filter((type) => contains(`${type.label} ${type.help}`, search));
  const best = found.find((type) => contains(type.label, search)) ?? found[0];
  const groups = { trigger: gettext("When…"), condition: gettext("If…"), action: gettext("Then…") };
  return (
    <Dialog title={gettext("Add a card")} onClose={onClose} wide>
      <input
        type="search"
        ref={(input) => input?.setAttribute("autofocus", "")}
        aria-label={gettext("Search cards")}
        placeholder={gettext("Search cards")}
        value={search}
        onChange={(event) => setSearch(event.target.value)}
        onKeyDown={(event) => {
          if (event.key !== "Enter" || !best) return;
          event.preventDefault();
          onPick(best);
        }}
      />
      {Object.entries(groups).map(([category, heading]) => {
        const types = found.filter((type) => type.category === category);
        return types.length === 0 ? null : (
          <section key={category} className={`palette ${category}`}>
            <h3>{heading}</h3>
            {types.map((type) => (
              <button key={type.type} type="button" onClick={() => onPick(type)}>
                <span className="card-icon" aria-hidden="true">
                  {type.icon}
                </span>
                <span>
                  <strong>{type.label}</strong> <span className="hint">{type.help}</span>
                </span>
              </button>
            ))}
          </section>
        );
      })}
      {!best && <p className="empty">{gettext("No card matches. Try another word.")}</p>}
    </Dialog>
  );
}
