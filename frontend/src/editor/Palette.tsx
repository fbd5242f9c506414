import { useState } from "react";
import { Button, Dialog } from "../shared/controls";
import { contains } from "../shared/text";
import { useSetting } from "./setting";
import type { CardType } from "./types";

export function Palette({ onPick, onClose }: { onPick: (type: CardType) => void; onClose: () => void }) {
  const [search, setSearch] = useState("");
  const [topic, setTopic] = useState("");
  const { catalogue, topics } = useSetting();
  const found = catalogue.filter(
    (type) => (!topic || type.topic === topic) && contains(`${type.label} ${type.help}`, search),
  );
  const named = found.filter((type) => contains(type.label, search));
  const best = named.find((type) => contains(search, type.label)) ?? named[0] ?? found[0];
  const offered = topics.filter(({ value }) => catalogue.some((type) => type.topic === value));
  const groups = { trigger: gettext("When…"), condition: gettext("If…"), action: gettext("Then…") };
  return (
    <Dialog title={gettext("Add a card")} onClose={onClose} wide>
      <input
        type="search"
        ref={(input) => input?.setAttribute("autofocus", "")}
        aria-label={gettext("Search cards")}
        placeholder={gettext("Search cards")}
        value={search}
        onChange={(event) => {
          // A search is of all the cards, or one that is under another topic would seem not to exist.
          setSearch(event.target.value);
          setTopic("");
        }}
        onKeyDown={(event) => {
          if (event.key !== "Enter" || !best) return;
          event.preventDefault();
          onPick(best);
        }}
      />
      <div className="row tight">
        {[{ value: "", label: gettext("All cards") }, ...offered].map(({ value, label }) => (
          <Button
            key={value}
            className="small"
            aria-pressed={value === topic}
            onClick={() => {
              setTopic(value);
              setSearch("");
            }}
          >
            {label}
          </Button>
        ))}
      </div>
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
